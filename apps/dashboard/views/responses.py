from collections.abc import Iterable
from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet, prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from apps.core.dates import FIRST_YEAR
from apps.core.errors import AppError
from apps.core.paths import path_to
from apps.dashboard.diary import NEWEST_FIRST, STATUS_FIELDS, listed_in_order
from apps.dashboard.forms import LAST_YEAR
from apps.events.claims import Author
from apps.events.models import Claim, Event
from apps.patients.access import Request, go_back

EVENTS_A_PAGE = 20


class DateConverter:
    regex = r"\d{4}-\d\d-\d\d"

    def to_python(self, text: str) -> date:
        day = date.fromisoformat(text)
        if not FIRST_YEAR <= day.year <= LAST_YEAR:
            raise ValueError(text)
        return day

    def to_url(self, day: date | str) -> str:
        return str(day)


def carer(request: Request) -> Author:
    return Author(user=request.user)


def page_url(request: Request, name: str, *args: Any) -> str:
    return path_to(f"dashboard:{name}", request.patient.id, *args)


def done(request: Request, text: str, action_id: UUID, to: str = "") -> HttpResponse:
    """Says what was done, offers to undo it, and goes on, or back to the page that asked."""
    changed = Claim.objects.filter(action_id=action_id).exists()
    messages.success(request, text, extra_tags=page_url(request, "undo", action_id) if changed else "")
    return redirect(to) if to else go_back(request, page_url(request, "overview"))


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For small forms that have no page of their own to show errors on."""
    if not form.is_valid():
        raise AppError(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data


def event_rows(event_ids: Iterable[Any]) -> list[Event]:
    """With all that `event_row.html` shows."""
    events = listed_in_order(event_ids, *STATUS_FIELDS)
    prefetch_related_objects(events, "people")
    return events


def events_page(request: Request, events: QuerySet[Event]) -> Page[Any]:
    ids = events.order_by(*NEWEST_FIRST).values_list("id", flat=True)
    page: Page[Any] = Paginator(ids, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    page.object_list = event_rows(page.object_list)
    return page


def chosen_events(request: Request) -> list[Event]:
    """The form's `event` values that are still in this patient's diary."""
    try:
        ids = [UUID(text) for text in request.POST.getlist("event")]
    except ValueError as error:
        raise Http404 from error
    if events := list(Event.objects.active().filter(patient=request.patient, id__in=ids)):
        return events
    raise AppError(_("Choose at least one event that is in the diary."))
