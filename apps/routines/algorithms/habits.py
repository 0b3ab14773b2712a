"""Finding habits: cluster visits, fit each cluster, and keep the fits that chance cannot explain, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log

import numpy as np

from apps.routines.algorithms.changes import changes_follow
from apps.routines.algorithms.fitting import FEWEST_VISITS, Evidence, habit_fit
from apps.routines.algorithms.pattern import Habit, Subject, nearest_each_day, spread_min
from apps.routines.algorithms.schedule import EVERY_DAY, Schedule, month_day_of
from apps.routines.algorithms.timeline import DAY_MIN, LEAVING, UNKNOWN, Bools, Ints, Timeline, Visits, weekday_of

FALSE_HABITS_PER_LIFE = 0.1
_NEIGHBOUR_MIN = 50
_MOST_ROUNDS = 6
_SAME_CLUSTER_SHARE = 0.7
_FRAMING_SHARE = 0.6
# Many phones rest while they lie still. For learning, though never for calling a visit missed, that is being watched.
_RESTING_MIN = 12 * 60


@dataclass(frozen=True, slots=True)
class RuleMatch:
    """Visits to one place that a declarative rule calls a habit."""

    rule: str
    rows: Ints


def habits_find(timeline: Timeline, matches: Sequence[RuleMatch] = ()) -> list[Habit]:
    visits = timeline.visits
    free = visits.timed | (visits.place > UNKNOWN)
    evidence = Evidence(visits, free, timeline.coverage.bridged(_RESTING_MIN))
    habits: list[Habit] = []
    hopeless: set[tuple[Subject, bytes]] = set()
    # Each round sees only what is still unexplained, so a strong habit cannot hide a weaker one.
    for _ in range(_MOST_ROUNDS):
        found = len(habits)
        for habit in sorted(_fits(evidence, hopeless), key=lambda habit: (-len(habit.rows), -habit.surprise)):
            if free[habit.rows].all():
                habits.append(habit)
                free[_explained(visits, habit)] = False
        if len(habits) == found:
            break
    habits = [habit for habit in habits if not habit.subject.is_home or _frames_the_day(visits, habit)]
    for match in matches:
        _rule_apply(habits, match, visits, free)
    return changes_follow(habits, visits, evidence.watched)


def _fits(evidence: Evidence, hopeless: set[tuple[Subject, bytes]]) -> Iterator[Habit]:
    """The fits that chance cannot explain. `hopeless` keeps, between rounds, the clusters that came nowhere near."""
    visits = evidence.visits
    subjects = _subjects(visits, evidence.free)
    least_surprise = log(max(len(subjects), 1) / FALSE_HABITS_PER_LIFE)
    fitted: dict[Subject, set[int]] = {subject: set() for subject in subjects}
    for subject, seed in sorted(_seeds(visits, subjects), key=lambda seed: -len(seed[1])):
        repeats_a_fit = len(fitted[subject].intersection(seed.tolist())) > _SAME_CLUSTER_SHARE * len(seed)
        if repeats_a_fit or (subject, seed.tobytes()) in hopeless:
            continue
        habit = habit_fit(evidence, subject, seed)
        if habit is None or habit.surprise < 0:
            hopeless.add((subject, seed.tobytes()))
        elif habit.surprise >= least_surprise:
            for covered in {subject, *(Subject(place=place) for place in visits.place[habit.rows].tolist())}:
                fitted.setdefault(covered, set()).update(habit.rows.tolist())
            yield habit


def _frames_the_day(visits: Visits, habit: Habit) -> bool:
    """Whether this is mostly the day's first leaving or its last return. The others only repeat the habits."""
    own = np.flatnonzero(habit.subject.selects(visits))
    edge = nearest_each_day(visits, own, 0 if habit.subject.place == LEAVING else 2 * DAY_MIN)
    return bool(np.isin(habit.rows, edge).mean() >= _FRAMING_SHARE)


def _subjects(visits: Visits, free: Bools) -> dict[Subject, Ints]:
    subjects = {Subject(place=place): rows for place, rows in _groups(visits.place, free & (visits.place != UNKNOWN))}
    for kind, rows in _groups(visits.kind, free & (visits.kind > UNKNOWN)):
        if np.ptp(visits.place[rows]):
            subjects[Subject(kind=kind)] = rows
    return subjects


def _groups(keys: Ints, wanted: Bools, fewest: int = FEWEST_VISITS) -> Iterator[tuple[int, Ints]]:
    rows = np.flatnonzero(wanted)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    for group in np.split(rows, np.flatnonzero(np.diff(keys[rows])) + 1):
        if len(group) >= fewest:
            yield int(keys[group[0]]), group


def _seeds(visits: Visits, subjects: dict[Subject, Ints]) -> Iterator[tuple[Subject, Ints]]:
    """Visits to one subject at about one time of day: on nearby days, on one weekday, or on one day of the month.

    DBSCAN links only neighbours in the calendar, so a cluster begins and ends with its habit, and the work
    grows in step with the diary.
    """
    if not subjects:
        return
    from sklearn.cluster import DBSCAN  # Takes seconds to import.

    listed = list(subjects)
    rows = np.concatenate(list(subjects.values()))
    owner = np.repeat(np.arange(len(listed)), [len(own) for own in subjects.values()])
    day = visits.day[rows]
    for slot, neighbour_days, fewest in ((0, 7, 4), (weekday_of(day), 70, 3), (month_day_of(day), 100, 3)):
        points = np.column_stack((2 * (owner * 32 + slot), day / neighbour_days, visits.minute[rows] / _NEIGHBOUR_MIN))
        labels = DBSCAN(eps=1, min_samples=fewest, metric="chebyshev", algorithm="kd_tree").fit_predict(points)
        for _, members in _groups(labels, labels >= 0, fewest):
            yield listed[owner[members[0]]], rows[members]


def _explained(visits: Visits, habit: Habit) -> Ints:
    """Its own visits, and the stragglers that would otherwise look like a second habit beside it."""
    low, high = np.searchsorted(visits.day, (habit.first_day, visits.day[habit.rows[-1]] + 1))
    during = visits[low:high]
    late_min = during.minute - habit.minute
    beside = (late_min >= -habit.reach_min - 20) & (late_min <= max(habit.reach_min + 20, habit.length_min))
    return low + np.flatnonzero(habit.subject.selects(during) & beside & habit.schedule.is_due(during.day))


def _rule_apply(habits: list[Habit], match: RuleMatch, visits: Visits, free: Bools) -> None:
    """A match backs up the habit that holds its visits. If none does, it is a habit by itself."""
    for index, habit in enumerate(habits):
        if 2 * np.isin(match.rows, habit.rows).sum() >= len(match.rows):
            habits[index] = replace(habit, rules=tuple(sorted({*habit.rules, match.rule})))
            return
    if not free[match.rows].all():
        return
    rows = nearest_each_day(visits, match.rows, visits.minute[match.rows].mean())
    stated = visits[rows]
    weekdays = tuple(np.unique(weekday_of(stated.day)).tolist())
    habit = Habit(
        Subject(place=int(stated.place[0])),
        Schedule(EVERY_DAY if len(weekdays) > 5 else weekdays),
        float(stated.minute.mean()),
        spread_min(stated.minute),
        float(np.median(stated.length_min)),
        int(stated.day[0]),
        rows,
        rules=(match.rule,),
    )
    habits.append(habit)
    free[_explained(visits, habit)] = False
