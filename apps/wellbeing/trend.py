"""Active minutes by day and by week, against the carer's goal."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from apps.patients.models import Patient
from apps.wellbeing.models import ActivityDay, ActivityGoal

WEEKS = 8


@dataclass(frozen=True)
class Week:
    monday: date
    active_min: int | None  # a day, over the days on which the sensor was worn


def goal_of(patient: Patient) -> int | None:
    return ActivityGoal.objects.filter(patient=patient).values_list("minutes_a_day", flat=True).first()


def goal_set(*, patient: Patient, minutes_a_day: int | None) -> None:
    if minutes_a_day:
        ActivityGoal.objects.update_or_create(patient=patient, defaults={"minutes_a_day": minutes_a_day})
    else:
        ActivityGoal.objects.filter(patient=patient).delete()


def active_min(day: ActivityDay) -> int:
    return round(day.active_s / 60)


def recent_days(patient: Patient, last: date) -> dict[date, ActivityDay]:
    days = ActivityDay.objects.filter(patient=patient, day__range=(last - timedelta(weeks=WEEKS), last))
    return {row.day: row for row in days}


def weeks_of(days: dict[date, ActivityDay], last: date) -> list[Week]:
    """A day without the sensor is unknown, not a day of rest."""
    weeks = []
    for back in reversed(range(WEEKS)):
        monday = last - timedelta(days=last.weekday(), weeks=back)
        minutes = [active_min(days[day]) for n in range(7) if (day := monday + timedelta(n)) in days]
        mean = round(sum(minutes) / len(minutes)) if minutes else None
        weeks.append(Week(monday, mean))
    return weeks


def bars(values: list[tuple[str, str, int | None]], goal_min: int | None) -> dict[str, Any]:
    """From (short label, full label, minutes), in per cent of the chart's height from its top."""
    tallest = max([10, goal_min or 0, *(minutes or 0 for *_, minutes in values)])
    columns = [
        {
            "short": short,
            "label": label,
            "minutes": minutes,
            "top": min(round(100 - 100 * (minutes or 0) / tallest), 98),
            "met": bool(goal_min and minutes and minutes >= goal_min),
        }
        for short, label, minutes in values
    ]
    return {"columns": columns, "goal_min": goal_min, "goal_top": round(100 - 100 * (goal_min or 0) / tallest)}
