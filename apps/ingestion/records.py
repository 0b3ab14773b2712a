"""Storing the visits, exchanges and posts that an import has read."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from django.db import transaction

from apps.core.batches import batches
from apps.core.text import plain
from apps.ingestion.changes import changes_note, moment
from apps.ingestion.models import Exchange, Import, Post, Visit
from apps.ingestion.readers import messages, records
from apps.ingestion.report import Report
from apps.media.models import Media
from apps.patients.consent import has_consent, may_keep
from apps.patients.models import Pause, Person, Purpose
from apps.patients.services import person_ensure

_ROWS_PER_WRITE = 500


def visits_store(*, origin: Import, visits: list[records.Visit], report: Report) -> None:
    patient = origin.patient
    if not has_consent(patient, Purpose.LOCATION):
        report.skipped[messages.NO_CONSENT] += len(visits)
        return
    pauses = list(Pause.objects.filter(patient=patient).values_list("start", "end"))
    rows = []
    for visit in visits:
        fields = asdict(visit)
        start, end = moment(fields.pop("start_s")), moment(fields.pop("end_s"))
        if any(end >= paused and (resumed is None or start <= resumed) for paused, resumed in pauses):
            report.skipped[messages.PAUSED] += 1
        elif patient.sealed_before and start < patient.sealed_before:
            report.skipped[messages.EXPIRED] += 1
        else:
            rows.append(Visit(patient=patient, origin=origin, start=start, end=end, **fields))
    for batch in batches(sorted(rows, key=lambda row: row.end), _ROWS_PER_WRITE):
        present = Visit.objects.filter(patient=patient, end__range=(batch[0].end, batch[-1].end))
        _count_new(report, "visits", batch, present, ("start", "end", "lat", "lon"))
        with transaction.atomic():
            Visit.objects.bulk_create(batch)
            changes_note(patient=patient, spans=[(row.start, row.end) for row in batch])


def _count_new(report: Report, kind: str, rows: Sequence[Any], present: Any, identity: tuple[str, ...]) -> None:
    new = {tuple(getattr(row, name) for name in identity) for row in rows} - set(present.values_list(*identity))
    report.count(kind, kept=len(new), of=len(rows))


def exchanges_store(*, origin: Import, exchanges: list[records.Exchange], report: Report) -> None:
    patient = origin.patient
    if not has_consent(patient, Purpose.CONTACTS):
        report.skipped[messages.NO_CONSENT] += len(exchanges)
        return
    people_of = _contact_matcher(list(Person.objects.filter(patient=patient, is_listed=True)))
    allowed = may_keep(patient, np.array([exchange.time_s for exchange in exchanges]), Purpose.CONTACTS)
    known = set(Exchange.objects.filter(patient=patient).values_list("person_id", "at", "kind"))
    own = set(origin.exchanges.values_list("person_id", "at", "kind"))
    rows = []
    for exchange, is_allowed in zip(exchanges, allowed, strict=True):
        at = moment(exchange.time_s)
        keys = {(person.id, at, exchange.kind) for person in people_of(exchange.address, exchange.name)}
        if not (keys and is_allowed):
            report.skipped[messages.PAUSED if keys else messages.NOT_LISTED] += 1
            continue
        report.count("exchanges", kept=not keys <= known, of=1)
        report.cover(exchange.time_s)
        rows += [Exchange(patient=patient, origin=origin, person_id=key[0], at=at, kind=key[2]) for key in keys - own]
        known |= keys
        own |= keys
    for batch in batches(rows, _ROWS_PER_WRITE):
        Exchange.objects.bulk_create(batch)


def _contact_matcher(people: list[Person]) -> Callable[[str, str], list[Person]]:
    from phonenumbers import MatchType, is_number_match  # Slow to import.

    def has_address(person: Person, address: str) -> bool:
        if "@" in address:
            return address.lower() == person.email.lower()
        match = is_number_match(person.phone, address) if person.phone else None
        digits = min(sum(map(str.isdigit, number)) for number in (person.phone, address))
        # A short match lacks the country or area code; with few digits it could be anyone.
        return match in (MatchType.EXACT_MATCH, MatchType.NSN_MATCH) or (
            match == MatchType.SHORT_NSN_MATCH and digits >= 9
        )

    @cache
    def people_of(addresses: str, name: str) -> list[Person]:
        """By number, else by the whole name that the phone has for someone whose number we lack."""
        found = [person for person in people if any(has_address(person, one) for one in addresses.split("~"))]
        named = [person for person in people if plain(person.name) == plain(name)]
        return found or (named if len(named) == 1 and not named[0].phone else [])

    return people_of


def posts_store(*, origin: Import, posts: list[records.Post], pictures: dict[str, Media], report: Report) -> None:
    patient = origin.patient
    known = set(Post.objects.filter(patient=patient).values_list("key", flat=True))
    placeable = may_keep(patient, np.array([post.time_s for post in posts]))
    refusal = messages.PAUSED if has_consent(patient, Purpose.LOCATION) else messages.NO_CONSENT

    @cache
    def person_named(name: str) -> Person:
        return person_ensure(patient=patient, name=name[:100], is_listed=False)

    for batch in batches(zip(posts, placeable, strict=True), 50):
        with transaction.atomic():
            for post, may_place in batch:
                if not (may_place or post.text or post.media_paths):  # A bare check-in is a position and no more.
                    report.skipped[refusal] += 1
                    continue
                key = hashlib.sha256(f"{post.time_s}:{post.text}:{post.place_name}".encode()).hexdigest()[:32]
                report.count("posts", kept=key not in known, of=1)
                known.add(key)
                place = {"lat": post.lat, "lon": post.lon, "place_name": post.place_name} if may_place else {}
                row = Post.objects.create(
                    patient=patient, origin=origin, key=key, at=moment(post.time_s), text=post.text, **place
                )
                row.people.add(
                    *(person_named(name) for name in post.people if plain(name) not in ("", plain(patient.name)))
                )
                row.media.add(*(pictures[path] for path in post.media_paths if path in pictures))
            changes_note(patient=patient, spans=[(moment(post.time_s),) * 2 for post, _ in batch])
