"""One track from several devices, of which the person carries only some.

Where devices agree, all their fixes are kept. Where they disagree, the one that lies still while
another travels was left behind. Each UTC day is judged alone and only by its contents, so neither
the order of imports nor the span asked for changes the outcome.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import distance_m

DAY_S = 86_400
SPOT_M = 200  # A device that stays this close to where it was has not moved.
APART_M = 250
MIN_SPELL_S = 300
MIN_WITNESSES = 3  # Fewer fixes elsewhere may be strays.
MAX_COMPARED = 12  # Beyond this many sources in a day, they are pieces of one track and not devices.


def days_of(fixes: Fixes) -> Iterator[tuple[int, Fixes]]:
    """Ordered fixes by UTC day, counted from 1970."""
    days = (fixes.time_s // DAY_S).astype(np.int64)
    starts = np.flatnonzero(np.diff(days, prepend=-1))
    for start, end in zip(starts, [*starts[1:], len(days)], strict=False):
        yield int(days[start]), fixes[start:end]


def roaming_m(fixes: Fixes) -> float:
    """How far a device ranged: the diagonal of the box around its trustworthy fixes."""
    good = _outline(fixes)
    if not len(good):
        return 0.0
    reach = float(distance_m(good.lat.min(), good.lon.min(), good.lat.max(), good.lon.max()))
    return reach if reach > SPOT_M else 0.0


def track_merge(sources: Sequence[Fixes]) -> Fixes:
    """The person's track from any number of days of each source."""
    if len(sources) == 1:
        return sources[0].tidy()
    by_day: dict[int, list[Fixes]] = {}
    for source in sources:
        for day, fixes in days_of(source.tidy()):
            by_day.setdefault(day, []).append(fixes)
    return Fixes.join(day_merge(by_day[day]) for day in sorted(by_day))


def day_merge(sources: Sequence[Fixes], standing: Sequence[float] = ()) -> Fixes:
    """The track of one day. `standing` decides between sources that both lie still; the higher wins."""
    if not 1 < len(sources) <= MAX_COMPARED:
        return Fixes.join(sources).tidy()
    ranks = [
        (roaming_m(fixes), weight, len(fixes), fixes.time_s.tobytes(), fixes.lat.tobytes(), fixes.lon.tobytes())
        for fixes, weight in zip(sources, standing or [0.0] * len(sources), strict=True)
    ]
    kept = [sources[index] for index in sorted(range(len(sources)), key=ranks.__getitem__)]
    pairs = [pair for pair in permutations(range(len(kept)), 2) if _overlap(kept[pair[0]], kept[pair[1]])]
    for one, other in pairs:
        kept[one] = kept[one][~_left_behind(kept[one], kept[other], if_other_moves=True)]
    for lower, higher in (pair for pair in pairs if pair[0] < pair[1]):
        kept[lower] = kept[lower][~_left_behind(kept[lower], kept[higher], if_other_moves=False)]
        kept[lower] = kept[lower][~_out_of_reach(kept[lower], kept[higher])]
    return Fixes.join(kept).tidy()


def _overlap(one: Fixes, other: Fixes) -> bool:
    return bool(len(one) and len(other) and one.time_s[0] <= other.time_s[-1] and other.time_s[0] <= one.time_s[-1])


def _outline(fixes: Fixes) -> Fixes:
    """A fix a minute, without the inaccurate ones and the lone strays."""
    good = fixes[~(fixes.accuracy_m > SPOT_M)]
    good = good[np.diff(good.time_s // 60, prepend=-1) > 0]
    if len(good) < 3:
        return good
    step_m = distance_m(good.lat[:-1], good.lon[:-1], good.lat[1:], good.lon[1:])
    skip_m = distance_m(good.lat[:-2], good.lon[:-2], good.lat[2:], good.lon[2:])
    stray = (step_m[:-1] > SPOT_M) & (step_m[1:] > SPOT_M) & (skip_m < SPOT_M)
    return good[~np.concatenate(([False], stray, [False]))]


def _still_spells(fixes: Fixes) -> Iterator[Fixes]:
    rest = _outline(fixes)
    while len(rest):
        moved = np.flatnonzero(distance_m(rest.lat[0], rest.lon[0], rest.lat, rest.lon) > SPOT_M)
        end = moved[0] if len(moved) else len(rest)
        if rest.time_s[end - 1] - rest.time_s[0] >= MIN_SPELL_S:
            yield rest[:end]
        rest = rest[end:]


def _left_behind(fixes: Fixes, other: Fixes, *, if_other_moves: bool) -> Any:
    """Marks the fixes made while this device lay still and the other was somewhere else."""
    marked = np.zeros(len(fixes), dtype=bool)
    if if_other_moves and not roaming_m(other):
        return marked
    for spell in _still_spells(fixes):
        start_s, end_s = spell.time_s[0], spell.time_s[-1] + 60
        meanwhile = other.between(start_s, end_s - 60)
        gap_m = distance_m(np.median(spell.lat), np.median(spell.lon), meanwhile.lat, meanwhile.lon)
        away = gap_m > APART_M + np.nan_to_num(meanwhile.accuracy_m)
        if away.sum() < MIN_WITNESSES or (if_other_moves and not roaming_m(meanwhile)):
            continue
        # An absence lasts from the other's last fix here to its next, however silent it was in between.
        here = gap_m <= SPOT_M
        edges_s = np.concatenate(([start_s - 1], meanwhile.time_s[here], [end_s]))
        witnesses = np.bincount(np.cumsum(here)[away], minlength=len(edges_s) - 1)
        for absence in np.flatnonzero(witnesses >= MIN_WITNESSES):
            marked |= (fixes.time_s > edges_s[absence]) & (fixes.time_s < edges_s[absence + 1])
    return marked


def _out_of_reach(fixes: Fixes, other: Fixes) -> Any:
    """Marks the fixes that nobody could have reached between the other's fixes before and after."""
    if len(other) < 2:
        return np.zeros(len(fixes), dtype=bool)
    following = np.clip(np.searchsorted(other.time_s, fixes.time_s), 1, len(other) - 1)
    before, after = other[following - 1], other[following]
    gap_s = after.time_s - before.time_s
    detour_m = sum(distance_m(fixes.lat, fixes.lon, end.lat, end.lon) for end in (before, after))
    direct_m = distance_m(before.lat, before.lon, after.lat, after.lon)
    slack_m = 2 * (APART_M + np.nan_to_num(before.accuracy_m) + np.nan_to_num(after.accuracy_m))
    inside = (before.time_s <= fixes.time_s) & (fixes.time_s <= after.time_s)
    return inside & (detour_m > 2 * direct_m + slack_m + 20 * gap_s)
