"""Making reminders, and noting which were acknowledged."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.events.claims import Author, claims_add
from apps.media.models import Media
from apps.patients.models import Patient, Person, User
from apps.patients.visibility import Audience, Role
from apps.reminiscence.agenda import DAY, Agenda, Due
from apps.reminiscence.algorithms.messages import UnclearError, Wish, wish_in
from apps.reminiscence.life_story import own_use
from apps.reminiscence.models import Acknowledgement, AllowedSender, Reminder, Step
from apps.reminiscence.telling import local_today

TEXT_LENGTH = 140
MOST_FROM_ONE_SENDER = 20
HISTORY_DAYS = 7


@transaction.atomic
def reminder_save(*, user: User, reminder: Reminder, steps: Sequence[tuple[str, Media | None]]) -> None:
    reminder.save()
    reminder.steps.all().delete()
    Step.objects.bulk_create(
        Step(patient_id=reminder.patient_id, reminder=reminder, position=position, text=text, picture=picture)
        for position, (text, picture) in enumerate(steps)
    )
    claims_add(
        by=Author(user=user),
        statements=[
            one for _text, picture in steps if picture and not picture.is_confirmed for one in own_use(picture)
        ],
    )


def may_send(person: Person) -> bool:
    return AllowedSender.objects.filter(person=person, person__has_died=False, patient__memorial=False).exists()


def reminder_send(*, sender: Person, wish: Wish, channel_ref: str = "") -> str:
    """Returns what to tell the sender. A message that is delivered twice makes one reminder."""
    patient = sender.patient
    if not may_send(sender):
        raise AppError(_("A carer has to allow you to send reminders first."))
    if len(wish.text) > TEXT_LENGTH:
        raise AppError(_("Please keep it to %(most)s characters.") % {"most": TEXT_LENGTH})
    theirs = Reminder.objects.filter(patient=patient, sender=sender)
    if not (channel_ref and theirs.filter(channel_ref=channel_ref).exists()):
        if theirs.filter(day__gte=local_today(patient)).count() >= MOST_FROM_ONE_SENDER:
            raise AppError(_("You already have %(most)s reminders waiting.") % {"most": MOST_FROM_ONE_SENDER})
        theirs.get_or_create(
            patient=patient, sender=sender, text=wish.text, day=wish.day, start=wish.at, channel_ref=channel_ref
        )
    told = {
        "name": patient.name,
        "text": wish.text,
        "day": format_date(wish.day, _("l j F Y")),
        "time": f"{wish.at:%H:%M}",
    }
    return _("“%(text)s” is set for %(day)s at %(time)s, by %(name)s’s clock.") % told


def reminder_from_message(*, sender: Person, text: str, sent_at: datetime, channel_ref: str) -> str:
    """Returns the reply, also when nothing could be made of the message."""
    try:
        wish = wish_in(text[:1000], sent_at.astimezone(sender.patient.zone))
        return reminder_send(sender=sender, wish=wish, channel_ref=channel_ref)
    except UnclearError:
        return _("The day or time was unclear, so nothing was set. Try: Reminder tomorrow 15:00 I am coming for tea")
    except AppError as error:
        return str(error)


def _lately(patient: Patient) -> list[Due]:
    first = local_today(patient) - (HISTORY_DAYS - 1) * DAY
    return Agenda(Audience(patient, Role.PERSON), first, HISTORY_DAYS + 1).reminders()


def reminder_acknowledge(*, patient: Patient, key: str, at: datetime) -> None:
    """`at` is the screen's word, since it may have been offline. A key that is not due is ignored."""
    for due in _lately(patient):
        if due.occurrence.key == key:
            at = min(max(at, due.occurrence.start), timezone.now())
            Acknowledgement.objects.get_or_create(patient=patient, key=key, defaults={"at": at})


def history(patient: Patient) -> list[tuple[Due, datetime | None]]:
    """The last week's reminders, newest first, each with when it was acknowledged."""
    now = timezone.now()
    recent = Acknowledgement.objects.filter(patient=patient, at__gte=now - timedelta(days=HISTORY_DAYS + 1))
    done = dict(recent.values_list("key", "at"))
    begun = sorted(
        (due for due in _lately(patient) if due.occurrence.start <= now), key=lambda due: due.occurrence.start
    )
    return [(due, done.get(due.occurrence.key)) for due in reversed(begun)]
