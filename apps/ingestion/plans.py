"""What the calendars say was planned."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from apps.core.text import plain
from apps.ingestion.models import Plan
from apps.patients.models import Patient, Person

_SHORTEST = timedelta(minutes=30)  # An entry with no end is taken to last this long.


def plans_between(patient: Patient, start: datetime, end: datetime) -> list[Plan]:
    """The plans that touch the span, in order: the newest copy of each, unless that is cancelled."""
    newer = Plan.objects.filter(patient=patient, key=OuterRef("key"), revised_s__gt=OuterRef("revised_s"))
    rows = Plan.objects.filter(~Exists(newer), patient=patient, start__lt=end, end__gte=start)
    newest = {plan.key: plan for plan in rows.order_by("cancelled", "start", "title")}
    current = (plan for plan in newest.values() if not plan.cancelled and (plan.end > start or plan.start == start))
    return sorted(current, key=lambda plan: (plan.start, plan.title))


def plan_for(plans: Iterable[Plan], start: datetime, end: datetime) -> Plan | None:
    """The timed plan that best fits a stay: they must share half of the shorter of the two."""

    def fit(plan: Plan) -> float:
        plan_end = max(plan.end, plan.start + _SHORTEST)
        shared = min(end, plan_end) - max(start, plan.start)
        if plan.all_day or not plan.title or shared * 2 < min(end - start, plan_end - plan.start):
            return 0
        return shared / (max(end, plan_end) - min(start, plan.start))

    best = max(plans, key=fit, default=None)
    return best if best and fit(best) else None


def plan_people(plan: Plan, people: Sequence[Person]) -> list[Person]:
    """Those of `people` who are invited, or named in the title. A first name counts if only one has it."""
    invited = {plain(attendee) for attendee in plan.attendees}
    title = _words(re.sub(r"\w+['’]s\b", "", plan.title))  # "Maria's birthday" does not say that she came.
    first_names = [_words(person.name).split()[:1] for person in people]
    return [
        person
        for person, first_name in zip(people, first_names, strict=True)
        if first_name
        and not person.has_died
        and (
            invited & {plain(person.name), plain(person.email)}
            or _words(person.name) in title
            or (first_names.count(first_name) == 1 and len(first_name[0]) > 2 and f" {first_name[0]} " in title)
        )
    ]


def _words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\w+", plain(text))))
