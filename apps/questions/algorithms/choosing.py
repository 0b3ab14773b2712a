"""Whom to ask: the chance that someone knows, and the best use of everyone's weekly budget."""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

# Chances of knowing before anything is learned about a person.
WAS_THERE = 0.95
NEARBY = 0.4
FAR_AWAY = 0.04
KNEW_THE_PAST = 0.5
BEFORE_THEIR_TIME = 0.08
# How many replies it takes for experience to count as much as the expectation.
EXPECTATION_WEIGHT = 2
# Below this chance of bringing something new, a question only uses up goodwill.
MIN_CHANCE = 0.1
MAX_ASKED_AT_ONCE = 2


@dataclass(frozen=True)
class Gap:
    key: Hashable
    worth: float
    is_recent: bool
    # The event or picture. Its gaps are put to a person one at a time.
    subject: Hashable | None = None
    year: int | None = None
    place: Hashable | None = None
    present: frozenset[Hashable] = frozenset()
    # People seen at this place on other days.
    regulars: frozenset[Hashable] = frozenset()
    asked: frozenset[Hashable] = frozenset()
    # Those of `asked` whose reply is still expected.
    awaited: frozenset[Hashable] = frozenset()

    @property
    def topics(self) -> tuple[Hashable, ...]:
        """From broad to narrow: what someone knew on a topic predicts what else they know on it."""
        if self.is_recent:
            return ("recent",) if self.place is None else ("recent", ("place", self.place))
        return ("past",) if self.year is None else ("past", ("decade", self.year // 10))


@dataclass
class Relative:
    key: Hashable
    budget: int
    trust: float
    lives_nearby: bool = True
    known_since_year: int | None = None
    # Subjects that they have a question waiting about, or have said that they know nothing of.
    spared: set[Hashable] = field(default_factory=set)
    replied: int = 0
    ignored: int = 0
    replies_by_topic: Counter[Hashable] = field(default_factory=Counter)
    known_by_topic: Counter[Hashable] = field(default_factory=Counter)

    def learn(self, gap: Gap, *, knew: bool | None) -> None:
        """Take in how an earlier question went; `knew` is None when it got no reply."""
        if knew is None:
            self.ignored += 1
            return
        self.replied += 1
        if not knew and gap.subject is not None and self.key not in gap.present:
            self.spared.add(gap.subject)
        # Knowing about an outing that one was on says nothing about the others.
        if self.key not in gap.present:
            self.replies_by_topic.update(gap.topics)
            self.known_by_topic.update(gap.topics if knew else ())

    @property
    def willingness(self) -> float:
        return (self.replied + 0.8 * EXPECTATION_WEIGHT) / (self.replied + self.ignored + EXPECTATION_WEIGHT)


def _expectation(relative: Relative, gap: Gap) -> float:
    if gap.is_recent:
        return NEARBY if relative.lives_nearby else FAR_AWAY
    if gap.year is None or relative.known_since_year is None:
        return NEARBY
    return KNEW_THE_PAST if relative.known_since_year <= gap.year else BEFORE_THEIR_TIME


def chance_of_knowing(relative: Relative, gap: Gap) -> float:
    """Each topic's record shrinks towards the broader estimate before it (a hierarchical Beta mean)."""
    if relative.key in gap.present:
        return WAS_THERE
    chance = _expectation(relative, gap)
    for depth, topic in enumerate(gap.topics, start=1):
        # Having once been there on a visit home says nothing of who was there last week.
        if depth == len(gap.topics) and relative.key in gap.regulars and (relative.lives_nearby or not gap.is_recent):
            chance = max(chance, 0.7)
        # The broad topic gives way slowly, so that a few misses do not end someone's questions for good.
        weight = EXPECTATION_WEIGHT * (4 if depth == 1 else 1)
        chance = (relative.known_by_topic[topic] + weight * chance) / (relative.replies_by_topic[topic] + weight)
    return chance


def plan(
    gaps: Sequence[Gap], relatives: Sequence[Relative], *, min_chance: float = MIN_CHANCE
) -> list[tuple[Gap, Relative]]:
    """Pairs of gap and relative, best first, within each budget.

    The expected worth of filled gaps is submodular, so lazy greedy choice (Minoux 1978) does well: a second
    person is asked only for what the first is likely to leave open.
    """
    by_key = {relative.key: relative for relative in relatives}
    left = [relative.budget for relative in relatives]
    waiting = [len(gap.awaited) for gap in gaps]
    still_open = [_chance_left_open(gap, (by_key[key] for key in gap.awaited if key in by_key)) for gap in gaps]
    heap = []
    for r, relative in enumerate(relatives):
        for g, gap in enumerate(gaps if relative.budget > 0 else ()):
            if relative.key not in gap.asked and gap.subject not in relative.spared:
                knows = chance_of_knowing(relative, gap)
                heap.append((-_gain(gap, relative, knows * still_open[g]), g, r, knows, waiting[g]))
    heapq.heapify(heap)
    pairs, taken = [], set()
    while heap:
        _, g, r, knows, waiting_then = heapq.heappop(heap)
        if left[r] <= 0 or waiting[g] >= MAX_ASKED_AT_ONCE or knows * still_open[g] < min_chance:
            continue
        if gaps[g].subject is not None and (r, gaps[g].subject) in taken:
            continue
        if waiting_then != waiting[g]:
            heapq.heappush(heap, (-_gain(gaps[g], relatives[r], knows * still_open[g]), g, r, knows, waiting[g]))
            continue
        pairs.append((gaps[g], relatives[r]))
        taken.add((r, gaps[g].subject))
        left[r] -= 1
        waiting[g] += 1
        still_open[g] *= 1 - knows * relatives[r].willingness
    return pairs


def ranked_for(relative: Relative, gaps: Iterable[Gap]) -> list[Gap]:
    """For someone who asks for more: every gap not yet put to them, those that they are best placed to fill first."""
    return sorted(
        (gap for gap in gaps if relative.key not in gap.asked),
        key=lambda gap: (gap.subject in relative.spared, -gap.worth * chance_of_knowing(relative, gap)),
    )


def _gain(gap: Gap, relative: Relative, chance: float) -> float:
    return gap.worth * chance * relative.willingness * relative.trust


def _chance_left_open(gap: Gap, awaited: Iterable[Relative]) -> float:
    chance = 1.0
    for relative in awaited:
        chance *= 1 - chance_of_knowing(relative, gap) * relative.willingness
    return chance
