from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from apps.core.jobs import is_working
from apps.dashboard import diary
from apps.dashboard.diary import DAY
from apps.dashboard.looks import events_to_look_at
from apps.dashboard.offers import setup_offers
from apps.friendsourcing.selectors import family_overview
from apps.ingestion.live.status import phone_statuses
from apps.patients.access import Request, carer_view
from apps.patients.consent import current_pause
from apps.patients.models import Level, Patient, Person
from apps.patients.notices import open_notices

RECENT_DAYS = 7
MOMENTS = 3
PLACES_TO_NAME = 5
RECENT_FOR = timedelta(days=14)
LOOKS_ON_OVERVIEW = 3
LOOKS_ON_REVIEW = 8


def _moments(patient: Patient) -> dict[str, Any]:
    """The latest events that have a picture, then, while those are few, the photos added last."""
    pictured = diary.listed_events(patient).filter(Exists(diary.event_pictures().filter(event=OuterRef("pk"))))
    latest = pictured.filter(start__isnull=False).exclude(visibility=Level.NEVER).order_by("-start")
    one_a_place: dict[Any, Any] = {}
    for event_id, place_id in latest.values_list("id", "place_id")[: 4 * MOMENTS]:
        one_a_place.setdefault(place_id or event_id, event_id)
    events = diary.listed_in_order(list(one_a_place.values())[:MOMENTS])
    if len(events) == MOMENTS:
        return {"moments": events}
    others = diary.photos_of(patient).exclude(id__in=[event.cover_id for event in events])  # type: ignore[attr-defined]
    photos = others.exclude(visibility=Level.NEVER).order_by("-created_at")[: MOMENTS - len(events)]
    return {"moments": events, "latest_photos": list(photos)}


@carer_view
def overview(request: Request, patient: Patient) -> HttpResponse:
    latest, notices = diary.latest_date(patient), list(open_notices(patient).defer("evidence"))
    context = {
        "is_recent": latest and diary.today(patient) - latest < RECENT_FOR,
        "today": diary.today(patient),
        "days": diary.days_at_a_glance(patient, latest - (RECENT_DAYS - 1) * DAY, latest)[::-1] if latest else [],
        **_moments(patient),
        "to_look_at": events_to_look_at(patient, LOOKS_ON_OVERVIEW, ranked=False),
        "family": family_overview(patient),
        "notices": notices,
        "has_notices": bool(notices),
        "phones": phone_statuses(patient),
        "is_paused": patient.tracking_on and current_pause(patient) is not None,
        "offers": setup_offers(request.user, patient, request.site),
        "has_pictures": not latest and diary.photos_of(patient).exists(),
        "has_people": not latest and Person.objects.filter(patient=patient).exists(),
    }
    return render(request, "dashboard/overview.html", context)


@carer_view
def working(request: Request, patient: Patient) -> HttpResponse:
    """Polled while the diary is being made; reloads the page when it is ready."""
    return HttpResponse(status=204, headers={} if is_working(patient.id) else {"HX-Refresh": "true"})


@carer_view
def review(request: Request, patient: Patient) -> HttpResponse:
    unconfirmed = diary.listed_events(patient).filter(is_confirmed=False, precision__in=diary.DATED)
    latest = unconfirmed.order_by("-start").values_list("start", flat=True).first()
    context = {
        "events": events_to_look_at(patient, LOOKS_ON_REVIEW, ranked=True),
        "places": diary.tallied_places(diary.visit_tallies(patient, only_unnamed=True)[:PLACES_TO_NAME]),
        "monday": latest and diary.monday_of(timezone.localdate(latest)),
    }
    return render(request, "dashboard/review.html", context)
