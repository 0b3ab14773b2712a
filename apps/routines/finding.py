"""Bringing a patient's routines up to date with their diary."""

from collections import Counter
from datetime import date, timedelta
from typing import Any
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.core.jobs import job_enqueue
from apps.events.models import Event
from apps.patients.models import Patient, Person
from apps.routines.algorithms.chains import leads_home, links_find
from apps.routines.algorithms.departures import ordinary_for_min
from apps.routines.algorithms.habits import habits_find
from apps.routines.algorithms.history import History, Outcome, history_of
from apps.routines.algorithms.pattern import Habit
from apps.routines.algorithms.timeline import UNKNOWN, Ints, clock_of, day_of
from apps.routines.departures import departures_record
from apps.routines.matching import habit_adopt, habit_of, habits_match, place_follow
from apps.routines.models import Kind, Routine, Summary, Verdict
from apps.routines.reading import Diary, diary_read, moment_of
from apps.routines.rules import rules_match
from apps.routines.trends import weeks_count

_HISTORY_LENGTH = 120
_RECENT_VISITS = 30
_WHILE_OUT = timedelta(minutes=5)


def routines_find(*, patient: Patient) -> None:
    diary = diary_read(patient)
    fingerprint, summaries = diary.fingerprint, Summary.objects.filter(patient=patient)
    # A live phone starts this at every coming and going, mostly with nothing new to learn from.
    learned = summaries.filter(fingerprint=fingerprint).exists()
    habits = None if learned else habits_find(diary.past, rules_match(diary))
    weeks = weeks_count(diary)
    summary = {
        "fingerprint": fingerprint,
        "last_day": date.fromordinal(int(day_of(diary.timeline.now))) if diary.event_ids else None,
        "watched_days": sum(week["watched_days"] for week in weeks),
        "weeks": weeks,
    }
    with transaction.atomic():
        histories = _routines_write(diary, habits)
        if not summaries.update(**summary):
            Summary.objects.create(patient=patient, **summary)
    departures_record(diary, histories)
    _outing_follow(diary)


def _routines_write(diary: Diary, habits: list[Habit] | None) -> dict[Routine, History]:
    # Read under the lock, so that a carer's edit during the search is not overwritten.
    stored = Routine.objects.filter(patient=diary.patient).select_for_update(of=["self"]).select_related("place")
    routines = list(stored)
    unchanged = {routine: _values(routine) for routine in routines}
    for routine in routines:
        place_follow(routine, diary)
    if habits is not None:
        routines = _reconcile(routines, habits, diary)
    histories = {routine: _history(routine, diary) for routine in routines}
    for routine, history in histories.items():
        _history_write(routine, history, diary)
        if _values(routine) != unchanged.get(routine):
            routine.save()
    if routines:
        _relations_write(histories, diary)
    return histories


def _values(routine: Routine) -> list[Any]:
    return [field.value_from_object(routine) for field in Routine._meta.concrete_fields]


def _outing_follow(diary: Diary) -> None:
    """Walking on makes no new event, so nothing else would notice the outing becoming odd."""
    patient, now = diary.patient, timezone.now()
    if now - moment_of(diary.timeline.now, patient.zone) >= timedelta(hours=1):
        return
    at_home = Event.objects.filter(patient=patient, is_background=True, end__isnull=False).order_by("-end")
    left, is_still_there = at_home.values_list("end", "is_ongoing").first() or (None, False)
    if left and not is_still_there:
        ordinary = timedelta(minutes=ordinary_for_min(clock_of([left.timestamp()], patient.zone)[0]))
        wait = max(left + ordinary - now, _WHILE_OUT)
        job_enqueue("routines.find", patient_id=patient.id, delay_s=wait.total_seconds())


def _reconcile(routines: list[Routine], habits: list[Habit], diary: Diary) -> list[Routine]:
    matched, new = habits_match(routines, habits, diary)
    matched |= {Routine(patient=diary.patient): habit for habit in new}
    for routine, habit in matched.items():
        habit_adopt(routine, habit, diary)
    unfounded = [routine for routine in routines if routine not in matched]
    Routine.objects.filter(id__in=[routine.id for routine in unfounded if not routine.is_touched]).delete()
    for routine in unfounded:
        routine.rules = []
    return [*matched, *(routine for routine in unfounded if routine.is_touched)]


def _history(routine: Routine, diary: Diary) -> History:
    if routine.kind == Kind.PLACE and routine.lat is None and routine.place not in diary.places:
        return History.empty()  # The phone cannot tell whether they went to a place that has no position.
    return history_of(habit_of(routine, diary), diary.timeline)


def _history_write(routine: Routine, history: History, diary: Diary) -> None:
    went = history.day[history.row != UNKNOWN]
    routine.last_day = date.fromordinal(int(went[-1])) if len(went) else None
    routine.has_ended = history.has_ended
    routine.kept_count, routine.due_count = history.evidence
    routine.leads_home = not routine.is_about_home and leads_home(diary.timeline.visits, _recent_rows(history))
    # An ended routine is shown as it was, with the first of the misses that ended it.
    end = np.searchsorted(history.day, went[-1]) + 6 if routine.has_ended else len(history.day)
    shown = slice(max(end - _HISTORY_LENGTH, 0), end)
    entries = zip(
        history.day[shown].tolist(), history.outcome[shown].tolist(), history.row[shown].tolist(), strict=True
    )
    routine.history = [_entry(day, outcome, row, diary) for day, outcome, row in entries]


def _entry(day: int, outcome: int, row: int, diary: Diary) -> dict[str, Any]:
    entry = {"date": date.fromordinal(day).isoformat(), "outcome": Outcome(outcome).name.lower()}
    if row == UNKNOWN:
        return entry
    return {**entry, "minute": round(diary.timeline.visits.minute[row]), "event_id": str(diary.event_id(row))}


def _recent_rows(history: History) -> Ints:
    return history.row[history.outcome == Outcome.KEPT][-_RECENT_VISITS:]


def _relations_write(histories: dict[Routine, History], diary: Diary) -> None:
    chained = [routine for routine in histories if routine.verdict != Verdict.DISMISSED and not routine.has_ended]
    links = links_find(diary.timeline.visits, [_recent_rows(histories[routine]) for routine in chained])
    followers = Routine.followers.through.objects.filter(from_routine__patient=diary.patient)
    _pairs_set(followers, ("from_routine_id", "to_routine_id"), {(chained[a].id, chained[b].id) for a, b in links})

    listed = set(Person.objects.filter(patient=diary.patient, is_listed=True).values_list("id", flat=True))
    learned = [routine for routine in histories if not routine.is_set_by_carer]
    company = {
        (routine.id, person_id)
        for routine in learned
        if not routine.is_about_home
        for person_id in _usual_company(histories[routine], diary) & listed
    }
    _pairs_set(Routine.people.through.objects.filter(routine__in=learned), ("routine_id", "person_id"), company)


def _pairs_set(rows: QuerySet[Any], columns: tuple[str, str], wanted: set[tuple[UUID, UUID]]) -> None:
    if set(rows.values_list(*columns)) != wanted:
        rows.delete()
        rows.bulk_create(rows.model(**dict(zip(columns, pair, strict=True))) for pair in wanted)


def _usual_company(history: History, diary: Diary) -> set[UUID]:
    """Those present at most of the visits whose company anyone has told. Untold is not the same as alone."""
    rows = _recent_rows(history)
    told = [people for row in rows if (people := diary.company.get(diary.event_id(row)))]
    times = Counter(person_id for people in told for person_id in people)
    return {person_id for person_id, count in times.items() if count >= max(2, 0.6 * len(told), len(rows) / 4)}
