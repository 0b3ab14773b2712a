"""Recording, reviewing and withdrawing claims. Each call leaves the diary folded."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from apps.core.dates import Precision
from apps.core.jobs import job_enqueue
from apps.events.models import Claim, ClaimKind, Event, Place, Review
from apps.events.refold import subjects_refold
from apps.ingestion.changes import changes_note
from apps.media.models import Media
from apps.patients.models import Patient, Person, User

Subject = Event | Place | Media | Person
Statement = tuple[Subject, ClaimKind, dict[str, Any]]


@dataclass(frozen=True)
class Author:
    """Who speaks, and through what. With neither user nor person, it is the product itself or a stranger."""

    user: User | None = None
    person: Person | None = None
    channel: str = "web"
    channel_ref: str = ""
    review: Review = Review.ACCEPTED


@transaction.atomic
def claims_add(*, by: Author, statements: Iterable[Statement], action_id: UUID | None = None) -> UUID:
    """Returns the id of the action, by which it is undone."""
    action_id, now = action_id or uuid4(), timezone.now()
    claims = Claim.objects.bulk_create(
        Claim(
            patient_id=subject.patient_id,
            kind=kind,
            value=value,
            by_carer=by.user is not None,
            user=by.user,
            author=by.person,
            channel=by.channel,
            channel_ref=by.channel_ref,
            review=by.review,
            action_id=action_id,
            created_at=now + timedelta(microseconds=position),
            **{str(subject._meta.model_name): subject},
        )
        for position, (subject, kind, value) in enumerate(statements)
    )
    _follow(claims)
    return action_id


def claim_add(*, by: Author, subject: Subject, kind: ClaimKind, **value: Any) -> UUID:
    return claims_add(by=by, statements=[(subject, kind, value)])


def claims_review(*, claims: Iterable[Claim], review: Review) -> None:
    _change(claims, review=review)


def claims_withdraw(*, claims: Iterable[Claim]) -> None:
    _change((claim for claim in claims if claim.withdrawn_at is None), withdrawn_at=timezone.now())


@transaction.atomic
def action_undo(*, patient: Patient, action_id: UUID) -> None:
    claims = list(Claim.objects.filter(patient=patient, action_id=action_id))
    claims_withdraw(claims=claims)
    for place_id in {claim.value["id"] for claim in claims if claim.kind == ClaimKind.PLACE}:
        _typed_place_forget(patient, place_id)


def _typed_place_forget(patient: Patient, place_id: str) -> None:
    """A place that was only ever typed goes with the last claim that leads to it, unless more was said of it."""
    live = Claim.objects.filter(patient=patient, withdrawn_at=None)
    about = list(live.filter(place=UUID(place_id), place__lat=None))
    is_only_named = about and all(claim.kind == ClaimKind.NAME for claim in about)
    if is_only_named and not live.filter(kind__in=(ClaimKind.PLACE, ClaimKind.MERGE), value__id=place_id).exists():
        claims_withdraw(claims=about)


@transaction.atomic
def _change(claims: Iterable[Claim], **changes: Any) -> None:
    changed = list(claims)
    Claim.objects.filter(id__in=[claim.id for claim in changed]).update(**changes)
    _follow(changed)


def _follow(claims: list[Claim]) -> None:
    # What a claim was about before it, and is about after, may both need detecting again.
    spans = _reshaped_spans(claims)
    subjects_refold(claims)
    spans += _reshaped_spans(claims)
    for patient in Patient.objects.filter(id__in={patient_id for patient_id, _, _ in spans}):
        changes_note(patient=patient, spans=[(start, end) for owner, start, end in spans if owner == patient.id])
    for patient_id in {claim.patient_id for claim in claims}:
        job_enqueue("events.follow_claims", patient_id=patient_id)
    for patient_id in {claim.patient_id for claim in claims if claim.kind == ClaimKind.NAME}:
        job_enqueue("events.name_places", patient_id=patient_id)


def _reshaped_spans(claims: list[Claim]) -> list[tuple[UUID, datetime, datetime]]:
    """The times of the events and pictures that these claims add, remove or move."""
    reshaping = [
        claim
        for claim in claims
        if claim.kind == ClaimKind.TIME or (claim.kind == ClaimKind.HAPPENED and not claim.value["yes"])
    ]
    subjects: list[tuple[Any, list[UUID]]] = [
        (Event, [claim.event_id for claim in reshaping if claim.event_id]),
        (Media, [claim.media_id for claim in reshaping if claim.media_id]),
    ]
    return [
        span
        for model, ids in subjects
        for span in model.objects.filter(id__in=ids, precision=Precision.TIME).values_list("patient", "start", "end")
    ]
