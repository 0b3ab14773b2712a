"""Which memories make up a session, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Memories from these ages are recalled best and stay longest (the "reminiscence bump").
YOUTH_YEARS = (5, 30)
RECENT_DAYS = 14
# A card that was just shown is unlikely, and is back to its full chance after this long.
REPEAT_DAYS = 14

# The turn that each period of life takes in a mix. Thousands of recent outings must not drown ten old photos.
MIX_PATTERN = (
    "youth",
    "person",
    "recent",
    "youth",
    "later",
    "theme",
    "youth",
    "recent",
    "song",
    "later",
    "youth",
    "person",
)


@dataclass(frozen=True, slots=True)
class Candidate:
    key: str
    group: str
    has_picture: bool = True
    favourite: bool = False
    times_enjoyed: int = 0
    days_since_shown: float | None = None
    # Cards with the same topic (a place, say) are not put in one session while others are left.
    topic: str = ""


def life_period(*, age_years: float | None, days_ago: float | None) -> str:
    """An undated picture is most likely an old print, so it counts as youth."""
    if days_ago is None or (age_years is not None and age_years <= YOUTH_YEARS[1]):
        return "youth"
    return "recent" if days_ago <= RECENT_DAYS else "later"


def weight(candidate: Candidate) -> float:
    liking = (1 + min(candidate.times_enjoyed, 3)) * (2 if candidate.favourite else 1)
    days = candidate.days_since_shown
    freshness = 1.0 if days is None else max(0.001, min(1.0, days / REPEAT_DAYS) ** 2)
    return liking * freshness * (1.0 if candidate.has_picture else 0.05)


def draw(candidates: Sequence[Candidate], count: int, rng: np.random.Generator) -> list[Candidate]:
    """A weighted sample without replacement (Efraimidis and Spirakis, 2006), one of each topic first."""
    weights = np.fromiter((weight(candidate) for candidate in candidates), float, len(candidates))
    firsts: list[Candidate] = []
    repeats: list[Candidate] = []
    topics: set[str] = set()
    for index in np.argsort(rng.exponential(size=len(weights)) / weights):
        candidate = candidates[index]
        (repeats if candidate.topic and candidate.topic in topics else firsts).append(candidate)
        topics.add(candidate.topic)
        if len(firsts) == count:
            break
    return (firsts + repeats)[:count]


def mix(candidates: Sequence[Candidate], count: int, rng: np.random.Generator) -> list[Candidate]:
    """Groups take turns. What was seen in the last day waits until all else is used; themes fill what is left."""
    fresh = [one for one in candidates if one.days_since_shown is None or one.days_since_shown >= 1]
    seen = [one for one in candidates if one.days_since_shown is not None and one.days_since_shown < 1]
    themes = draw([one for one in candidates if one.group == "theme"], count, rng)
    chosen: list[Candidate] = []
    for pool in (fresh, seen):
        queues = {
            group: draw([one for one in pool if one.group == group], count, rng)
            for group in dict.fromkeys(MIX_PATTERN)
            if group != "theme"
        }
        while len(chosen) < count and any(queues.values()):
            for group in MIX_PATTERN:
                if group == "theme" and themes and not any(one.group == "theme" for one in chosen):
                    chosen.append(themes.pop(0))
                elif queues.get(group):
                    chosen.append(queues[group].pop(0))
    return (chosen + themes)[:count]
