"""A day's way on a map, one stop at a time."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from apps.core import geojson
from apps.core.dates import Precision
from apps.events.models import Event
from apps.ingestion.tracks import track_read
from apps.patients.visibility import Audience
from apps.reminiscence.cards import Card

MOST_POINTS = 300
LONGEST_LEG = timedelta(hours=3)


def route_cards(stops: dict[str, Card], audience: Audience) -> Iterable[Card]:
    """`stops` holds the visible events' cards by id. A way that led to or from anything else is never drawn."""
    timed: Any = Event.objects.active().filter(patient=audience.patient, precision=Precision.TIME, lat__isnull=False)
    shown = list(timed.filter(id__in=stops).order_by("start"))
    if not shown or not shown[0].start or not shown[-1].start:
        return
    first, last = shown[0].start - LONGEST_LEG, shown[-1].start
    day = list(timed.filter(end__gte=first, start__lte=last).order_by("start"))
    before = {later.id: earlier for earlier, later in pairwise(day)}
    track = track_read(audience.patient, first, last)
    features: list[dict[str, Any]] = []
    for number, event in enumerate(shown, 1):
        card, origin = stops[str(event.id)], before.get(event.id)
        if (
            origin
            and origin.end
            and event.start
            and (origin.is_background or str(origin.id) in stops)
            and not origin.is_held
        ):
            leg = track.between(origin.end.timestamp(), event.start.timestamp())
            leg = leg[~(leg.accuracy_m > 100)][:: len(leg) // MOST_POINTS + 1]
            between = zip(leg.lon.round(5).tolist(), leg.lat.round(5).tolist(), strict=True)
            line = [[origin.lon, origin.lat], *map(list, between), [event.lon, event.lat]]
            features.append(geojson.line(line, kind="route" if len(leg) > 2 else "inferred"))
            if origin.is_background:
                features.append(geojson.point(origin.lat, origin.lon, kind="home", label=_("Home")))
        features.append(geojson.point(event.lat, event.lon, kind="place", number=number))
        yield Card(
            key=f"route:{event.id}",
            title=(_("First: %(place)s") if number == 1 else _("Then: %(place)s")) % {"place": card.title},
            subject="outing",
            lines=[_("This is the way you went.")],
            when=card.when,
            zone=card.zone,
            pictures=card.photos[:1],
            route=list(features),
        )
