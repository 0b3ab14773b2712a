"""A simulated family answers questions: choosing whom to ask, against putting every gap to everyone.

    python -m benchmarks.family [--families N] [--seed N]

Everything about the family is invented. The ranking, choosing, agreement and trust are the product's own functions.
"""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from apps.friendsourcing.algorithms import agreement
from apps.friendsourcing.algorithms.agreement import Standing, Vote
from apps.questions.algorithms import choosing, worth
from apps.questions.algorithms.choosing import Gap, Relative

WEEKS = 26
ATTENTION = 3  # questions that a relative will read in a week
LIFE_WEEKS = 4
CHOICES = 4  # 0 is the right one


@dataclass(frozen=True)
class Member:
    nearby: bool
    since: int
    willingness: float
    reliability: float
    haunts: frozenset[int]


@dataclass
class Fact:
    gap: Gap
    week: int
    knowers: frozenset[int]
    votes: dict[int, int] = field(default_factory=dict)
    asked: set[int] = field(default_factory=set)
    settled_as: int | None = None
    is_closed: bool = False


def make_family(rng: random.Random) -> list[Member]:
    unreliable = rng.randrange(5)
    return [
        Member(
            nearby=index < 2 or (index < 4 and rng.random() < 0.5),
            since=rng.choice([1950, 1965, 1975, 1995]),
            willingness=rng.uniform(0.4, 0.95),
            reliability=0.5 if index == unreliable else rng.uniform(0.95, 1),
            haunts=frozenset(rng.sample(range(12), 3)),
        )
        for index in range(5)
    ]


def make_gaps(rng: random.Random, family: list[Member]) -> list[Fact]:
    """Six outings and two old pictures a week. Company is already on record for a third of those who came."""
    facts: list[Fact] = []
    visits: Counter[int] = Counter()
    for week in range(WEEKS):
        for _ in range(6):
            place = rng.randrange(12) if rng.random() < 0.75 else 100 + len(facts)
            visits[place] += 1
            nearby = [(i, member) for i, member in enumerate(family) if member.nearby]
            came = {i for i, member in nearby if rng.random() < (0.7 if place in member.haunts else 0.1)}
            heard = {i for i, member in enumerate(family) if rng.random() < (0.1 if member.nearby else 0.02)}
            present = frozenset(i for i in came if rng.random() < 1 / 3)
            value = worth.event_worth(
                visits=visits[place], age_days=0, duration_s=rng.uniform(900, 9000), has_picture=False
            )
            outing = len(facts)
            for _ in range(rng.choice([1, 2])):
                gap = Gap(len(facts), value, is_recent=True, subject=outing, place=place, present=present)
                facts.append(Fact(gap, week, frozenset(came | heard)))
        for _ in range(2):
            year = rng.randrange(1955, 2005)
            knowers = {i for i, member in enumerate(family) if rng.random() < (0.6 if member.since <= year else 0.08)}
            gap = Gap(len(facts), 0.8, is_recent=False, year=year if rng.random() < 0.5 else None)
            facts.append(Fact(gap, week, frozenset(knowers)))
    return facts


class Run:
    """One family for half a year under one way of asking."""

    def __init__(self, seed: int, policy: str, carer_notices: float) -> None:
        self.rng = random.Random(seed)
        self.family = make_family(self.rng)
        self.facts = make_gaps(self.rng, self.family)
        self.policy, self.carer_notices = policy, carer_notices
        self.relatives = [
            Relative(i, ATTENTION, agreement.STARTING_TRUST, member.nearby, member.since)
            for i, member in enumerate(self.family)
        ]
        self.verdicts: dict[int, dict[object, bool]] = defaultdict(dict)
        self.tally: Counter[str] = Counter()

    def play(self) -> Counter[str]:
        for week in range(WEEKS):
            live = [f for f in self.facts if 0 <= week - f.week < LIFE_WEEKS and not f.is_closed]
            if self.policy == "chosen":
                self.ask_chosen(live, week)
            elif self.policy == "at random":
                self.ask_at_random(live)
            else:
                self.ask_everyone(live, week)
        settled = [fact.settled_as for fact in self.facts if fact.settled_as is not None]
        self.tally.update(gaps=len(self.facts), filled=len(settled), right=settled.count(0))
        return self.tally

    def ask_chosen(self, live: list[Fact], week: int) -> None:
        gaps = []
        for fact in live:
            share = worth.freshness(7 * (week - fact.week)) if fact.gap.is_recent else 1
            if fact.settled_as is not None:
                if len(fact.votes) > 1 or len(self.verdicts[next(iter(fact.votes))]) >= agreement.CHECKS_WANTED:
                    continue
                share *= worth.SECOND_OPINION_FACTOR
            gaps.append(replace(fact.gap, worth=fact.gap.worth * share, asked=frozenset(fact.asked)))
        for gap, relative in choosing.plan(gaps, self.relatives):
            self.tally["sent"] += 1
            fact = next(fact for fact in live if fact.gap.key == gap.key)
            relative.learn(gap, knew=self.read(fact, self.relatives.index(relative)))

    def ask_everyone(self, live: list[Fact], week: int) -> None:
        """Every new gap goes to all. Each reads as many as they have attention for, among those still open."""
        self.tally["sent"] += len(self.family) * sum(fact.week == week for fact in live)
        for who in self.rng.sample(range(len(self.family)), len(self.family)):
            unread = [fact for fact in live if who not in fact.asked and fact.settled_as is None]
            self.rng.shuffle(unread)
            for fact in sorted(unread, key=lambda fact: -fact.week)[:ATTENTION]:
                self.read(fact, who)

    def ask_at_random(self, live: list[Fact]) -> None:
        """The same weekly budgets, with no thought for who might know."""
        for who in range(len(self.family)):
            unread = [fact for fact in live if who not in fact.asked and fact.settled_as is None]
            for fact in self.rng.sample(unread, min(ATTENTION, len(unread))):
                self.tally["sent"] += 1
                self.read(fact, who)

    def read(self, fact: Fact, who: int) -> bool | None:
        member = self.family[who]
        fact.asked.add(who)
        self.tally["read"] += 1
        if self.rng.random() > member.willingness:
            return None
        if who not in fact.knowers:
            return False
        fact.votes[who] = 0 if self.rng.random() < member.reliability else self.rng.randrange(1, CHOICES)
        if not fact.is_closed:
            self.weigh(fact)
        return True

    def weigh(self, fact: Fact) -> None:
        if self.policy != "chosen":
            fact.settled_as = next(iter(fact.votes.values()))
            return
        outcome = agreement.settle(Vote(who, value, self.relatives[who].trust) for who, value in fact.votes.items())
        fact.settled_as = next((value for who, value in fact.votes.items() if who in outcome.winners), None)
        self.tally["for carer"] += outcome.standing != Standing.SETTLED
        if outcome.standing == Standing.CONFLICT:
            # The carer finds out. The fact is hers, so it does not count as filled by the family.
            fact.is_closed = True
            self.judge(fact, 0)
        elif len(outcome.winners) > 1 or outcome.losers:
            self.judge(fact, fact.settled_as)
        elif self.rng.random() < self.carer_notices:
            # A wrong fact that she corrects was still settled wrongly, and is counted so.
            fact.is_closed = True
            self.judge(fact, 0)

    def judge(self, fact: Fact, truth: int | None) -> None:
        for who, value in fact.votes.items():
            self.verdicts[who][fact.gap.key] = value == truth
            upheld = sum(self.verdicts[who].values())
            self.relatives[who].trust = agreement.trust(upheld=upheld, overruled=len(self.verdicts[who]) - upheld)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=int, default=300)
    parser.add_argument("--seed", type=int, default=10_000)
    options = parser.parse_args()
    print(f"Simulation: {options.families} families of five, {WEEKS} weeks, {ATTENTION} questions read a week each.\n")
    print("| Asking | Carer checks | Sent | Read | Gaps filled | Per sent | Per read | Right | For the carer a week |")
    print("| --- " * 9 + "|")
    for policy, checks in [("everyone", 0), ("at random", 0), ("chosen", 0), ("chosen", 0.1), ("chosen", 0.25)]:
        total: Counter[str] = Counter()
        for seed in range(options.seed, options.seed + options.families):
            total.update(Run(seed, policy, checks).play())
        mean = {name: total[name] / options.families for name in ("sent", "read", "filled", "gaps", "for carer")}
        print(
            f"| {policy} | {checks:.0%} | {mean['sent']:.0f} | {mean['read']:.0f} "
            f"| {mean['filled']:.0f} of {mean['gaps']:.0f} | {total['filled'] / total['sent']:.3f} "
            f"| {total['filled'] / total['read']:.3f} | {total['right'] / total['filled']:.1%} "
            f"| {mean['for carer'] / WEEKS:.2f} |"
        )


if __name__ == "__main__":
    main()
