"""Habits pause, move to another hour and lose or gain a weekday, and are still the same habit."""

from dataclasses import replace

import numpy as np

from apps.core.geo import Floats
from apps.routines.algorithms.fitting import FEWEST_VISITS
from apps.routines.algorithms.pattern import Habit, spread_min
from apps.routines.algorithms.schedule import log_evidence, schedule_choose
from apps.routines.algorithms.timeline import DAY_MIN, Coverage, Visits

_LEAST_SHIFT_MIN = 25
_SHIFT_STANDARD_ERRORS = 4.5
_RECENT_DAYS = 56
_RECENT_VISITS = 60
_DECISIVE_LOG_EVIDENCE = 5


def changes_follow(habits: list[Habit], visits: Visits, watched: Coverage) -> list[Habit]:
    """Join the episodes of each habit, and describe it as it was last."""
    joined: list[Habit] = []
    for habit in sorted(habits, key=lambda habit: habit.first_day):
        index = next((index for index, old in enumerate(joined) if _continues(old, habit, visits)), None)
        if index is None:
            joined.append(habit)
        else:
            joined[index] = _join(joined[index], habit, visits)
    return [_with_latest_time(_with_latest_days(habit, visits, watched), visits) for habit in joined]


def _join(old: Habit, new: Habit, visits: Visits) -> Habit:
    # Fewer days are at first the old habit fading, which carers should see; only later are they the new normal.
    fewer_days = set(new.schedule.weekdays) < set(old.schedule.weekdays)
    fading = fewer_days and visits.day[new.rows[-1]] - visits.day[old.rows[-1]] < _RECENT_DAYS
    schedule = old.schedule if fading else new.schedule
    return replace(new, schedule=schedule, first_day=old.first_day, rows=np.union1d(old.rows, new.rows))


def _continues(old: Habit, new: Habit, visits: Visits) -> bool:
    if old.subject != new.subject:
        return False
    same_days = (old.schedule.period, old.schedule.weekdays) == (new.schedule.period, new.schedule.weekdays)
    same_time = abs(old.minute - new.minute) < _LEAST_SHIFT_MIN
    share_days = not set(old.schedule.weekdays).isdisjoint(new.schedule.weekdays)
    overlap = np.count_nonzero(visits.day[old.rows] >= new.first_day)
    follows = overlap <= min(len(old.rows), len(new.rows)) / 4 and new.rows[-1] > old.rows[-1]
    return bool(follows and (same_days or (same_time and share_days)))


def _with_latest_days(habit: Habit, visits: Visits, watched: Coverage) -> Habit:
    kept_days = visits.day[habit.rows]
    days = np.arange(kept_days[-1] - _RECENT_DAYS + 1, kept_days[-1] + 1)
    if days[0] <= habit.first_day or len(habit.schedule.weekdays) < 2:
        return habit
    recent = visits[slice(*np.searchsorted(visits.day, (days[0], days[-1] + 1)))]
    on_time = habit.subject.selects(recent) & (np.abs(recent.minute - habit.minute) <= habit.reach_min)
    happened = np.isin(days, recent.day[on_time])
    if np.count_nonzero(happened) < FEWEST_VISITS:
        return habit
    seen = happened | watched.covers(days * DAY_MIN + habit.minute, days * DAY_MIN + habit.minute)
    days, happened = days[seen], happened[seen]
    latest = schedule_choose(days, happened)
    gain = log_evidence(latest, days, happened) - log_evidence(habit.schedule, days, happened)
    return replace(habit, schedule=latest) if gain > _DECISIVE_LOG_EVIDENCE else habit


def _with_latest_time(habit: Habit, visits: Visits) -> Habit:
    rows = habit.rows[visits.timed[habit.rows]]
    rows = rows if len(rows) >= FEWEST_VISITS else habit.rows
    while split := _shift(visits.minute[rows]):
        earlier_minute = float(np.median(visits.minute[rows[:split]][-_RECENT_VISITS:]))
        rows = rows[split:]
        habit = replace(habit, shifted_day=int(visits.day[rows[0]]), earlier_minute=earlier_minute)
    recent = visits[rows[-_RECENT_VISITS:]]
    return replace(
        habit,
        minute=float(recent.minute.mean()),
        spread_min=spread_min(recent.minute),
        length_min=float(np.median(recent.length_min)),
    )


def _shift(minutes: Floats) -> int:
    """Where the mean time clearly changes, or 0."""
    count = len(minutes)
    before = np.arange(FEWEST_VISITS, count - FEWEST_VISITS + 1)
    if not len(before):
        return 0
    sums = np.cumsum(minutes)[before - 1]
    difference = np.abs((minutes.sum() - sums) / (count - before) - sums / before)
    weighted = difference * np.sqrt(before * (count - before) / count)
    best = int(weighted.argmax())
    first, second = np.split(minutes, [before[best]])
    spread = spread_min(np.r_[first - first.mean(), second - second.mean()])
    clear = difference[best] >= _LEAST_SHIFT_MIN and weighted[best] > _SHIFT_STANDARD_ERRORS * spread
    return int(before[best]) if clear else 0
