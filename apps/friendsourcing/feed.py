"""The family's feed: shared events with their stories, comments and open questions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.events.mentions import names_hidden
from apps.events.models import Claim, ClaimKind, Event, Review
from apps.friendsourcing.answers import text_check
from apps.friendsourcing.models import Answer, Comment, Note
from apps.media.models import Media
from apps.patients.models import Person
from apps.patients.visibility import Audience, visible
from apps.questions.models import Ask, Question
from apps.questions.scenes import Scene, scenes_of
from apps.questions.states import ASKABLE, questions_of


@dataclass(frozen=True)
class Post:
    scene: Scene
    # Each with its recording, if it has one.
    stories: list[tuple[Claim, Media | None]]
    # One answer of each helper, and whether the reader has thanked them for it.
    helpers: list[tuple[Answer, bool]]
    comments: list[Comment]
    questions: list[Question]


def shared_events(audience: Audience) -> QuerySet[Event]:
    events = visible(Event.objects.select_related("place"), audience)
    return events.order_by(F("start").desc(nulls_last=True), "id")


def posts_of(events: Sequence[Event], audience: Audience) -> list[Post]:
    """For events that the audience may see."""
    known = Q(author__in=visible(Person.objects.all(), audience)) | Q(author=audience.relative)
    about = {"event__in": events}
    # What was said about a merged part is about the whole.
    whole = dict(Event.objects.filter(merged_into__in=events).values_list("id", "merged_into"))
    or_parts = {"event__in": [*(event.id for event in events), *whole]}
    is_hidden = names_hidden(audience)
    claims = visible(Claim.objects.filter(kind=ClaimKind.STORY, **or_parts), audience).select_related("author", "user")
    told = [one for one in claims if not is_hidden(one.value.get("text", ""))]
    voice_ids = {one.value.get("media_id") for one in told} - {None}
    voices = visible(Media.objects.all(), audience).in_bulk(voice_ids) if voice_ids else {}
    answers = Answer.objects.standing().filter(known, review=Review.ACCEPTED, **about).select_related("author")
    thanked = set(Note.objects.filter(sender=audience.relative, answer__in=answers).values_list("answer", flat=True))
    stories, helpers = (
        _by_event(told, whole),
        _by_event({(one.event_id, one.author_id): one for one in answers}.values()),
    )
    said = Comment.objects.filter(known, is_private=False, **or_parts).select_related("author")
    comments = _by_event((one for one in said if not is_hidden(one.text)), whole)
    replied = Ask.objects.filter(person=audience.relative, knew__isnull=False).values("question")
    questions = _by_event(questions_of(audience.patient).filter(ASKABLE, **about).exclude(id__in=replied))

    def voice_of(story: Claim) -> Media | None:
        return voices.get(UUID(story.value["media_id"])) if story.value.get("media_id") else None

    return [
        Post(
            scene,
            [(one, voice_of(one)) for one in stories[event_id] if one.value.get("text") or voice_of(one)],
            [(one, one.id in thanked) for one in helpers[event_id]],
            comments[event_id],
            questions[event_id],
        )
        for event_id, scene in scenes_of(events, audience).items()
    ]


@transaction.atomic
def comment_add(*, author: Person, event: Event, text: str) -> Comment:
    if not (text := text_check(text)):
        raise AppError(_("Write a few words first."))
    said = {"patient": author.patient, "author": author, "event": event, "text": text, "is_private": False}
    return Comment.objects.filter(**said).first() or Comment.objects.create(**said, channel="link")


def _by_event(rows: Any, whole: dict[Any, Any] | None = None) -> dict[UUID, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[(whole or {}).get(row.event_id, row.event_id)].append(row)
    return grouped
