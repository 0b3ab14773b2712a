"""What staff see across their residents."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from uuid import UUID

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery

from apps.patients.models import Patient
from apps.reminiscence.models import Activity, Attendance, Response, Session, Showing


@dataclass
class Gathering:
    """One activity on one day, as far as it concerns the residents asked about."""

    activity: Activity
    day: date
    residents: list[Patient] = field(default_factory=list)
    came: int = 0


@dataclass(frozen=True)
class ReportRow:
    resident: Patient
    sessions: int
    own_sessions: int
    declined: int
    moods: Counter[str]
    enjoyed: int
    activities: int
    last: date | None


def longest_waiting(residents: QuerySet[Patient]) -> QuerySet[Patient]:
    """Those who have never had a session come first. An offer that was declined is not one."""
    sessions = Session.objects.filter(patient=OuterRef("pk"), took_place=True, with_company=True).exclude(
        engagement=Session.Engagement.DECLINED
    )
    waiting = residents.annotate(last_session=Subquery(sessions.values("created_at")[:1]))
    return waiting.order_by(F("last_session").asc(nulls_first=True), "name")


def gatherings(residents: QuerySet[Patient], first: date, last: date) -> list[Gathering]:
    planned = Activity.objects.filter(Q(weekly=True) | Q(day__gte=first), patient__in=residents, day__lte=last)
    came = set(
        Attendance.objects.filter(patient__in=residents, day__range=(first, last)).values_list("activity", "day")
    )
    days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
    found: dict[tuple[UUID, date], Gathering] = {}
    for activity in planned.exclude(visitor__has_died=True).select_related("patient", "visitor"):
        for day in filter(activity.is_on, days):
            gathering = found.setdefault((activity.group, day), Gathering(activity, day))
            gathering.residents.append(activity.patient)
            gathering.came += (activity.id, day) in came
    return sorted(found.values(), key=lambda one: (one.day, str(one.activity.time)))


def report(residents: QuerySet[Patient], first: date, last: date) -> list[ReportRow]:
    """Days are those of the active time zone."""
    within = Q(patient__in=residents, created_at__date__range=(first, last))
    sessions = defaultdict(list)
    for session in Session.objects.filter(within, took_place=True).defer("cards", "note"):
        sessions[session.patient_id].append(session)
    enjoyed = dict(
        Showing.objects.filter(within, response=Response.ENJOYED).values_list("patient").annotate(Count("id"))
    )
    attended = Attendance.objects.filter(patient__in=residents, day__range=(first, last), event__state="active")
    activities = dict(attended.values_list("patient").annotate(Count("id")))
    rows = []
    for resident in residents:
        offered = [one for one in sessions[resident.id] if one.with_company]
        held = [one for one in offered if one.engagement != Session.Engagement.DECLINED]
        rows.append(
            ReportRow(
                resident,
                sessions=len(held),
                own_sessions=len(sessions[resident.id]) - len(offered),
                declined=len(offered) - len(held),
                moods=Counter(one.mood for one in offered if one.mood),
                enjoyed=enjoyed.get(resident.id, 0),
                activities=activities.get(resident.id, 0),
                last=held[0].created_at.astimezone(resident.zone).date() if held else None,
            )
        )
    return rows
