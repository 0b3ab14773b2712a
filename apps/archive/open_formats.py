"""The track as GPX and the diary as iCalendar, for other programs."""

from datetime import UTC, date, timedelta
from typing import IO
from zoneinfo import ZoneInfo

import numpy as np

from apps.core.dates import Precision
from apps.core.fixes import Fixes
from apps.events.labels import plain_title
from apps.events.models import Event
from apps.ingestion.tracks import track_by_day
from apps.patients.models import Patient


def track_write(patient: Patient, out: IO[bytes]) -> None:
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write(b'<gpx version="1.1" creator="RememberMe" xmlns="http://www.topografix.com/GPX/1/1">\n')
    for day, fixes in track_by_day(patient):
        out.write(f"<trk><name>{day}</name><trkseg>\n".encode() + _points(day, fixes) + b"</trkseg></trk>\n")
    out.write(b"</gpx>\n")


def _points(day: date, fixes: Fixes) -> bytes:
    """Built as a grid of characters, since formatting millions of points one by one takes ten times as long."""
    ms = np.rint(fixes.time_s * 1000).astype(np.int64) % 86_400_000
    clock = ms // 3_600_000 * 10**7 + ms // 60_000 % 60 * 10**5 + ms % 60_000
    shape = f'<trkpt lat="~##.#######" lon="~###.#######"><time>{day}T##:##:##.###Z</time></trkpt>\n'
    line = np.frombuffer(shape.encode(), np.uint8)
    grid, places = np.repeat(line[:, None], len(fixes), axis=1), np.flatnonzero(line == ord("#")).tolist()
    lat, lon = (np.rint(np.abs(degrees) * 1e7) for degrees in (fixes.lat, fixes.lon))
    for numbers, digits in ((clock, 9), (lon, 10), (lat, 9)):
        rest = numbers.astype(np.uint32)
        for _ in range(digits):
            grid[places.pop()] = ord("0") + rest % 10
            rest //= 10
    for sign, degrees, tens in zip(np.flatnonzero(line == ord("~")), (fixes.lat, fixes.lon), (1, 2), strict=True):
        grid[sign, degrees < 0] = ord("-")
        leading = grid[sign + 1 : sign + 1 + tens]
        leading[np.logical_and.accumulate(leading == ord("0"))] = ord("~")
    return grid.T.tobytes().replace(b"~", b"")


def calendar_of(patient: Patient) -> bytes:
    """An approximate date spans its whole range. An event with no date cannot be in a calendar."""
    import icalendar  # Slow to import.

    calendar = icalendar.Calendar({"version": "2.0", "prodid": "-//RememberMe//EN"})
    events = Event.objects.filter(patient=patient).listed().select_related("place").prefetch_related("people")
    for event in events.order_by("start", "id"):
        if event.start is None or event.end is None:
            continue
        zone, place = ZoneInfo(event.zone), event.place.name if event.place else ""
        days = event.start.astimezone(zone).date(), event.end.astimezone(zone).date() + timedelta(days=1)
        start, end = (
            (event.start.astimezone(UTC), event.end.astimezone(UTC)) if event.precision == Precision.TIME else days
        )
        entry = icalendar.Event()
        for name, value in {
            "uid": str(event.id),
            "dtstamp": event.created_at,
            "dtstart": start,
            "dtend": end,
            "summary": event.title or place or plain_title(event),
            "location": place,
            "geo": event.lat is not None and (event.lat, event.lon),
            "description": ", ".join(person.name for person in event.people.all()),
            "status": "CONFIRMED" if event.is_confirmed else "TENTATIVE",
        }.items():
            if value:
                entry.add(name, value)
        calendar.add_component(entry)
    return bytes(calendar.to_ical())
