"""Telling carers of a departure: calmly, with the evidence, once, and not again if they said it was fine."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from apps.core.templatetags.ui import duration
from apps.patients.models import Notice, Patient
from apps.patients.notices import NEWS_FOR, notice_raise
from apps.routines.models import Departure
from apps.routines.reading import day_and_minute

_NOTICE_KINDS = {"night": "routine_night", "long": "routine_long", "missed": "routine_lapse", "fading": "routine_lapse"}
_ONE_LAPSE_FOR = timedelta(weeks=6)
_FINE_FOR = timedelta(days=180)
_SAME_HOUR_MIN = 60
_LONGER_THAN_FINE = 1.25


def departure_title(departure: Departure) -> str:
    titles = {
        "night": _("An outing at night"),
        "long": _("Out for much longer than usual"),
        "missed": _("A routine has been missed a few times"),
        "fading": _("A routine is happening less often"),
    }
    return titles[departure.kind]


def departure_text(departure: Departure) -> str:
    """It may be sent on to a carer's chat or mailbox, so it names no place."""
    start = departure.start.astimezone(departure.patient.zone)
    facts = {
        **departure.evidence,
        "name": departure.patient.name,
        "day": date_format(start, "l j F"),
        "time": date_format(start, "H:i"),
    }
    if departure.routine:
        facts["when"] = departure.routine.when_text
    else:
        facts |= {"seen": duration(60 * facts["seen_min"]), "usual": duration(60 * facts["usual_min"])}
    texts = {
        "night": _("%(name)s’s phone left home at %(time)s on %(day)s, and was seen out for %(seen)s."),
        "long": _(
            "%(name)s’s phone left home at %(time)s on %(day)s, and was seen out for %(seen)s. "
            "Nearly all outings are over within %(usual)s."
        ),
        "missed": _(
            "%(when)s: no visit the last %(due)d times, starting %(day)s. Before that, %(kept_before)d of "
            "%(due_before)d. The phone was reporting, though it may have been left behind."
        ),
        "fading": _(
            "%(when)s: %(kept)d of %(due)d times since %(day)s. Before that, %(kept_before)d of %(due_before)d."
        ),
    }
    return texts[departure.kind] % facts


def departures_announce(patient: Patient, departures: list[Departure]) -> None:
    now = timezone.now()
    news = [departure for departure in departures if now - departure.end <= NEWS_FOR]
    if not news:
        return
    earlier = list(
        Notice.objects.filter(patient=patient, kind__in=_NOTICE_KINDS.values(), happened_at__gte=now - _FINE_FOR)
    )
    with translation.override(patient.language):
        for departure in news:
            kind = _NOTICE_KINDS[departure.kind]
            if not any(_covers(notice, departure) for notice in earlier if notice.kind == kind):
                _announce(patient, departure)


def _announce(patient: Patient, departure: Departure) -> None:
    if departure.routine_id:
        path = reverse("routines:routine", args=[patient.id, departure.routine_id])
    else:
        path = reverse("routines:trends", args=[patient.id])
    notice_raise(
        patient=patient,
        kind=_NOTICE_KINDS[departure.kind],
        episode=f"{departure.routine_id or ''}:{departure.start.isoformat()}",
        title=departure_title(departure),
        text=departure_text(departure),
        path=path,
        evidence={
            **departure.evidence,
            "routine_id": str(departure.routine_id or ""),
            "start_s": departure.start.timestamp(),
            "minute": day_and_minute(departure.start, patient.zone)[1],
        },
        happened_at=departure.end,
    )


def _covers(notice: Notice, departure: Departure) -> bool:
    """Whether that notice was about this episode, or taught that such a thing is fine."""
    said = notice.evidence
    if departure.routine_id:
        lasts = _FINE_FOR if notice.was_fine else _ONE_LAPSE_FOR
        return said["routine_id"] == str(departure.routine_id) and departure.end - notice.happened_at <= lasts
    # Later fixes can move the start of an outing a little.
    if abs(said["start_s"] - departure.start.timestamp()) <= 60 * _SAME_HOUR_MIN:
        return True
    if not notice.was_fine:
        return False
    apart_min = abs(said["minute"] - day_and_minute(departure.start, departure.patient.zone)[1])
    same_hour = departure.kind == "long" or min(apart_min, 1440 - apart_min) <= _SAME_HOUR_MIN
    return same_hour and departure.evidence["seen_min"] <= max(_LONGER_THAN_FINE * said["seen_min"], _SAME_HOUR_MIN)
