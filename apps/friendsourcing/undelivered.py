"""Telling carers of a question that may not have reached the family."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.friendsourcing.channels import TRANSPORTS
from apps.friendsourcing.models import Message
from apps.patients.models import Notice, Person
from apps.patients.notices import notice_raise
from apps.patients.visibility import Role

NOTICE_KIND = "undelivered"
ASKING = (Message.Purpose.QUESTION, Message.Purpose.INVITATION)


@transaction.atomic
def message_give_up(*, message: Message, was: str, state: str, error: str = "") -> None:
    """Carers hear of it once a week for each reader. A public post's own page says how it fared."""
    is_ours = Message.objects.filter(id=message.id, state=was).update(state=state, error=error)
    patient, person, transport = message.patient, message.person, TRANSPORTS[message.channel]
    if not (is_ours and patient and message.purpose in ASKING and transport.audience == Role.FAMILY):
        return
    text = _("%(channel)s did not confirm that it arrived. It still waits on their private page: send them the link.")
    notice_raise(
        patient=patient,
        kind=NOTICE_KIND,
        episode=f"{message.person_id}:{timezone.now():%G-%V}",
        title=_("A question may not have reached %(name)s") % {"name": person.name if person else _("the family")},
        text=text % {"channel": transport.label},
        path=reverse("friendsourcing:relative", args=[patient.id, person.id])
        if person
        else reverse("friendsourcing:relatives", args=[patient.id]),
    )


def undelivered_forget(*, person: Person) -> None:
    """These notices hold the reader's name."""
    Notice.objects.filter(patient=person.patient, kind=NOTICE_KIND, episode__startswith=str(person.id)).delete()
