from datetime import date

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from apps.dashboard import diary, timeline
from apps.dashboard.diary import DAY
from apps.events.models import Event, State
from apps.ingestion.tracks import track_read
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient

LOOSE_PICTURES = 24


@carer_view
def day(request: Request, patient: Patient, day: date) -> HttpResponse:
    [shown] = diary.days_between(patient, day, day)
    fixes = track_read(patient, shown.start, shown.end)
    pictures = timeline.day_pictures(patient, shown)
    entries = timeline.entries_of(patient, shown, fixes)
    placed = {picture for entry in entries for picture in entry.pictures}
    removed = Event.objects.filter(patient=patient, state=State.DELETED, start__gte=shown.start, start__lt=shown.end)
    context = {
        "day": shown,
        "entries": entries,
        "previous": day - DAY,
        "next": day + DAY,
        "map": timeline.day_map(shown, fixes, pictures),
        "other_pictures": [picture for picture in pictures if picture not in placed][:LOOSE_PICTURES],
        "unconfirmed": [event for event in shown.events if not event.is_confirmed],
        "removed": removed.select_related("place").order_by("start"),
        "has_fixes": bool(len(fixes)),
    }
    with timezone.override(shown.zone):
        return render(request, "dashboard/day.html", context)
