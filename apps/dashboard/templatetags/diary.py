from typing import Any
from uuid import UUID

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from apps.core.models import Job
from apps.core.paths import path_to
from apps.core.templatetags.ui import icon, page_state
from apps.events import labels
from apps.events.home import present_home
from apps.events.models import Event, Place

# Only work that brings new days counts: every tap of a carer's also leaves a small job behind.
FILLING_JOBS = ("ingestion.import", "events.detect", "dashboard.demo")

register = template.Library()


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
        state["home"] = context.get("home") or present_home(context["patient"])
    return labels.from_home(row, state["home"])


@register.filter
def event_marks(events: list[Event]) -> SafeString:
    """Each as its icon and title, in its place's colour."""
    marks = (
        (labels.place_tone(one.place), icon(labels.place_icon(one.place)), labels.event_title(one)) for one in events
    )
    return format_html_join("", '<span class="{}">{} <span>{}</span></span>', marks)


@register.simple_tag(takes_context=True)
def is_filling(context: Context) -> bool:
    jobs = Job.objects.filter(patient_id=context["patient"].id, given_up=False, due_at__lte=timezone.now())
    return jobs.filter(kind__in=FILLING_JOBS).exists()
