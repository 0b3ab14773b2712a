"""What carers do to routines. Recomputing respects all of it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date, time, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.events.claims import Author, claims_add
from apps.events.edits import describe
from apps.events.models import Event, Place
from apps.ontology.triples import week_number
from apps.patients.models import Patient, Person
from apps.routines.algorithms.schedule import LAST, Schedule
from apps.routines.algorithms.timeline import DAY_MIN, DAY_TURNS_MIN
from apps.routines.models import Kind, Routine, Summary, Verdict
from apps.routines.selectors import suggestions_for

MOST_ROUTINES = 200
REPEATS = {
    "weekly": gettext_lazy("Every week"),
    "fortnightly": gettext_lazy("Every two weeks"),
    "four_weekly": gettext_lazy("Every four weeks"),
    "nth_weekday": gettext_lazy("Monthly, as in “the second Tuesday”"),
    "last_weekday": gettext_lazy("Monthly, as in “the last Friday”"),
    "month_day": gettext_lazy("Monthly, on the same date"),
}


@dataclass(frozen=True)
class Plan:
    """A routine as a carer spells it out."""

    kind: str
    schedule: Schedule
    start: time
    length_min: float
    place: Place | None = None
    place_type: str = ""
    people: Iterable[Person] = ()


def schedule_from(repeat: str, weekdays: Iterable[int], on: date | None) -> Schedule:
    """A weekly routine needs its weekdays; any other, one date on which it happens."""
    if repeat == "weekly":
        if not (chosen := tuple(sorted(set(weekdays)))):
            raise AppError(_("Choose at least one day."))
        return Schedule(chosen)
    if on is None:
        raise AppError(_("Give one date on which it happens."))
    weekday = (on.weekday(),)
    return {
        "fortnightly": Schedule(weekday, 2, week_number(on) % 2),
        "four_weekly": Schedule(weekday, 4, week_number(on) % 4),
        "nth_weekday": Schedule(weekday, nth=(on.day + 6) // 7),
        "last_weekday": Schedule(weekday, nth=LAST),
        "month_day": Schedule(month_day=on.day),
    }[repeat]


def repeat_of(schedule: Schedule) -> str:
    if schedule.month_day:
        return "month_day"
    if schedule.nth:
        return "last_weekday" if schedule.nth == LAST else "nth_weekday"
    return {1: "weekly", 2: "fortnightly", 4: "four_weekly"}[schedule.every_weeks]


def suggestion_accept(*, by: Author, event: Event) -> UUID:
    """Turns what the routine expects into claims, and returns the action that undoes them."""
    suggestion = suggestions_for(event.patient, [event]).get(event.id)
    if suggestion is None or not (suggestion.place or suggestion.people):
        raise AppError(_("There is nothing left to fill in from the routine."))
    return claims_add(by=by, statements=describe(event, place=suggestion.place, people=suggestion.people))


@transaction.atomic
def routines_judge(*, patient: Patient, routines: Iterable[Routine], verdict: str) -> None:
    """Confirm, dismiss, or, with "found", take either back."""
    if verdict not in Verdict.values:
        raise AppError(_("Choose to confirm or dismiss the routine."))
    Routine.objects.filter(patient=patient, id__in=[routine.id for routine in routines]).update(verdict=verdict)
    job_enqueue("routines.find", patient_id=patient.id)


def routine_rename(*, routine: Routine, title: str) -> None:
    routine.title = " ".join(title.split())
    routine.save(update_fields=["title"])


@transaction.atomic
def routine_add(*, patient: Patient, title: str, plan: Plan) -> Routine:
    if Routine.objects.filter(patient=patient, is_set_by_carer=True).count() >= MOST_ROUTINES:
        raise AppError(_("There is room for %(most)d routines of your own.") % {"most": MOST_ROUTINES})
    # If the diary shows that it began earlier, recomputing moves this back.
    first_day = timezone.localdate(timezone=patient.zone) - timedelta(days=1)
    routine = Routine(patient=patient, title=" ".join(title.split()), first_day=first_day)
    routine_set(routine=routine, plan=plan)
    return routine


@transaction.atomic
def routine_set(*, routine: Routine, plan: Plan) -> None:
    routine.kind = plan.kind
    routine.place = plan.place if plan.kind == Kind.PLACE else None
    routine.place_type = plan.place_type if plan.kind == Kind.TYPE else ""
    if not routine.is_about_home:
        routine.lat, routine.lon = (routine.place.lat, routine.place.lon) if routine.place else (None, None)
    for name, value in asdict(plan.schedule).items():
        setattr(routine, name, list(value) if name == "weekdays" else value)
    routine.minute = (plan.start.hour * 60 + plan.start.minute - DAY_TURNS_MIN) % DAY_MIN + DAY_TURNS_MIN
    routine.length_min, routine.shifted_on, routine.earlier_minute = plan.length_min, None, None
    routine.is_set_by_carer, routine.verdict = True, Verdict.CONFIRMED
    routine.save()
    routine.people.set(plan.people)
    # Found habits must be matched afresh, so that this one does not stand beside its twin.
    Summary.objects.filter(patient=routine.patient).update(fingerprint="")
    job_enqueue("routines.find", patient_id=routine.patient_id)
