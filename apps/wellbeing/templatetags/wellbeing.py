"""Cards for other apps' pages. They draw nothing for a feature that is off."""

from datetime import date, timedelta
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from apps.events.models import Event
from apps.patients.consent import consents
from apps.patients.models import Purpose
from apps.wellbeing.models import ActivityDay, UnusualWalk
from apps.wellbeing.trend import goal_of

register = template.Library()


@register.inclusion_tag("wellbeing/day_card.html", takes_context=True)
def wellbeing_overview(context: Context) -> dict[str, Any]:
    patient = context["patient"]
    if not consents(patient).filter(purpose=Purpose.ACTIVITY).exists():
        return {}
    row = ActivityDay.objects.filter(patient=patient, day__gte=timezone.localdate() - timedelta(days=1)).first()
    return {"patient": patient, "row": row, "goal_min": row and goal_of(patient), "dated": True}


@register.inclusion_tag("wellbeing/day_card.html", takes_context=True)
def wellbeing_day(context: Context, day: date) -> dict[str, Any]:
    patient = context["patient"]
    on = set(consents(patient).values_list("purpose", flat=True))
    row = ActivityDay.objects.filter(patient=patient, day=day).first() if Purpose.ACTIVITY in on else None
    walks = UnusualWalk.objects.filter(patient=patient, was_fine=False, start__date=day)
    return {"patient": patient, "row": row, "goal_min": row and goal_of(patient), "walks": walks}


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def place_word(event: Event) -> str:
    """Empty where the place has no confirmed name."""
    return (event.place and event.place.name) or event.title
