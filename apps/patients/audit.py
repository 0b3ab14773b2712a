import logging
from typing import Any

from django.core.cache import cache
from django.db import OperationalError, transaction
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from apps.patients.models import AuditEntry, Patient

# Looking at one page again and again, as a polling screen does, is one entry.
SAME_LOOK_S = 1800


def audit_request(request: Any, patient: Patient, response: HttpResponseBase) -> None:
    changed = request.method not in ("GET", "HEAD", "OPTIONS")
    # A picture within a page is covered by that page's entry.
    embedded = request.headers.get("Sec-Fetch-Dest") in ("image", "video", "audio") or request.headers.get(
        "Accept", ""
    ).startswith("image/")
    if response.status_code >= 400 or (embedded and not changed):
        return
    match, link = request.resolver_match, getattr(request, "link", None)
    subject = {name: str(value) for name, value in match.kwargs.items() if name not in ("token", "patient_id")}
    entry = AuditEntry(patient=patient, changed=changed, route=match.view_name, subject=subject)
    if link is None:
        entry.user, entry.actor = request.user, request.user.name
    else:
        entry.person, entry.actor = link.person, link.person.name if link.person else link.label or _("A screen")
    look = hash(((link or request.user).id, patient.id, entry.route, *subject.values()))
    if not changed and not cache.add(f"look:{look}", True, SAME_LOOK_S):
        return
    try:
        with transaction.atomic():
            if Patient.objects.filter(id=patient.id).exists():
                entry.save()
    except OperationalError:
        # A full disk must not keep a carer from the missing-person sheet.
        logging.getLogger(__name__).exception("The audit trail could not be written")
