from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from apps.core import geojson
from apps.core.dates import Precision
from apps.dashboard import diary, maps
from apps.dashboard.changes import event_change, planned
from apps.dashboard.forms import EventForm, PlaceForm, SplitForm
from apps.dashboard.history import actions_of
from apps.dashboard.views.responses import carer, done, page_url
from apps.events import edits
from apps.events.labels import event_day, local
from apps.events.models import Claim, ClaimKind, Event, Place, State
from apps.friendsourcing.selectors import event_family
from apps.patients.access import Request, carer_view, row_for
from apps.patients.consent import has_consent
from apps.patients.models import Level, Patient, Purpose
from apps.patients.visibility import Audience, Role, visible

MOST_PICTURES = 60
NEIGHBOURS = 2
MERGE_WITHIN = timedelta(days=2)
LOST_REASONS = ("off_route", "circling")


@carer_view
def event(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event = get_object_or_404(Event.objects.select_related("place"), patient=patient, id=event_id)
    event.patient = patient
    if event.merged_into_id:
        return redirect(page_url(request, "event", event.merged_into_id))
    about = Q(event__in=[event.id, *event.merged.values_list("id", flat=True)])
    claims = list(Claim.objects.standing().filter(about).select_related("author", "user"))
    answered = [claim for claim in claims if claim.author and not claim.by_carer and claim.kind != ClaimKind.STORY]
    pictures = event.media.filter(is_removed=False).order_by("start", "id")
    shown = list(pictures[:MOST_PICTURES])
    itself = Event.objects.filter(id=event.id)
    context = {
        "event": event,
        "date": event_day(event),
        "pictures": shown,
        "more_pictures": pictures.count() - MOST_PICTURES if len(shown) == MOST_PICTURES else 0,
        "stories": [claim for claim in claims if claim.kind == ClaimKind.STORY],
        "answers": actions_of(patient, answered),
        "history": actions_of(patient, claims)[::-1],
        "map": geojson.collection(maps.event_pin(event) + maps.photo_pins(shown) + maps.home_pin(event)),
        "may_have_been_lost": any(claim.value.get("reason") in LOST_REASONS for claim in claims),
        "family": event_family(event),
        "was_alone": any(claim.value.get("alone") for claim in claims),
        "plan": planned(event),
        "place_form": PlaceForm(),
        "levels": Level.choices,
        "may_share": has_consent(patient, Purpose.FAMILY),
        "family_sees": visible(itself, Audience(patient, Role.FAMILY)).exists(),
        "is_active": event.state == State.ACTIVE,
        **_rearranging(event),
    }
    return render(request, "dashboard/event.html", context)


def _rearranging(event: Event) -> dict[str, Any]:
    if not (event.start and event.end):
        return {}
    others = Event.objects.listed().filter(patient=event.patient_id).exclude(id=event.id).select_related("place")
    others = others.filter(end__gte=event.start - MERGE_WITHIN, start__lte=event.end + MERGE_WITHIN)
    others = others.only(*diary.LABEL_FIELDS, "is_ongoing")
    before = others.filter(start__lte=event.start).order_by("-start")[:NEIGHBOURS]
    near = [*reversed(before), *others.filter(start__gt=event.start).order_by("start")[:NEIGHBOURS]]
    middle = local(event, event.start + (event.end - event.start) / 2).replace(tzinfo=None)
    can_split = event.precision == Precision.TIME and (event.end - event.start).total_seconds() >= 120
    return {
        "neighbours": [other for other in near if not any(_is_between(one, event, other) for one in near)],
        "split_form": SplitForm(initial={"at": middle}) if can_split else None,
    }


def _is_between(one: Any, event: Any, other: Any) -> bool:
    """Merging never reaches across another event."""
    are_timed = one != other and {one.precision, event.precision, other.precision} == {Precision.TIME}
    return are_timed and min(event.end, other.end) <= one.start and one.end <= max(event.start, other.start)


def _form_page(request: Request, form: EventForm) -> HttpResponse:
    places = Place.objects.filter(patient=request.patient, merged_into=None).exclude(name="")
    # A place that was only typed lasts as long as an event is there.
    places = places.filter(Q(lat__isnull=False) | Exists(Event.objects.active().filter(place=OuterRef("pk"))))
    context = {"form": form, "event": form.event, "place_names": places.order_by("name").values_list("name", flat=True)}
    return render(request, "dashboard/event_form.html", context)


@carer_view
def add(request: Request, patient: Patient) -> HttpResponse:
    form = EventForm(request.POST or None, patient=patient, day=request.GET.get("day", str(diary.today(patient))))
    if not form.is_valid():
        return _form_page(request, form)
    data, by = form.cleaned_data, carer(request)
    event, action_id = edits.event_add(
        by=by,
        patient=patient,
        when=data["when"],
        title=data["title"],
        place=edits.place_ensure(by=by, patient=patient, name=data["place"]) if data["place"] else None,
        people=data["people"],
        story=data["story"],
    )
    return done(request, _("Added to the diary."), action_id, page_url(request, "event", event.id))


@carer_view
def edit(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event = row_for(patient, Event.objects.active(), event_id)
    form = EventForm(request.POST or None, patient=patient, event=event)
    if not form.is_valid():
        return _form_page(request, form)
    data = form.cleaned_data
    action_id = event_change(
        by=carer(request),
        event=event,
        title=data["title"],
        when=data["when"],
        place_name=data["place"],
        people=data["people"],
        story=data["story"],
    )
    return done(request, _("Saved."), action_id, page_url(request, "event", event.id))
