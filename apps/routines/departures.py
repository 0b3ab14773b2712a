"""Departures from routine: kept for the carers' page, and raised as notices while they are news."""

from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.db import transaction

from apps.core.geo import distance_m
from apps.ingestion.tracks import track_read
from apps.routines.algorithms.departures import OddOuting, lapse_find, odd_outings_find
from apps.routines.algorithms.history import History, Outcome
from apps.routines.algorithms.timeline import DAY_MIN, LEAVING
from apps.routines.models import Departure, Routine, Verdict
from apps.routines.notices import departures_announce
from apps.routines.reading import Diary, moment_of

SHOWN_FOR = timedelta(weeks=8)
_AWAY_M = 150
_FEWEST_FIXES_AWAY = 3


def departures_record(diary: Diary, histories: dict[Routine, History]) -> None:
    standing = {routine: history for routine, history in histories.items() if routine.verdict != Verdict.DISMISSED}
    departures = [*_lapses(diary, standing), *_odd_outings(diary, standing)]
    stored = Departure.objects.filter(patient=diary.patient)
    if not departures and not stored.exists():
        return
    with transaction.atomic():
        stored.delete()
        Departure.objects.bulk_create(departures)
        departures_announce(diary.patient, departures)


def _lapses(diary: Diary, histories: dict[Routine, History]) -> list[Departure]:
    departures = []
    for routine, history in histories.items():
        # Not leaving home would only repeat the visit that was missed.
        if not routine.has_ended and not routine.is_about_home and (lapse := lapse_find(history)):
            start, end = (
                moment_of(day * DAY_MIN + routine.minute, diary.patient.zone)
                for day in (lapse.first_day, lapse.last_day)
            )
            counts = {name: value for name, value in asdict(lapse).items() if name.startswith(("kept", "due"))}
            departures.append(
                Departure(
                    patient=diary.patient, kind=lapse.kind, routine=routine, start=start, end=end, evidence=counts
                )
            )
    return departures


def _odd_outings(diary: Diary, histories: dict[Routine, History]) -> list[Departure]:
    kept = [history.row[history.outcome == Outcome.KEPT] for history in histories.values()]
    since = diary.timeline.now - SHOWN_FOR.days * DAY_MIN
    departures = []
    for outing in odd_outings_find(diary.timeline, np.concatenate([np.empty(0, dtype=np.int64), *kept]), since):
        departure = Departure(
            patient=diary.patient,
            kind=outing.kind,
            start=moment_of(outing.start, diary.patient.zone),
            end=moment_of(outing.end, diary.patient.zone),
            evidence={"seen_min": round(outing.seen_min), "usual_min": round(outing.usual_min)},
        )
        if _was_really_out(diary, outing, departure):
            departures.append(departure)
    return departures


def _was_really_out(diary: Diary, outing: OddOuting, departure: Departure) -> bool:
    """A hole in the time at home can also be a drifting signal, or fixes that detection has yet to reach."""
    visits = diary.timeline.visits
    leaving = np.flatnonzero((visits.place == LEAVING) & np.isclose(visits.clock, outing.start, rtol=0))[0]
    home = diary.event_places[visits.source[leaving]]
    if home is None or home.lat is None or home.lon is None:
        return False
    fixes = track_read(diary.patient, departure.start, min(departure.end, departure.start + timedelta(days=2)))
    if not len(fixes):
        # Imported visits come with no fixes; their stays are the only evidence.
        return bool(np.any((visits.clock >= outing.start) & (visits.clock < outing.end) & (visits.place >= 0)))
    away = distance_m(fixes.lat, fixes.lon, home.lat, home.lon) > _AWAY_M + np.nan_to_num(fixes.accuracy_m)
    return bool(away.sum() >= max(_FEWEST_FIXES_AWAY, len(fixes) * (0.5 if outing.kind == "long" else 0.1)))
