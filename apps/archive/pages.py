"""The archive's own pages: an index and a page for each year."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.contrib.staticfiles import finders
from django.db.models import prefetch_related_objects
from django.template.loader import render_to_string
from django.utils import timezone

from apps.core.dates import Precision
from apps.events.labels import plain_title
from apps.events.models import Claim, ClaimKind, Event
from apps.media.models import Media
from apps.patients.models import Level, Patient, Person

UNDATED = "undated"
_WITHIN_A_MONTH = (Precision.TIME, Precision.DAY, Precision.MONTH)


def pages_of(patient: Patient, pictures: dict[UUID, dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Names and texts. `pictures` gives each picture's place in the archive."""
    stories = defaultdict(list)
    told = Claim.objects.standing().filter(patient=patient, kind=ClaimKind.STORY)
    for claim in told.select_related("author", "user", "event"):
        stories[(claim.event and claim.event.merged_into_id) or claim.subject_id].append(claim)
    events = (
        Event.objects.filter(patient=patient)
        .listed()
        .select_related("place")
        .prefetch_related("people", "media__people")
    )
    in_events = {one.id for event in events for one in event.media.all()}
    media = Media.objects.filter(patient=patient, is_removed=False).exclude(origin="portrait")
    loose = [one for one in media if one.id not in in_events]
    prefetch_related_objects(loose, "people")
    years = defaultdict(list)
    rows: list[Any] = [*events, *loose]
    for row in rows:
        shown = [one for one in row.media.all() if not one.is_removed] if isinstance(row, Event) else [row]
        place = row.place if isinstance(row, Event) else None
        people = [person for one in (row, *shown) for person in one.people.all()]
        marked = (row, *shown, *people, *([place] if place else []))
        start = row.start and row.start.astimezone(ZoneInfo(row.zone))
        years[str(start.year) if start else UNDATED].append(
            {
                "row": row,
                "month": start.date().replace(day=1) if start and row.precision in _WITHIN_A_MONTH else None,
                "when": row.when.text(row.zone),
                "clock": f"{start:%H:%M}" if start and row.precision == Precision.TIME else "",
                "title": row.title or (place and place.name) or (plain_title(row) if isinstance(row, Event) else ""),
                "place": place,
                "pictures": [{"media": one, **pictures.get(one.id, {})} for one in shown],
                "stories": [story for one in dict.fromkeys((row, *shown)) for story in stories[one.id]],
                "is_private": row.is_held or any(one.visibility != Level.SHOW for one in marked),
            }
        )
    listed = Person.objects.filter(patient=patient, is_listed=True, visibility=Level.SHOW)
    faces = [(person, pictures.get(person.photo_id) if person.photo_id else None) for person in listed]
    context = {"patient": patient, "years": sorted(years), "today": timezone.localdate(timezone=patient.zone)}
    yield "pages/style.css", Path(str(finders.find("css/archive-offline.css"))).read_text(encoding="utf-8")
    yield "index.html", render_to_string("archive/offline/index.html", context | {"faces": faces})
    for year, entries in years.items():
        entries.sort(key=lambda entry: (entry["month"] or date.min, entry["row"].start or entry["row"].created_at))
        yield (
            f"{year}.html",
            render_to_string("archive/offline/year.html", context | {"year": year, "entries": entries}),
        )
