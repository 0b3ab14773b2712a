"""What is planned, and which reminders fall due, from carers, relatives, calendars and routines."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.events.home import home_position
from apps.events.mentions import names_hidden
from apps.ingestion.models import Plan
from apps.ingestion.plans import plan_people, plans_between
from apps.ingestion.tracks import track_read
from apps.media.models import Media
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, visible
from apps.reminiscence.algorithms.day_parts import moment
from apps.reminiscence.algorithms.fitting import AT_TIME, BEFORE_OUTING, Occurrence, Situation
from apps.reminiscence.algorithms.whereabouts import situation_from
from apps.reminiscence.choices import midnight
from apps.reminiscence.models import Acknowledgement, Activity, Reminder, ShownCalendar, Trigger
from apps.routines.selectors import routines_for

DAY = timedelta(days=1)
LEAD = timedelta(minutes=45)
SHOWN_FOR = timedelta(hours=1)
# What a reminder with no times means. Nobody should be reminded of anything in the night by default.
WAKING = (time(8), time(21))


@dataclass(frozen=True)
class Planned:
    title: str
    day: date
    at: datetime | None
    until: datetime
    icon: str
    visitor: Person | None = None


@dataclass(frozen=True)
class Due:
    occurrence: Occurrence
    text: str
    sender: Person | None = None
    steps: list[tuple[str, Media | None]] = field(default_factory=list)
    # When the thing itself happens, if the reminder comes ahead of it.
    at: datetime | None = None


def situation_of(patient: Patient, *, screen_is_at_home: bool = False) -> Situation:
    now, situation = timezone.now(), Situation()
    if home := home_position(patient):
        situation = situation_from(track_read(patient, now - timedelta(hours=8), now), home, now.timestamp())
    return replace(situation, screen_is_at_home=screen_is_at_home)


class Agenda:
    """The days from `first` on, as the audience may see them. In memorial mode it is empty."""

    def __init__(self, audience: Audience, first: date, days: int) -> None:
        self.audience, self.patient = audience, audience.patient
        self.days = [] if self.patient.memorial else [first + offset * DAY for offset in range(days)]
        self.first = first
        # Birthdays, visits and calls of someone who has died stop too.
        self.is_hidden = names_hidden(audience, or_departed=True)
        self.living = {one.id: one for one in visible(Person.objects.filter(has_died=False), audience)}
        self.entries = self._calendar_entries() if self.days else []

    def _calendar_entries(self) -> list[Plan]:
        shown = set(ShownCalendar.objects.filter(patient=self.patient).values_list("calendar", flat=True))
        if not shown:
            return []
        plans = plans_between(
            self.patient, midnight(self.patient, self.first), midnight(self.patient, self.days[-1] + DAY)
        )
        return [
            plan
            for plan in plans
            if plan.calendar_id in shown
            and plan.title
            and not self.is_hidden(" ".join([plan.title, plan.location, *plan.attendees]))
        ]

    def planned(self) -> list[Planned]:
        plans = [*self._activities(), *self._from_calendars(), *self._birthdays()]
        return sorted(plans, key=lambda one: (one.day, one.at is not None, one.at or one.until))

    def _activities(self) -> Iterator[Planned]:
        icons = {"visit": "users", "activity": "palette", "outing": "bus"}
        for activity in Activity.objects.filter(Q(weekly=True) | Q(day__gte=self.first), patient=self.patient):
            visitor = self.living.get(activity.visitor_id) if activity.visitor_id else None
            if (activity.visitor_id and not visitor) or self.is_hidden(f"{activity.title} {activity.place_name}"):
                continue
            for day in filter(activity.is_on, self.days):
                at = moment(day, activity.time, self.patient.zone) if activity.time else None
                until = midnight(self.patient, day + DAY)
                yield Planned(
                    activity.title,
                    day,
                    at,
                    min(at + 2 * SHOWN_FOR, until) if at else until,
                    icons[activity.kind],
                    visitor,
                )

    def _from_calendars(self) -> Iterator[Planned]:
        for plan in self.entries:
            visitor = next(iter(plan_people(plan, [*self.living.values()])), None)
            for day in self.days:
                start, end = midnight(self.patient, day), midnight(self.patient, day + DAY)
                if start <= plan.start < end or (plan.all_day and plan.start <= start < plan.end):
                    until = end if plan.all_day else min(end, max(plan.end, plan.start + SHOWN_FOR))
                    yield Planned(plan.title, day, None if plan.all_day else plan.start, until, "calendar", visitor)

    def _birthdays(self) -> Iterator[Planned]:
        for person in self.living.values():
            for day in self.days:
                if person.birthday and (person.birthday.month, person.birthday.day) == (day.month, day.day):
                    title = _("It is %(name)s’s birthday") % {"name": person.name}
                    yield Planned(title, day, None, midnight(self.patient, day + DAY), "cake", person)

    def reminders(self) -> list[Due]:
        ahead = [
            Due(
                Occurrence(f"{plan.key}:{plan.start:%Y%m%d%H%M}", AT_TIME, plan.start - LEAD, plan.start),
                plan.title,
                at=plan.start,
            )
            for plan in self.entries
            if not plan.all_day
        ]
        return [*self._entered(), *ahead]

    def waiting(self) -> dict[str, Due]:
        """Those that nobody has acknowledged, by key."""
        due = {one.occurrence.key: one for one in self.reminders()}
        done = set(Acknowledgement.objects.filter(patient=self.patient, key__in=due).values_list("key", flat=True))
        return {key: one for key, one in due.items() if key not in done}

    def _entered(self) -> Iterator[Due]:
        current = Reminder.objects.filter(Q(day=None) | Q(day__gte=self.first), patient=self.patient)
        reminders = list(current.prefetch_related("steps"))
        routines = (
            {one.id: one for one in routines_for(self.audience)} if any(one.routine_id for one in reminders) else {}
        )
        picture_ids = {step.picture_id for one in reminders for step in one.steps.all() if step.picture_id}
        pictures = visible(Media.objects.all(), self.audience).in_bulk(picture_ids) if picture_ids else {}
        for reminder in reminders:
            sender = self.living.get(reminder.sender_id) if reminder.sender_id else None
            routine = routines.get(reminder.routine_id) if reminder.routine_id else None
            steps = [(step.text, pictures.get(step.picture_id)) for step in reminder.steps.all()]
            withheld = (reminder.sender_id and not sender) or (reminder.routine_id and not routine)
            if withheld or self.is_hidden(" ".join([reminder.text, *(text for text, _picture in steps)])):
                continue
            for day in self.days:
                if routine:
                    at = moment(day, routine.start, self.patient.zone)
                    span, is_due = (at - LEAD, at), routine.is_due(day)
                else:
                    span = self._span(reminder, day)
                    is_due = day == reminder.day if reminder.day else day.weekday() in (reminder.weekdays or range(7))
                if is_due and span[1] > reminder.created_at:
                    trigger = BEFORE_OUTING if routine else reminder.trigger
                    yield Due(
                        Occurrence(f"{reminder.id}:{day}", trigger, *span, reminder.important),
                        reminder.text,
                        sender,
                        steps,
                    )

    def _span(self, reminder: Reminder, day: date) -> tuple[datetime, datetime]:
        opens = reminder.start or WAKING[0]
        start = moment(day, opens, self.patient.zone)
        if reminder.end:
            return start, moment(day + DAY * (reminder.end <= opens), reminder.end, self.patient.zone)
        bedtime = start if reminder.trigger == Trigger.AT_TIME else moment(day, WAKING[1], self.patient.zone)
        return start, max(start + SHOWN_FOR, bedtime)
