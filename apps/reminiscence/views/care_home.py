"""Pages for staff with several residents. They list only the residents whom the user cares for."""

import csv
from collections.abc import Callable
from datetime import UTC, date, timedelta
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import DateInput
from apps.patients.access import Request, carer_view, go_back, patients_of, user_view
from apps.patients.audit import audit_request
from apps.patients.models import Consent, Patient, Person, Purpose
from apps.reminiscence import care_home
from apps.reminiscence.activities import activity_plan, attendance_set, group_photo_add
from apps.reminiscence.forms.reminders import ActivityForm
from apps.reminiscence.models import Activity, Attendance, Session

MOST_PHOTOS = 10


class PeriodForm(forms.Form):
    first = forms.DateField(label=gettext_lazy("From"), widget=DateInput)
    last = forms.DateField(label=gettext_lazy("Until"), widget=DateInput)


def staff_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """The view takes (request, residents, …), and runs in the home's time zone."""

    @wraps(view)
    def with_residents(request: Request, **kwargs: Any) -> HttpResponseBase:
        residents = patients_of(request.user).filter(memorial=False)
        if unit := request.GET.get("unit"):
            residents = residents.filter(unit=unit)
        first = residents.first()
        with timezone.override(first.zone if first else UTC):
            return view(request, residents, **kwargs)

    return user_view(with_residents)


def _audited(request: Request, residents: Any, response: HttpResponseBase) -> HttpResponseBase:
    for resident in residents:
        audit_request(request, resident, response)
    return response


@staff_view
def rounds(request: Request, residents: QuerySet[Patient]) -> HttpResponseBase:
    today = timezone.localdate()
    planned = care_home.gatherings(residents, today - timedelta(days=3), today + timedelta(days=6))
    context = {
        "residents": care_home.longest_waiting(residents),
        "units": sorted(set(patients_of(request.user).exclude(unit="").values_list("unit", flat=True))),
        "gatherings": [one for one in planned if one.day >= today or not one.came],
        "today": today,
    }
    return render(request, "reminiscence/care_home.html", context)


def _plan(request: Request, form: ActivityForm, residents: list[Patient]) -> HttpResponseBase | None:
    details = {name: value for name, value in form.cleaned_data.items() if name != "residents"}
    try:
        group = activity_plan(residents=residents, **details)
    except AppError as error:
        form.add_error(None, str(error))
        return None
    if details["day"] < timezone.localdate():
        return redirect("reminiscence:attendance", group, details["day"].isoformat())
    messages.success(request, _("Planned. It shows on the Today screen on the day."))
    return (
        redirect("reminiscence:care_home")
        if "residents" in form.fields
        else redirect("reminiscence:reminders", residents[0].id)
    )


@staff_view
def plan_for_several(request: Request, residents: QuerySet[Patient]) -> HttpResponseBase:
    form = ActivityForm(request.POST or None, residents=residents)
    if form.is_valid() and (done := _plan(request, form, list(form.cleaned_data["residents"]))):
        return _audited(request, form.cleaned_data["residents"], done)
    return render(request, "reminiscence/plan.html", {"form": form, "frame": "admin.html"})


@carer_view
def plan_for_one(request: Request, patient: Patient) -> HttpResponseBase:
    form = ActivityForm(request.POST or None)
    if form.is_valid() and (done := _plan(request, form, [patient])):
        return done
    people = Person.objects.filter(patient=patient, is_listed=True, has_died=False)
    return render(request, "reminiscence/plan.html", {"form": form, "frame": "carer.html", "people": people})


@carer_view
@require_POST
def plan_remove(request: Request, patient: Patient, group_id: UUID) -> HttpResponseBase:
    get_object_or_404(Activity, patient=patient, group=group_id).delete()
    return go_back(request)


@staff_view
def attendance(request: Request, residents: QuerySet[Patient], group_id: UUID, on: str) -> HttpResponseBase:
    activities = list(
        Activity.objects.filter(group=group_id, patient__in=residents)
        .select_related("patient", "visitor")
        .order_by("patient__name")
    )
    try:
        day = date.fromisoformat(on)
    except ValueError as error:
        raise Http404 from error
    if not activities:
        raise Http404
    concerned = [one.patient for one in activities]
    if request.method == "POST":
        if "cancel" in request.POST:
            Activity.objects.filter(id__in=[one.id for one in activities]).delete()
        else:
            _attendance_save(request, activities, day)
        return _audited(request, concerned, redirect("reminiscence:care_home"))
    came = set(Attendance.objects.filter(activity__in=activities, day=day).values_list("activity", flat=True))
    willing = set(
        Consent.objects.filter(patient__in=concerned, purpose=Purpose.GROUP, ended_at=None).values_list(
            "patient", flat=True
        )
    )
    rows = [(one.patient, one.id in came or not came, one.patient_id in willing) for one in activities]
    context = {"activity": activities[0], "day": day, "rows": rows, "is_over": day <= timezone.localdate()}
    return render(request, "reminiscence/attendance.html", context)


def _attendance_save(request: Request, activities: list[Activity], day: date) -> None:
    came, pictured = set(request.POST.getlist("came")), set(request.POST.getlist("pictured"))
    photos = request.FILES.getlist("photos")
    if len(photos) > MOST_PHOTOS:
        raise AppError(_("Choose between 1 and %(most)s pictures at a time.") % {"most": MOST_PHOTOS})
    if photos and not (pictured and pictured <= came):
        raise AppError(_("Tick everyone who is in the photos. They must also be ticked as having taken part."))
    noted = [
        attendance_set(
            user=request.user, activity=one, day=day, came=str(one.patient_id) in came, share="share" in request.POST
        )
        for one in activities
    ]
    tagged = [one for one in noted if one and str(one.patient_id) in pictured]
    lacking = {
        patient.name for photo in photos for patient in group_photo_add(user=request.user, file=photo, tagged=tagged)
    }
    messages.success(request, _("It is in the diary of everyone who took part."))
    if lacking:
        text = _("No family will see the photos, because no consent to group photos is recorded for: %(names)s.")
        messages.warning(request, text % {"names": ", ".join(sorted(lacking))})


def _as_text(cell: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


@staff_view
def report(request: Request, residents: QuerySet[Patient]) -> HttpResponseBase:
    today = timezone.localdate()
    form = PeriodForm({"first": today - timedelta(days=29), "last": today, **request.GET.dict()})
    rows = care_home.report(residents, *sorted(form.cleaned_data.values())) if form.is_valid() else []
    headings: list[Any] = [
        _("Resident"),
        _("Unit"),
        _("Sessions"),
        _("On their own"),
        _("Preferred not to"),
        *Session.Mood.labels,
        _("Cards enjoyed"),
        _("Activities"),
        _("Last session"),
    ]
    table: list[list[Any]] = [
        [
            row.resident.name,
            row.resident.unit,
            row.sessions,
            row.own_sessions,
            row.declined,
            *(row.moods[mood] for mood in Session.Mood.values),
            row.enjoyed,
            row.activities,
            row.last or "",
        ]
        for row in rows
    ]
    if "csv" not in request.GET or form.errors:
        return render(request, "reminiscence/report.html", {"form": form, "headings": headings, "table": table})
    response = HttpResponse(
        "\ufeff", "text/csv; charset=utf-8", headers={"Content-Disposition": 'attachment; filename="sessions.csv"'}
    )
    csv.writer(response).writerows([_as_text(str(cell)) for cell in row] for row in (headings, *table))
    return _audited(request, residents, response)
