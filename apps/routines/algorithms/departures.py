"""What is out of the ordinary for this person. Each needs something that was seen; silence is never evidence."""

from dataclasses import dataclass
from math import log

import numpy as np

from apps.routines.algorithms.chance import log_binomial_tail
from apps.routines.algorithms.history import History
from apps.routines.algorithms.timeline import DAY_MIN, LEAVING, Ints, Timeline

_MISSED_BY_CHANCE = 0.02
_FADED_BY_CHANCE = 0.002
_FADING_DAYS = (28, 42, 56)
_NIGHT_MIN = (23 * 60 + 30, 5 * 60)
_FEWEST_OUTINGS = 10
_USUAL_FROM_DAYS = 180
_LONGER_FACTOR, _LONGER_BY_MIN = 1.75, 180


@dataclass(frozen=True, slots=True)
class Lapse:
    kind: str  # "missed" or "fading"
    first_day: int
    last_day: int
    kept: int
    due: int
    kept_before: int
    due_before: int


@dataclass(frozen=True, slots=True)
class OddOuting:
    kind: str  # "night" or "long"
    start: float
    end: float
    seen_min: float
    usual_min: float = 0  # What 19 in 20 of the earlier outings stayed under


def lapse_find(history: History) -> Lapse | None:
    """Several misses in a row, or fewer and fewer visits. One skipped visit is never a lapse."""
    happened, days = history.happened, history.judged_days

    def lapse(kind: str, count: int) -> Lapse:
        before, lately = happened[:-count][-30:], happened[-count:]
        return Lapse(kind, int(days[-count]), int(days[-1]), int(lately.sum()), count, int(before.sum()), len(before))

    if (missed := history.missed_in_a_row) >= 2:
        run = lapse("missed", missed)
        if run.kept_before >= 3 and _miss_share(run) ** missed < _MISSED_BY_CHANCE:
            return run
    for span_days in _FADING_DAYS if len(days) else ():
        if (count := int(np.sum(days > days[-1] - span_days))) < 4:
            continue
        fade = lapse("fading", count)
        halved = fade.kept_before >= 4 and fade.kept / fade.due <= fade.kept_before / fade.due_before / 2
        if halved and log_binomial_tail(count - fade.kept, count, _miss_share(fade)) < log(_FADED_BY_CHANCE):
            return fade
    return None


def _miss_share(lapse: Lapse) -> float:
    return (lapse.due_before - lapse.kept_before + 1) / (lapse.due_before + 2)


def _is_at_night(clock: float) -> bool:
    return not _NIGHT_MIN[1] <= clock % DAY_MIN < _NIGHT_MIN[0]


def ordinary_for_min(start: float) -> float:
    """For how long an outing that began then cannot be odd."""
    return 0 if _is_at_night(start) else _LONGER_BY_MIN


def odd_outings_find(timeline: Timeline, habitual_rows: Ints, since: float) -> list[OddOuting]:
    """Outings that reach past `since` and began at night or lasted much longer than usual."""
    visits, outings = timeline.visits, timeline.outings
    seen_min = timeline.coverage.bridged(30).minutes_within(outings.start, outings.end)
    leavings = np.flatnonzero(visits.place == LEAVING)
    found = []
    for index in np.flatnonzero(outings.end >= since):
        start, end, row = float(outings.start[index]), float(outings.end[index]), leavings[index]
        if _is_at_night(start) and visits.timed[row] and not np.isin((row, row + 1), habitual_rows).any():
            found.append(OddOuting("night", start, end, seen_min[index]))
            continue
        earlier = seen_min[np.searchsorted(outings.start, start - _USUAL_FROM_DAYS * DAY_MIN) : index]
        if seen_min[index] > _LONGER_BY_MIN and len(earlier) >= _FEWEST_OUTINGS:
            usual_min = float(np.quantile(earlier, 0.95))
            # A long day out that comes round every few weeks is rare among outings, but no surprise.
            longest_min = max(_LONGER_FACTOR * usual_min, usual_min + _LONGER_BY_MIN, 1.25 * np.sort(earlier)[-2])
            if seen_min[index] > longest_min:
                found.append(OddOuting("long", start, end, seen_min[index], usual_min))
    return found
