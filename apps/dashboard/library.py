"""What carers do to photos, one or many at a time. Each change is one action, and returns the id that undoes it."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.dates import Precision, When, when_parse
from apps.core.errors import AppError
from apps.events.claims import Author, Statement, claims_add
from apps.events.edits import describe, member
from apps.events.models import Claim, ClaimKind
from apps.ingestion.changes import changes_note
from apps.ingestion.photo_times import photos_note
from apps.media.models import Media
from apps.media.storing import media_delete, media_store
from apps.patients.models import Patient, Person


def photos_add(*, by: Author, patient: Patient, files: Iterable[UploadedFile]) -> tuple[list[Media], list[str]]:
    """Chosen by hand, so they may be shown without an event. Also returns why any file was refused."""
    added, problems = [], []
    for file in files:
        try:
            added.append(media_store(patient=patient, file=file, name=file.name or "")[0])
        except AppError as error:
            problems.append(f"{file.name}: {error}")
    photos_note(patient=patient, media=added)
    claims_add(by=by, statements=[(one, ClaimKind.HAPPENED, {"yes": True}) for one in added if not one.is_confirmed])
    return added, problems


def photos_date(*, by: Author, media: Iterable[Media], words: str) -> UUID:
    """Each in the zone in which it is shown, or midnight at home would be the day before further west."""
    dates = [(one, when_parse(words, ZoneInfo(one.zone))) for one in media]
    return claims_add(by=by, statements=[(one, ClaimKind.TIME, when.to_json()) for one, when in dates])


def photos_shift(*, by: Author, media: Iterable[Media], by_time: timedelta) -> UUID:
    """For a camera whose clock was wrong. Photos with no exact time are left as they are."""
    statements: list[Statement] = []
    for one in media:
        if one.start and one.precision == Precision.TIME:
            statements += describe(one, when=When(one.start + by_time, one.start + by_time, Precision.TIME))
    if not statements:
        raise AppError(_("None of these has a time of day to move."))
    return claims_add(by=by, statements=statements)


def photo_describe(*, by: Author, media: Media, title: str, when: When | None, people: Sequence[Person]) -> UUID:
    """Records only what differs, so that saving a caption does not freeze the date."""
    before = list(media.people.all())
    arrived = [person for person in people if person not in before]
    statements = describe(media, title=title if title != media.title else None, when=when, people=arrived)
    statements += [(media, ClaimKind.PERSON, member(one, present=False)) for one in before if one not in people]
    return claims_add(by=by, statements=statements)


@transaction.atomic
def photos_erase(*, patient: Patient, media: Sequence[Media]) -> None:
    """For good, with what was said about them. Only photos that were removed first can be erased."""
    if not all(one.is_removed for one in media):
        raise AppError(_("Remove a photo first. It can then be deleted for good."))
    ids = [one.id for one in media]
    Claim.objects.filter(media__in=ids).delete()
    Person.objects.filter(patient=patient, photo_id__in=ids).update(photo_id=None)
    Patient.objects.filter(id=patient.id, photo_id__in=ids).update(photo_id=None)
    changes_note(patient=patient, spans=[(one.start, one.end) for one in media if one.start and one.end])
    media_delete(media=media)
