"""What people do to the diary. Each is one action, and returns the id that undoes it."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.dates import Precision, When
from apps.core.errors import AppError
from apps.core.geo import distance_m
from apps.core.text import plain
from apps.core.zones import zone_at
from apps.events.claims import Author, Statement, Subject, claim_add, claims_add
from apps.events.models import ClaimKind, Event, Place, State
from apps.media.models import Media
from apps.ontology.place_types import PLACE_TYPES
from apps.patients.models import Level, Patient, Person

TITLE_LENGTH = 200
NEXT_DOOR_M = 15


def events_confirm(*, by: Author, events: Iterable[Event]) -> UUID:
    return claims_add(by=by, statements=[(event, ClaimKind.HAPPENED, {"yes": True}) for event in events])


def event_delete(*, by: Author, event: Event) -> UUID:
    return claim_add(by=by, subject=event, kind=ClaimKind.HAPPENED, yes=False)


def events_share(*, by: Author, events: Iterable[Event], on: bool = True) -> UUID:
    return claims_add(by=by, statements=[(event, ClaimKind.SHARE, {"on": on}) for event in events])


def visibility_set(*, by: Author, subject: Subject, level: str) -> UUID:
    if level not in Level.values:
        raise AppError(_("Choose show, only with company, or never."))
    return claim_add(by=by, subject=subject, kind=ClaimKind.VISIBILITY, level=level)


def describe(
    subject: Event | Media,
    *,
    when: When | None = None,
    title: str | None = None,
    place: Place | None = None,
    people: Iterable[Person] = (),
    media: Iterable[Media] = (),
    story: str = "",
) -> list[Statement]:
    """The statements that say these things about a subject, for `claims_add`."""
    if when and when.start and when.end and when.end < when.start:
        raise AppError(_("The end comes before the start."))
    values = [
        (ClaimKind.TIME, when and when.to_json()),
        (ClaimKind.TITLE, title is not None and {"text": _title(title)}),
        (ClaimKind.PLACE, place and {"id": str(place.id)}),
        *((ClaimKind.PERSON, member(person)) for person in people),
        *((ClaimKind.MEDIA, member(one)) for one in media),
        (ClaimKind.STORY, story.strip() and {"text": story.strip()}),
    ]
    return [(subject, kind, value) for kind, value in values if isinstance(value, dict)]


def member(row: Person | Media, *, present: bool = True) -> dict[str, object]:
    return {"id": str(row.id), "present": present}


@transaction.atomic
def event_add(
    *,
    by: Author,
    patient: Patient,
    when: When,
    title: str = "",
    place: Place | None = None,
    people: Iterable[Person] = (),
    media: Iterable[Media] = (),
    story: str = "",
) -> tuple[Event, UUID]:
    zone = zone_at(place.lat, place.lon, patient.timezone) if place and when.precision == Precision.TIME else ""
    event = Event.objects.create(patient=patient, zone=zone or patient.timezone, state=State.UNFOUNDED)
    said = describe(event, when=when, title=title or None, place=place, people=people, media=media, story=story)
    action_id = claims_add(by=by, statements=[(event, ClaimKind.HAPPENED, {"yes": True}), *said])
    event.refresh_from_db()
    return event, action_id


def outing_mark(*, by: Author, patient: Patient, start: datetime, end: datetime) -> UUID:
    """Adds an event, from which detection also learns that the stops within it count."""
    if end <= start:
        raise AppError(_("The end comes before the start."))
    return event_add(by=by, patient=patient, when=When(start, end, Precision.TIME))[1]


def events_merge(*, by: Author, events: Sequence[Event]) -> UUID:
    """The first keeps its identity, title and place, and gains the others' time, people and pictures."""
    kept, *others = dict.fromkeys(events)
    if not others or any(event.state != State.ACTIVE for event in events):
        raise AppError(_("Choose two events that are in the diary to merge them."))
    spans = [(one.start, one.end) for one in events if one.precision == Precision.TIME and one.start and one.end]
    if spans:
        first_end, last_start = min(end for _start, end in spans), max(start for start, _end in spans)
        timed = Event.objects.listed().filter(patient=kept.patient, precision=Precision.TIME)
        if timed.filter(start__gte=first_end, end__lte=last_start).exclude(id__in=[one.id for one in events]).exists():
            raise AppError(_("Another event lies between these two. Merge or remove that one first."))
    return claims_add(by=by, statements=[(event, ClaimKind.MERGE, {"id": str(kept.id)}) for event in others])


@transaction.atomic
def event_split(*, by: Author, event: Event, at: datetime) -> tuple[Event, UUID]:
    """Returns the later part, which is as private as the whole was."""
    if event.precision != Precision.TIME or not (event.start and event.end and event.start < at < event.end):
        raise AppError(_("Choose a time between the event’s start and its end."))
    later = Event.objects.create(patient=event.patient, zone=event.zone, state=State.UNFOUNDED)
    moved = list(event.media.filter(precision=Precision.TIME, start__gte=at))
    statements: list[Statement] = [
        (event, ClaimKind.SPLIT, {"at": at.isoformat(), "id": str(later.id)}),
        *describe(event, when=When(event.start, at, Precision.TIME)),
        *((event, ClaimKind.MEDIA, member(one, present=False)) for one in moved),
        (later, ClaimKind.HAPPENED, {"yes": True}),
        *describe(
            later, when=When(at, event.end, Precision.TIME), place=event.place, people=event.people.all(), media=moved
        ),
    ]
    if event.visibility != Level.SHOW:
        statements.append((later, ClaimKind.VISIBILITY, {"level": event.visibility}))
    if event.share is not None:
        statements.append((later, ClaimKind.SHARE, {"on": event.share}))
    if event.is_held or event.is_ongoing:
        statements += [(part, ClaimKind.HOLD, {"reason": "split"}) for part in (event, later)]
    action_id = claims_add(by=by, statements=statements)
    later.refresh_from_db()
    return later, action_id


def naming(place: Place, *, name: str, place_type: str = "") -> Statement:
    if not name.strip():
        raise AppError(_("Give the place a name."))
    if place_type and place_type not in PLACE_TYPES:
        raise AppError(_("“%(type)s” is not a kind of place that we know.") % {"type": place_type})
    return place, ClaimKind.NAME, {"text": _title(name), "type": place_type}


def place_name(*, by: Author, place: Place, name: str, place_type: str = "") -> UUID:
    """Names every visit to it."""
    return claims_add(by=by, statements=[naming(place, name=name, place_type=place_type)])


@transaction.atomic
def place_ensure(*, by: Author, patient: Patient, name: str, place_type: str = "") -> Place:
    """The known place of that name, or a new one without a position."""
    for place in Place.objects.filter(patient=patient, merged_into=None).exclude(name=""):
        if plain(place.name) == plain(name):
            return place
    place = Place.objects.create(patient=patient)
    place_name(by=by, place=place, name=name, place_type=place_type)
    place.refresh_from_db()
    return place


@transaction.atomic
def place_separate(*, by: Author, event: Event, name: str, place_type: str = "") -> UUID:
    """This visit was next door to its place. From now on each visit goes to the nearer of the two."""
    if event.detected_lat is None or event.detected_lon is None or not (event.place and event.place.name):
        raise AppError(_("Only a recorded visit to a place that has a name can be moved next door."))
    if event.place.lat is not None and event.place.lon is not None:
        apart_m = distance_m(event.detected_lat, event.detected_lon, event.place.lat, event.place.lon)
        if apart_m < NEXT_DOOR_M:
            raise AppError(_("The phone cannot tell places this close apart. Change this visit’s place instead."))
    place = Place.objects.create(patient=event.patient, lat=event.detected_lat, lon=event.detected_lon)
    statements = [naming(place, name=name, place_type=place_type), *describe(event, place=place)]
    return claims_add(by=by, statements=statements)


def home_set(*, by: Author, place: Place, since: date) -> UUID:
    """Time there is background from that day on, and time at the home before it no longer is."""
    if place.lat is None:
        raise AppError(_("Only a place that is on the map can be home."))
    return claim_add(by=by, subject=place, kind=ClaimKind.HOME, since=since.isoformat())


def places_merge(*, by: Author, kept: Place, other: Place) -> UUID:
    if kept == other:
        raise AppError(_("Choose two different places to merge them."))
    return claim_add(by=by, subject=other, kind=ClaimKind.MERGE, id=str(kept.id))


def _title(text: str) -> str:
    text = " ".join(text.split())
    if len(text) > TITLE_LENGTH:
        raise AppError(_("Please keep it to %(most)s characters.") % {"most": TITLE_LENGTH})
    return text
