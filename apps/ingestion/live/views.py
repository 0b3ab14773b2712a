"""The carers' pages for phones, photo senders and watched folders."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.core.addresses import base_url, reach_of
from apps.core.errors import AppError
from apps.ingestion.live.devices import device_add, device_link, device_revoke, device_values, devices_of
from apps.ingestion.live.folders import folder_add
from apps.ingestion.live.status import device_status
from apps.ingestion.models import Device
from apps.patients.access import Request, carer_view
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose

VALUE_LABELS = {
    "url": gettext_lazy("Address"),
    "username": gettext_lazy("User name"),
    "password": gettext_lazy("Password"),
    "token": gettext_lazy("Token"),
}


class DeviceForm(forms.ModelForm):
    quiet_after_h = forms.TypedChoiceField(
        label=gettext_lazy("Tell carers when it has been quiet for"),
        help_text=gettext_lazy("Some apps send nothing while the phone lies still, such as overnight."),
        coerce=int,
        choices=[
            (3, gettext_lazy("3 hours")),
            (6, gettext_lazy("6 hours")),
            (12, gettext_lazy("12 hours")),
            (24, gettext_lazy("A day")),
            (0, gettext_lazy("Never tell")),
        ],
    )

    class Meta:
        model = Device
        fields = ["label", "quiet_after_h"]
        labels = {"label": gettext_lazy("Name")}


@carer_view
def devices(request: Request, patient: Patient) -> HttpResponse:
    if request.method == "POST":
        return redirect("ingestion:device", patient.id, _add(request, patient).id)
    context = {
        "patient": patient,
        "statuses": [device_status(device) for device in devices_of(patient).select_related("patient")],
        "has_consent": has_consent(patient, Purpose.LOCATION),
    }
    return render(request, "ingestion/live/devices.html", context)


def _add(request: Request, patient: Patient) -> Device:
    kind = request.POST.get("kind", "")
    if kind not in Device.Kind.values:
        raise AppError(_("Choose one of the apps."))
    if kind != Device.Kind.FOLDER:
        return device_add(patient=patient, kind=kind)
    # A folder is the server's own, so being someone's carer is not enough.
    if not request.user.is_admin:
        raise PermissionDenied
    return folder_add(patient=patient, path=request.POST.get("folder", "").strip().strip('"'))


@carer_view
def device(request: Request, patient: Patient, device_id: UUID) -> HttpResponse:
    found = get_object_or_404(Device, patient=patient, id=device_id)
    if found.revoked_at:
        messages.info(request, _("%(device)s has been disconnected.") % {"device": found.name})
        return redirect("ingestion:devices", patient.id)
    arrivals = found.arrivals.order_by("-created_at")
    context = {
        "patient": patient,
        "device": found,
        "status": device_status(found),
        "arrived": arrivals.filter(media__is_removed=False).select_related("media")[:6],
        "refused": arrivals.exclude(problem="")[:5],
    }
    if "HX-Request" in request.headers:
        return render(request, "ingestion/live/status.html", context)
    form = DeviceForm(request.POST or None, instance=found)
    if form.is_valid():
        Device.objects.filter(id=found.id).update(**form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    context |= {
        "form": form,
        "link": device_link(found),
        "values": [(VALUE_LABELS[name], value) for name, value in device_values(found).items()],
        "reach": reach_of(base_url()),
        "is_https": base_url().startswith("https:"),
    }
    return render(request, "ingestion/live/device.html", context)


@carer_view
@require_POST
def revoke(request: Request, patient: Patient, device_id: UUID) -> HttpResponse:
    device_revoke(device=get_object_or_404(devices_of(patient), id=device_id))
    messages.success(request, _("Disconnected. What it has already sent stays in the diary."))
    return redirect("ingestion:devices", patient.id)
