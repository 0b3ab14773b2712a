from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from apps.core.forms import posted
from apps.events.algorithms.personal import FEWEST_LABELS
from apps.events.detection.tuning import detection_configure, detection_preview
from apps.events.forms import DetectionForm
from apps.events.models import Detection
from apps.ingestion.models import Change
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient


@carer_view
def detection_settings(request: Request, patient: Patient) -> HttpResponse:
    detection = Detection.of(patient)
    initial = {"shortest_s": detection.shortest_s, "eagerness": float(detection.eagerness), "learns": detection.learns}
    form = DetectionForm(posted(request), initial=initial)
    if form.is_valid():
        detection_configure(patient=patient, **form.cleaned_data)
        messages.success(request, _("Saved. The diary is being brought up to date."))
        return redirect("events:detection", patient.id)
    context = {"patient": patient, "form": form, "detection": detection, "fewest": FEWEST_LABELS}
    return render(request, "events/detection.html", context)


@carer_view
def preview(request: Request, patient: Patient) -> HttpResponse:
    form = DetectionForm(request.GET)
    busy = Change.objects.filter(patient=patient).exists()
    found = detection_preview(patient=patient, **form.cleaned_data) if form.is_valid() and not busy else None
    return render(request, "events/preview.html", {"patient": patient, "preview": found, "busy": busy})
