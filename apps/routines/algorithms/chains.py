"""Which habit usually leads straight on to which."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from apps.routines.algorithms.timeline import RETURNING, UNKNOWN, Ints, Visits

Key = TypeVar("Key", bound=Hashable)

_FEWEST_TIMES = 3
_LEAST_SHARE = 0.6
_LONGEST_WAY_MIN = 90


def links_find(visits: Visits, kept_rows: Sequence[Ints]) -> list[tuple[int, int]]:
    """Pairs of habits where, on most days that both were kept, the second came next, with no stop at home."""
    owner = np.full(len(visits) + 1, UNKNOWN)
    for index, rows in enumerate(kept_rows):
        owner[rows] = index
    way_min = np.r_[np.diff(visits.clock), np.inf] - np.where(visits.place < UNKNOWN, 0, visits.length_min)
    links = []
    for index, rows in enumerate(kept_rows):
        followers = owner[rows[(visits.place[rows] != RETURNING) & (way_min[rows] <= _LONGEST_WAY_MIN)] + 1]
        for follower, times in zip(*np.unique(followers, return_counts=True), strict=True):
            if follower not in (UNKNOWN, index) and times >= _FEWEST_TIMES:
                both = np.intersect1d(visits.day[rows], visits.day[kept_rows[follower]])
                if times >= _LEAST_SHARE * len(both):
                    links.append((index, int(follower)))
    return links


def leads_home(visits: Visits, rows: Ints) -> bool:
    following = visits.place[rows[rows < len(visits) - 1] + 1]
    return bool(np.count_nonzero(following == RETURNING) >= max(_FEWEST_TIMES, _LEAST_SHARE * len(following)))


def chains_of(followers: Mapping[Key, Sequence[Key]]) -> list[list[Key]]:
    """Every path of two or more, from a habit that follows no other to its end."""
    followed = {follower for its in followers.values() for follower in its}
    paths = [[key] for key in followers if key not in followed]
    chains = []
    while paths:
        path = paths.pop(0)
        longer = [[*path, follower] for follower in followers.get(path[-1], ()) if follower not in path]
        paths += longer
        if not longer and len(path) > 1:
            chains.append(path)
    return chains
