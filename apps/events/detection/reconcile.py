"""Brings events into line with sightings. Events keep their identity, and whatever was said of them."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.text import Truncator

from apps.core.batches import batches
from apps.core.dates import Precision
from apps.events.claims import Author, claims_add
from apps.events.detection.matching import Known, match
from apps.events.detection.sightings import changes_to, touching
from apps.events.detection.spans import Span, hull, moments
from apps.events.fold import event_fold
from apps.events.models import Claim, ClaimKind, Event, Origin, Review, Sighting, State
from apps.events.refold import events_refold, place_finder
from apps.events.testimony import Testimony
from apps.ingestion.changes import moment
from apps.patients.models import Level, Patient

TITLE_LENGTH = 80
# While a stay goes on these change with every fix, which is no news to the later stages.
GROWTH = {"detected_end", "detected_lat", "detected_lon", "confidence", "inferred_s", "trip_distance_m"}
SCREENED = {"detected_start", "detected_place_id", "detected_ongoing", "detected_background"}
UNSEEN: dict[str, Any] = {"origins": [], "detected_ongoing": False}
UNFOUNDED: dict[str, Any] = {
    **UNSEEN,
    **dict.fromkeys(("detected_start", "detected_end", "detected_lat", "detected_lon", "detected_place_id")),
    "detected_media_ids": [],
    "detected_background": False,
    "detected_key": "",
}


def events_reconcile(patient: Patient, span: Span) -> bool:
    """Returns whether the diary changed by more than an ongoing stay growing."""
    known, sightings = _closure(patient, span)
    left_over = match(known, sightings)
    updates, unwanted = [], []
    for one in known:
        if one.is_deleted:
            # It keeps the extent at which it was deleted, and so keeps out every piece that is found there later.
            values = {"detected_ongoing": any(piece.ongoing for piece in one.pieces)}
        elif one.pieces:
            values = _detected(one.pieces)
        elif one.is_spoken_of:
            values = UNSEEN
        else:
            unwanted.append(one.event.id)
            continue
        if changes := changes_to(one.event, values):
            if one.pieces and changes.keys() & SCREENED:
                changes["is_screened"] = False
            updates.append((one.event, changes))

    for ids in batches(unwanted):
        _remove(ids)
    for batch in batches(updates):
        with transaction.atomic():
            for event, changes in batch:
                Event.objects.filter(id=event.id).update(**changes)
            events_refold(event.id for event, _ in batch)
    for found in batches(left_over):
        _create(patient, found)
    news = any(not event.detected_ongoing or changes.keys() - GROWTH for event, changes in updates)
    return bool(unwanted or left_over or news)


def _closure(patient: Patient, span: Span) -> tuple[list[Known], list[Sighting]]:
    """The events and sightings in the span, widened until nothing crosses its ends."""
    while True:
        known, sightings = _known(patient, span), touching(patient, span)
        wider = hull([span, *(one.span for one in known), *((row.start_s, row.end_s) for row in sightings)])
        if wider == span:
            return known, sightings
        span = wider


def _known(patient: Patient, span: Span) -> list[Known]:
    start, end = moments(span)
    # A hold is the product's own caution, not a sign that anyone cares about the event.
    words = Claim.objects.filter(event=OuterRef("pk"), withdrawn_at=None).exclude(kind=ClaimKind.HOLD)
    events = Event.objects.filter(patient=patient).annotate(
        has_words=Exists(words.exclude(review=Review.REJECTED)),
        has_parts=Exists(Event.objects.filter(merged_into=OuterRef("pk"))),
    )
    by_hand = Q(detected_start=None, precision=Precision.TIME, state__in=(State.ACTIVE, State.DELETED))
    rows: list[Any] = [
        *events.filter(detected_end__gte=start, detected_start__lte=end),
        *events.filter(by_hand, end__gte=start, start__lte=end),
    ]
    return [Known(event, event.has_words or event.has_parts) for event in rows]


def _detected(pieces: list[Sighting]) -> dict[str, Any]:
    pieces = sorted(pieces, key=lambda piece: piece.start_s)
    first, main = pieces[0], max(pieces, key=lambda piece: piece.end_s - piece.start_s)
    origins = {piece.source for piece in pieces}
    origins |= {Origin.VISIT for piece in pieces if piece.is_visit} | {
        Origin.POST for piece in pieces if piece.has_post
    }
    origins |= {Origin.PHOTOS for piece in pieces if piece.media_ids and not piece.has_post}
    text = "\n\n".join(piece.text for piece in pieces if piece.text)
    return {
        "origins": [str(origin) for origin in Origin if origin in origins],
        "detected_start": moment(first.start_s),
        "detected_end": moment(max(piece.end_s for piece in pieces)),
        "detected_precision": main.precision,
        "detected_lat": main.lat,
        "detected_lon": main.lon,
        "detected_place_id": main.place_id,
        "detected_title": Truncator(text.strip().partition("\n")[0]).chars(TITLE_LENGTH) if text else "",
        "detected_text": text,
        "detected_key": main.key,
        "detected_media_ids": [media_id for piece in pieces for media_id in piece.media_ids],
        "detected_people_ids": [person_id for piece in pieces for person_id in piece.people_ids],
        "detected_background": main.at_home,
        "detected_ongoing": any(piece.ongoing for piece in pieces),
        "inferred_s": sum(piece.inferred_s for piece in pieces),
        "confidence": main.confidence if main.personal_confidence is None else main.personal_confidence,
        "is_personal": main.personal_confidence is not None,
        "trip_start": None if first.trip_start_s is None else moment(first.trip_start_s),
        "trip_distance_m": first.trip_distance_m,
        "trip_mode": first.trip_mode,
        "zone": main.zone,
    }


@transaction.atomic
def _remove(ids: list[UUID]) -> None:
    """Claims are never deleted, so an event with only holds or withdrawn ones is emptied instead."""
    claims = Claim.objects.filter(event__in=ids)
    # Someone may have spoken since the events were read.
    fresh = claims.filter(withdrawn_at=None).exclude(kind=ClaimKind.HOLD).exclude(review=Review.REJECTED)
    spoken, claimed = set(fresh.values_list("event_id", flat=True)), set(claims.values_list("event_id", flat=True))
    Event.objects.filter(id__in=spoken).update(**UNSEEN)
    Event.objects.filter(id__in=claimed - spoken).update(**UNFOUNDED)
    events_refold(claimed)
    Event.objects.filter(id__in=set(ids) - claimed).delete()


@transaction.atomic
def _create(patient: Patient, found: list[tuple[Sighting, list[Event]]]) -> None:
    events, place_of, unsaid = [], place_finder(sighting.place_id for sighting, _ in found), Testimony([])
    for sighting, _ in found:
        event = Event(patient_id=patient.id, is_screened=False, **_detected([sighting]))
        event.__dict__.update(event_fold([event], unsaid, place_of).fields)
        events.append(event)
    Event.objects.bulk_create(events)
    events_refold(event.id for event in events if event.detected_media_ids or event.detected_people_ids)
    # Part of something that a carer kept private must not come back as a new event that is not.
    private = [
        (event, ClaimKind.HOLD, {"reason": "split"})
        for event, (_, overlapped) in zip(events, found, strict=True)
        if any(old.visibility != Level.SHOW or old.share is False or old.is_held for old in overlapped)
    ]
    if private:
        claims_add(by=Author(channel="detection"), statements=private)
