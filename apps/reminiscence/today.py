"""The parts of the Today screen, each with the span of time in which it is true."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from apps.media.models import Media
from apps.patients.visibility import Audience, visible
from apps.reminiscence.agenda import DAY, Agenda, Due, Planned, situation_of
from apps.reminiscence.algorithms.day_parts import DayPart, day_parts
from apps.reminiscence.algorithms.fitting import AT_HOME, ranked
from apps.reminiscence.cards import Card, cards_for
from apps.reminiscence.choices import in_story, midnight, on_days, showable
from apps.reminiscence.telling import local_today

# How long a screen with no network stays right.
DAYS_AHEAD = 7
RECENT_DAYS = 14


@dataclass(frozen=True)
class Heading:
    part: DayPart
    title: str
    date: str


@dataclass(frozen=True)
class Today:
    headings: list[Heading]
    plans: list[tuple[Planned, datetime, Media | None]]
    reminders: list[Due]
    moment: Card | None
    moment_span: tuple[datetime, datetime]


def _heading(part: DayPart) -> Heading:
    weekday = {"weekday": format_date(part.day, "l")}
    titles = {
        # Naming the new day at two o'clock would suggest getting up.
        "small_hours": _("It is night-time"),
        "morning": _("%(weekday)s morning") % weekday,
        "afternoon": _("%(weekday)s afternoon") % weekday,
        "evening": _("%(weekday)s evening") % weekday,
        "night": _("%(weekday)s night") % weekday,
    }
    words = format_date(part.day, _("l j F Y") if part.name == "small_hours" else _("j F Y"))
    return Heading(part, capfirst(titles[part.name]), capfirst(words))


def good_moment(audience: Audience, today: date) -> Card | None:
    """A recent picture, the same all day; with none, one from the life story."""
    events = showable(audience).filter(has_picture=True)
    recent = events.filter(on_days(audience.patient, today - RECENT_DAYS * DAY, today)).order_by("-start")[:3]
    kept = events.filter(in_story(audience.patient)).order_by("id")
    for rows in (recent, kept):
        ids = list(rows.values_list("id", flat=True))
        turn = [ids[(today.toordinal() + offset) % len(ids)] for offset in range(min(3, len(ids)))]
        for card in cards_for([f"event:{pk}" for pk in turn], audience):
            if card.photos:
                return card
    return None


def today_for(audience: Audience, *, on_phone: bool) -> Today:
    patient, now = audience.patient, timezone.now()
    today = local_today(patient)
    # From yesterday, since a reminder may run past midnight.
    agenda = Agenda(audience, today - DAY, DAYS_AHEAD + 1)
    plans = [plan for plan in agenda.planned() if plan.until > now]
    face_ids = {plan.visitor.photo_id for plan in plans if plan.visitor and plan.visitor.photo_id}
    faces = visible(Media.objects.all(), audience).in_bulk(face_ids) if face_ids else {}
    waiting = agenda.waiting()
    situation = situation_of(patient, screen_is_at_home=not on_phone)
    # On a phone, being at home now says nothing about tomorrow.
    certain = (
        due.occurrence
        for due in waiting.values()
        if due.occurrence.trigger != AT_HOME or not on_phone or due.occurrence.start <= now
    )
    return Today(
        headings=[_heading(part) for part in day_parts(today, DAYS_AHEAD, patient.zone)],
        plans=[
            (plan, midnight(patient, plan.day), faces.get(plan.visitor and plan.visitor.photo_id)) for plan in plans
        ],
        reminders=[replace(waiting[one.key], occurrence=one) for one in ranked(certain, situation) if one.end > now],
        moment=None if on_phone else good_moment(audience, today),
        moment_span=(midnight(patient, today), midnight(patient, today + DAY)),
    )
