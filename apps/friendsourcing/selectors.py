"""What carers' pages read of the family's contributions."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.events.models import Event, Review
from apps.friendsourcing.models import Answer, Comment
from apps.media.models import Media
from apps.patients.models import Patient
from apps.patients.visibility import Audience, visible
from apps.questions.models import Question, State
from apps.questions.selectors import open_questions_about

NEW_FOR = timedelta(days=14)


@dataclass(frozen=True)
class FamilyOverview:
    new_answers: list[Answer]
    # Conflicts, offers, strangers' answers and unread messages.
    waiting: int
    held_questions: int


@dataclass(frozen=True)
class EventFamily:
    questions: list[Question]
    comments: list[Comment]
    waiting: int


def answers_of(patient: Patient) -> QuerySet[Answer]:
    return (
        Answer.objects.standing().filter(patient=patient).select_related("author", "event__place", "question__patient")
    )


def unread_comments(patient: Patient) -> QuerySet[Comment]:
    return Comment.objects.filter(patient=patient, is_private=True, read_at=None)


def family_overview(patient: Patient) -> FamilyOverview:
    fresh = answers_of(patient).filter(review=Review.ACCEPTED, created_at__gte=timezone.now() - NEW_FOR)
    undecided = Answer.objects.standing().filter(patient=patient).exclude(wait="")
    waiting = {question or one for one, question in undecided.values_list("id", "question")}
    return FamilyOverview(
        new_answers=list(fresh.reverse()[:5]),
        waiting=len(waiting) + unread_comments(patient).count(),
        held_questions=Question.objects.filter(patient=patient, state=State.HELD, is_kept_back=False).count(),
    )


def event_family(event: Event) -> EventFamily:
    parts = Event.objects.filter(Q(id=event.id) | Q(merged_into=event))
    return EventFamily(
        questions=list(open_questions_about(event)),
        comments=list(Comment.objects.filter(event__in=parts).select_related("author")),
        waiting=event.answers.standing().exclude(wait="").count(),
    )


def with_files(answers: Iterable[Answer], audience: Audience) -> list[tuple[Answer, list[Media]]]:
    answers = list(answers)
    ids = {one for answer in answers for one in answer.media_ids}
    files = visible(Media.objects.all(), audience).in_bulk(ids)
    return [(answer, [files[UUID(one)] for one in answer.media_ids if UUID(one) in files]) for answer in answers]
