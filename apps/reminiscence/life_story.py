"""Adding to the life story. A memory is an ordinary event, so claims, questions and visibility all apply to it."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from apps.core.dates import When
from apps.core.errors import AppError
from apps.events.claims import Author, Statement, Subject, claims_add
from apps.events.edits import TITLE_LENGTH, describe, event_add, member
from apps.events.models import Claim, ClaimKind, Event
from apps.media.algorithms.facts import Hints
from apps.media.models import Media
from apps.media.storing import media_delete, media_store
from apps.patients.models import Patient, Person, User
from apps.patients.visibility import Audience, Role
from apps.reminiscence.cards import cards_for
from apps.reminiscence.models import Memory, Session, Song
from apps.reminiscence.telling import photo_when

MOST_PICTURES = 100
STORY_LENGTH = 5000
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


def loose_pictures(patient: Patient) -> QuerySet[Media]:
    """Those that were chosen for their own sake and belong to no event."""
    faces = Person.objects.filter(patient=patient).exclude(photo_id=None).values("photo_id")
    chosen = Claim.objects.filter(patient=patient, kind=ClaimKind.HAPPENED, event=None).values("media")
    loose = Media.objects.filter(patient=patient, id__in=chosen, is_confirmed=True, events=None, reminder_steps=None)
    return loose.exclude(kind=Media.Kind.AUDIO).exclude(Q(id__in=faces) | Q(id=patient.photo_id))


def family_offers(patient: Patient) -> tuple[QuerySet[Event], QuerySet[Media]]:
    """The memories and pictures that relatives sent and a carer accepted, and that are not in the life story."""
    offered = Claim.objects.standing().filter(patient=patient, kind=ClaimKind.HAPPENED, by_carer=False)
    events = Event.objects.listed().filter(
        patient=patient, id__in=offered.values("event"), memory=None, detected_start=None
    )
    return events, loose_pictures(patient).exclude(contributor=None)


@transaction.atomic
def offers_adopt(*, user: User, patient: Patient) -> None:
    events, pictures = family_offers(patient)
    Memory.objects.bulk_create(Memory(patient=patient, event=event) for event in events)
    for photo in pictures[:MOST_PICTURES]:
        told: dict[str, Any] = {
            "when": photo_when(photo),
            "title": photo.title[:TITLE_LENGTH],
            "people": photo.people.all(),
        }
        event, _action = event_add(by=Author(user=user), patient=patient, media=[photo], **told)
        Memory.objects.create(patient=patient, event=event)
        # Whatever keeps the picture back must keep its title back too.
        kept: list[Statement] = [(event, ClaimKind.VISIBILITY, {"level": photo.visibility})]
        kept += [(event, ClaimKind.SHARE, {"on": photo.share})] if photo.share is not None else []
        kept += [(event, ClaimKind.HOLD, {"reason": "picture"})] if photo.is_held else []
        claims_add(by=Author(user=user), statements=kept)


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
    if when and event.detected_start is None:
        # So that the library files an old print under the same date. A photo from a camera keeps its own time.
        prints = event.media.exclude(kind=Media.Kind.AUDIO).exclude(origin=Media.Origin.CAMERA)
        statements += [statement for one in prints for statement in describe(one, when=when)]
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
