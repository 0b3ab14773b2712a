"""The diary by days, as carers read it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from operator import attrgetter
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Count, F, Max, OuterRef, Q, QuerySet, Subquery, UUIDField
from django.utils import timezone

from apps.core.dates import Precision
from apps.events.labels import local
from apps.events.models import Event, Place, State
from apps.media.models import Media
from apps.ontology.place_types import HOME
from apps.patients.models import Patient

DAY = timedelta(days=1)
DAY_MINUTES = 1440
MEMORY_AGE = timedelta(days=365)
DATED = (Precision.TIME, Precision.DAY)
NEWEST_FIRST = (F("start").desc(nulls_last=True), "id")
PLACE_FIELDS = ("place__name", "place__type", "place__guess_name", "place__guess_type")
LABEL_FIELDS = ("start", "end", "precision", "zone", "title", "origins", "is_background", *PLACE_FIELDS)
STATUS_FIELDS = ("is_confirmed", "is_ongoing", "is_held", "visibility", "share", "lat", "lon")

Tally = tuple[UUID, int, datetime | None]


@dataclass
class Day:
    date: date
    zone: ZoneInfo
    # In order, with time at home.
    stays: list[Event] = field(default_factory=list)
    # A photo taken on the day, whether or not it belongs to an event.
    photo_id: UUID | None = None

    @property
    def start(self) -> datetime:
        return datetime.combine(self.date, time.min, self.zone)

    @property
    def end(self) -> datetime:
        return self.start + DAY

    @cached_property
    def events(self) -> list[Event]:
        return [event for event in self.stays if not event.is_background]

    @property
    def is_all_at_home(self) -> bool:
        """All that is known is that the phone was: it may have been left on its charger."""
        at_home = (stay for stay in self.stays if stay.is_background)
        return not self.events and any(stay.start <= self.start and stay.end >= self.end for stay in at_home)  # type: ignore[operator]

    @property
    def cover_id(self) -> Any:
        return next(filter(None, (getattr(event, "cover_id", None) for event in self.events)), self.photo_id)

    @property
    def highlights(self) -> list[Event]:
        """The events, those with a picture first."""
        return sorted(self.events, key=lambda event: not getattr(event, "cover_id", None))

    @property
    def ribbon(self) -> dict[str, str]:
        """Two SVG paths, of the time at home and of the time out, in minutes along the day."""
        paths = {"home": "", "out": ""}
        for event in self.stays:
            if event.precision == Precision.TIME and event.start and event.end:
                start, end = (self._minute(local(event, moment)) for moment in (event.start, event.end))
                paths["home" if event.is_background else "out"] += f"M{start} 0v10H{max(end, start + 12)}V0z"
        return paths

    def _minute(self, moment: datetime) -> int:
        minute = (moment.date() - self.date).days * DAY_MINUTES + moment.hour * 60 + moment.minute
        return min(max(minute, 0), DAY_MINUTES)


def today(patient: Patient) -> date:
    return timezone.localdate(timezone=patient.zone)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def listed_events(patient: Patient) -> QuerySet[Event]:
    return Event.objects.listed().filter(patient=patient)


def photos_of(patient: Patient) -> QuerySet[Media]:
    photos = Media.objects.filter(patient=patient, kind=Media.Kind.PHOTO, is_removed=False)
    return photos.exclude(origin__in=[Media.Origin.PORTRAIT, Media.Origin.SCREENSHOT])


def dated_photos(patient: Patient) -> QuerySet[Media]:
    return photos_of(patient).filter(precision__in=DATED)


def event_pictures() -> QuerySet[Any]:
    """The rows that tie photos to events."""
    return Event.media.through.objects.filter(media__kind=Media.Kind.PHOTO, media__is_removed=False)


def for_listing(events: QuerySet[Event], *more_fields: str) -> QuerySet[Event]:
    """With its place and `cover_id`. Whole rows would take twice as long to load."""
    first_picture = event_pictures().filter(event=OuterRef("pk")).order_by("media__start").values("media_id")[:1]
    slim = events.select_related("place").only(*LABEL_FIELDS, *more_fields)
    return slim.annotate(cover_id=Subquery(first_picture, output_field=UUIDField()))


def listed_in_order(event_ids: Iterable[Any], *more_fields: str) -> list[Event]:
    """Choosing the ids first keeps the database from finding a cover for every event that it sorts."""
    ids = list(event_ids)
    events = for_listing(Event.objects.all(), *more_fields).in_bulk(ids) if ids else {}
    return [events[event_id] for event_id in ids]


def days_between(patient: Patient, first: date, last: date, events: QuerySet[Event]) -> list[Day]:
    """An event falls on the dates that it had where it happened, which may be abroad."""
    days = {first + DAY * n: Day(first + DAY * n, patient.zone) for n in range((last - first).days + 1)}
    since, until = days[first].start - DAY, days[last].end + DAY
    near = events.filter(patient=patient, state=State.ACTIVE, precision__in=DATED, start__lt=until, end__gte=since)
    # Asked to sort, the database would walk the diary from its first day.
    for event in sorted(near, key=attrgetter("start", "id")):
        assert event.start
        begins, ends = max(first, local(event, event.start).date()), min(last, _last_date(event))
        for day in (days[begins + DAY * n] for n in range((ends - begins).days + 1)):
            day.zone = day.zone if day.stays else ZoneInfo(event.zone)
            day.stays.append(event)
    return list(days.values())


def days_at_a_glance(patient: Patient, first: date, last: date) -> list[Day]:
    """For a calendar: each day has a cover if any photo was taken on it."""
    days = days_between(patient, first, last, for_listing(Event.objects.all()))
    if bare := {day.date: day for day in days if not day.cover_id}:
        since, until = bare[min(bare)].start - DAY, bare[max(bare)].end + DAY
        taken = dated_photos(patient).filter(start__gte=since, start__lt=until)
        for photo_id, start, zone in taken.order_by("-start").values_list("id", "start", "zone"):
            if start and (taken_on := bare.get(start.astimezone(ZoneInfo(zone)).date())):
                taken_on.photo_id = photo_id
    return days


def latest_date(patient: Patient, before: datetime | None = None) -> date | None:
    """The last day on which the diary holds anything. Unless it looks back, an old memory is not the latest news."""
    dated = Event.objects.active().filter(patient=patient, precision__in=DATED, start__lt=before or timezone.now())
    if before is None:
        dated = dated.filter(Q(detected_start__isnull=False) | Q(start__gte=timezone.now() - MEMORY_AGE))
    event = dated.order_by("-start").only("start", "end", "zone").first()
    if event is None:
        return None
    return min(_last_date(event), (before - DAY).date() if before else today(patient))


def _last_date(event: Event) -> date:
    """An event that ends at midnight does not touch the next day."""
    assert event.start and event.end
    return local(event, max(event.start, event.end - timedelta(seconds=1))).date()


def visit_tallies(patient: Patient, *, only_unnamed: bool = False) -> list[Tally]:
    """Each visited place's id, visits and last visit; the most visited first."""
    events = Event.objects.active().filter(patient=patient, place__isnull=False)
    if only_unnamed:
        events = events.filter(place__in=Place.objects.filter(patient=patient, name="").exclude(type=HOME))
    tallies = events.values_list("place").annotate(visits=Count("*"), last=Max("start"))
    return list(tallies.order_by("-visits", F("last").desc(nulls_last=True), "place"))


def tallied_places(tallies: Iterable[Tally]) -> list[Place]:
    """With `visits` and `last_visit`."""
    counted = {place_id: {"visits": visits, "last_visit": last} for place_id, visits, last in tallies}
    places = Place.objects.in_bulk(counted)
    for place in places.values():
        vars(place).update(counted[place.id])
    return [places[place_id] for place_id in counted]
