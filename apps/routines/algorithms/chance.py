"""How surprising a pattern would be in a life with no habits."""

from math import lgamma, log, log1p

import numpy as np

from apps.routines.algorithms.schedule import Schedule
from apps.routines.algorithms.timeline import Ints, Visits, count

WAKING_MIN = 660  # The part of a day in which people go out
_HALF_WIDTHS_MIN = (15, 25, 40, 60, 100)
_EVEN_SPREAD_WEIGHT = 20  # In outings: what an even spread counts for beside the person's own


def log_binomial_tail(successes: int, trials: int, share: float) -> float:
    """An upper bound on log P(X >= successes), tight where it is small, that cannot underflow."""
    if share >= 1 or successes <= trials * share:
        return 0.0
    failures = trials - successes
    ways = lgamma(trials + 1) - lgamma(successes + 1) - lgamma(failures + 1)
    next_term_ratio = failures * share / ((successes + 1) * (1 - share))
    return min(0.0, ways + successes * log(share) + failures * log1p(-share) - log1p(-next_term_ratio))


def surprise(
    *, kept: Visits, visit_count: int, others: Visits, schedule: Schedule, minute: float, watched_days: Ints
) -> float:
    """Minus the log of how many patterns this good are expected at one place by chance.

    By chance, the place's `visit_count` visits fall on any watched day and at any time. If the person's
    other outings crowd into the same days or hours, chance does so too.
    """
    due = schedule.is_due(watched_days)
    in_span = (watched_days >= kept.day[0]) & (watched_days <= kept.day[-1])
    day_share = _share(due.mean(), count(schedule.is_due(others.day)), len(others))
    day_share *= count(due & in_span) / count(due)
    best = 0.0
    for half_width in _HALF_WIDTHS_MIN:
        near = count(np.abs(kept.minute - minute) <= half_width)
        others_near = count(np.abs(others.minute - minute) <= half_width)
        time_share = _share(2 * half_width / WAKING_MIN, others_near, len(others))
        # The window was slid to wherever it fits best, which is about `near` tries for each width of it.
        windows = max(near, 1) * WAKING_MIN / (2 * half_width)
        best = max(best, -log_binomial_tail(near, visit_count, day_share * time_share) - log(windows))
    return best - log(schedule.alternatives)


def _share(even: float, inside: int, total: int) -> float:
    return max(even, (inside + _EVEN_SPREAD_WEIGHT * even) / (total + _EVEN_SPREAD_WEIGHT))
