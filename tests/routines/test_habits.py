from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import binom

from apps.dashboard.demo.life import Habit, life_generate
from apps.routines.algorithms.chains import chains_of, leads_home, links_find
from apps.routines.algorithms.chance import log_binomial_tail
from apps.routines.algorithms.habits import habits_find
from apps.routines.algorithms.history import Outcome, history_of
from apps.routines.algorithms.schedule import EVERY_DAY, LAST, Schedule
from apps.routines.algorithms.timeline import LEAVING, RETURNING
from tests.routines.lives import spot_of, timeline_of

MONDAY = date(2025, 3, 3)
MARKET = Habit(("market",), "weekly", (5,), 570, 50)
CAFES = Habit(("cafe", "cafe_2", "cafe_3"), "daily", EVERY_DAY, 540, 35)


def week(number):
    return MONDAY + timedelta(weeks=number)


def visits_found(habits, typed=True, **options):
    life = life_generate(3, habits=habits, **options)
    timeline = timeline_of(life, typed)
    return life, timeline, [habit for habit in habits_find(timeline) if not habit.subject.is_home]


@pytest.mark.parametrize(
    ("habit", "days", "spot"),
    [
        (Habit(("newsagent",), "daily", EVERY_DAY, 480, 15), 28, "newsagent"),
        (CAFES, 42, "cafe"),
        (Habit(("club",), "weekdays", (0, 2, 4), 780, 100), 56, "club"),
        (MARKET, 70, "market"),
        (Habit(("family",), "fortnightly", (6,), 780, 150, phase=1), 140, "family"),
        (Habit(("hairdresser",), "monthly", (1,), 660, 40, phase=1), 330, "hairdresser"),
        (Habit(("bank",), "monthly", (), 660, 20, phase=15), 330, "bank"),
        (Habit(("pub",), "weekly", (4,), 1435, 50), 84, "pub"),
    ],
    ids=["daily", "kind", "weekdays", "weekly", "fortnightly", "nth weekday", "day of month", "around midnight"],
)
def test_each_period_is_found_among_skips_silence_and_whims(habit, days, spot):
    life, _, [found] = visits_found([habit], days=days)
    assert (spot_of(found, life), found.schedule.period, found.schedule.weekdays) == (
        spot,
        habit.period,
        habit.weekdays,
    )
    assert found.minute == pytest.approx(habit.start_min, abs=20)
    assert found.length_min == pytest.approx(habit.length_min, rel=0.3)


@pytest.mark.parametrize("outings_per_week", [4, 14])
def test_an_irregular_life_has_no_habits(outings_per_week):
    lives = (life_generate(seed, habits=[], outings_per_week=outings_per_week) for seed in range(3))
    assert [habit for life in lives for habit in habits_find(timeline_of(life))] == []


def test_cafes_of_unknown_type_are_not_mistaken_for_weekly_habits():
    assert visits_found([CAFES], typed=False)[2] == []


def test_leaving_and_coming_home_are_habits():
    life = life_generate(3, habits=[Habit(("club",), "weekdays", EVERY_DAY[:5], 600, 240)], outings_per_week=0)
    home = {habit.subject.place: habit for habit in habits_find(timeline_of(life)) if habit.subject.is_home}
    assert 560 < home[LEAVING].minute < 600 < 820 < home[RETURNING].minute < 890


def test_one_place_can_have_two_habits():
    habits = [replace(MARKET, weekdays=(0,), start_min=600), replace(MARKET, weekdays=(3,), start_min=675)]
    _, _, found = visits_found(habits, days=112, jitter_min=12)
    assert sorted(habit.schedule.weekdays for habit in found) == [(0,), (3,)]


def test_habits_begin_and_end():
    habits = [replace(MARKET, last_day=week(14)), Habit(("pool",), "weekly", (2,), 660, 60, first_day=week(18))]
    life, timeline, found = visits_found(habits, days=210)
    assert {spot_of(habit, life): history_of(habit, timeline).has_ended for habit in found} == {
        "market": True,
        "pool": False,
    }
    assert week(18).toordinal() <= found[-1].first_day <= week(21).toordinal()


@pytest.mark.parametrize("later_min", [50, 240])
def test_a_habit_that_shifts_stays_one_habit(later_min):
    habits = [replace(MARKET, last_day=week(20)), replace(MARKET, start_min=570 + later_min, first_day=week(20))]
    _, timeline, [found] = visits_found(habits, days=280, jitter_min=12)
    assert (found.earlier_minute, found.minute) == pytest.approx((570, 570 + later_min), abs=12)
    assert abs(found.shifted_day - week(20).toordinal()) <= 21
    assert np.count_nonzero(history_of(found, timeline).outcome == Outcome.KEPT) >= len(found.rows)


def test_a_dropped_weekday_leaves_the_schedule():
    club = Habit(("club",), "weekdays", (0, 2), 780, 100)
    _, _, [found] = visits_found([club, replace(club, weekdays=(4,), last_day=week(30))], days=294)
    assert found.schedule.weekdays == (0, 2)


def test_silent_days_count_neither_way():
    life, timeline, [found] = visits_found([MARKET], days=140, skipped_share=0, silent_share=0.4, outings_per_week=0)
    history = history_of(found, timeline)
    silent = {date.fromordinal(day) for day in history.day[history.outcome == Outcome.SILENT]}
    assert silent and silent <= life.silent_days
    assert history.evidence[0] == history.evidence[1] >= 8


def test_bakery_then_park_then_home():
    bakery = Habit(("bakery",), "weekly", (5,), 840, 15)
    habits = [MARKET, bakery, replace(bakery, spots=("park",), start_min=870, length_min=45, after="bakery")]
    life, timeline, found = visits_found(habits, days=112)
    names = [spot_of(habit, life) for habit in found]
    links = links_find(timeline.visits, [habit.rows for habit in found])
    assert chains_of({names[first]: [names[then]] for first, then in links}) == [["bakery", "park"]]
    assert {name for name, habit in zip(names, found, strict=True) if leads_home(timeline.visits, habit.rows)} == {
        "market",
        "park",
    }


def test_the_last_weekday_of_a_month():
    days = np.arange(date(2025, 1, 1).toordinal(), date(2025, 3, 1).toordinal())
    assert [date.fromordinal(day).day for day in days[Schedule((4,), nth=LAST).is_due(days)]] == [31, 28]


@pytest.mark.parametrize(("successes", "trials", "share"), [(4, 4, 0.02), (5, 30, 0.01), (40, 60, 0.2)])
def test_the_tail_bound_is_safe_and_tight(successes, trials, share):
    assert -1e-9 <= log_binomial_tail(successes, trials, share) - binom.logsf(successes - 1, trials, share) < 0.05
