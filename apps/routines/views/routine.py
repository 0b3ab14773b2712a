from datetime import date
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from apps.core import geojson
from apps.core.forms import posted
from apps.events.home import present_home
from apps.events.models import Place
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient
from apps.routines import edits
from apps.routines.forms import RoutineForm
from apps.routines.models import Routine
from apps.routines.rules import RULES
from apps.routines.selectors import chains_among
from apps.routines.wording import rough_time_text, time_of

_SHOWN_DAYS = 28
_WINDOW_SPREADS = 1.3  # Holds four in five starts


@carer_view
@require_safe
def routine_page(request: Request, patient: Patient, routine_id: UUID) -> HttpResponse:
    routine = get_object_or_404(Routine.objects.select_related("place"), patient=patient, id=routine_id)
    history = [
        {
            **entry,
            "date": date.fromisoformat(entry["date"]),
            "time": time_of(entry["minute"]) if "minute" in entry else None,
        }
        for entry in reversed(routine.history)
    ]
    judged = next((entry for entry in history if entry["outcome"] != "silent"), None)
    chains = chains_among(Routine.objects.filter(patient=patient).current().for_listing())
    places = _places(routine)
    context = {
        "patient": patient,
        "routine": routine,
        "history": history[:_SHOWN_DAYS],
        "older_history": history[_SHOWN_DAYS:],
        "last_missed": judged if judged and judged["outcome"] == "missed" else None,
        "window": [rough_time_text(routine.minute + side * _WINDOW_SPREADS * routine.spread_min) for side in (-1, 1)],
        "earlier_time": routine.earlier_minute and rough_time_text(routine.earlier_minute),
        "length_s": 300 * round(routine.length_min / 5),
        "rules": [RULES[rule] for rule in routine.rules],
        "chains": [chain for chain in chains if routine in chain],
        "departures": routine.departures.select_related("patient"),
        "places": places,
        "geojson": _map(patient, places),
    }
    return render(request, "routines/routine.html", context)


def _places(routine: Routine) -> list[Place]:
    if routine.place:
        return [routine.place]
    event_ids = [entry["event_id"] for entry in routine.history if "event_id" in entry]
    return list(Place.objects.filter(patient=routine.patient_id, events__in=event_ids).distinct().order_by("name"))


def _map(patient: Patient, places: list[Place]) -> dict[str, Any] | None:
    located = [place for place in places if place.lat is not None]
    home = present_home(patient)
    pins = [
        geojson.point(
            place.lat,
            place.lon,
            kind="home" if place.is_home else "place" if place.name else "guess",
            label=place.name or (_("Home") if place.is_home else ""),
            url=reverse("dashboard:place", args=[patient.id, place.id]),
        )
        for place in dict.fromkeys([*located, home] if home else located)
        if place.lat is not None and place.lon is not None
    ]
    return geojson.collection(pins) if located else None


@carer_view
def routine_form(request: Request, patient: Patient, routine_id: UUID | None = None) -> HttpResponse:
    routine = get_object_or_404(Routine, patient=patient, id=routine_id) if routine_id else None
    form = RoutineForm(posted(request), patient, routine)
    if not form.is_valid():
        return render(request, "routines/form.html", {"patient": patient, "routine": routine, "form": form})
    with transaction.atomic():
        if routine is None:
            routine = edits.routine_add(patient=patient, title=form.cleaned_data["title"], plan=form.plan)
        else:
            edits.routine_rename(routine=routine, title=form.cleaned_data["title"])
            # A new name alone leaves it free to follow the diary.
            if set(form.changed_data) - {"title"}:
                edits.routine_set(routine=routine, plan=form.plan)
    messages.success(request, _("Saved."))
    return redirect("routines:routine", patient.id, routine.id)
