from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.friendsourcing.models import CarerDelivery, Chat, Message, Receipt
from apps.friendsourcing.outbox import answers_collect, messages_plan, messages_send, messages_tidy
from apps.friendsourcing.queueing import message_queue
from apps.friendsourcing.reviews import diary_edits_follow
from apps.patients.access import carers_of
from apps.patients.models import Notice, Patient

# Longer than any service replays, and than a post is read.
RECEIPTS_KEPT = timedelta(days=60)


def send(job: Job) -> None:
    if patient := Patient.objects.filter(Q(id=job.patient_id)).first():
        diary_edits_follow(patient=patient)
        messages_plan(patient=patient)
        job_enqueue("friendsourcing.tidy")


def deliver_notice(job: Job) -> None:
    """To each carer's own address or private chat. A family's group never has a user, so it is never among them."""
    if notice := Notice.objects.filter(id=job.key).select_related("patient").first():
        carers, about = carers_of(notice.patient), {"patient": notice.patient, "about_id": notice.id}
        for choice in CarerDelivery.objects.filter(user__in=carers, by_email=True):
            message_queue("email", Message.Purpose.NOTICE, f"{notice.id}:{choice.user_id}", user=choice.user, **about)
        for chat in Chat.objects.filter(user__in=carers).exclude(chat_id=None):
            to = {"user": chat.user, "chat": chat}
            message_queue("telegram", Message.Purpose.NOTICE, f"{notice.id}:{chat.user_id}", **to, **about)


def flush(job: Job) -> None:
    if messages_send():
        job_enqueue("friendsourcing.flush")


def tidy(job: Job) -> None:
    messages_tidy()
    Receipt.objects.filter(created_at__lt=timezone.now() - RECEIPTS_KEPT).delete()


def collect(job: Job) -> None:
    answers_collect()


JOBS = [
    JobKind("friendsourcing.send", send),
    JobKind("friendsourcing.deliver_notice", deliver_notice),
    JobKind("friendsourcing.flush", flush, every_s=30),
    JobKind("friendsourcing.tidy", tidy, every_s=300),
    JobKind("friendsourcing.collect", collect, every_s=300),
]
