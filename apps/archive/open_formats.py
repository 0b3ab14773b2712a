"""The track as GPX and the diary as iCalendar, for other programs."""

from datetime import UTC, timedelta
from typing import IO
from zoneinfo import ZoneInfo

import numpy as np

from apps.core.dates import Precision
from apps.events.models import Event
from apps.ingestion.tracks import track_by_day
from apps.patients.models import Patient


def track_write(patient: Patient, out: IO[bytes]) -> None:
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write(b'<gpx version="1.1" creator="RememberMe" xmlns="http://www.topografix.com/GPX/1/1">\n')
    for day, fixes in track_by_day(patient):
        times = np.datetime_as_string(np.round(fixes.time_s * 1000).astype("datetime64[ms]"), timezone="UTC")
        points = "".join(
            f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><time>{time}</time></trkpt>\n'
            for time, lat, lon in zip(times.tolist(), fixes.lat.tolist(), fixes.lon.tolist(), strict=True)
        )
        out.write(f"<trk><name>{day}</name><trkseg>\n{points}</trkseg></trk>\n".encode())
    out.write(b"</gpx>\n")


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
            "summary": event.title or place or "An outing",
            "location": place,
            "geo": event.lat is not None and (event.lat, event.lon),
            "description": ", ".join(person.name for person in event.people.all()),
            "status": "CONFIRMED" if event.is_confirmed else "TENTATIVE",
        }.items():
            if value:
                entry.add(name, value)
        calendar.add_component(entry)
    return bytes(calendar.to_ical())
