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
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import DateInput
from apps.events.models import Event, State
from apps.patients.access import Request, carer_view, go_back, patients_of, user_view
from apps.patients.audit import audit_request
from apps.patients.models import Consent, Patient, Person, Purpose
from apps.reminiscence import care_home
from apps.reminiscence.activities import activity_join, activity_plan, attendance_set, group_photo_add
from apps.reminiscence.forms.reminders import ActivityForm
from apps.reminiscence.models import Activity, Attendance, Session

MOST_PHOTOS = 10
DAYS_AROUND = timedelta(days=6)


class PeriodForm(forms.Form):
    first = forms.DateField(label=gettext_lazy("From"), widget=DateInput)
    last = forms.DateField(label=gettext_lazy("Until"), widget=DateInput)

    def clean(self) -> None:
        if any(not 1900 < day.year < 3000 for day in self.cleaned_data.values()):
            raise forms.ValidationError(_("Please check the year."))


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
    """The unit last chosen is kept, since every note and every list of who came leads back here."""
    if "unit" in request.GET:
        request.session["unit"] = request.GET["unit"]
    units = sorted(set(patients_of(request.user).filter(memorial=False).values_list("unit", flat=True)) - {""})
    unit = request.session["unit"] if request.session.get("unit") in units else ""
    residents, today = residents.filter(unit=unit) if unit else residents, timezone.localdate()
    planned = care_home.gatherings(residents, today - DAYS_AROUND, today + DAYS_AROUND)
    context = {
        "residents": care_home.longest_waiting(residents),
        "units": units,
        "unit": unit,
        "today": today,
        "today_gatherings": [one for one in planned if one.day == today],
        "coming": [one for one in planned if one.day > today],
        "earlier": [one for one in reversed(planned) if one.day < today],
        "unnoted_count": sum(one.day < today and not one.is_noted for one in planned),
    }
    return render(request, "reminiscence/care_home.html", context)


def _ticked(request: Request, name: str) -> set[str]:
    return set(request.POST.getlist(name))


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
    form.initial["kind"] = Activity.Kind.ACTIVITY
    if form.is_valid() and (done := _plan(request, form, list(form.cleaned_data["residents"]))):
        return _audited(request, form.cleaned_data["residents"], done)
    context = {"form": form, "frame": "admin.html", "residents": residents, "ticked": _ticked(request, "residents")}
    return render(request, "reminiscence/plan.html", context)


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
    if not Activity.objects.filter(patient=patient, group=group_id).delete()[0]:
        raise Http404
    return go_back(request)


@staff_view
def attendance(request: Request, residents: QuerySet[Patient], group_id: UUID, on: str) -> HttpResponseBase:
    plan = Activity.objects.filter(group=group_id, patient__in=residents)
    try:
        day = date.fromisoformat(on)
    except ValueError as error:
        raise Http404 from error
    if not (activities := _on_day(plan, day)):
        raise Http404
    expected = [one.patient for one in activities]
    others = residents.exclude(id__in=[one.id for one in expected])
    if "cancel" in request.POST:
        plan.delete()
        messages.success(request, _("The plan has been removed."))
        return _audited(request, expected, redirect("reminiscence:care_home"))
    if request.method == "POST":
        came = _ticked(request, "came") | (_ticked(request, "pictured") if request.FILES else set())
        joined = [one for one in others if str(one.id) in came]
        noted = _attendance_save(request, plan, day, came, joined)
        is_whole = _photos_save(request, noted)
        return _audited(request, expected + joined, redirect("reminiscence:care_home" if is_whole else request.path))
    listed = Attendance.objects.filter(activity__in=activities, day=day)
    attended = listed.exclude(event=None).exclude(event__state=State.DELETED).values_list("patient", flat=True)
    willing = Consent.objects.filter(patient__in=residents, purpose=Purpose.GROUP, ended_at=None)
    context = {
        "activity": activities[0],
        "day": day,
        "is_over": day <= timezone.localdate(),
        "expected": expected,
        "repeats": any(one.weekly for one in activities),
        "others": others,
        "everyone": residents,
        "came": {str(one) for one in (attended if listed.exists() else [one.id for one in expected])},
        "unwilling": residents.exclude(id__in=willing.values("patient")),
    }
    return render(request, "reminiscence/attendance.html", context)


def _on_day(plan: QuerySet[Activity], day: date) -> list[Activity]:
    """One for each resident: the older, if they both dropped in that day and became a regular before it."""
    rows = plan.select_related("patient", "visitor").order_by("patient__name", "-created_at")
    return list({one.patient_id: one for one in rows if one.is_on(day)}.values())


def _attendance_save(
    request: Request, plan: QuerySet[Activity], day: date, came: set[str], joined: list[Patient]
) -> list[Event]:
    if day > timezone.localdate():
        raise AppError(_("It has not taken place on that day."))
    activity_join(activity=plan[0], residents=joined, day=day, weekly="regulars" in request.POST)
    share = "share" in request.POST
    results = [
        attendance_set(user=request.user, activity=one, day=day, came=str(one.patient_id) in came, share=share)
        for one in _on_day(plan, day)
    ]
    noted = [one for one in results if one]
    done = ngettext("It is in %(count)d diary.", "It is in %(count)d diaries.", len(noted)) % {"count": len(noted)}
    messages.success(request, done if noted else _("Nobody is noted as having taken part."))
    return noted


def _photos_save(request: Request, noted: list[Event]) -> bool:
    """False if they must be chosen again. Who came is saved by then, so a slip here loses no ticks."""
    photos, pictured = request.FILES.getlist("photos"), _ticked(request, "pictured")
    tagged = [one for one in noted if str(one.patient_id) in pictured]
    try:
        if len(photos) > MOST_PHOTOS:
            raise AppError(_("Choose between 1 and %(most)s pictures at a time.") % {"most": MOST_PHOTOS})
        if photos and not tagged:
            raise AppError(_("The photos were not added. Choose them again, and tick everyone who is in them."))
        lacking = {
            one.name for photo in photos for one in group_photo_add(user=request.user, file=photo, tagged=tagged)
        }
    except AppError as error:
        messages.error(request, str(error))
        return False
    if lacking:
        text = _("No family will see the photos, because no consent to group photos is recorded for: %(names)s.")
        messages.warning(request, text % {"names": ", ".join(sorted(lacking))})
    return True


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
