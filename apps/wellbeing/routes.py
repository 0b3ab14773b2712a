"""The routes that carers give, and the ways learned from them and from trips."""

import hashlib
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.geo import Floats
from apps.core.jobs import job_enqueue
from apps.ingestion.models import TrackDay
from apps.patients.consent import consent_require
from apps.patients.models import Patient, Purpose
from apps.wellbeing.algorithms.ways import Ways
from apps.wellbeing.models import KnownWays, Route, UnusualWalk
from apps.wellbeing.readers.lines import line_length_m
from apps.wellbeing.trips import arrivals_of, trip_fixes, trips_between

REMEMBERED = timedelta(days=180)
READY_AFTER_DAYS = 7
MAX_ROUTES = 200


def route_add(*, patient: Patient, name: str, lines: list[Floats]) -> Route:
    consent_require(patient, Purpose.ROUTES)
    if Route.objects.filter(patient=patient, walk=None).count() >= MAX_ROUTES:
        raise AppError(_("There may be at most %(most)s routes. Remove one first.") % {"most": MAX_ROUTES})
    return route_save(route=Route(patient=patient, name=name), lines=lines)


@transaction.atomic
def route_save(*, route: Route, lines: list[Floats]) -> Route:
    route.lines = [line.round(6).tolist() for line in lines]
    route.length_m = sum(map(line_length_m, lines))
    route.save()
    learning_request(route.patient)
    return route


@transaction.atomic
def route_delete(*, route: Route) -> None:
    route.delete()
    learning_request(route.patient)


def learning_request(patient: Patient) -> None:
    job_enqueue("wellbeing.check_outings", patient_id=patient.id)


def fixes_by_day(patient: Patient, since: datetime) -> dict[str, int]:
    days = TrackDay.objects.filter(patient=patient, day__gte=since.date()).values("day").order_by("day")
    return {row["day"].isoformat(): row["fixes"] for row in days.annotate(fixes=Sum("count"))}


def ways_of(known: KnownWays | None) -> Ways | None:
    """None until enough is known for "unfamiliar" to mean anything."""
    return Ways.from_bytes(known.points) if known and known.is_ready else None


def ways_learn(*, patient: Patient) -> KnownWays:
    """From the days before today, so that a walk in progress can never vouch for itself."""
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    routes = list(Route.objects.filter(patient=patient))
    doubted = list(UnusualWalk.objects.filter(patient=patient, was_fine=False, end__range=(today - REMEMBERED, today)))
    days = [item for item in fixes_by_day(patient, today - REMEMBERED).items() if item[0] < today.date().isoformat()]
    trip_count = arrivals_of(patient).filter(detected_start__range=(today - REMEMBERED, today)).count()
    sources: Any = (days, trip_count, [(route.id, route.length_m) for route in routes], [walk.id for walk in doubted])
    digest = hashlib.sha256(repr(sources).encode()).hexdigest()
    known = KnownWays.objects.get_or_create(patient=patient)[0]
    if known.learned_from == digest:
        return known

    trips = trips_between(patient, today - REMEMBERED, today)
    trusted = [t for t in trips if not any(t.start <= walk.end and walk.start <= t.end for walk in doubted)]
    given = [(line[:, 0], line[:, 1]) for route in routes for line in map(np.array, route.lines)]
    known.points = Ways.learn(trip_fixes(patient, trusted), given).to_bytes()
    known.days_with_trips = len({trip.start.astimezone(patient.zone).date() for trip in trips})
    known.is_ready = known.days_with_trips >= READY_AFTER_DAYS or any(route.walk_id is None for route in routes)
    known.learned_from = digest
    known.save(update_fields=["points", "days_with_trips", "is_ready", "learned_from"])
    return known
