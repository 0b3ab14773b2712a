"""Cards for other apps' pages. They draw nothing for a feature that is off."""

from datetime import date, timedelta
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from apps.patients.consent import has_consent
from apps.patients.models import Purpose
from apps.wellbeing.models import ActivityDay, UnusualWalk
from apps.wellbeing.trend import goal_of

register = template.Library()


@register.inclusion_tag("wellbeing/day_card.html", takes_context=True)
def wellbeing_overview(context: Context) -> dict[str, Any]:
    patient = context["patient"]
    if not has_consent(patient, Purpose.ACTIVITY):
        return {}
    row = ActivityDay.objects.filter(patient=patient, day__gte=timezone.localdate() - timedelta(days=1)).first()
    return {"patient": patient, "row": row, "goal_min": row and goal_of(patient), "dated": True}


@register.inclusion_tag("wellbeing/day_card.html", takes_context=True)
def wellbeing_day(context: Context, day: date) -> dict[str, Any]:
    patient = context["patient"]
    is_on = has_consent(patient, Purpose.ACTIVITY)
    row = ActivityDay.objects.filter(patient=patient, day=day).first() if is_on else None
    walks = UnusualWalk.objects.filter(patient=patient, was_fine=False, start__date=day)
    return {"patient": patient, "row": row, "goal_min": row and goal_of(patient), "walks": walks}


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"
