"""Reading what imports brought, each thing once however many imports brought it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from uuid import UUID

from django.db.models import Exists, Q

from apps.core.text import plain
from apps.ingestion.models import Exchange, ImportedMedia, Post, Visit
from apps.media.models import Media
from apps.patients.consent import consents
from apps.patients.models import Patient, Person, Purpose


@dataclass(frozen=True)
class Conversation:
    person: Person
    first_at: datetime
    calls: int
    messages: int


def visits_between(patient: Patient, start: datetime | None = None, end: datetime | None = None) -> list[Visit]:
    """In order. Visits of different exports, and those with a level above 0, may overlap."""
    rows = Visit.objects.filter(Q(end__gte=start) if start else Q(), Q(start__lte=end) if end else Q(), patient=patient)
    # Of repeats the last wins, which is the one that says most.
    ordered = sorted(
        rows, key=lambda v: (v.start, v.end, v.lat, v.lon, v.name, v.address, v.label, v.place_key, -v.level)
    )
    return list({(visit.start, visit.end, visit.lat, visit.lon): visit for visit in ordered}.values())


def posts_between(patient: Patient, start: datetime | None = None, end: datetime | None = None) -> list[Post]:
    """In order, with `people` and `media` prefetched."""
    rows = Post.objects.filter(Q(at__gte=start) if start else Q(), Q(at__lte=end) if end else Q(), patient=patient)
    fullest_last = sorted(
        rows.prefetch_related("people", "media"),
        key=lambda post: (post.at, post.key, len(post.media.all()), post.place_name),
    )
    return list({post.key: post for post in fullest_last}.values())


def spoke_with(patient: Patient, start: datetime, end: datetime) -> list[Conversation]:
    """Each listed person called or written with from start up to end, earliest first."""
    consented = Exists(consents(patient).filter(purpose=Purpose.CONTACTS))
    rows = Exchange.objects.filter(consented, patient=patient, at__gte=start, at__lt=end, person__is_listed=True)
    conversations = []
    for person, theirs in groupby(rows.select_related("person").order_by("person_id"), key=lambda row: row.person):
        distinct = {(row.at, row.kind) for row in theirs}
        calls = sum(kind == Exchange.Kind.CALL for _, kind in distinct)
        conversations.append(Conversation(person, min(distinct)[0], calls, len(distinct) - calls))
    return sorted(conversations, key=lambda conversation: conversation.first_at)


def people_tagged(patient: Patient, start: datetime, end: datetime) -> dict[UUID, set[UUID]]:
    """For each picture taken then, the listed people whose whole name Google Photos had put to a face in it."""
    taken = Media.objects.filter(patient=patient, start__range=(start, end))
    links = ImportedMedia.objects.filter(media__in=taken).exclude(people=[]).values_list("media_id", "people")
    listed = {plain(person.name): person.id for person in Person.objects.filter(patient=patient, is_listed=True)}
    tagged: dict[UUID, set[UUID]] = defaultdict(set)
    for media_id, names in links:
        tagged[media_id] |= {listed[name] for name in map(plain, names) if name in listed}
    return tagged
