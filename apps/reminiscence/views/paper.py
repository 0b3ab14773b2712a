"""Printouts, the pages that fill them in, and memorial mode."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.patients.access import Request, carer_view
from apps.patients.models import Patient
from apps.reminiscence import fact_sheets, printouts
from apps.reminiscence.briefing import profile_of
from apps.reminiscence.forms.story import AboutForm, MissingForm
from apps.reminiscence.life_story import memories_of
from apps.reminiscence.memorial import memorial_set


def _pdf(patient: Patient, name: str, make: Callable[[], bytes]) -> HttpResponse:
    with translation.override(patient.language):
        response = HttpResponse(make(), "application/pdf")
    file_name = f"{slugify(patient.name, allow_unicode=True)}-{name}.pdf"
    response["Content-Disposition"] = content_disposition_header(True, file_name) or ""
    return response


@carer_view
def paper(request: Request, patient: Patient) -> HttpResponseBase:
    return render(request, "reminiscence/paper.html", {"memories": memories_of(patient).count()})


@carer_view
def book_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    return _pdf(patient, "life-book", lambda: printouts.life_book(patient))


@carer_view
def newsletter_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    days, for_family = 31 if request.GET.get("period") == "month" else 7, request.GET.get("for") == "family"
    return _pdf(patient, "news", lambda: printouts.newsletter(patient, days=days, for_family=for_family))


@carer_view
def profile_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    return _pdf(patient, "profile", lambda: fact_sheets.profile_sheet(patient))


@carer_view
def missing_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    return _pdf(patient, "missing", lambda: fact_sheets.missing_sheet(patient))


@carer_view
def about(request: Request, patient: Patient) -> HttpResponseBase:
    form = AboutForm(request.POST or None, instance=profile_of(patient))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect(request.path)
    return render(request, "reminiscence/about.html", {"form": form})


@carer_view
def missing(request: Request, patient: Patient) -> HttpResponseBase:
    form = MissingForm(request.POST or None, instance=profile_of(patient))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect(request.path)
    return render(request, "reminiscence/missing.html", {"form": form, "position": fact_sheets.last_position(patient)})


@carer_view
def memorial(request: Request, patient: Patient) -> HttpResponseBase:
    if request.method == "POST":
        memorial_set(patient=patient, on=request.POST.get("memorial") == "on")
        return redirect(request.path)
    return render(request, "reminiscence/memorial.html")
