"""Trust, and when answers agree enough to settle a fact."""

import math
import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

STARTING_TRUST = 0.7
# One voice at or above this trust settles a fact that nobody disputes.
TRUSTED = 0.6
# The most that a guess weighs, whoever makes it: it needs a second voice.
GUESSING = 0.5
STARTING_WEIGHT = 3
# A wrong fact shown to the person does more harm than a right one does good.
OVERRULED_WEIGHT = 3
# Until this many of someone's answers were checked, what they settled alone may be put to a second person.
CHECKS_WANTED = 5


class Standing(StrEnum):
    OPEN = "open"
    SETTLED = "settled"
    CONFLICT = "conflict"


@dataclass(frozen=True)
class Vote:
    author: Hashable
    value: Any
    trust: float


@dataclass(frozen=True)
class Outcome:
    standing: Standing
    # The authors whose answers now count as fact, and those who were outvoted.
    winners: frozenset[Hashable] = frozenset()
    losers: frozenset[Hashable] = frozenset()


def trust(*, upheld: int, overruled: int, starting: float = STARTING_TRUST) -> float:
    """The mean of a Beta reputation (Jøsang and Ismail 2002) that begins at `starting`."""
    return (starting * STARTING_WEIGHT + upheld) / (STARTING_WEIGHT + upheld + OVERRULED_WEIGHT * overruled)


def _weight(trust_value: float) -> float:
    # Weights add up as the chances of everyone being wrong multiply.
    return -math.log(1 - min(trust_value, 0.99))


def _support(votes: Iterable[Vote]) -> float:
    return sum(_weight(vote.trust) for vote in votes)


def settle(votes: Iterable[Vote], agree: Callable[[Any, Any], bool] = operator.eq) -> Outcome:
    """Weigh votes given in time order. Only each author's last one counts, whatever channel it came by."""
    latest = list({vote.author: vote for vote in votes}.values())
    if not latest:
        return Outcome(Standing.OPEN)
    sides = [[other for other in latest if agree(vote.value, other.value)] for vote in latest]
    # "The 1960s" agrees with both 1962 and 1968, which do not agree with each other.
    united = [side for side in sides if all(agree(a.value, b.value) for a in side for b in side)]
    leaders = max(united or [[vote] for vote in latest], key=_support)
    rivals = [vote for vote in latest if vote not in leaders]
    against_rivals = [vote for vote in leaders if not any(agree(vote.value, rival.value) for rival in rivals)]
    is_clear = _support(against_rivals) - _support(rivals) >= _weight(TRUSTED)
    # However good someone's record, their word alone does not silence another trusted person.
    is_outvoted = len(against_rivals) > len(rivals) or all(vote.trust < TRUSTED for vote in rivals)
    if is_clear and is_outvoted:
        return Outcome(Standing.SETTLED, frozenset(v.author for v in leaders), frozenset(v.author for v in rivals))
    return Outcome(Standing.CONFLICT if rivals else Standing.OPEN)
