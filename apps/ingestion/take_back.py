"""Taking an import back removes what it alone brought."""

from contextlib import suppress

from django.db import transaction
from django.db.models import ManyToOneRel, ProtectedError, RestrictedError

from apps.core.jobs import job_enqueue
from apps.ingestion.changes import changes_note
from apps.ingestion.models import Import, ImportedMedia, Post
from apps.ingestion.photo_times import photos_rezone
from apps.ingestion.tracks import track_days_delete
from apps.ingestion.uploads import parts_delete
from apps.media.models import Media
from apps.media.storing import media_delete
from apps.patients.models import Person

_ROWS_PER_WRITE = 100


@transaction.atomic
def import_take_back(*, origin: Import) -> None:
    """Also stops an import that is under way."""
    standing = Import.objects.filter(id=origin.id).exclude(state=Import.State.TAKEN_BACK)
    if standing.update(state=Import.State.TAKING_BACK, percent=0):
        job_enqueue("ingestion.take_back", patient_id=origin.patient_id, key=str(origin.id))
    origin.refresh_from_db()


def take_back_finish(*, origin: Import) -> None:
    parts_delete(origin=origin)
    _tagged_strangers_delete(origin)
    records_delete(origin=origin)
    _pictures_delete(origin)
    if origin.first_at and origin.last_at:
        photos_rezone(patient=origin.patient, start=origin.first_at, end=origin.last_at)
    job_enqueue("archive.discard_exports", patient_id=origin.patient_id)
    Import.objects.filter(id=origin.id).update(state=Import.State.TAKEN_BACK)


def records_delete(*, origin: Import) -> None:
    """Everything but pictures."""
    track_days_delete(patient=origin.patient, rows=origin.track_days.all())
    with transaction.atomic():
        spans = [*origin.visits.values_list("start", "end"), *origin.posts.values_list("at", "at")]
        changes_note(patient=origin.patient, spans=spans)
        for rows in (origin.visits, origin.posts, origin.exchanges, origin.calendars):
            rows.all().delete()


def _tagged_strangers_delete(origin: Import) -> None:
    """Names that came only from its posts' tags, and that nobody has since listed or referred to."""
    tags = Post.people.through.objects
    strangers = Person.objects.filter(id__in=tags.filter(post__origin=origin).values("person_id"), is_listed=False)
    strangers = strangers.exclude(id__in=tags.exclude(post__origin=origin).values("person_id"))
    for relation in Person._meta.get_fields(include_hidden=True):
        # Tables behind many-to-many fields hold only what was derived from tags and claims.
        if isinstance(relation, ManyToOneRel) and not relation.related_model._meta.auto_created:
            referring = relation.related_model._base_manager.exclude(**{relation.field.name: None})
            strangers = strangers.exclude(id__in=referring.values(relation.field.attname))
    strangers.delete()


def _pictures_delete(origin: Import) -> None:
    """A picture stays if something else brought it too, or if anyone has used it or said something about it."""
    patient = origin.patient
    faces = {patient.photo_id, *Person.objects.filter(patient=patient).values_list("photo_id", flat=True)}
    while links := list(origin.pictures.all()[:_ROWS_PER_WRITE]):
        with transaction.atomic():
            ImportedMedia.objects.filter(id__in=[link.id for link in links]).delete()
            own = {link.media_id for link in links} - faces
            unused = list(
                Media.objects.filter(id__in=own, imports=None, claims=None, is_confirmed=False, brought_directly=False)
            )
            changes_note(patient=patient, spans=[(one.start, one.end or one.start) for one in unused if one.start])
            for media in unused:
                with suppress(ProtectedError, RestrictedError):
                    media_delete(media=[media])
