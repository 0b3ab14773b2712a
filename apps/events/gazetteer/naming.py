"""Works out each place's candidates from the map and from what is known of its visits."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Count, F, Max

from apps.core.dates import Precision
from apps.core.text import plain
from apps.events.gazetteer.features import Cell, Feature
from apps.events.gazetteer.maps import features_around
from apps.events.gazetteer.ranking import Evidence, Guess, Visit, rank
from apps.events.models import Event, Extract, Lookups, OverpassCell, Place, PlaceCandidate, PlaceRanking
from apps.events.refold import places_refold
from apps.ingestion.models import Plan
from apps.ingestion.plans import plan_for, plans_between
from apps.ontology.place_types import HOME, is_sensitive
from apps.patients.models import Patient

CANDIDATES = 5
VISITS_HEARD = 5
LEAST_OFFERED = 0.01
LEAST_FOR_A_GUESS = 0.15
# A clinic need not be the first guess for a visit to wait for a carer.
SENSITIVE_FROM = 0.2
REPORTED_PROBABILITY = 0.6


def places_suggest(*, patient: Patient) -> None:
    """Only places for which something has changed are ranked again."""
    standing = Place.objects.filter(patient=patient, merged_into=None)
    places = list(standing.annotate(digest=F("ranking__digest")).order_by("lat", "lon"))
    if all(place.lat is None for place in places):
        return
    may_ask = Lookups.load().overpass_on and not patient.is_demo
    named = [place for place in places if place.name]
    known = Evidence(0, 0, (), (), Counter(p.type for p in named), frozenset(p.name.casefold() for p in named))
    extracts = sorted(Extract.objects.filter(is_ready=True).values_list("id", flat=True))
    fetched = dict(OverpassCell.objects.filter(patient=patient).values_list("key", "fetched_at"))
    has_map = bool(extracts or may_ask or fetched)
    visits = _visits_by_place(patient) if has_map else {}
    has_plans = Plan.objects.filter(patient=patient).count() if has_map else 0
    learned = _digest(sorted((place.name, place.type) for place in named), has_plans)

    @lru_cache(maxsize=32)
    def features_in(cell: Cell) -> list[Feature] | None:
        return features_around(patient, cell, may_ask=may_ask)

    changed = []
    for place in places:
        if place.lat is None or place.lon is None:
            continue
        cell, is_home = Cell.at(place.lat, place.lon), place.type == HOME
        on_map = (extracts or may_ask or cell.key in fetched) and not is_home
        visited = visits.get(place.id, (0, None))
        habits = (*visited, learned, extracts, may_ask, fetched.get(cell.key)) if on_map else ()
        digest = _digest(place.lat, place.lon, place.reported_name, is_home, *habits)
        if place.digest == digest:
            continue
        features = features_in(cell) if on_map else []
        evidence = replace(known, lat=place.lat, lon=place.lon)
        guesses = rank(features, _with_visits(evidence, place, patient, bool(has_plans))) if features else []
        if place.reported_name and not is_home:
            guesses = _reported_first(guesses, place.reported_name, evidence)
        _keep(place, guesses, is_pending=features is None)
        changed.append(PlaceRanking(patient=patient, place=place, digest=digest))
    places_refold(ranking.place_id for ranking in changed)
    # Written last, so that a crash before the fold means ranking again.
    PlaceRanking.objects.bulk_create(changed, update_conflicts=True, update_fields=["digest"], unique_fields=["place"])


def _visits_by_place(patient: Patient) -> dict[UUID, tuple[int, datetime | None]]:
    """How many there were, and when the last one ended."""
    by_place = Event.objects.listed().filter(patient=patient).values_list("place").annotate(Count("id"), Max("end"))
    return {place_id: (count, latest) for place_id, count, latest in by_place.order_by()}


def _digest(*inputs: Any) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _with_visits(evidence: Evidence, place: Place, patient: Patient, has_plans: bool) -> Evidence:
    events = Event.objects.active().filter(place=place, precision=Precision.TIME).order_by("-start")
    visits, mentions = [], [place.reported_name] if place.reported_name else []
    for start, end, zone in events.values_list("start", "end", "zone")[:VISITS_HEARD]:
        if start and end:
            visits.append(Visit(start.astimezone(ZoneInfo(zone)), (end - start).total_seconds() / 60))
            if has_plans and (plan := plan_for(plans_between(patient, start, end), start, end)):
                mentions += filter(None, (plan.title, plan.location))
    # A place's own confirmed name is no evidence about itself.
    others = evidence.confirmed_names - {place.name.casefold()}
    return replace(evidence, visits=visits, mentions=mentions, confirmed_names=others)


def _reported_first(guesses: Sequence[Guess], name: str, evidence: Evidence) -> list[Guess]:
    """Google or Facebook named it; the map may still know its type."""
    same = next((guess for guess in guesses if plain(guess.feature.name) == plain(name)), None)
    first = same or Guess(Feature("", name, "", evidence.lat, evidence.lon), 0, 0)
    rest = [replace(g, probability=g.probability * (1 - REPORTED_PROBABILITY)) for g in guesses if g is not same]
    return [replace(first, probability=REPORTED_PROBABILITY + first.probability * (1 - REPORTED_PROBABILITY)), *rest]


@transaction.atomic
def _keep(place: Place, guesses: Sequence[Guess], *, is_pending: bool) -> None:
    place.candidates.all().delete()
    PlaceCandidate.objects.bulk_create(
        PlaceCandidate(
            patient_id=place.patient_id,
            place=place,
            probability=guess.probability,
            distance_m=guess.distance_m,
            **{key: getattr(guess.feature, key) for key in ("name", "place_type", "lat", "lon", "osm_id", "wikipedia")},
        )
        for guess in guesses[:CANDIDATES]
        if guess.probability >= LEAST_OFFERED
    )
    best = guesses[0].feature if guesses and guesses[0].probability >= LEAST_FOR_A_GUESS else None
    sensitive = sum(guess.probability for guess in guesses if is_sensitive(guess.feature.place_type))
    Place.objects.filter(id=place.id).update(
        guess_name=best.name if best else "",
        guess_type=best.place_type if best else "",
        # Until the map answers, any place could be a clinic.
        may_be_sensitive=is_pending or sensitive >= SENSITIVE_FROM,
    )
