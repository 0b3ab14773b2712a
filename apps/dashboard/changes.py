"""A carer's changes that take several claims, each made as one action. The pages and the API share them."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction

from apps.core.dates import Precision, When
from apps.core.text import plain
from apps.events import edits
from apps.events.claims import Author, Statement, claims_add
from apps.events.models import ClaimKind, Event, Place
from apps.ingestion.plans import plan_for, plan_people, plans_between
from apps.patients.models import Person


def whereabouts(*, by: Author, event: Event, name: str, place_type: str = "") -> list[Statement]:
    """Naming a visit to an unnamed place names the place, and with it every other visit."""
    place = event.place
    if not name.strip() or (place and plain(place.name) == plain(name)):
        return []
    if place and not place.name and not place.is_home:
        return [edits.naming(place, name=name, place_type=place_type)]
    other = edits.place_ensure(by=by, patient=event.patient, name=name, place_type=place_type)
    return edits.describe(event, place=other)


def company(event: Event, people: Collection[Person]) -> list[Statement]:
    before = set(event.people.all())
    changed = sorted(before ^ set(people), key=lambda person: person.name)
    return [(event, ClaimKind.PERSON, edits.member(person, present=person not in before)) for person in changed]


def confirming(event: Event) -> Statement:
    return event, ClaimKind.HAPPENED, {"yes": True}


@transaction.atomic
def event_change(
    *,
    by: Author,
    event: Event,
    title: str | None = None,
    when: When | None = None,
    place_name: str = "",
    people: Collection[Person] | None = None,
    story: str = "",
    also: Iterable[Statement] = (),
) -> UUID:
    """Claims only what differs, so that the rest goes on following the phone and the family."""
    statements = [
        *edits.describe(event, when=when, title=None if title == event.title else title, story=story),
        *whereabouts(by=by, event=event, name=place_name),
        *(company(event, people) if people is not None else []),
        *also,
    ]
    return claims_add(by=by, statements=statements)


def events_accept(*, by: Author, events: Iterable[Event], share: bool) -> UUID:
    """Sharing many at once passes over any that waits for a decision of its own, or was kept from the family.

    One that is still to be checked counts as waiting: sharing it would release it even if it proved to be a clinic.
    """
    statements = []
    for event in events:
        statements.append(confirming(event))
        if share and event.is_screened and not event.is_held and not event.is_ongoing and event.share is None:
            statements.append((event, ClaimKind.SHARE, {"on": True}))
    return claims_add(by=by, statements=statements)


def place_accept(*, by: Author, place: Place, name: str, place_type: str, event: Event | None = None) -> UUID:
    """Saying where an event was also says that it happened."""
    statements = [edits.naming(place, name=name, place_type=place_type)]
    return claims_add(by=by, statements=statements + ([confirming(event)] if event else []))


def planned(event: Event) -> tuple[str, list[Person]] | None:
    """The title and people that the calendar suggests for an event that has no title yet."""
    if event.title or event.precision != Precision.TIME or not (event.start and event.end):
        return None
    plan = plan_for(plans_between(event.patient, event.start, event.end), event.start, event.end)
    if plan is None:
        return None
    return plan.title, plan_people(plan, list(Person.objects.filter(patient=event.patient_id, is_listed=True)))
