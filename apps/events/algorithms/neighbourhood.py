"""Detects again only as much of a long history as a change can have touched."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import Floats
from apps.events.algorithms.stays import Settings, Stay, detect_stops
from apps.events.algorithms.track import TICK_S, changes

# A fix bears on others for this long and then for this many points, and through them on one more stay.
REACH_S = 12 * 3600
REACH_POINTS = 24
FIRST_MARGIN_S = 3 * 86400
LONGEST_STEP_S = 60 * 86400

Load = Callable[[float, float], Fixes]


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """Between these times, which may be infinite, the stops are those of the whole history. None crosses them.

    The stops and fixes reach further, as context.
    """

    start_s: float
    end_s: float
    stops: list[Stay]
    fixes: Fixes


def detect_around(
    load: Load,
    history_s: tuple[float, float],
    changed_s: tuple[float, float],
    settings: Settings,
    cuts_s: Sequence[float] = (),
) -> Neighbourhood:
    """`load` gives the ordered fixes between two times; `history_s` spans all that there are.

    No stay is bridged across a cut, such as a pause that someone asked for.
    """
    from_s, to_s, step_s = changed_s[0] - FIRST_MARGIN_S, changed_s[1] + FIRST_MARGIN_S, 2 * FIRST_MARGIN_S
    while True:
        fixes = load(from_s, to_s)
        stops = _stops_between(fixes, settings, cuts_s)
        stays = [stop for stop in stops if settings.accepts(stop) and not stop.errand]
        starts, ends = np.array([[stay.start_s, stay.end_s] for stay in stays]).reshape(-1, 2).T
        ticks = fixes.time_s[changes(np.floor(fixes.time_s / TICK_S))]

        end_s = _edge(ticks, starts, ends, changed_s[1])
        start_s = -_edge(-ticks[::-1], -ends[::-1], -starts[::-1], -changed_s[0])
        lacks_before = start_s == -np.inf and from_s > history_s[0]
        lacks_after = end_s == np.inf and to_s < history_s[1]
        if not lacks_before and not lacks_after:
            return Neighbourhood(start_s, end_s, stops, fixes)
        if lacks_before:
            from_s = _past_more_fixes(load, from_s, -step_s, history_s)
        if lacks_after:
            to_s = _past_more_fixes(load, to_s, step_s, history_s)
        step_s *= 3


def _past_more_fixes(load: Load, edge_s: float, step_s: float, history_s: tuple[float, float]) -> float:
    """Steps are kept short, or the one that crosses years of nothing would take in years of fixes."""
    while True:
        step_s = min(max(step_s, -LONGEST_STEP_S), LONGEST_STEP_S)
        left_s, edge_s = edge_s, edge_s + step_s
        if not history_s[0] < edge_s < history_s[1] or len(load(*sorted((left_s, edge_s)))):
            return edge_s
        step_s *= 3


def _stops_between(fixes: Fixes, settings: Settings, cuts_s: Sequence[float]) -> list[Stay]:
    bounds = np.unique([0, *np.searchsorted(fixes.time_s, cuts_s), len(fixes)])
    return [
        replace(found, ongoing=False) if found.ongoing and stop < len(fixes) else found
        for first, stop in pairwise(bounds)
        for found in detect_stops(fixes[first:stop], settings)
    ]


def _edge(ticks: Floats, starts: Floats, ends: Floats, changed_s: float) -> float:
    """The end of the first stay wholly out of the change's reach; infinite unless the data reaches well past it."""
    untouched = bisect_left(starts, _reach(ticks, changed_s))
    if untouched + 1 >= len(starts) or _reach(ticks, starts[untouched + 1]) == np.inf:
        return np.inf
    return float(ends[untouched])


def _reach(ticks: Floats, time_s: float) -> float:
    index = bisect_right(ticks, time_s + REACH_S) + REACH_POINTS
    return float(ticks[index]) if index < len(ticks) else np.inf
