"""Adding to the life story. A memory is an ordinary event, so claims, questions and visibility all apply to it."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.dates import When
from apps.core.errors import AppError
from apps.events.claims import Author, Statement, Subject, claims_add
from apps.events.edits import describe, event_add, member
from apps.events.models import ClaimKind, Event
from apps.media.algorithms.facts import Hints
from apps.media.models import Media
from apps.media.storing import media_delete, media_store
from apps.patients.models import Patient, Person, User
from apps.patients.visibility import Audience, Role
from apps.reminiscence.cards import cards_for
from apps.reminiscence.models import Memory, Session, Song

MOST_PICTURES = 100
STORY_LENGTH = 5000
# A picture of an old print, taken for the life story, carries the date on which it was copied.
FRESH_COPY = timedelta(days=90)
SUBJECTS: dict[str, Any] = {"event": Event, "route": Event, "photo": Media, "person": Person}


def memories_of(patient: Patient) -> QuerySet[Memory]:
    rows = Memory.objects.filter(patient=patient, event__state="active").select_related("event")
    return rows.order_by(F("event__start").asc(nulls_last=True), "created_at")


def upload_store(patient: Patient, file: UploadedFile, kinds: Sequence[str]) -> Media:
    """As "received", so that it is never taken for evidence of an outing."""
    media, is_new = media_store(patient=patient, file=file, name=file.name or "", hints=Hints(origin="received"))
    if media.kind not in kinds:
        if is_new:
            media_delete(media=[media])
        raise AppError(
            _("That is not a sound recording.") if Media.Kind.AUDIO in kinds else _("That is not a picture.")
        )
    return media


def own_use(media: Media) -> list[Statement]:
    """Lets the person see or hear a file that belongs to no event, and keeps it from the family."""
    return [(media, ClaimKind.HAPPENED, {"yes": True}), (media, ClaimKind.SHARE, {"on": False})]


def picture_add(*, user: User, patient: Patient, file: UploadedFile) -> Memory:
    """The same picture again gives the same memory."""
    media = upload_store(patient, file, (Media.Kind.PHOTO, Media.Kind.VIDEO))
    with transaction.atomic():
        if media.is_removed:
            claims_add(by=Author(user=user), statements=[(media, ClaimKind.HAPPENED, {"yes": True})])
        known = memories_of(patient).filter(event__media=media).first()
        return known or memory_create(user=user, patient=patient, media=[media])


@transaction.atomic
def memory_create(*, user: User, patient: Patient, title: str = "", media: Iterable[Media] = ()) -> Memory:
    event, _action = event_add(by=Author(user=user), patient=patient, when=When(), title=title, media=media)
    return Memory.objects.create(patient=patient, event=event)


def date_suggested(picture: Media | None) -> When:
    """Only ever offered in a form: it becomes a fact when a carer saves it."""
    return picture.when if picture and picture.start and timezone.now() - picture.start > FRESH_COPY else When()


def _story(subject: Subject, text: str, voice: Media | None, *, own_telling: bool) -> list[Statement]:
    if len(text) > STORY_LENGTH:
        raise AppError(_("Please keep it to %(most)s characters.") % {"most": STORY_LENGTH})
    value: dict[str, Any] = {"text": text.strip(), "own_telling": own_telling}
    if voice is None:
        return [(subject, ClaimKind.STORY, value)] if value["text"] else []
    keeping = [(subject, ClaimKind.MEDIA, member(voice))] if isinstance(subject, Event) else own_use(voice)
    return [(subject, ClaimKind.STORY, {**value, "media_id": str(voice.id)}), *keeping]


@transaction.atomic
def memory_describe(
    *,
    user: User,
    event: Event,
    title: str,
    when: When | None,
    chapter: str,
    people: Sequence[Person],
    favourite: bool = False,
    story: str = "",
    voice: Media | None = None,
    own_telling: bool = False,
    share: bool = False,
) -> UUID:
    """Claims only what has changed. With no `when`, the date stays as it is."""
    present = set(event.people.all())
    statements = describe(event, when=when, title=title if title != event.title else None, people=set(people) - present)
    statements += [(event, ClaimKind.PERSON, member(one, present=False)) for one in present - set(people)]
    statements += _story(event, story, voice, own_telling=own_telling)
    if share:
        statements.append((event, ClaimKind.SHARE, {"on": True}))
    Memory.objects.update_or_create(
        patient_id=event.patient_id, event=event, defaults={"chapter": chapter, "favourite": favourite}
    )
    return claims_add(by=Author(user=user), statements=statements)


def telling_keep(*, user: User, session: Session, card: str, text: str, voice: UploadedFile | None) -> None:
    """The person's own words, as told. What a song or a general prompt brings out becomes a memory of its own."""
    if card not in session.cards:
        raise AppError(_("That card is not part of this session."))
    if not text.strip() and voice is None:
        raise AppError(_("Write or record something first."))
    patient, (kind, _colon, row_id) = session.patient, card.partition(":")
    recording = upload_store(patient, voice, [Media.Kind.AUDIO]) if voice else None
    with transaction.atomic():
        subject = SUBJECTS[kind].objects.filter(patient=patient, id=row_id).first() if kind in SUBJECTS else None
        statements: list[Statement] = []
        if subject is None:
            title = "".join(one.title for one in cards_for([card], Audience(patient, Role.COMPANY)))
            subject = memory_create(user=user, patient=patient, title=title).event
            statements.append((subject, ClaimKind.SHARE, {"on": False}))
        claims_add(by=Author(user=user), statements=statements + _story(subject, text, recording, own_telling=True))
        Session.objects.filter(id=session.id).update(took_place=True)


def song_add(*, user: User, song: Song, recording: UploadedFile | None) -> None:
    song.recording = upload_store(song.patient, recording, [Media.Kind.AUDIO]) if recording else None
    with transaction.atomic():
        song.save()
        claims_add(by=Author(user=user), statements=own_use(song.recording) if song.recording else [])
