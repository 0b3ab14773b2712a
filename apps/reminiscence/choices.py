"""The sessions that can be started, and the events that each draws on."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.dates import Precision
from apps.core.errors import AppError
from apps.events.models import Event, Place
from apps.media.models import Media
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, Role, visible
from apps.reminiscence.algorithms.day_parts import moment
from apps.reminiscence.models import Chapter, Memory, Response, Showing, Song
from apps.reminiscence.telling import local_today
from apps.reminiscence.themes import THEME_NAMES, prompts_for

DATED = Q(precision__in=(Precision.TIME, Precision.DAY))
DENSE_YEARS = 12
TIMES_ENJOYED = 300


@dataclass
class Choice:
    key: str
    label: str
    icon: str
    person: Person | None = None
    picture: Media | None = None
    drawing: str = ""

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]


def ids_in(keys: Iterable[str], kind: str) -> list[str]:
    return [key.partition(":")[2] for key in keys if key.startswith(f"{kind}:")]


def resting(patient: Patient) -> set[str]:
    return set(Showing.objects.filter(patient=patient, rests_until__gt=timezone.now()).values_list("card", flat=True))


def enjoyed(patient: Patient) -> list[str]:
    """A card's key, once for each of the latest times that one was enjoyed."""
    times = Showing.objects.filter(patient=patient, response=Response.ENJOYED).order_by("-created_at")
    return list(times.values_list("card", flat=True)[:TIMES_ENJOYED])


def showable(audience: Audience) -> QuerySet[Any]:
    """Visible events that have something to tell and are not resting, each with `has_picture`."""
    pictures = Event.media.through.objects.filter(event=OuterRef("pk")).exclude(media__kind=Media.Kind.AUDIO)
    # Given EXISTS inside an OR, PostgreSQL reads every picture of the site to answer for the first few events.
    has_picture = IsNull(Subquery(pictures.values("id")[:1]), False)
    events = visible(Event.objects.all(), audience).annotate(has_picture=has_picture)
    telling = Q(has_picture=True) | Q(title__gt="") | Q(place__name__gt="") | Q(memory__isnull=False)
    return events.filter(telling).exclude(id__in=ids_in(resting(audience.patient), "event"))


def midnight(patient: Patient, day: date) -> datetime:
    return moment(day, time(), patient.zone)


def on_days(patient: Patient, first: date, last: date) -> Q:
    return DATED & Q(start__gte=midnight(patient, first), start__lt=midnight(patient, last + timedelta(days=1)))


def _on_this_day(patient: Patient) -> Q:
    today = local_today(patient)
    # SQLite takes a date apart in Python, row by row, so the years that a phone has filled are asked for as ranges.
    long_ago = midnight(patient, date(today.year - DENSE_YEARS, 1, 1))
    old = Event.objects.filter(DATED, patient=patient, start__lt=long_ago).values_list("id", "start")
    same = Q(id__in=[pk for pk, start in old if start and f"{start.astimezone(patient.zone):%m%d}" == f"{today:%m%d}"])
    for year in range(today.year - DENSE_YEARS, today.year):
        day = date(year, today.month, 1) + timedelta(days=today.day - 1)
        same |= Q(start__gte=midnight(patient, day), start__lt=midnight(patient, day + timedelta(days=1)))
    return DATED & same


def in_story(patient: Patient, **details: object) -> Q:
    return Q(id__in=Memory.objects.filter(patient=patient, **details).values("event"))


def events_of(patient: Patient, choice: str) -> Q:
    kind, _colon, detail = choice.partition(":")
    today = local_today(patient)
    try:
        match kind:
            case "mix":
                return Q()
            case "yesterday" | "day":
                day = date.fromisoformat(detail) if kind == "day" else today - timedelta(days=1)
                return on_days(patient, day, day)
            case "week":
                return on_days(patient, today - timedelta(days=7), today)
            case "on_this_day":
                return _on_this_day(patient)
            case "favourites":
                return in_story(patient, favourite=True) | Q(id__in=set(ids_in(enjoyed(patient), "event")))
            case "story":
                return in_story(patient)
            case "chapter":
                return in_story(patient, chapter=Chapter(detail))
            case "person":
                return Q(people=UUID(detail))
            case "place":
                return Q(place=UUID(detail))
            case "music" | "theme":
                return Q(id__in=[])
    except (ValueError, OverflowError):
        pass
    raise AppError(_("That is not one of the choices."))


def choices_for(audience: Audience, *, most_people: int, most_places: int) -> list[Choice]:
    """Only those with something in them, the most inviting first."""
    patient, events = audience.patient, showable(audience)
    timely = [
        Choice("yesterday", _("Yesterday"), "sunrise"),
        Choice("story", _("Life story"), "book-heart"),
        Choice("week", _("This week"), "calendar-days"),
        Choice("favourites", _("Favourites"), "heart"),
        Choice("on_this_day", _("On this day"), "calendar-heart"),
    ]
    choices = [Choice("mix", _("A little of everything"), "images", drawing="img/themes/park.webp")]
    choices += [one for one in timely if events.filter(events_of(patient, one.key)).exists()]
    if Song.objects.filter(patient=patient).exists():
        choices.append(Choice("music", _("Music"), "music"))
    people = visible(Person.objects.all(), audience).exclude(id__in=ids_in(resting(patient), "person"))
    if audience.role != Role.COMPANY:
        # They stay in the memories, but a button with their name would read as an offer to see them.
        people = people.filter(has_died=False)
    for person in people.annotate(times=Count("events")).order_by("-times", "name")[:most_people]:
        if person.times or person.photo_id:
            choices.append(Choice(f"person:{person.id}", person.name, "user-round", person))
    chapters = set(events.filter(in_story(patient)).values_list("memory__chapter", flat=True).distinct())
    choices += [Choice(f"chapter:{key}", str(label), "book-open") for key, label in Chapter.choices if key in chapters]
    lately = events.filter(place__name__gt="").order_by("-start").values_list("place", flat=True)[:200]
    visits = list(lately)
    places = sorted(
        visible(Place.objects.filter(id__in=set(visits)), audience), key=lambda one: (-visits.count(one.id), one.name)
    )
    choices += [Choice(f"place:{place.id}", place.name, "map-pin") for place in places[:most_places]]
    drawings = {prompt.theme: prompt.picture for prompt in reversed(prompts_for(patient.birth_year))}
    return choices + [
        Choice(f"theme:{key}", str(name), "sparkles", drawing=f"img/themes/{drawings[key]}.webp")
        for key, name in THEME_NAMES.items()
    ]


def covers_add(choices: list[Choice], audience: Audience) -> None:
    """Gives each a picture from what it holds, and no two the same."""
    used: set[UUID] = set()
    events = showable(audience).filter(has_picture=True)
    for choice in sorted(choices, key=lambda one: one.key == "mix"):
        if choice.person:
            ids = [choice.person.photo_id]
        else:
            latest = events.filter(events_of(audience.patient, choice.key)).order_by(
                "start" if choice.kind in ("story", "chapter") else "-start"
            )
            pairs = Event.media.through.objects.filter(event__in=list(latest.values_list("id", flat=True)[:4]))
            ids = list(pairs.order_by("id").values_list("media", flat=True)[:12])
        photos = Media.objects.filter(id__in=set(filter(None, ids)) - used, kind=Media.Kind.PHOTO)
        choice.picture = visible(photos, audience).first() if ids else None
        if choice.picture:
            used.add(choice.picture.id)
