"""What carers' pages call events and places. A guess is always worded as one."""

import math
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from apps.core.dates import Precision
from apps.core.geo import distance_m, to_metres
from apps.core.templatetags.ui import distance
from apps.events.fold import STALE_AFTER
from apps.events.models import Event, Origin, Place
from apps.ontology.place_types import branch, lineage

# A type without an icon takes its nearest ancestor's.
ICONS = {
    "amusement": "ticket",
    "art_gallery": "palette",
    "bakery": "croissant",
    "bar": "beer",
    "beach": "waves",
    "cafe": "coffee",
    "cemetery": "flower-2",
    "cinema": "clapperboard",
    "community_centre": "users",
    "countryside": "mountain",
    "education": "graduation-cap",
    "establishment": "store",
    "finance": "landmark",
    "food": "shopping-basket",
    "garden": "sprout",
    "hairdresser": "scissors",
    "health": "stethoscope",
    "library": "book-open",
    "lodging": "bed",
    "museum": "landmark",
    "park": "trees",
    "private": "house",
    "public_service": "building-2",
    "restaurant": "utensils",
    "store": "shopping-bag",
    "train_station": "train-front",
    "transit": "bus",
    "worship": "church",
}
STILL_THERE = timedelta(hours=12)
DEAD_OF_NIGHT = timedelta(hours=3)
SHORTEST_NIGHT = timedelta(hours=5)
NEAR_HOME_M = 100
DIRECTIONS = [
    gettext_lazy("%(far)s north of home"),
    gettext_lazy("%(far)s north-east of home"),
    gettext_lazy("%(far)s east of home"),
    gettext_lazy("%(far)s south-east of home"),
    gettext_lazy("%(far)s south of home"),
    gettext_lazy("%(far)s south-west of home"),
    gettext_lazy("%(far)s west of home"),
    gettext_lazy("%(far)s north-west of home"),
]
TONES = {"amusement": "good", "private": "good", "worship": "private", "public_service": "info", "transit": "info"}


def place_title(place: Place) -> str:
    if place.name:
        return place.name
    if place.is_home:
        return _("Home")
    return _("Perhaps %(name)s") % {"name": place.guess_name} if place.guess_name else _("A place with no name yet")


def event_title(event: Event) -> str:
    if event.title:
        return event.title
    if event.is_background:
        return _("At home")
    if event.place and (event.place.name or event.place.guess_name or event.place.is_home):
        return place_title(event.place)
    if not event.origins and event.precision == Precision.TIME:
        return _("An event")
    if event.origins == [Origin.PHOTOS]:
        return _("Some photos")
    return plain_title(event)


def plain_title(event: Event) -> str:
    """For an event with no title and no named place. It holds no guess, so anyone may read it."""
    if event.precision != Precision.TIME:
        return _("A memory")
    if nights := _nights(event):
        return ngettext("A night away", "%(count)d nights away", nights) % {"count": nights}
    return _("An outing")


def _nights(event: Event) -> int:
    """How often it was three in the morning, if it lasted long enough to have been slept through."""
    if not (event.start and event.end) or event.end - event.start < SHORTEST_NIGHT:
        return 0
    first, last = ((local(event, moment) - DEAD_OF_NIGHT).date() for moment in (event.start, event.end))
    return (last - first).days


def place_icon(place: Place | None) -> str:
    kinds = reversed(lineage(place.type or place.guess_type)) if place else ()
    return next((ICONS[kind] for kind in kinds if kind in ICONS), "map-pin" if place else "sparkles")


def place_tone(place: Place | None) -> str:
    if place is None or not (place.name or place.is_home):
        return "warn"
    return TONES.get(branch(place.type), "accent")


def local(event: Event, moment: datetime) -> datetime:
    return moment.astimezone(ZoneInfo(event.zone))


def event_hours(event: Event) -> str:
    """Empty unless the time of day is known."""
    if event.precision != Precision.TIME or not (event.start and event.end):
        return ""
    start, end = local(event, event.start), local(event, event.end)
    if event.is_ongoing and timezone.now() - end < STILL_THERE:
        return _("since %(time)s") % {"time": f"{start:%H:%M}"}
    if end.date() != start.date():
        return f"{format_date(start, 'D H:i')} – {format_date(end, 'D H:i')}"
    return f"{start:%H:%M}" if f"{start:%H:%M}" == f"{end:%H:%M}" else f"{start:%H:%M}–{end:%H:%M}"


def event_date(event: Event) -> str:
    return event.when.text(event.zone) or _("Date not known")


def event_when(event: Event) -> str:
    """Short enough for one line of a list on a phone."""
    if not (event.start and (hours := event_hours(event))):
        return capfirst(event_date(event))
    start = local(event, event.start)
    day = format_date(start, "D j M" if start.year == timezone.now().year else "D j M Y")
    return f"{day} · {hours.removeprefix(format_date(start, 'D '))}"


def event_day(event: Event) -> date | None:
    """The local date on which it began, where it is known to the day."""
    is_dated = event.precision in (Precision.TIME, Precision.DAY)
    return local(event, event.start).date() if event.start and is_dated else None


def from_home(row: Event | Place, home: Place | None) -> str:
    """Such as "400 m north of home": on a map with no streets, it is how a carer knows an unnamed place."""
    if home is None or home.lat is None or home.lon is None or row.lat is None or row.lon is None:
        return ""
    far_m = distance_m(home.lat, home.lon, row.lat, row.lon)
    if far_m < NEAR_HOME_M:
        return _("Close to home")
    eighth = round(math.atan2(*to_metres(row.lat, row.lon, home.lat, home.lon)) / (math.pi / 4))
    return DIRECTIONS[eighth % 8] % {"far": distance(far_m)}


def is_left_open(event: Event) -> bool:
    """The track ended during it so long ago that a carer's confirming it closes it."""
    return event.is_ongoing and event.detected_end is not None and timezone.now() - event.detected_end > STALE_AFTER
