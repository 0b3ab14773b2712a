"""Finding what the diary lacks, and keeping one question for each gap that is worth it."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.core.dates import Precision
from apps.events.knowledge import records_of
from apps.events.models import Claim, ClaimKind, Event
from apps.media.models import Media
from apps.ontology.knowledge_base import KnowledgeBase
from apps.ontology.records import EventRecord, MediaRecord, PersonRecord, Records
from apps.patients.models import Level, Patient, Person
from apps.patients.visibility import Audience, Role, visible
from apps.questions.algorithms import worth
from apps.questions.kinds import KINDS, Kind
from apps.questions.kinds.base import is_recent
from apps.questions.models import OPEN_STATES, Question, State
from apps.questions.states import states_refresh
from apps.routines.selectors import suggestions_for

# Ten years of history must not become ten years of questions: only this many wait, shared or not, at a time.
MOST_WAITING = 100
# How many events or pictures of each sort are examined in a run. Answered ones make room for more.
MOST_EXAMINED = 150
OLD_PICTURE_AGE = timedelta(days=20 * 365)
PAST_WORTH = 0.8

Key = tuple[str, UUID]
Subjects = dict[UUID, Event | Media]


def questions_make(*, patient: Patient) -> None:
    existing = {(one.kind, one.about_id): one for one in Question.objects.filter(patient=patient).order_by()}
    watched = [one for one in existing.values() if one.is_open]
    events = _events(patient).filter(
        id__in=_examined_events(patient) | {one.event_id for one in watched if one.event_id}
    )
    events = events.select_related("place").prefetch_related("people")
    pictures = _pictures(patient).filter(
        id__in=_examined_pictures(patient) | {one.media_id for one in watched if one.media_id}
    )
    subjects: Subjects = {one.id: one for one in events}
    subjects |= {one.id: one for one in pictures}
    family = Audience(patient, Role.FAMILY)
    shared = {one for rows in (events, pictures) if rows for one in visible(rows, family).values_list("id", flat=True)}

    found: dict[Key, Question] = {}
    # Among a place's visits, one that the family may see comes first, and the one already shown stays.
    shown = {one.event_id for one in watched if one.sent_at and one.place_id}
    for gap in sorted(
        _gaps(patient, subjects, _records(events, pictures)),
        key=lambda gap: (gap.subject.id in shared, gap.event_id in shown, gap.worth, str(gap.subject.start)),
    ):
        found[gap.kind, gap.about_id] = gap
    waiting = defaultdict(list)
    for key, gap in found.items():
        if (key not in existing or _is_untouched(existing[key])) and gap.rules.is_tactful(gap.subject):
            waiting[gap.subject.id in shared].append(gap)
    best = [heapq.nlargest(MOST_WAITING, gaps, key=lambda gap: gap.worth) for gaps in waiting.values()]
    _store(patient, found, {(gap.kind, gap.about_id) for gaps in best for gap in gaps}, subjects)
    states_refresh(patient=patient)


def _events(patient: Patient) -> QuerySet[Event]:
    over = Q(is_ongoing=False) & ~Q(precision=Precision.TIME, end__gt=timezone.now()) & ~Q(start__gt=timezone.now())
    never = Q(visibility=Level.NEVER) | Q(place__visibility=Level.NEVER)
    return Event.objects.listed().filter(over, patient=patient).exclude(never)


def _pictures(patient: Patient) -> QuerySet[Media]:
    """Old or undated pictures that no event speaks for. Portraits are not memories to ask about."""
    old = Q(start=None) | Q(start__lt=timezone.now() - OLD_PICTURE_AGE)
    old |= Q(precision__in=[Precision.SEASON, Precision.YEAR, Precision.DECADE])
    in_event = Exists(Event.objects.active().filter(media=OuterRef("pk")))
    portrait = Exists(Person.objects.filter(patient=patient, photo_id=OuterRef("pk")))
    pictures = Media.objects.filter(old, ~in_event, ~portrait, patient=patient, kind=Media.Kind.PHOTO)
    return (
        pictures.filter(is_removed=False, is_held=False).exclude(visibility=Level.NEVER).exclude(Q(id=patient.photo_id))
    )


def _examined_events(patient: Patient) -> set[UUID]:
    events = _events(patient).order_by(F("start").desc(nulls_last=True))
    unasked = events.filter(~Exists(Question.objects.filter(event=OuterRef("pk"), sent_at__isnull=False)))
    sorts = (events, unasked.filter(share=True), unasked.exclude(precision=Precision.TIME))
    ids = {one for rows in sorts for one in rows.values_list("id", flat=True)[:MOST_EXAMINED]}
    # A place that is no longer visited may still be the one whose name labels the most events.
    visits = defaultdict(list)
    asked = Question.objects.filter(place=OuterRef("place"), closed_at__isnull=False)
    for event_id, place_id in events.filter(~Exists(asked), place__name="").values_list("id", "place_id"):
        visits[place_id].append(event_id)
    return ids | {latest for latest, *_ in heapq.nlargest(MOST_EXAMINED, visits.values(), key=len)}


def _examined_pictures(patient: Patient) -> set[UUID]:
    times_asked = Count("questions", Q(questions__closed_at__isnull=False))
    pictures = _pictures(patient).annotate(asked=times_asked).order_by("asked", "-is_confirmed", "-created_at")
    return set(pictures.values_list("id", flat=True)[:MOST_EXAMINED])


def _records(events: QuerySet[Event], pictures: QuerySet[Media]) -> Records:
    records = records_of(events.prefetch_related(None))
    told = Claim.objects.standing().filter(media__in=pictures, kind=ClaimKind.STORY)
    stories = {one.media_id: [MediaRecord(str(one.id), "text")] for one in told}
    people = {one.id: one for one in records.people}
    for picture in pictures.prefetch_related("people"):
        tagged = {str(one.id): PersonRecord(str(one.id), one.name) for one in picture.people.all()}
        people = tagged | people
        records.events.append(
            EventRecord(
                id=f"picture-{picture.id}",
                begin=picture.start,
                end=picture.end,
                approximate=True,
                person_ids=list(tagged),
                media=[MediaRecord(str(picture.id), "photo"), *stories.get(picture.id, [])],
                confirmed=picture.is_confirmed,
            )
        )
    records.people = list(people.values())
    return records


def _gaps(patient: Patient, subjects: Subjects, records: Records) -> Iterator[Question]:
    if not subjects:
        return
    visits = dict(_events(patient).exclude(place=None).values_list("place").annotate(Count("id")))
    pictured = {UUID(one.id) for one in records.events if one.media and not one.id.startswith("picture-")}
    routine = suggestions_for(patient, [one for one in subjects.values() if isinstance(one, Event)])
    with KnowledgeBase(records) as knowledge:
        rows = [(kind, row[0]) for kind in KINDS.values() for row in knowledge.select(kind.query)]
    for kind, record_id in rows:
        subject = subjects.get(UUID(record_id.removeprefix("picture-")))
        gap = Question(patient=patient, kind=kind.name)
        if isinstance(subject, Media) and kind.for_pictures and kind.is_worth_asking(subject):
            gap.about_id, gap.media, gap.worth = subject.id, subject, kind.weight * PAST_WORTH
            yield gap
        elif isinstance(subject, Event) and kind.for_events and kind.is_worth_asking(subject):
            if subject.id in routine and kind.is_expected(routine[subject.id]):
                continue
            gap.event, gap.place_id = subject, subject.place_id if kind.per_place else None
            gap.about_id = gap.place_id or subject.id
            gap.worth = _worth(kind, subject, visits.get(subject.place_id, 1), has_picture=subject.id in pictured)
            yield gap


def _worth(kind: Kind, event: Event, visits: int, *, has_picture: bool) -> float:
    if not (event.start and event.end) or not (is_recent(event) or event.precision == Precision.TIME):
        return kind.weight * PAST_WORTH
    measure = worth.place_worth if kind.per_place else worth.event_worth
    age_days, duration_s = (timezone.now() - event.start).days, (event.end - event.start).total_seconds()
    return kind.weight * measure(visits=visits, age_days=age_days, duration_s=duration_s, has_picture=has_picture)


def _is_untouched(question: Question) -> bool:
    """Nobody has seen it or decided about it, so it may give way to a better one."""
    decided = question.own_text or question.is_kept_back or question.is_dropped
    return not (question.sent_at or question.closed_at or decided)


@transaction.atomic
def _store(patient: Patient, found: dict[Key, Question], best: set[Key], subjects: Subjects) -> None:
    questions = Question.objects.filter(patient=patient).order_by()
    # Read again, since an answer may have come while the gaps were being found.
    existing = {(one.kind, one.about_id): one for one in questions.select_for_update(no_key=True)}
    Question.objects.bulk_create(found[key] for key in best - existing.keys())
    questions.filter(
        id__in=[one.id for key, one in existing.items() if _is_untouched(one) and key not in best]
    ).delete()
    for key, question in existing.items():
        gap, row = found.get(key), questions.filter(id=question.id)
        if question.is_settled or question.is_dropped or question.state == State.EXPIRED:
            continue
        if gap and question.state not in OPEN_STATES:
            row.update(state=State.HELD, closed_at=None, event=gap.event, worth=gap.worth)
        elif gap and (gap.event_id, gap.worth) != (question.event_id, question.worth):
            row.update(event=gap.event, worth=gap.worth)
        elif not gap and question.is_open and not _is_untouched(question):
            is_filled = (question.event_id or question.media_id) in subjects
            closed = {"closed_at": timezone.now(), "in_conflict": False}
            row.update(state=State.ANSWERED if is_filled else State.WITHDRAWN, **closed)
