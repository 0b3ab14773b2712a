from datetime import timedelta

from django.core.files.base import ContentFile

from apps.core.fixes import Fixes
from apps.ingestion.models import Calendar, Exchange, Import, ImportedMedia, Plan, Post, Visit
from apps.ingestion.tracks import track_store
from apps.ingestion.uploads import Part, parts_add
from tests.factories import NOON, make_media_row, make_person
from tests.ingestion.live import planted as live


def plant(patient):
    origin = Import.objects.create(patient=patient, name="export.zip", file_count=1)
    parts_add(origin=origin, parts=[Part(0, "export.zip", 4, 0, ContentFile(b"part"))])
    Import.objects.filter(id=origin.id).update(state=Import.State.DONE)
    owned = {"patient": patient, "origin": origin}
    span = {"start": NOON, "end": NOON + timedelta(hours=1)}
    track_store(source="file:planted", fixes=Fixes.of([NOON.timestamp()], [38.7], [-9.1]), **owned)
    person, media = make_person(patient, "Rosa"), make_media_row(patient)
    ImportedMedia.objects.create(media=media, was_new=True, **owned)
    Visit.objects.create(lat=38.7, lon=-9.1, name="Café", **span, **owned)
    Exchange.objects.create(person=person, at=NOON, kind="call", **owned)
    post = Post.objects.create(key="post", at=NOON, text="A fine day", **owned)
    post.people.add(person)
    post.media.add(media)
    calendar = Calendar.objects.create(patient=patient, name="Family", url="https://calendar.invalid/a.ics")
    Plan.objects.create(patient=patient, calendar=calendar, key="plan", title="Lunch", **span)
    return {"import_id": origin.id, "calendar_id": calendar.id, **live.plant(patient)}
