from datetime import datetime

from django.utils import translation

from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.friendsourcing.notes import enjoyed_tell, note_send
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, Role
from apps.reminiscence.models import Response, Showing
from apps.reminiscence.push import reminders_push, subscriptions_open
from apps.reminiscence.reminders import reminder_from_message
from apps.reminiscence.sessions import session_cards


def thank(job: Job) -> None:
    """Tells whoever gave the picture that was on the card."""
    showing = Showing.objects.filter(id=job.key, response=Response.ENJOYED).select_related("session", "patient").first()
    for card in session_cards(showing.session, Audience(showing.patient, Role.COMPANY)) if showing else ():
        if showing and card.key == showing.card and card.pictures:
            enjoyed_tell(media=card.pictures[0])


def read_reminder(job: Job) -> None:
    sender = (
        Person.objects.filter(id=job.payload["person_id"], patient=job.patient_id).select_related("patient").first()
    )
    if sender:
        with translation.override(sender.language or sender.patient.language):
            sent_at = datetime.fromisoformat(job.payload["sent_at"])
            reply = reminder_from_message(sender=sender, text=job.payload["text"], sent_at=sent_at, channel_ref=job.key)
            note_send(person=sender, text=reply, episode=f"reminder:{job.key}")


def find_phones(job: Job) -> None:
    """A job for each patient, so that one slow push service holds up nobody else."""
    for patient_id in set(subscriptions_open().values_list("patient", flat=True)):
        job_enqueue("reminiscence.push", patient_id=patient_id)


def push(job: Job) -> None:
    for patient in Patient.objects.filter(id=str(job.patient_id)):
        reminders_push(patient=patient)


JOBS = [
    JobKind("reminiscence.thank", thank),
    JobKind("reminiscence.reminder_from_message", read_reminder),
    JobKind("reminiscence.find_phones", find_phones, every_s=30),
    JobKind("reminiscence.push", push),
]
