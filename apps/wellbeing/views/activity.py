from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import posted
from apps.ingestion.changes import moment
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient
from apps.wellbeing import trend
from apps.wellbeing.forms import GoalForm, StartForm, WornForm
from apps.wellbeing.models import ActivityDay, MotionUpload, PossibleFall
from apps.wellbeing.motion import motion_purposes
from apps.wellbeing.uploads import motion_erase, upload_add, upload_delete, upload_queue
from apps.wellbeing.views.waiting import wait_response

SHOWN = 10


@carer_view
def activity(request: Request, patient: Patient) -> HttpResponse:
    if not (purposes := motion_purposes(patient)):
        return redirect("wellbeing:settings", patient.id)
    goal_min = trend.goal_of(patient)
    form = GoalForm(posted(request), initial={"minutes_a_day": goal_min})
    if form.is_valid():
        trend.goal_set(patient=patient, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    uploads = list(MotionUpload.objects.filter(patient=patient)[:SHOWN])
    is_reading = any(upload.state == MotionUpload.State.WAITING for upload in uploads)
    if "HX-Request" in request.headers:
        return wait_response(is_reading)
    context = {
        "patient": patient,
        "on": purposes,
        "goal_form": form,
        "worn_form": WornForm(initial={"worn": uploads[0].worn} if uploads else None),
        "uploads": uploads,
        "is_reading": is_reading,
        "falls": PossibleFall.objects.filter(patient=patient).select_related("notice")[:SHOWN],
        **_figures(patient, goal_min),
    }
    return render(request, "wellbeing/activity.html", context)


def _figures(patient: Patient, goal_min: int | None) -> dict[str, Any]:
    latest = ActivityDay.objects.filter(patient=patient).first()
    if latest is None:
        return {}
    # An old recording would otherwise leave the charts empty.
    last = timezone.localdate() if timezone.localdate() - latest.day < timedelta(days=7) else latest.day
    days = trend.recent_days(patient, last)
    week = [last - timedelta(back) for back in reversed(range(7))]
    by_day = [
        (format_date(d, "D"), format_date(d, "l"), trend.active_min(days[d]) if d in days else None) for d in week
    ]
    by_week = [
        (format_date(w.monday, "j M"), _("Week of %(day)s") % {"day": format_date(w.monday, "j F")}, w.active_min)
        for w in trend.weeks_of(days, last)
    ]
    spells = [spell for day in week if day in days for spell in days[day].long_spells]
    return {
        "latest": latest,
        "last": last,
        "by_day": trend.bars(by_day, goal_min),
        "by_week": trend.bars(by_week, goal_min),
        "spells": [(moment(start_s), moment(end_s), end_s - start_s) for start_s, end_s in spells[::-1][:SHOWN]],
    }


@carer_view
@require_POST
def upload(request: Request, patient: Patient) -> HttpResponse:
    form, files = WornForm(request.POST), request.FILES.getlist("files")
    if not (form.is_valid() and files):
        raise AppError(_("Choose a recording, and say where the sensor was worn."))
    for file in files:
        upload_add(patient=patient, file=file, **form.cleaned_data)
    return redirect("wellbeing:activity", patient.id)


@carer_view
@require_POST
def date_upload(request: Request, patient: Patient, motion_upload_id: UUID) -> HttpResponse:
    found = get_object_or_404(MotionUpload, patient=patient, id=motion_upload_id)
    form = StartForm(request.POST)
    if not form.is_valid() or form.cleaned_data["start"] > timezone.now():
        raise AppError(_("Give the date and time at which the recording started."))
    if found.state == MotionUpload.State.NEEDS_START:
        upload_queue(upload=found, **form.cleaned_data)
    return redirect("wellbeing:activity", patient.id)


@carer_view
@require_POST
def remove_upload(request: Request, patient: Patient, motion_upload_id: UUID) -> HttpResponse:
    upload_delete(upload=get_object_or_404(MotionUpload, patient=patient, id=motion_upload_id))
    messages.success(request, _("The recording has been taken back."))
    return redirect("wellbeing:activity", patient.id)


@carer_view
@require_POST
def erase(request: Request, patient: Patient) -> HttpResponse:
    motion_erase(patient=patient)
    messages.success(request, _("Everything from motion sensors has been deleted."))
    return redirect("wellbeing:settings", patient.id)
