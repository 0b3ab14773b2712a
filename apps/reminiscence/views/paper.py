"""Printouts, the pages that fill them in, and memorial mode."""

from base64 import b64encode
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
from apps.reminiscence.paper.content import FactSheet


def _pdf(patient: Patient, name: str, pdf: bytes) -> HttpResponse:
    file_name = f"{slugify(patient.name, allow_unicode=True)}-{name}.pdf"
    return HttpResponse(
        pdf, "application/pdf", headers={"Content-Disposition": content_disposition_header(True, file_name)}
    )


def _fact_sheet(request: Request, name: str, fill: Callable[[Patient], FactSheet]) -> HttpResponse:
    """A PDF or, for a script that its fonts lack, a page to print: browsers have fonts for every script."""
    from apps.reminiscence.paper.forms import fact_sheet  # fpdf2 is slow to import.

    with translation.override(request.patient.language):
        sheet = fill(request.patient)
    if pdf := fact_sheet(sheet):
        return _pdf(request.patient, name, pdf)
    picture = b64encode(sheet.masthead.picture or b"").decode()
    return render(request, "reminiscence/fact_sheet.html", {"sheet": sheet, "picture": picture})


@carer_view
def paper(request: Request, patient: Patient) -> HttpResponseBase:
    return render(request, "reminiscence/paper.html", {"memories": memories_of(patient).count()})


@carer_view
def book_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    with translation.override(patient.language):
        return _pdf(patient, "life-book", printouts.life_book(patient))


@carer_view
def newsletter_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    days, for_family = 31 if request.GET.get("period") == "month" else 7, request.GET.get("for") == "family"
    with translation.override(patient.language):
        return _pdf(patient, "news", printouts.newsletter(patient, days=days, for_family=for_family))


@carer_view
def profile_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    return _fact_sheet(request, "profile", fact_sheets.profile_sheet)


@carer_view
def missing_pdf(request: Request, patient: Patient) -> HttpResponseBase:
    return _fact_sheet(request, "missing", fact_sheets.missing_sheet)


def _saved(request: Request, sheet_route: str) -> HttpResponseBase:
    if "print" in request.POST:
        return redirect(sheet_route, request.patient.id)
    messages.success(request, _("Saved."))
    return redirect(request.path)


@carer_view
def about(request: Request, patient: Patient) -> HttpResponseBase:
    form = AboutForm(request.POST or None, instance=profile_of(patient))
    if form.is_valid():
        form.save()
        return _saved(request, "reminiscence:profile_pdf")
    return render(request, "reminiscence/about.html", {"form": form})


@carer_view
def missing(request: Request, patient: Patient) -> HttpResponseBase:
    form = MissingForm(request.POST or None, instance=profile_of(patient))
    if form.is_valid():
        form.save()
        return _saved(request, "reminiscence:missing_pdf")
    return render(request, "reminiscence/missing.html", {"form": form, "position": fact_sheets.last_position(patient)})


@carer_view
def memorial(request: Request, patient: Patient) -> HttpResponseBase:
    if request.method == "POST":
        memorial_set(patient=patient, on=request.POST.get("memorial") == "on")
        return redirect(request.path)
    return render(request, "reminiscence/memorial.html")
