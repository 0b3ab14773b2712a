"""Putting questions to the people who are likeliest to know, within their weekly budgets."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.core.models import Site
from apps.events.models import Event
from apps.patients.links import open_links
from apps.patients.models import Patient, Person
from apps.questions.algorithms import choosing, worth
from apps.questions.algorithms.choosing import Gap, Relative
from apps.questions.kinds.base import RECENT_FOR, is_recent
from apps.questions.models import OPEN_STATES, Ask, Preferences, Question
from apps.questions.states import askable, family_questions, questions_mark_sent

WEEK = timedelta(days=7)
# After this, silence counts as no reply and someone else is asked; the question stays on the page a while longer.
AWAITED_FOR = timedelta(days=5)
LISTED_FOR = timedelta(days=14)
CHECKED_AFTER = timedelta(days=1)
REMEMBERED_FOR = timedelta(days=180)


def relatives_of(patient: Patient) -> QuerySet[Person]:
    """The living people who have a link."""
    linked = open_links().filter(patient=patient).values("person_id")
    return Person.objects.filter(id__in=linked, is_listed=True).select_related("patient", "preferences")


def _has_budget(person: Person) -> bool:
    spent = Ask.objects.filter(person=person, created_at__gt=timezone.now() - WEEK).count()
    return spent < Preferences.of(person).weekly_budget


def asks_plan(*, patient: Patient) -> None:
    people = [one for one in relatives_of(patient) if not Preferences.of(one).is_unsubscribed]
    for person in people:
        _misplaced_drop(person)
    if not any(map(_has_budget, people)) or patient.memorial or Site.load().paused:
        return
    now = timezone.now()
    checks = family_questions(patient).filter(
        wants_check=True, closed_at__range=(now - LISTED_FOR, now - CHECKED_AFTER)
    )
    with transaction.atomic():
        gaps, relatives = _situation(patient, people, [*askable(patient), *checks])
        _put(choosing.plan(gaps, relatives), is_seen=False)


def asks_top_up(*, person: Person) -> None:
    """For a relative who has opened their page: what is left of their week, whoever else has been asked."""
    patient = person.patient
    _misplaced_drop(person)
    if patient.memorial or Preferences.of(person).is_unsubscribed or not _has_budget(person):
        return
    if questions := list(askable(patient).exclude(asks__person=person)):
        with transaction.atomic():
            gaps, relatives = _situation(patient, [person], questions)
            _put(choosing.plan([replace(gap, awaited=frozenset()) for gap in gaps], relatives), is_seen=True)


def question_beyond_budget(person: Person) -> Any:
    """The next question for someone who asks for another, or None."""
    with transaction.atomic():
        questions = list(askable(person.patient).exclude(asks__person=person))
        gaps, (relative,) = _situation(person.patient, [person], questions)
    return next((gap.key for gap in choosing.ranked_for(relative, gaps)), None)


def _misplaced_drop(person: Person) -> None:
    """A link is often made before anyone says that its holder lives far away. They get that budget back."""
    if person.lives_nearby:
        return
    recent = Ask.objects.filter(person=person, question__event__start__gt=timezone.now() - RECENT_FOR)
    missed = list(recent.exclude(question__event__people=person).values_list("id", "knew"))
    # Someone who hears everything by telephone has shown it by answering.
    if not any(knew for _id, knew in missed) and (misplaced := [one for one, knew in missed if knew is None]):
        Ask.objects.filter(id__in=misplaced).delete()


def questions_for(person: Person) -> QuerySet[Question]:
    """What was put to this person and still waits for them."""
    asks = Ask.objects.filter(person=person, knew=None, created_at__gt=timezone.now() - LISTED_FOR)
    waiting = Q(state__in=OPEN_STATES, id__in=asks.values("question_id"))
    waiting |= Q(wants_check=True, id__in=asks.filter(is_check=True).values("question_id"))
    return family_questions(person.patient).filter(waiting, in_conflict=False)


def ask_reply(*, question: Question, person: Person, knew: bool) -> None:
    Ask.objects.update_or_create(patient=question.patient, question=question, person=person, defaults={"knew": knew})
    questions_mark_sent(questions=[question])


def subscription_set(*, person: Person, on: bool) -> None:
    preferences = Preferences.of(person)
    preferences.is_unsubscribed = not on
    preferences.save()


def _put(pairs: list[tuple[Gap, Relative]], *, is_seen: bool) -> None:
    asked: list[tuple[Any, Any]] = [(gap.key, relative.key) for gap, relative in pairs]
    Ask.objects.bulk_create(
        (
            Ask(
                patient_id=question.patient_id,
                question=question,
                person_id=person_id,
                is_check=not question.is_open,
                is_seen=is_seen,
            )
            for question, person_id in asked
        ),
        ignore_conflicts=True,
    )
    questions_mark_sent(questions=[question for question, _ in asked])


def _situation(patient: Patient, people: list[Person], questions: list[Question]) -> tuple[list[Gap], list[Relative]]:
    # Locks the patient, so that the job and a page cannot both spend one budget.
    Patient.objects.select_for_update(no_key=True).get(id=patient.id)
    now = timezone.now()
    asks = Ask.objects.filter(Q(created_at__gt=now - REMEMBERED_FOR) | Q(question__in=questions), patient=patient)
    history = list(asks.select_related("question__event", "question__media"))
    gaps = _as_gaps([*questions, *(ask.question for ask in history)])
    relatives = {
        one.id: Relative(one.id, Preferences.of(one).weekly_budget, one.trust, one.lives_nearby, one.known_since_year)
        for one in people
    }
    asked, awaited = defaultdict(set), defaultdict(set)
    for ask in history:
        asked[ask.question_id].add(ask.person_id)
        is_awaited = ask.knew is None and now - ask.created_at < AWAITED_FOR
        if is_awaited:
            awaited[ask.question_id].add(ask.person_id)
        if relative := relatives.get(ask.person_id):
            relative.budget -= now - ask.created_at < WEEK
            is_listed = ask.knew is None and ask.question.is_open and now - ask.created_at < LISTED_FOR
            if is_listed and ask.question_id in gaps:
                relative.spared.add(gaps[ask.question_id].subject)
            # A question that someone else answered first was not ignored.
            if ask.question_id in gaps and not is_awaited and (ask.knew is not None or not ask.question.is_settled):
                relative.learn(gaps[ask.question_id], knew=ask.knew)
    open_gaps = [
        replace(gaps[one.id], asked=frozenset(asked[one.id]), awaited=frozenset(awaited[one.id])) for one in questions
    ]
    return open_gaps, list(relatives.values())


def _as_gaps(questions: list[Question]) -> dict[UUID, Gap]:
    events = {one.event for one in questions if one.event}
    company = Event.people.through.objects.filter(
        Q(event__in=events) | Q(event__place__in={e.place_id for e in events})
    )
    present: dict[UUID | None, set[UUID]] = defaultdict(set)
    regulars: dict[UUID | None, set[UUID]] = defaultdict(set)
    for event_id, person_id in company.filter(event__in=events).values_list("event_id", "person_id"):
        present[event_id].add(person_id)
    for place_id, person_id in company.exclude(event__place=None).values_list("event__place", "person_id").distinct():
        regulars[place_id].add(person_id)
    gaps = {}
    for question in questions:
        if (question.event or question.media) and question.id not in gaps:
            start, its_place = question.subject.start, question.event.place_id if question.event else None
            gaps[question.id] = Gap(
                key=question,
                worth=question.worth * (1 if question.is_open else worth.SECOND_OPINION_FACTOR),
                is_recent=is_recent(question.subject),
                subject=question.subject.id,
                year=start.year if start else None,
                place=its_place,
                present=frozenset(present[question.event_id]),
                regulars=frozenset(regulars[its_place]),
            )
    return gaps
