from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from apps.core.errors import AppError
from apps.ingestion.live.devices import device_of, devices_of, unknown_device
from apps.ingestion.live.endpoints import too_fast, try_later
from apps.ingestion.models import Device
from apps.patients.access import Request, carer_view, device_view
from apps.patients.models import Patient
from apps.wellbeing.battery import OWN, forecast_of, plan_choose
from apps.wellbeing.forms import BatchOptions
from apps.wellbeing.models import Worn
from apps.wellbeing.sensors import batch_parse, batch_store
from apps.wellbeing.views.waiting import wait_response

MAX_BATCH_BYTES = 16 << 20
BATCHES_A_MINUTE = 600


@device_view
@csrf_exempt
def sensor(request: HttpRequest) -> HttpResponse:
    device = device_of(request, Device.Kind.SENSOR)
    if device is None:
        return unknown_device()
    if request.method != "POST":
        return JsonResponse({"error": "Send batches with POST."}, status=405, headers={"Allow": "POST"})
    if too_fast(device, BATCHES_A_MINUTE):
        return try_later()
    body, options, patient = request.read(MAX_BATCH_BYTES + 1), BatchOptions(request.GET), device.patient
    if len(body) > MAX_BATCH_BYTES:
        return JsonResponse({"error": f"A batch may be at most {MAX_BATCH_BYTES >> 20} MB."}, status=413)
    try:
        with timezone.override(patient.zone):
            if not options.is_valid():
                raise AppError(_("“worn” is waist or wrist, and “start” is a time in ISO 8601."))
        motion, lost = batch_parse(patient=patient, body=body, start=options.cleaned_data["start"])
        worn = options.cleaned_data["worn"] or Worn.WAIST
        kept = batch_store(patient=patient, source=f"device:{device.id}", worn=worn, motion=motion)
    except AppError as error:
        return JsonResponse({"error": str(error)}, status=400)
    Device.objects.filter(id=device.id).update(last_seen_at=timezone.now())
    return JsonResponse({"kept": kept, "discarded": len(motion.time_s) - kept, "lost_packets": lost})


@carer_view
def battery(request: Request, patient: Patient, device_id: UUID) -> HttpResponse:
    device = get_object_or_404(devices_of(patient), id=device_id)
    if request.method == "POST":
        plan_choose(device=device, choice=request.POST.get("choice", ""))
        messages.success(request, _("Saved. The phone will be told when it next reports."))
        return redirect(request.path)
    forecast = forecast_of(patient)
    if "HX-Request" in request.headers:
        return wait_response(forecast is None)
    words = {
        "saver": ("battery-full", _("Longest battery"), _("Shows where they stayed. Short outings may be missed.")),
        "balanced": ("battery-medium", _("Balanced"), _("Shows most outings and roughly the way taken.")),
        "detail": ("route", _("Most detail"), _("Follows each walk closely. Best for familiar routes.")),
    }
    plans = [
        {
            "name": name,
            "words": words[name],
            "right": 1 - forecast.choices[name]["outing_error"],
            **forecast.choices[name],
        }
        for name in words
        if forecast and name in forecast.choices
    ]
    chosen = device.pace["choice"] if device.pace else OWN
    context = {"patient": patient, "device": device, "forecast": forecast, "plans": plans, "chosen": chosen}
    return render(request, "wellbeing/battery.html", context)
