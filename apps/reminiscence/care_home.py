"""What staff see across their residents."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from uuid import UUID

from django.db.models import Count, F, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from apps.events.models import State
from apps.patients.models import Patient, Person
from apps.reminiscence.models import Activity, Attendance, Response, Session, Showing


@dataclass
class Gathering:
    """One activity on one day, as far as it concerns the residents asked about."""

    activity: Activity
    day: date
    first_name: str
    came: int
    noted: int
    planned: int = 0

    @property
    def is_noted(self) -> bool:
        return self.came > 0 or self.noted >= self.planned


@dataclass
class ReportRow:
    resident: Patient
    enjoyed: int
    activities: int
    sessions: int = 0
    own_sessions: int = 0
    declined: int = 0
    moods: Counter[str] = field(default_factory=Counter)
    last: date | None = None


def longest_waiting(residents: QuerySet[Patient]) -> QuerySet[Patient]:
    """Those who have never had a session come first. An offer that was declined is not one."""
    sessions = Session.objects.filter(patient=OuterRef("pk"), took_place=True, with_company=True).exclude(
        engagement=Session.Engagement.DECLINED
    )
    waiting = residents.annotate(last_session=Subquery(sessions.values("created_at")[:1]))
    return waiting.order_by(F("last_session").asc(nulls_first=True), "name")


def gatherings(residents: QuerySet[Patient], first: date, last: date) -> list[Gathering]:
    planned = Activity.objects.filter(Q(weekly=True) | Q(day__gte=first), patient__in=residents, day__lte=last)
    noted = Attendance.objects.filter(activity__in=planned, day__range=(first, last))
    tallies = noted.values_list("activity__group", "day").annotate(Count("event"), Count("patient", distinct=True))
    counts = {(group, day): (came, listed) for group, day, came, listed in tallies}
    plans = planned.exclude(visitor__has_died=True).values("group", "title", "day", "time", "weekly")
    days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
    found: dict[tuple[UUID, date], Gathering] = {}
    for plan in plans.annotate(count=Count("id"), who=Min("patient__name"), guest=Min("visitor__name")).order_by():
        activity = Activity(group=plan["group"], title=plan["title"], visitor=Person(name=plan["guest"]))
        activity.day, activity.time, activity.weekly = plan["day"], plan["time"], plan["weekly"]
        for day in filter(activity.is_on, days):
            key = activity.group, day
            gathering = found.setdefault(key, Gathering(activity, day, plan["who"], *counts.get(key, (0, 0))))
            gathering.planned += plan["count"]
    return sorted(found.values(), key=lambda one: (one.day, str(one.activity.time), one.activity.name))


def report(residents: QuerySet[Patient], first: date, last: date) -> list[ReportRow]:
    """Days are those of the active time zone."""
    zone = timezone.get_current_timezone()
    span = datetime.combine(first, time.min, zone), datetime.combine(last, time.max, zone)
    sessions = Session.objects.filter(patient__in=residents, created_at__range=span)
    liked = Showing.objects.filter(session__in=sessions, response=Response.ENJOYED)
    enjoyed = dict(liked.values_list("patient").annotate(Count("id")))
    attended = Attendance.objects.filter(patient__in=residents, day__range=(first, last), event__state=State.ACTIVE)
    activities = dict(attended.values_list("patient").annotate(Count("id")))
    rows = {one.id: ReportRow(one, enjoyed.get(one.id, 0), activities.get(one.id, 0)) for one in residents}
    kinds = sessions.filter(took_place=True).values_list("patient", "with_company", "engagement", "mood")
    tallies = kinds.annotate(count=Count("id"), latest=Max("created_at")).order_by("latest")
    for patient_id, with_company, engagement, mood, count, latest in tallies:
        row = rows[patient_id]
        if not with_company:
            row.own_sessions += count
            continue
        row.moods[mood] += count
        if engagement == Session.Engagement.DECLINED:
            row.declined += count
        else:
            row.sessions, row.last = row.sessions + count, latest.astimezone(zone).date()
    return list(rows.values())
