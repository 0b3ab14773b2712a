from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from apps.events.claims import Author
from apps.events.models import Event
from apps.patients.access import Request, carer_view, go_back, row_for
from apps.patients.models import Patient
from apps.routines import edits
from apps.routines.models import Departure, Routine, Summary, Verdict
from apps.routines.pictures import week_picture
from apps.routines.selectors import chains_among, is_catching_up


@carer_view
@require_safe
def week(request: Request, patient: Patient) -> HttpResponse:
    routines = list(Routine.objects.filter(patient=patient).for_listing())
    standing = [routine for routine in routines if routine.verdict != Verdict.DISMISSED]
    current = [routine for routine in standing if not routine.has_ended]
    visits = [routine for routine in current if not routine.is_about_home]
    context = {
        "patient": patient,
        "picture": week_picture(current),
        "visits": sorted(
            visits, key=lambda routine: (routine.schedule.every_weeks, -len(routine.weekdays), routine.weekdays)
        ),
        "home": [routine for routine in current if routine.is_about_home],
        "unjudged": [routine for routine in current if routine.verdict == Verdict.FOUND],
        "chains": chains_among(current),
        "ended": [routine for routine in standing if routine.has_ended],
        "dismissed": [routine for routine in routines if routine.verdict == Verdict.DISMISSED],
        "departure_count": Departure.objects.filter(patient=patient)
        .exclude(routine__verdict=Verdict.DISMISSED)
        .count(),
        "summary": Summary.objects.filter(patient=patient).defer("weeks").first(),
        "is_working": is_catching_up(patient),
    }
    return render(request, "routines/week.html", context)


@carer_view
@require_POST
def confirm_all(request: Request, patient: Patient) -> HttpResponse:
    """Only those that the carer had in front of them."""
    routines = [row_for(patient, Routine, routine_id) for routine_id in request.POST.getlist("routine")]
    edits.routines_judge(patient=patient, routines=routines, verdict=Verdict.CONFIRMED)
    done = ngettext("%(count)d routine confirmed.", "%(count)d routines confirmed.", len(routines))
    messages.success(request, done % {"count": len(routines)})
    return redirect("routines:week", patient.id)


@carer_view
@require_POST
def judge(request: Request, patient: Patient, routine_id: UUID) -> HttpResponse:
    routine = get_object_or_404(Routine, patient=patient, id=routine_id)
    verdict = request.POST.get("verdict") or request.GET.get("verdict", "")
    edits.routines_judge(patient=patient, routines=[routine], verdict=verdict)
    done = {
        "confirmed": _("Confirmed. It will now suggest the place and company for new visits."),
        "dismissed": _("Dismissed. It will not be found again."),
        "found": _("Put back."),
    }
    messages.success(request, done[verdict], extra_tags=f"{request.path}?verdict={routine.verdict}")
    return go_back(request, reverse("routines:week", args=[patient.id]))


@carer_view
@require_POST
def accept_suggestion(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event = get_object_or_404(Event.objects.listed(), patient=patient, id=event_id)
    action_id = edits.suggestion_accept(by=Author(user=request.user), event=event)
    undo_path = reverse("dashboard:undo", args=[patient.id, action_id])
    messages.success(request, _("Filled in from the routine."), extra_tags=undo_path)
    return redirect("dashboard:event", patient.id, event.id)
