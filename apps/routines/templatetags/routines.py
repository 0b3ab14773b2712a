"""Routines on other apps' pages, and what this app's own templates need."""

from typing import Any

from django import template
from django.db.models import Q
from django.template import Context

from apps.core.dates import Precision
from apps.events.models import Event, Place
from apps.ontology import place_types
from apps.routines import alike
from apps.routines.models import Kind, Routine
from apps.routines.notices import departure_text, departure_title
from apps.routines.selectors import suggestions_for

register = template.Library()

register.filter(departure_text)
register.filter(departure_title)


@register.filter
def look(routine: Routine) -> Place:
    """A place whose icon and colour stand for the routine."""
    if routine.is_about_home:
        return Place(type=place_types.HOME)
    return routine.place or Place(name=routine.name, type=routine.place_type)


@register.inclusion_tag("routines/parts/event_routine.html", takes_context=True)
def event_routine(context: Context, event: Event) -> dict[str, Any]:
    if event.precision != Precision.TIME or event.is_background:
        return {}
    suggestion = suggestions_for(context["patient"], [event]).get(event.id)
    routine = suggestion.routine if suggestion else None
    if routine is None and event.place:
        candidates = Routine.objects.filter(Q(place=event.place) | Q(kind=Kind.TYPE), patient=event.patient_id)
        routine = next((one for one in candidates.standing().select_related("place") if _holds(one, event)), None)
    return {
        "patient": context["patient"],
        "csrf_token": context.get("csrf_token"),
        "event": event,
        "routine": routine,
        "suggestion": suggestion,
    }


def _holds(routine: Routine, event: Event) -> bool:
    return any(entry.get("event_id") == str(event.id) and entry["outcome"] == "kept" for entry in routine.history)


@register.inclusion_tag("routines/parts/times_like.html", takes_context=True)
def times_like(context: Context, event: Event) -> dict[str, Any]:
    return {"patient": context["patient"], "events": [other for other, _likeness in alike.times_like(event)]}


@register.inclusion_tag("routines/parts/place_routines.html", takes_context=True)
def place_routines(context: Context, place: Place) -> dict[str, Any]:
    return {"patient": context["patient"], "routines": Routine.objects.filter(place=place).current().for_listing()}
