"""Wording that several channels share."""

from django.db.models import Q

from apps.core.addresses import absolute_url
from apps.friendsourcing.models import Message
from apps.patients.access import carers_of
from apps.patients.models import Notice


def notice_words(message: Message) -> tuple[str, str] | None:
    """Its subject and body, unless it has been dealt with or the reader no longer cares for this person."""
    notice = Notice.objects.filter(Q(id=message.about_id), closed_at=None).select_related("patient").first()
    if notice is None or message.user not in carers_of(notice.patient):
        return None
    address = absolute_url(notice.path or f"/p/{notice.patient_id}/")
    return f"{notice.patient.name}: {notice.title}", "\n\n".join(filter(None, [notice.text, address]))
