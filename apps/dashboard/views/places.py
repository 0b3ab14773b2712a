from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core import geojson
from apps.core.geo import distance_m
from apps.dashboard import diary, maps
from apps.dashboard.changes import place_accept
from apps.dashboard.forms import HomeForm, PlaceForm
from apps.dashboard.history import actions_of
from apps.dashboard.views.responses import carer, cleaned, done, events_page, page_url
from apps.events import edits
from apps.events.models import Claim, Event, Place
from apps.patients.access import Request, carer_view, row_for
from apps.patients.models import Level, Patient

PLACES_A_PAGE = 30
MERGE_CHOICES = 30
MOST_PICTURES = 6


@carer_view
def places(request: Request, patient: Patient) -> HttpResponse:
    only_unnamed = "unnamed" in request.GET
    tallies = diary.visit_tallies(patient, only_unnamed=only_unnamed)
    page: Page[Any] = Paginator(tallies, PLACES_A_PAGE).get_page(request.GET.get("page"))
    page.object_list = diary.tallied_places(page.object_list)
    features = [point for place in page for point in maps.place_pin(place)]
    context = {"page": page, "only_unnamed": only_unnamed, "map": geojson.collection(features)}
    return render(request, "dashboard/places.html", context)


@carer_view
def place(request: Request, patient: Patient, place_id: UUID) -> HttpResponse:
    place = row_for(patient, Place, place_id)
    if place.merged_into_id:
        return redirect(page_url(request, "place", place.merged_into_id))
    visits = diary.listed_events(patient).filter(place=place)
    page = events_page(request, visits)
    about = Q(place__in=[place.id, *place.merged.values_list("id", flat=True)])
    others = _nearest_first(place)
    context = {
        "place": place,
        "page": page,
        "picture_ids": [event.cover_id for event in page if event.cover_id][:MOST_PICTURES],
        "place_form": PlaceForm(initial={"name": place.name, "type": place.type}),
        "map": geojson.collection(maps.place_pin(place) + maps.home_pin(place)),
        "home_form": HomeForm(),
        "others": others[:MERGE_CHOICES],
        "levels": Level.choices,
        "history": actions_of(patient, Claim.objects.standing().filter(about).select_related("author", "user"))[::-1],
    }
    return render(request, "dashboard/place.html", context)


def _nearest_first(place: Place) -> list[Place]:
    """The other places, each with `away_m`. A namesake comes first, since it is the likeliest double."""
    kept = (
        Place.objects.filter(patient=place.patient_id, merged_into=None).exclude(id=place.id).exclude(name="", lat=None)
    )
    others = list(kept.only("name", "type", "guess_name", "lat", "lon"))
    away: dict[Place, float] = {}
    if place.lat is not None and place.lon is not None:
        located = [other for other in others if other.lat is not None]
        lats, lons = [other.lat for other in located], [other.lon for other in located]
        away = dict(zip(located, distance_m(place.lat, place.lon, lats, lons), strict=True))  # type: ignore[arg-type]
    for other in others:
        other.away_m = away.get(other)  # type: ignore[attr-defined]
    return sorted(others, key=lambda one: (not (one.name and one.name == place.name), away.get(one, 0), not one.name))


@require_POST
@carer_view
def name(request: Request, patient: Patient, place_id: UUID) -> HttpResponse:
    place, data = row_for(patient, Place, place_id), cleaned(PlaceForm(request.POST))
    event = row_for(patient, Event, request.POST["event"]) if "event" in request.POST else None
    action_id = place_accept(by=carer(request), place=place, name=data["name"], place_type=data["type"], event=event)
    return done(request, _("Every visit here is now called “%(name)s”.") % data, action_id)


@require_POST
@carer_view
def merge(request: Request, patient: Patient, place_id: UUID) -> HttpResponse:
    other, kept = row_for(patient, Place, place_id), row_for(patient, Place, request.POST.get("kept"))
    return done(request, _("Merged into one place."), edits.places_merge(by=carer(request), kept=kept, other=other))


@require_POST
@carer_view
def home(request: Request, patient: Patient, place_id: UUID) -> HttpResponse:
    place = row_for(patient, Place, place_id)
    action_id = edits.home_set(by=carer(request), place=place, since=cleaned(HomeForm(request.POST))["since"])
    return done(request, _("This is home from that day on. The diary is catching up."), action_id)
