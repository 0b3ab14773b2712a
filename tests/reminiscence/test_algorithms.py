from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from apps.reminiscence.algorithms.composition import Candidate, draw, life_period, mix
from apps.reminiscence.algorithms.day_parts import day_parts
from apps.reminiscence.algorithms.fitting import Occurrence, Situation, most_fitting

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)


def some(group, count, **details):
    return [Candidate(f"{group}{index}{details}", group, **details) for index in range(count)]


def rng(seed=0):
    return np.random.default_rng(seed)


def test_ten_old_photos_are_not_drowned_by_years_of_outings():
    pool = some("youth", 10) + some("later", 3000) + some("recent", 30) + some("person", 3) + some("theme", 9)
    groups = Counter(one.group for one in mix(pool, 12, rng()))
    assert groups.most_common(1)[0][0] == "youth"
    assert set(groups) == {"youth", "later", "recent", "person", "theme"}


def test_what_was_seen_today_waits_for_everything_else():
    chosen = mix(some("youth", 20, days_since_shown=0.1) + some("later", 12), 12, rng())
    assert {one.group for one in chosen} == {"later"}


def test_themes_fill_a_session_and_nothing_comes_twice():
    chosen = mix(some("youth", 2) + some("theme", 20), 12, rng())
    assert len({one.key for one in chosen}) == 12
    assert chosen[0].group == "youth"


def test_what_was_enjoyed_comes_more_often_and_what_was_just_shown_less():
    pool = [
        Candidate("enjoyed", "", times_enjoyed=2),
        Candidate("plain", ""),
        Candidate("seen", "", days_since_shown=3),
    ]
    firsts = Counter(draw(pool, 1, rng(seed))[0].key for seed in range(400))
    assert firsts["enjoyed"] > 2 * firsts["plain"] > 10 * firsts["seen"]


def test_one_cafe_does_not_fill_a_session():
    pool = some("later", 200, topic="cafe") + some("later", 1, topic="park") + some("later", 1, topic="sea")
    assert {one.topic for one in draw(pool, 3, rng())} == {"cafe", "park", "sea"}


@pytest.mark.parametrize(
    ("age", "days", "period"), [(20, 22000, "youth"), (None, None, "youth"), (81, 2, "recent"), (60, 7000, "later")]
)
def test_life_period(age, days, period):
    assert life_period(age_years=age, days_ago=days) == period


def reminder(trigger, hours=1, **details):
    return Occurrence(trigger, trigger, NOON - timedelta(hours=hours), NOON + timedelta(hours=hours), **details)


@pytest.mark.parametrize(
    ("trigger", "situation", "shows"),
    [
        ("time", Situation(), True),
        ("at_home", Situation(), False),
        ("at_home", Situation(at_home=True), True),
        ("at_home", Situation(at_home=False, screen_is_at_home=True), True),
        ("before_outing", Situation(), True),
        ("before_outing", Situation(at_home=False), False),
        ("coming_back", Situation(at_home=True), False),
        ("coming_back", Situation(at_home=True, came_back_at=NOON - timedelta(minutes=10)), True),
        ("coming_back", Situation(at_home=True, came_back_at=NOON - timedelta(minutes=50)), False),
    ],
)
def test_a_reminder_shows_only_in_its_situation(trigger, situation, shows):
    assert bool(most_fitting([reminder(trigger)], situation, NOON)) is shows


def test_the_important_comes_first_then_the_passing_then_the_soonest_over():
    home = Situation(at_home=True)
    waiting = [reminder("at_home", 5), reminder("time", 1), reminder("before_outing", 2)]
    assert most_fitting(waiting[:2], home, NOON).key == "time"
    assert most_fitting(waiting, home, NOON).key == "before_outing"
    assert most_fitting([*waiting, reminder("time", 9, important=True)], home, NOON).important


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 29), 23), (date(2026, 10, 25), 25)])
def test_day_parts_leave_no_gap_when_the_clocks_change(day, hours):
    parts = day_parts(day, 1, ZoneInfo("Europe/Lisbon"))
    assert all(one.end == following.start for one, following in pairwise(parts))
    assert parts[-1].end - parts[0].start == timedelta(hours=hours)
