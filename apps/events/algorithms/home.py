"""Infers where the person lives, and when they moved."""

from collections import Counter
from collections.abc import Collection, Hashable
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

SMALL_HOURS = time(3)
# A holiday or a spell in hospital is an event. Most nights of five weeks is a move.
TRIAL_NIGHTS = 35
MOVED_NIGHTS = 28


def infer_homes(visits: list[tuple[datetime, datetime, Key]], known: Collection[Key] = ()) -> list[tuple[date, Key]]:
    """Homes and the day each began, from ordered visits with local times. A `known` home yields only to a move."""
    nights = [(day, place) for start, end, place in visits for day in nights_of(start, end)] or _returns(visits)
    places = [place for _, place in nights]
    homes = []
    for place, count in Counter(places[:TRIAL_NIGHTS]).most_common(1):
        if not known or place in known or count >= MOVED_NIGHTS:
            homes.append((date.min, place))
    for index, (day, place) in enumerate(nights):
        if (not homes or place != homes[-1][1]) and places[index : index + TRIAL_NIGHTS].count(place) >= MOVED_NIGHTS:
            homes.append((day - timedelta(days=1), place))
    return homes


def nights_of(start: datetime, end: datetime) -> list[date]:
    if end - start < timedelta(hours=2):
        return []
    first = start.date() + timedelta(days=start.time() > SMALL_HOURS)
    last = end.date() - timedelta(days=end.time() < SMALL_HOURS)
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]


def _returns(visits: list[tuple[datetime, datetime, Key]]) -> list[tuple[date, Key]]:
    """For a phone that is off at night: the place where a day both began and ended."""
    days = ((day, list(group)) for day, group in groupby(visits, key=lambda visit: visit[0].date()))
    return [(day, seen[0][2]) for day, seen in days if len(seen) > 2 and seen[0][2] == seen[-1][2]]
