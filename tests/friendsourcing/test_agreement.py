import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.friendsourcing.algorithms.agreement import TRUSTED, Standing, Vote, settle, trust


@pytest.mark.parametrize(
    ("votes", "standing", "winners"),
    [
        ([("a", "café", 0.7)], Standing.SETTLED, "a"),
        ([("a", "café", 0.4)], Standing.OPEN, ""),
        ([("a", "café", 0.4), ("b", "café", 0.4)], Standing.SETTLED, "ab"),
        ([("a", "café", 0.4), ("a", "café", 0.4)], Standing.OPEN, ""),
        ([("a", "café", 0.7), ("b", "park", 0.7)], Standing.CONFLICT, ""),
        ([("a", "café", 0.99), ("b", "park", 0.7)], Standing.CONFLICT, ""),
        ([("a", "café", 0.9), ("b", "park", 0.3)], Standing.SETTLED, "a"),
        ([("a", "café", 0.7), ("b", "park", 0.7), ("c", "park", 0.7)], Standing.SETTLED, "bc"),
        ([("a", "café", 0.7), ("b", "park", 0.7), ("a", "park", 0.7)], Standing.SETTLED, "ab"),
    ],
)
def test_weighted_agreement(votes, standing, winners):
    outcome = settle(Vote(*vote) for vote in votes)
    assert (outcome.standing, outcome.winners) == (standing, set(winners))


def test_a_vague_date_does_not_unite_two_that_differ():
    votes = [Vote("a", set(range(1960, 1970)), 0.7), Vote("b", {1962}, 0.7), Vote("c", {1968}, 0.7)]
    assert settle(votes, lambda a, b: bool(a & b)).standing == Standing.CONFLICT


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 2), st.floats(0, 1)), max_size=6))
def test_the_order_of_different_authors_does_not_matter(said):
    votes = [Vote(author, *vote) for author, vote in enumerate(said)]
    assert settle(votes) == settle(reversed(votes))


def test_trust_is_lost_faster_than_it_is_won():
    assert 0 < trust(upheld=1, overruled=1) < TRUSTED < trust(upheld=0, overruled=0) < trust(upheld=9, overruled=0) < 1
