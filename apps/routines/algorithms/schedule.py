"""The days on which a habit is due, and choosing the schedule that best explains the days it was kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb, lgamma, log

import numpy as np

from apps.routines.algorithms.timeline import EPOCH_DAY, Bools, Ints, count, weekday_of

EVERY_DAY = tuple(range(7))
LAST = 5  # As `nth`: the last such weekday of the month

# Beta priors: a habit is kept on most days that it is due, and seldom happens on others.
_KEPT_PRIOR = (4.0, 1.3)
_STRAY_PRIOR = (0.4, 12.0)


@dataclass(frozen=True, slots=True)
class Schedule:
    weekdays: tuple[int, ...] = ()  # Monday is 0
    every_weeks: int = 1
    phase: int = 0  # Which of those weeks
    nth: int = 0  # Only the nth such weekday of the month
    month_day: int = 0

    @property
    def period(self) -> str:
        if self.nth or self.month_day or self.every_weeks == 4:
            return "monthly"
        if self.every_weeks == 2:
            return "fortnightly"
        return {1: "weekly", 7: "daily"}.get(len(self.weekdays), "weekdays")

    @property
    def alternatives(self) -> int:
        """How many schedules are as intricate as this one. The more there are, the likelier a fit by chance."""
        if self.month_day:
            return 62
        if self.period == "monthly":
            return 126
        if self.period == "weekdays":
            return 3 if self.weekdays in (EVERY_DAY[:5], EVERY_DAY[5:]) else 3 * comb(7, len(self.weekdays))
        return {"daily": 1, "weekly": 7, "fortnightly": 21}[self.period]

    def is_due(self, day: Ints) -> Bools:
        if self.month_day:
            return month_day_of(day) == self.month_day
        due = np.array([weekday in self.weekdays for weekday in EVERY_DAY])[weekday_of(day)]
        if self.nth == LAST:
            return due & (month_day_of(day + 7) <= 7)
        if self.nth:
            return due & ((month_day_of(day) + 6) // 7 == self.nth)
        return due & ((day - 1) // 7 % self.every_weeks == self.phase)


def month_day_of(day: Ints) -> Ints:
    dates = (day - EPOCH_DAY).astype("datetime64[D]")
    return (dates - dates.astype("datetime64[M]")).astype(np.int64) + 1


def schedule_choose(days: Ints, kept: Bools) -> Schedule:
    """The most probable schedule, given the watched days and on which of them the visit happened."""
    return max(_candidates(days, kept), key=lambda schedule: log_evidence(schedule, days, kept))


def log_evidence(schedule: Schedule, days: Ints, kept: Bools) -> float:
    due = schedule.is_due(days)
    due_count, kept_count = count(due), count(due & kept)
    return (
        _log_beta_bernoulli(kept_count, due_count, *_KEPT_PRIOR)
        + _log_beta_bernoulli(count(kept) - kept_count, len(days) - due_count, *_STRAY_PRIOR)
        - log(schedule.alternatives)
    )


def _candidates(days: Ints, kept: Bools) -> Iterator[Schedule]:
    kept_days = days[kept]
    counts = np.bincount(weekday_of(kept_days), minlength=7)
    rates = counts / np.maximum(np.bincount(weekday_of(days), minlength=7), 1)
    ranked = np.argsort(-rates, kind="stable").tolist()
    yield Schedule(EVERY_DAY)
    yield Schedule(EVERY_DAY[:5])
    for size in range(1, min(count(counts), 6) + 1):
        yield Schedule(tuple(sorted(ranked[:size])))
    weekday = int(counts.argmax())
    on_weekday = kept_days[weekday_of(kept_days) == weekday]
    for every_weeks in (2, 4):
        yield Schedule((weekday,), every_weeks, _commonest((on_weekday - 1) // 7 % every_weeks))
    yield Schedule((weekday,), nth=_commonest((month_day_of(on_weekday) + 6) // 7))
    yield Schedule((weekday,), nth=LAST)
    yield Schedule(month_day=_commonest(month_day_of(kept_days)))


def _commonest(values: Ints) -> int:
    return int(np.bincount(values).argmax())


def _log_beta_bernoulli(successes: int, trials: int, alpha: float, beta: float) -> float:
    return _log_beta(alpha + successes, beta + trials - successes) - _log_beta(alpha, beta)


def _log_beta(alpha: float, beta: float) -> float:
    return lgamma(alpha) + lgamma(beta) - lgamma(alpha + beta)
