from datetime import date, datetime

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.dashboard import diary, timeline
from apps.dashboard.diary import DAY
from apps.dashboard.forms import OutingForm
from apps.dashboard.views.responses import carer, cleaned, done
from apps.events.edits import outing_mark
from apps.events.models import Event, State
from apps.ingestion.tracks import track_read
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient

LOOSE_PICTURES = 24


@carer_view
def day(request: Request, patient: Patient, day: date) -> HttpResponse:
    [shown] = diary.days_between(patient, day, day, Event.objects.select_related("place"))
    prefetch_related_objects(shown.events, "people")
    fixes = track_read(patient, shown.start, shown.end)
    pictures = timeline.day_pictures(patient, shown)
    judged = timeline.judged_trips(patient, shown)
    entries = timeline.entries_of(patient, shown, fixes, judged)
    day_map = timeline.day_map(shown, fixes, pictures, judged)
    placed = {picture for entry in entries for picture in entry.pictures}
    removed = Event.objects.filter(patient=patient, state=State.DELETED, start__gte=shown.start, start__lt=shown.end)
    context = {
        "day": shown,
        "entries": entries,
        "home": next((stay.place for stay in shown.stays if stay.is_background), None),
        "previous": day - DAY,
        "next": day + DAY,
        "map": day_map,
        "drawn": {feature["properties"]["kind"] for feature in day_map["features"]} if day_map else set(),
        "other_pictures": [picture for picture in pictures if picture not in placed][:LOOSE_PICTURES],
        "unconfirmed": [event for event in shown.events if not event.is_confirmed],
        "removed": diary.listed_in_order(removed.order_by("start").values_list("id", flat=True), "is_ongoing"),
        "outing_form": OutingForm(),
        "has_fixes": bool(len(fixes)),
    }
    with timezone.override(shown.zone):
        return render(request, "dashboard/day.html", context)


@require_POST
@carer_view
def outing(request: Request, patient: Patient, day: date) -> HttpResponse:
    [shown], times = diary.days_between(patient, day, day, Event.objects.all()), cleaned(OutingForm(request.POST))
    start, end = (datetime.combine(day, times[name], shown.zone) for name in ("start", "end"))
    action_id = outing_mark(by=carer(request), patient=patient, start=start, end=end)
    return done(request, _("Marked as an outing. The diary will learn from it."), action_id)
