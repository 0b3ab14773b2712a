from datetime import timedelta

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.forms import posted
from apps.patients import consent
from apps.patients.access import Request, carer_view, go_back, settings_view
from apps.patients.forms.consent import WHAT_IT_ALLOWS, ConsentForm
from apps.patients.models import Consent, Patient, Purpose

PAUSE_LENGTHS = {"2": timedelta(hours=2), "24": timedelta(days=1)}


@settings_view
def consent_list(request: Request, patient: Patient) -> HttpResponse:
    standing = {given.purpose: given for given in consent.consents(patient)}
    rows = [
        {"purpose": purpose, "allows": WHAT_IT_ALLOWS[purpose], "given": standing.get(purpose)} for purpose in Purpose
    ]
    context = {"rows": rows, "today": timezone.localdate(), "pause": consent.current_pause(patient)}
    return render(request, "patients/consent_list.html", context | {"may_record": Purpose.LOCATION in standing})


@settings_view
def consent_edit(request: Request, patient: Patient, purpose: str) -> HttpResponse:
    if purpose not in Purpose.values:
        raise Http404
    if posted(request, "withdraw"):
        consent.consent_withdraw(patient=patient, purpose=purpose)
        messages.success(request, _("Consent is withdrawn, and this has stopped."))
        return redirect("patients:consent", patient.id)
    earlier = Consent.objects.filter(patient=patient).order_by("created_at").values("decided_by", "basis").last()
    form = ConsentForm(
        posted(request), initial={"review_on": timezone.localdate() + consent.REVIEW_AFTER, **(earlier or {})}
    )
    if form.is_valid():
        consent.consent_record(patient=patient, purpose=purpose, **form.cleaned_data)
        messages.success(request, _("Consent is recorded."))
        return go_back(request) if "next" in request.GET else redirect("patients:consent", patient.id)
    context = {"form": form, "purpose": Purpose(purpose), "allows": WHAT_IT_ALLOWS[Purpose(purpose)]}
    return render(request, "patients/consent_edit.html", context | {"given": consent.has_consent(patient, purpose)})


@carer_view
@require_POST
def pause(request: Request, patient: Patient) -> HttpResponse:
    if posted(request, "resume"):
        consent.pause_end(patient=patient)
        messages.success(request, _("Positions are being kept again."))
    else:
        consent.pause_start(patient=patient, length=PAUSE_LENGTHS.get(request.POST.get("hours", "")))
        messages.success(request, _("Paused. No position from this time will ever be kept."))
    return go_back(request)
