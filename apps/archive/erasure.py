"""Erasure is the one thing that deletes claims. It cannot be undone."""

from functools import partial
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q

from apps.archive.files import folder_delete
from apps.archive.preparing import exports_discard
from apps.core.jobs import job_enqueue
from apps.core.models import Job
from apps.core.storage import patient_folder
from apps.events.claims import Author, Subject, claims_add
from apps.events.models import Claim, ClaimKind, Event, Place, State
from apps.events.refold import subjects_refold
from apps.friendsourcing.models import Message
from apps.friendsourcing.parting import contributor_forget
from apps.friendsourcing.public_posts import LIVE_STATES
from apps.media.models import Media
from apps.media.storing import media_delete
from apps.patients.models import Level, Patient, Person

# Long enough for a job that was running for the patient to have failed and stopped writing files.
SECOND_SWEEP_S = 600


@transaction.atomic
def patient_erase(*, patient: Patient) -> None:
    Job.objects.filter(patient_id=patient.id).delete()
    # What was posted keeps its outside id, so that it can still be taken down. Finding a lost post needs its words.
    sent = Message.objects.filter(patient=patient)
    sent.exclude(purpose=Message.Purpose.QUESTION, state__in=LIVE_STATES).delete()
    sent.filter(state=Message.State.SENT).update(text="")
    sent.update(choices=[])
    Patient.objects.filter(id=patient.id).delete()
    job_enqueue("friendsourcing.tidy")
    job_enqueue("archive.erase_files", key=str(patient.id), delay_s=SECOND_SWEEP_S)
    transaction.on_commit(partial(patient_files_erase, patient.id))


def patient_files_erase(patient_id: UUID) -> None:
    # They may have come back from an archive or a backup.
    if not Patient.objects.filter(id=patient_id).exists():
        folder_delete(patient_folder(patient_id))
        _log_empty()


@transaction.atomic
def person_erase(*, person: Person) -> None:
    """Removes them, all that they said and sent, their face, and every mention of them by id."""
    patient = person.patient
    if person.visibility != Level.SHOW:
        # These were hidden through them, and must not appear because they are gone.
        hidden: list[Subject] = [*person.events.all(), *person.media.all()]
        claims_add(
            by=Author(channel="system"), statements=[(one, ClaimKind.HOLD, {"reason": "erased"}) for one in hidden]
        )
    contributor_forget(person=person)
    theirs = Media.objects.filter(Q(contributor=person) | Q(id=person.photo_id, origin="portrait"), patient=patient)
    media = [one for one in theirs if one.id != patient.photo_id]
    ids = [str(row.id) for row in (person, *media)]
    about = Q(author=person) | Q(media__in=media) | Q(value__id__in=ids) | Q(value__media_id__in=ids)
    claims = list(Claim.objects.filter(about, patient=patient))
    Claim.objects.filter(about, patient=patient).delete()
    Person.objects.filter(patient=patient, photo_id__in=[one.id for one in media]).update(photo_id=None)
    media_delete(media=media)
    person.delete()
    subjects_refold(claims)
    subject_ids = {claim.subject_id for claim in claims if claim.subject_id}
    Event.objects.filter(id__in=subject_ids, state=State.UNFOUNDED, claims=None).delete()
    Place.objects.filter(id__in=subject_ids, lat=None, claims=None, events=None).delete()
    exports_discard(patient_id=patient.id)
    job_enqueue("events.follow_claims", patient_id=patient.id)
    transaction.on_commit(_log_empty)


def _log_empty() -> None:
    """SQLite's write-ahead log would otherwise keep the erased rows until it is next overwritten."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
