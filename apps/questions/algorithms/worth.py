"""What an answer would add to the diary, on a scale where a rare, fresh outing is about 1."""

import math

MEMORY_HALF_LIFE_DAYS = 21
# An old outing is still worth something: a picture of it can bring it back.
FADED_SHARE = 0.15
# Checking what one untested voice said also tells how far to trust everything else that they say.
SECOND_OPINION_FACTOR = 1.5


def freshness(age_days: float) -> float:
    return FADED_SHARE + (1 - FADED_SHARE) * 0.5 ** (max(age_days, 0) / MEMORY_HALF_LIFE_DAYS)


def event_worth(*, visits: int, age_days: float, duration_s: float, has_picture: bool) -> float:
    """A fact about one outing: rare, long, recent and pictured ones make the best memories."""
    rarity = 1 / math.sqrt(max(visits, 1))
    length = 0.5 + 0.5 * min(duration_s / 7200, 1)
    return rarity * length * freshness(age_days) * (1.25 if has_picture else 1)


def place_worth(*, visits: int, age_days: float, duration_s: float, has_picture: bool) -> float:
    """A place's name labels every visit, so repeats add a little; the best visit sets the rest."""
    best_visit = event_worth(visits=1, age_days=age_days, duration_s=duration_s, has_picture=has_picture)
    return best_visit * (1 + 0.1 * math.log(max(visits, 1)))
