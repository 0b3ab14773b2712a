"""Writing the audit trail."""

import logging
from collections.abc import Callable, Iterable
from typing import Any

from django.core.cache import cache
from django.db import OperationalError, transaction
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from apps.patients.audit_words import DEEDS
from apps.patients.models import AuditEntry, Patient, User

# Looking at one page again and again, as a polling screen does, is one entry.
SAME_LOOK_S = 1800
# The viewer reports each card that it has shown.
POSTED_LOOKS = ("reminiscence:seen", "reminiscence:screen_seen")


class WriteWatch:
    """For `connection.execute_wrapper`. A form that came back with a mistake in it has changed nothing."""

    has_written = False

    def __call__(self, execute: Callable[..., Any], sql: str, *others: Any) -> Any:
        self.has_written |= sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *others)


def audit_request(
    request: Any, patient: Patient, response: HttpResponseBase, *, action: str = "", has_written: bool = True
) -> None:
    route, link = request.resolver_match.view_name, getattr(request, "link", None)
    changed = has_written and request.method not in ("GET", "HEAD", "OPTIONS") and route not in POSTED_LOOKS
    if response.status_code >= 400 or (_is_embedded(request) and not changed):
        return
    arguments = request.resolver_match.kwargs.items()
    subject = {name: str(value) for name, value in arguments if name not in ("token", "patient_id")}
    look = hash(((link or request.user).id, patient.id, route, *subject.values()))
    if not changed and not cache.add(f"look:{look}", True, SAME_LOOK_S):
        return
    if f"{route}/{action}" in DEEDS:
        subject["action"] = action
    entry = AuditEntry(patient=patient, changed=changed, route=route, subject=subject)
    if link is None:
        entry.user, entry.actor = request.user, request.user.name
    else:
        entry.person, entry.actor = link.person, link.person.name if link.person else link.label or _("A screen")
    try:
        with transaction.atomic():
            # The request may have erased them.
            if Patient.objects.filter(id=patient.id).exists():
                entry.save()
    except OperationalError:
        # A full disk must not keep a carer from the missing-person sheet.
        logging.getLogger(__name__).exception("The audit trail could not be written")


def audit_access_change(*, by: User, route: str, patients: Iterable[Patient], **subject: str) -> None:
    """Someone gained or lost a way into these diaries."""
    AuditEntry.objects.bulk_create(
        AuditEntry(patient=patient, user=by, actor=by.name, changed=True, route=route, subject=subject)
        for patient in patients
    )


def _is_embedded(request: Any) -> bool:
    """A picture within a page is covered by that page's entry."""
    headers = request.headers
    return headers.get("Sec-Fetch-Dest") in ("image", "video", "audio") or headers.get("Accept", "")[:6] == "image/"
