from datetime import timedelta
from functools import partial
from io import BytesIO
from pathlib import PurePath
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core import geojson
from apps.core.errors import AppError
from apps.core.models import Job
from apps.ingestion.changes import moment
from apps.ingestion.readers.entry import Entry
from apps.ingestion.tracks import track_read
from apps.patients.access import Request, carer_view
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose
from apps.wellbeing import maps
from apps.wellbeing.algorithms.ways import adherence
from apps.wellbeing.forms import DrawnRouteForm
from apps.wellbeing.inbox import walk_answer
from apps.wellbeing.models import KnownWays, Route, UnusualWalk
from apps.wellbeing.readers.lines import MAX_BYTES, entry_lines
from apps.wellbeing.routes import READY_AFTER_DAYS, learning_request, route_add, route_delete, ways_of
from apps.wellbeing.trips import arrivals_of, trips_judged
from apps.wellbeing.views.notices import answer_in
from apps.wellbeing.views.waiting import wait_response
from apps.wellbeing.walks import MARGIN, outing_events

WEEK = timedelta(days=7)


@carer_view
def routes(request: Request, patient: Patient) -> HttpResponse:
    if not has_consent(patient, Purpose.ROUTES):
        return redirect("wellbeing:settings", patient.id)
    known, stays = KnownWays.objects.filter(patient=patient).first(), arrivals_of(patient)
    if known is None:
        learning_request(patient)
    is_learning = Job.objects.filter(kind="wellbeing.check_outings", patient_id=patient.id, error="").exists()
    if "HX-Request" in request.headers:
        return wait_response(is_learning)
    first, last = (stay.detected_start if stay else None for stay in (stays.first(), stays.last()))
    first, last = first or timezone.now(), last or timezone.now()
    page = Paginator(range((last - first) // WEEK + 1), 1).get_page(request.GET.get("page"))
    end = last - (page.number - 1) * WEEK
    trips = trips_judged(patient, end - WEEK, end, ways_of(known))
    given = list(Route.objects.filter(patient=patient))
    drawn = map(maps.judged_lines, trips)
    pins = maps.landmarks(patient, (one.trip.reached.place for one in trips))
    context = {
        "patient": patient,
        "known": known,
        "is_learning": is_learning,
        "ready_after_days": READY_AFTER_DAYS,
        "trips": trips[::-1],
        "page": page,
        "period": (end - WEEK, end),
        "routes": given,
        "walks": UnusualWalk.objects.filter(
            patient=patient, start__gt=end - WEEK, start__lte=end + WEEK * (page.number == 1)
        ),
        "geojson": geojson.collection(maps.route_lines(given), *drawn, pins),
    }
    return render(request, "wellbeing/routes.html", context)


@carer_view
def draw(request: Request, patient: Patient) -> HttpResponse:
    form = DrawnRouteForm(request.POST or None)
    if form.is_valid():
        route_add(patient=patient, name=form.cleaned_data["name"], lines=form.cleaned_data["lines"])
        return _added(request, patient)
    trips = trips_judged(patient, timezone.now() - WEEK, timezone.now(), None)
    behind = [maps.trip_lines(one.fixes, None, kind="faint") for one in trips]
    pins = maps.landmarks(patient, (one.trip.reached.place for one in trips))
    context = {"patient": patient, "form": form, "geojson": geojson.collection(*behind, pins)}
    return render(request, "wellbeing/draw.html", context)


@carer_view
@require_POST
def upload(request: Request, patient: Patient) -> HttpResponse:
    added = 0
    for file in request.FILES.getlist("files"):
        name, data = file.name or "", file.read(MAX_BYTES + 1)
        try:
            lines = entry_lines(Entry(name, partial(BytesIO, data), len(data)))
            route_add(patient=patient, name=PurePath(name).stem[:100], lines=lines)
            added += 1
        except AppError as error:
            messages.error(request, f"{name}: {error}")
    return _added(request, patient) if added else redirect("wellbeing:draw", patient.id)


def _added(request: Request, patient: Patient) -> HttpResponse:
    messages.success(request, _("The route is now a familiar one."))
    return redirect("wellbeing:routes", patient.id)


@carer_view
@require_POST
def remove(request: Request, patient: Patient, route_id: UUID) -> HttpResponse:
    route_delete(route=get_object_or_404(Route, patient=patient, id=route_id))
    messages.success(request, _("The route has been removed."))
    return redirect("wellbeing:routes", patient.id)


@carer_view
def walk(request: Request, patient: Patient, walk_id: UUID) -> HttpResponse:
    found = get_object_or_404(UnusualWalk, patient=patient, id=walk_id)
    if request.method == "POST":
        walk_answer(walk=found, answer=answer_in(request))
        return redirect(request.path)
    fixes = track_read(patient, found.start - 2 * MARGIN, found.end + 3 * MARGIN)
    ways = ways_of(KnownWays.objects.filter(patient=patient).first())
    states = ways.classify(fixes) if ways and len(fixes) else None
    last = [geojson.point(fixes.lat[-1], fixes.lon[-1], label=_("Last position shown"))] if len(fixes) else []
    context = {
        "patient": patient,
        "walk": found,
        "seconds": (found.end - found.start).total_seconds(),
        "adherence": None if states is None else adherence(fixes, states),
        "last_at": moment(fixes.time_s[-1]) if len(fixes) else None,
        "events": outing_events(found).select_related("place").order_by("start"),
        "geojson": geojson.collection(maps.trip_lines(fixes, states), maps.landmarks(patient), last),
    }
    return render(request, "wellbeing/walk.html", context)
