"""Growing one cluster of visits into a habit, or finding that it is none."""

from dataclasses import dataclass
from math import log

import numpy as np

from apps.core.geo import Floats
from apps.routines.algorithms import chance
from apps.routines.algorithms.pattern import Habit, Subject, nearest_each_day, reach_min, spread_min
from apps.routines.algorithms.schedule import Schedule, schedule_choose
from apps.routines.algorithms.timeline import DAY_MIN, UNKNOWN, Bools, Coverage, Ints, Visits, weekday_of

FEWEST_VISITS = 4
_CONTEXT_DAYS = 120
_FIRST_REACH_MIN = 75.0
# Even with no habits, leaving crowds into the morning and returning into the evening.
_HOME_SURPRISE_DISCOUNT = 4
_LEAST_KEPT_SHARE = 0.5
_ONE_PLACE_SHARE = 0.75  # With more at one place, a habit is about that place and not its kind
# How many misses one visit makes up for: first generously, then, for a habit with a long faded tail, less so.
_MISSES_OUTWEIGHED = (4.5, 1.5)


@dataclass(frozen=True, slots=True)
class Evidence:
    visits: Visits
    free: Bools  # Not yet explained by a habit
    watched: Coverage


def habit_fit(evidence: Evidence, subject: Subject, seed: Ints) -> Habit | None:
    everything = evidence.visits
    first, last = everything.day[seed[0]], everything.day[seed[-1]]
    low, high = np.searchsorted(everything.day, (first - _CONTEXT_DAYS, last + _CONTEXT_DAYS + 1))
    context = low + np.flatnonzero(evidence.free[low:high])
    visits = everything[context]
    selected = subject.selects(visits)
    own = np.flatnonzero(selected)
    calendar = np.arange(first - _CONTEXT_DAYS, last + _CONTEXT_DAYS + 1)

    minute, reach = _densest(everything.minute[seed]), _FIRST_REACH_MIN
    for _ in range(2):
        near = nearest_each_day(visits, own[np.abs(visits.minute[own] - minute) <= reach], minute)
        near = _without_odd_weekdays(visits, near, minute)
        happened = np.zeros(len(calendar), dtype=bool)
        happened[visits.day[near] - calendar[0]] = True
        clock = calendar * DAY_MIN + minute
        watched = happened | evidence.watched.covers(clock, clock)
        days, happened = calendar[watched], happened[watched]
        # A week more on each side, or a cluster would be judged only on days that suit it.
        judged = (days >= first - 7) & (days <= last + 7)
        if np.count_nonzero(happened[judged]) < FEWEST_VISITS:
            return None
        schedule = schedule_choose(days[judged], happened[judged])
        due = schedule.is_due(days)
        alive = days[due][_best_run(happened[due])]
        kept = near[np.isin(visits.day[near], alive)]
        if len(kept) < max(FEWEST_VISITS, 1.3 * len(schedule.weekdays), _LEAST_KEPT_SHARE * len(alive)):
            return None
        first, last = alive[0], alive[-1]
        minute, spread = float(visits.minute[kept].mean()), spread_min(visits.minute[kept])
        reach = reach_min(spread)

    if not _suits(subject, schedule, visits.place[kept]):
        return None
    others = visits[~selected & (visits.place >= UNKNOWN) & (not subject.is_home)]
    surprise = chance.surprise(
        kept=visits[kept], visit_count=len(own), others=others, schedule=schedule, minute=minute, watched_days=days
    )
    # The span was chosen to fit, out of all the spans of its length in the diary.
    surprise -= log(max(1, (everything.day[-1] - everything.day[0]) / (last - first + 7)))
    surprise -= _HOME_SURPRISE_DISCOUNT * subject.is_home
    length_min = float(np.median(visits.length_min[kept]))
    return Habit(subject, schedule, minute, spread, length_min, int(first), context[kept], surprise)


def _densest(minutes: Floats) -> float:
    ordered = np.sort(minutes)
    ends = np.searchsorted(ordered, ordered + 70, side="right")
    best = int(np.argmax(ends - np.arange(len(ordered))))
    return float(ordered[best : ends[best]].mean())


def _without_odd_weekdays(visits: Visits, rows: Ints, minute: float) -> Ints:
    """Mondays at 10 and Thursdays at 11 are two habits, though their windows touch."""
    weekday = weekday_of(visits.day[rows])
    count = np.maximum(np.bincount(weekday, minlength=7), 1)
    offset = visits.minute[rows] - minute
    mean = np.bincount(weekday, offset, minlength=7) / count
    regular = count >= 3
    if np.count_nonzero(regular) < 2:
        return rows
    anchor = np.flatnonzero(regular)[np.abs(mean[regular]).argmin()]
    error = spread_min(offset - mean[weekday]) * np.sqrt(1 / count + 1 / count[anchor])
    return rows[~(regular & (np.abs(mean - mean[anchor]) > np.maximum(30, 3.5 * error)))[weekday]]


def _best_run(happened: Bools) -> slice:
    """The stretch of due days in which the habit was most clearly alive (the maximum subarray)."""
    for gain in _MISSES_OUTWEIGHED:
        total = np.r_[0, np.cumsum(np.where(happened, gain, -1))]
        end = int(np.argmax(total - np.minimum.accumulate(total)))
        run = slice(int(np.argmin(total[: end + 1])), end)
        if np.count_nonzero(happened[run]) >= _LEAST_KEPT_SHARE * (run.stop - run.start):
            break
    return run


def _suits(subject: Subject, schedule: Schedule, places: Ints) -> bool:
    if subject.is_home:
        # Leaving home once a week is only the way to a weekly habit.
        return schedule.period in ("daily", "weekdays")
    if subject.place == UNKNOWN:
        return bool(np.unique(places, return_counts=True)[1].max() <= _ONE_PLACE_SHARE * len(places))
    return True
