from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from apps.questions.algorithms import worth
from apps.questions.algorithms.choosing import Gap, Relative, chance_of_knowing, plan


def family():
    return [
        Relative("daughter", 1, 0.7, lives_nearby=True, known_since_year=1975),
        Relative("brother", 1, 0.7, lives_nearby=False, known_since_year=1945),
    ]


def test_lunch_goes_to_the_daughter_and_the_wedding_to_the_brother_abroad():
    pairs = plan([Gap("lunch", 1, is_recent=True), Gap("wedding", 1, is_recent=False, year=1968)], family())
    assert {gap.key: relative.key for gap, relative in pairs} == {"lunch": "daughter", "wedding": "brother"}


def test_only_someone_who_was_there_is_asked_while_their_reply_is_awaited():
    relatives = [Relative(name, 3, 0.7) for name in "abc"]
    pairs = plan([Gap("lunch", 1, is_recent=True, present=frozenset("b"))], relatives)
    assert [relative.key for _, relative in pairs] == ["b"]


def test_not_knowing_about_a_place_counts_most_against_that_place():
    relative, club, park = family()[0], Gap(1, 1, True, place="club"), Gap(2, 1, True, place="park")
    before = chance_of_knowing(relative, park)
    relative.learn(club, knew=False)
    assert chance_of_knowing(relative, club) < chance_of_knowing(relative, park) < before


def test_a_rare_outing_comes_before_the_daily_shop():
    outing = worth.event_worth(visits=1, age_days=6, duration_s=3600, has_picture=False)
    assert outing > 3 * worth.event_worth(visits=40, age_days=0, duration_s=3600, has_picture=False)


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.floats(0.01, 2), max_size=30), st.lists(st.integers(-1, 4), max_size=5))
def test_budgets_hold_and_nobody_is_asked_twice(worths, budgets):
    gaps = [Gap(key, value, True, asked=frozenset([0])) for key, value in enumerate(worths)]
    pairs = [(g.key, r.key) for g, r in plan(gaps, [Relative(key, n, 0.7) for key, n in enumerate(budgets)])]
    assert len(set(pairs)) == len(pairs)
    assert all(who != 0 and count <= budgets[who] for who, count in Counter(who for _, who in pairs).items())


def test_having_once_been_at_a_place_does_not_make_someone_far_away_know_last_week():
    lunch = Gap("lunch", 1, is_recent=True, place="cafe", regulars=frozenset({"near", "far"}))
    family = [Relative("far", 3, 0.7, lives_nearby=False), Relative("near", 3, 0.7)]
    assert [relative.key for _gap, relative in plan([lunch], family)] == ["near"]
