"""Routines in plain words."""

from datetime import time

from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.formats import time_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.ontology import place_types
from apps.routines.algorithms.schedule import EVERY_DAY, LAST, Schedule

WEEKDAY_PLURALS = (
    *(gettext_lazy("Mondays"), gettext_lazy("Tuesdays"), gettext_lazy("Wednesdays"), gettext_lazy("Thursdays")),
    *(gettext_lazy("Fridays"), gettext_lazy("Saturdays"), gettext_lazy("Sundays")),
)
NTH_WEEKDAY = {
    1: gettext_lazy("The first %(weekday)s of the month"),
    2: gettext_lazy("The second %(weekday)s of the month"),
    3: gettext_lazy("The third %(weekday)s of the month"),
    4: gettext_lazy("The fourth %(weekday)s of the month"),
    LAST: gettext_lazy("The last %(weekday)s of the month"),
}


def time_of(minute: float) -> time:
    return time(*divmod(round(minute) % 1440, 60))


def rough_time_text(minute: float) -> str:
    """To five minutes: a habit is no timetable."""
    return time_format(time_of(5 * round(minute / 5)), "H:i")


def subject_text(kind: str, place_name: str, place_type: str) -> str:
    if kind == "type":
        return _("%(type)s (various)") % {"type": place_types.label(place_type)}
    return {"leaving": _("Leaving home"), "returning": _("Coming home")}.get(kind) or place_name or _("Unnamed place")


def days_text(schedule: Schedule) -> str:
    if schedule.month_day:
        return _("Day %(day)d of the month") % {"day": schedule.month_day}
    weekday = {"weekday": WEEKDAYS[schedule.weekdays[0]]}
    if schedule.nth:
        return capfirst(NTH_WEEKDAY[schedule.nth] % weekday)
    if schedule.every_weeks > 1:
        every = _("Every other %(weekday)s") if schedule.every_weeks == 2 else _("Every fourth %(weekday)s")
        return capfirst(every % weekday)
    named = {EVERY_DAY: _("Most days"), EVERY_DAY[:5]: _("Monday to Friday"), EVERY_DAY[5:]: _("Weekends")}
    if schedule.weekdays in named:
        return named[schedule.weekdays]
    words = WEEKDAY_PLURALS if len(schedule.weekdays) <= 2 else WEEKDAYS_ABBR
    *others, last = (str(words[day]) for day in schedule.weekdays)
    return _("%(others)s and %(last)s") % {"others": ", ".join(others), "last": last} if others else last


def when_text(schedule: Schedule, minute: float) -> str:
    return _("%(days)s around %(time)s") % {"days": days_text(schedule), "time": rough_time_text(minute)}


def evidence_text(schedule: Schedule, kept: int, due: int) -> str:
    if due < 2:
        return ""
    days = {"daily": _("days"), "weekly": schedule.weekdays and WEEKDAY_PLURALS[schedule.weekdays[0]]}
    counts = {"kept": kept, "due": due, "days": days.get(schedule.period, _("times"))}
    return _("%(kept)d of the last %(due)d %(days)s") % counts
