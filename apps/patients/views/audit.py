from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.apps import apps
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from apps.core.paging import uncounted_page
from apps.patients.access import Request, settings_view
from apps.patients.audit_words import words_for
from apps.patients.models import AuditEntry, Patient, Purpose

PAGE_SIZE = 50
# For a route's argument: the model that it is an id of, that row's page, and the fields that may name it.
SUBJECTS = {
    "event_id": ("events.Event", "dashboard:event", ("title", "place__name")),
    "place_id": ("events.Place", "dashboard:place", ("name",)),
    "person_id": ("patients.Person", "dashboard:person", ("name",)),
    "media_id": ("media.Media", "dashboard:photo", ("title",)),
}


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    words: str
    about: str
    url: str


@settings_view
def audit(request: Request, patient: Patient) -> HttpResponse:
    entries = AuditEntry.objects.filter(patient=patient)
    if only_changes := "changes" in request.GET:
        entries = entries.filter(changed=True)
    if who := request.GET.get("who"):
        entries = entries.filter(actor=who)
    page = uncounted_page(entries, PAGE_SIZE, request.GET.get("page", ""))
    # An admin who is not their carer reads who did what, but nothing out of the diary.
    named = _subjects(patient, list(page)) if request.is_carer else {}
    context = {"page": page, "lines": [_line(one, named) for one in page], "only_changes": only_changes, "who": who}
    return render(request, "patients/audit.html", context)


def _subjects(patient: Patient, entries: Sequence[AuditEntry]) -> dict[str, tuple[str, str]]:
    """The name and address of each row that is still there. The trail stores no name, so that erasure leaves none."""
    named = {}
    for argument, (label, route, fields) in SUBJECTS.items():
        if ids := {one.subject[argument] for one in entries if argument in one.subject}:
            rows = apps.get_model(label).objects.filter(patient=patient, id__in=ids)
            for row_id, *names in rows.values_list("id", *fields):
                name = next(filter(None, names), _("Unnamed"))
                named[str(row_id)] = (name, reverse(route, args=[patient.id, row_id]))
    return named


def _line(entry: AuditEntry, named: dict[str, tuple[str, str]]) -> Line:
    subject = entry.subject
    words = words_for(entry.route, changed=entry.changed, action=subject.get("action", ""))
    if found := next((named[value] for value in subject.values() if value in named), None):
        return Line(entry, words, *found)
    if "day" in subject:
        return Line(entry, words, date_format(date.fromisoformat(subject["day"]), "j F Y"), "")
    return Line(entry, words, str(dict(Purpose.choices).get(subject.get("purpose"), subject.get("carer", ""))), "")
