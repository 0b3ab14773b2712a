"""Asking the knowledge base ready-made questions, and handing out the whole of it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.events.knowledge import outlines_of, records_of
from apps.events.models import Event, Place
from apps.ontology import place_types
from apps.ontology.knowledge_base import KnowledgeBase
from apps.ontology.records import RoutineRecord
from apps.patients.models import Patient, Person
from apps.routines.models import Routine, Verdict
from apps.routines.rules import query_text

ASKS = {
    "visits": _("Visits"),
    "company": _("Who came along"),
    "places": _("Favourite places"),
    "weekdays": _("Days of the week"),
}
PERIODS = {
    "recent": _("in recent months"),
    "this_year": _("this year"),
    "last_year": _("last year"),
    "ever": _("at any time"),
}


@dataclass(frozen=True)
class Question:
    ask: str = "visits"
    place_type: str = ""
    person: Person | None = None
    period: str = "recent"


def events_asked_about(patient: Patient, question: Question) -> QuerySet[Event]:
    """Only these are loaded into the knowledge base, because loading is what takes the time."""
    events, span = events_at(patient, question.place_type), period_span(question.period, patient)
    events = events.filter(people=question.person) if question.person else events
    return events.filter(start__gte=span[0], start__lt=span[1]) if span else events


def question_answer(patient: Patient, question: Question) -> list[tuple[Any, ...]]:
    """The rows of the question's query in queries/."""
    records = outlines_of(
        events_asked_about(patient, question),
        times=question.ask in ("visits", "weekdays"),
        company=question.ask == "company" or question.person is not None,
    )
    with KnowledgeBase(records) as knowledge:
        patterns, parameters = ["?event a rm:Event ."], []
        if question.place_type:
            patterns.append("?event rm:hasPlace ?place . ?place a/rdfs:subClassOf* ?? .")
            parameters.append(knowledge.place_class(question.place_type))
        if question.person:
            patterns.append("?event rm:hasPerson ?? .")
            parameters.append(question.person.id)
        return knowledge.select(query_text(f"ask_{question.ask}") % {"events": "\n".join(patterns)}, *parameters)


def period_span(period: str, patient: Patient) -> tuple[datetime, datetime] | None:
    now = timezone.localtime(timezone=patient.zone)
    if period == "recent":
        return now - timedelta(days=92), now
    if period == "ever":
        return None
    year = now.year - (period == "last_year")
    return datetime(year, 1, 1, tzinfo=patient.zone), datetime(year + 1, 1, 1, tzinfo=patient.zone)


def events_at(patient: Patient, place_type: str) -> QuerySet[Event]:
    events = Event.objects.listed().filter(patient=patient)
    return events.filter(place__type__in=place_types.subtree(place_type)) if place_type else events


def type_counts(patient: Patient) -> Counter[str]:
    """Events at each type of place or below it. The empty key counts those whose type is unknown."""
    counts: Counter[str] = Counter()
    for key, count in events_at(patient, "").values_list("place__type").annotate(Count("id")).order_by():
        counts.update(dict.fromkeys(place_types.lineage(key or "") or ("",), count))
    return counts


def questions_suggest(patient: Patient) -> list[Question]:
    """A few questions that this diary can answer."""
    is_recent = events_asked_about(patient, Question(period="recent")).exists()
    period = "recent" if is_recent else "ever"
    shared = events_asked_about(patient, Question(period=period)).filter(place__type__gt="", people__is_listed=True)
    pairs = shared.values_list("place__type", "people").annotate(times=Count("id")).order_by("-times")[:40]
    people = Person.objects.filter(patient=patient).in_bulk()
    by_branch: dict[str, Question] = {}
    for key, person_id, _times in pairs:
        by_branch.setdefault(place_types.branch(key), Question("visits", key, people[person_id], period))
    return [Question("places", period=period), Question("company", period=period), *list(by_branch.values())[:3]]


def owl_document(patient: Patient) -> bytes:
    places = Place.objects.filter(patient=patient, merged_into=None)
    records = records_of(events_at(patient, ""), places=places, people=Person.objects.filter(patient=patient))
    routines = list(
        Routine.objects.filter(patient=patient)
        .standing()
        .select_related("place")
        .prefetch_related("people", "followers")
    )
    # The diary may have been edited since the routines were last brought up to date.
    present = {record.id for record in (*records.events, *records.places)} | {str(routine.id) for routine in routines}  # type: ignore[attr-defined]
    records.routines = [_routine_record(routine, present) for routine in routines]
    with KnowledgeBase(records) as knowledge:
        return knowledge.owl()


def _routine_record(routine: Routine, present: set[str]) -> RoutineRecord:
    return RoutineRecord(
        id=str(routine.id),
        name=routine.name,
        period=routine.period,
        weekdays=routine.weekdays,
        start=routine.start,
        place_id=str(routine.place_id) if str(routine.place_id) in present else None,
        place_type=routine.place_type,
        person_ids=[str(person.id) for person in routine.people.all()],
        event_ids=[entry["event_id"] for entry in routine.history if entry.get("event_id") in present],
        next_ids=[str(follower.id) for follower in routine.followers.all() if str(follower.id) in present],
        confirmed=routine.verdict == Verdict.CONFIRMED,
    )
