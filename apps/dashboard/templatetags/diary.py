from typing import Any
from uuid import UUID

from django import template
from django.template import Context
from django.utils import timezone

from apps.core.models import Job
from apps.core.paths import path_to
from apps.core.templatetags.ui import page_state
from apps.events import labels
from apps.events.home import present_home
from apps.events.models import Event, Place
from apps.events.templatetags import labels as label_tags

# Only work that brings new days counts: every tap of a carer's also leaves a small job behind.
FILLING_JOBS = ("ingestion.import", "events.detect", "dashboard.demo")

register = template.Library()

register.filters.update(label_tags.register.filters)


@register.simple_tag(takes_context=True)
def page_url(context: Context, name: str, *args: Any) -> str:
    """One of the dashboard's pages for the current patient."""
    return path_to(f"dashboard:{name}", context["patient"].id, *args)


@register.simple_tag(takes_context=True)
def picture_url(context: Context, media_id: UUID, size: str = "thumb") -> str:
    return path_to("media:file", context["patient"].id, media_id, size)


@register.simple_tag(takes_context=True)
def from_home(context: Context, row: Event | Place) -> str:
    """Empty for a place that has a name, which says more."""
    place = row.place if isinstance(row, Event) else row
    if place and (place.name or place.is_home):
        return ""
    state = page_state(context)
    if "home" not in state:
        state["home"] = present_home(context["patient"])
    return labels.from_home(row, state["home"])


@register.simple_tag(takes_context=True)
def is_filling(context: Context) -> bool:
    jobs = Job.objects.filter(patient_id=context["patient"].id, given_up=False, due_at__lte=timezone.now())
    return jobs.filter(kind__in=FILLING_JOBS).exists()
