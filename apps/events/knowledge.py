"""Events as the plain records that the knowledge base is built from."""

from collections import defaultdict
from typing import Any, cast
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from apps.core.dates import Precision
from apps.events.models import Claim, ClaimKind, Event, Place
from apps.ontology.records import EventRecord, MediaRecord, PersonRecord, PlaceRecord, Records
from apps.patients.models import Person

MediaByHolder = dict[Any, list[MediaRecord]]


def records_of(
    events: QuerySet[Event], *, places: QuerySet[Place] | None = None, people: QuerySet[Person] | None = None
) -> Records:
    """The events with their places, people, media and stories, and any further places and people.

    It holds everything that carers see, positions included, so only ids from it may reach anyone else.
    """
    event_ids = events.values("id")
    its_places = Place.objects.filter(id__in=events.values("place_id"))
    its_people = Person.objects.filter(id__in=Event.people.through.objects.filter(event__in=event_ids).values("person"))
    places = its_places if places is None else its_places | places
    people = its_people if people is None else its_people | people

    media = _stories(event=event_ids, place=places.values("id"), person=people.values("id"))
    attached = Event.media.through.objects.filter(event__in=event_ids, media__is_removed=False)
    for event_id, media_id, kind, title in attached.values_list("event_id", "media_id", "media__kind", "media__title"):
        media[event_id].append(MediaRecord(str(media_id), cast(Any, kind), title))
    present = _present(events)

    vouched = Claim.objects.standing().filter(event__in=event_ids, kind=ClaimKind.HAPPENED, value__alone=True)
    alone = set(vouched.values_list("event_id", flat=True))

    columns = ("id", "start", "end", "zone", "precision", "title", "place_id", "is_confirmed")
    rows = events.values_list(*columns, named=True)
    return Records(
        events=[_event(row, present[row.id], media[row.id], row.id in alone) for row in rows],
        places=[PlaceRecord(str(one.id), one.name, one.type, one.lat, one.lon, media[one.id]) for one in places],
        people=[_person(person, media[person.id]) for person in people],
    )


def outlines_of(events: QuerySet[Event], *, times: bool = False, company: bool = False) -> Records:
    """Only where the events were and, if asked for, when and with whom. Enough to count by, and quick to load."""
    present = _present(events) if company else defaultdict(list)
    columns = ("id", "place_id", *(("start", "end", "zone", "precision") if times else ()))
    outlines = [
        EventRecord(
            id=str(row.id),
            place_id=row.place_id and str(row.place_id),
            person_ids=present[row.id],
            **(_time(row) if times else {}),
        )
        for row in events.values_list(*columns, named=True)
    ]
    places = Place.objects.filter(id__in=events.values("place_id")).values_list("id", "type")
    return Records(
        events=outlines,
        places=[PlaceRecord(str(place_id), type=place_type) for place_id, place_type in places],
        people=[PersonRecord(person_id, "") for person_id in {one for ids in present.values() for one in ids}],
    )


def _present(events: QuerySet[Event]) -> defaultdict[UUID, list[str]]:
    present = defaultdict(list)
    ties = Event.people.through.objects.filter(event__in=events.values("id"))
    for event_id, person_id in ties.values_list("event", "person"):
        present[event_id].append(str(person_id))
    return present


def _time(row: Any) -> dict[str, Any]:
    begin, end = (moment and moment.astimezone(ZoneInfo(row.zone)) for moment in (row.start, row.end))
    return {"begin": begin, "end": end, "approximate": row.precision != Precision.TIME}


def _event(row: Any, person_ids: list[str], media: list[MediaRecord], alone: bool) -> EventRecord:
    return EventRecord(
        id=str(row.id),
        description=row.title,
        place_id=row.place_id and str(row.place_id),
        person_ids=person_ids,
        media=media,
        confirmed=row.is_confirmed,
        alone=alone,
        **_time(row),
    )


def _person(person: Person, media: list[MediaRecord]) -> PersonRecord:
    face = [MediaRecord(str(person.photo_id), "photo")] if person.photo_id else []
    return PersonRecord(str(person.id), person.name, person.relationship, person.trust, face + media)


def _stories(**holders: QuerySet[Any]) -> MediaByHolder:
    """A story is a Text, also one that was told aloud, or told of something since merged into its holder."""
    stories: MediaByHolder = defaultdict(list)
    told = Claim.objects.standing().filter(kind=ClaimKind.STORY)
    for holder, ids in holders.items():
        for path in (holder,) if holder == "person" else (holder, f"{holder}__merged_into"):
            for holder_id, claim_id, value in told.filter(**{f"{path}__in": ids}).values_list(path, "id", "value"):
                stories[holder_id].append(MediaRecord(str(claim_id), "text", value.get("text", "")))
    return stories
