"""Which events most need a carer's look."""

import numpy as np
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from apps.events.algorithms.personal import default_belief, features, frequent_spots, most_instructive
from apps.events.detection.learning import lessons_of
from apps.events.fold import STALE_AFTER
from apps.events.models import Detection, Event
from apps.patients.models import Patient

TEACHING_PICKS = 8


def events_unreviewed(patient: Patient) -> QuerySet[Event]:
    over = Q(is_ongoing=False, is_confirmed=False)
    abandoned = Q(is_ongoing=True, end__lt=timezone.now() - STALE_AFTER)
    return Event.objects.listed().filter(over | abandoned, patient=patient)


def events_to_review(patient: Patient, limit: int, events: QuerySet[Event] | None = None) -> list[Event]:
    """First the few whose answer teaches detection most, then the newest. `events` may add prefetches or filters."""
    events = (events_unreviewed(patient) if events is None else events).order_by(F("start").desc(nulls_last=True), "id")
    lessons, detection = lessons_of(patient), Detection.of(patient)
    row_at = {stop.start_s: row for row, stop in enumerate(lessons.stops)}
    starts = events.prefetch_related(None).exclude(detected_start=None).values_list("detected_start", "id")
    event_of = {row_at[s.timestamp()]: one for s, one in starts[: len(row_at)] if s and s.timestamp() in row_at}
    picks = []
    if event_of:
        model, stops, settings = detection.personal_model, lessons.stops, detection.settings
        belief = model.belief(stops, settings) if model else default_belief(stops, settings)
        table = features(stops, model.spots if model else frequent_spots(stops), settings)
        rows = most_instructive(table, belief, lessons.labelled, np.array(list(event_of)), min(limit, TEACHING_PICKS))
        picks = [event_of[row] for row in rows]
    newest = events.prefetch_related(None).exclude(id__in=picks).values_list("id", flat=True)
    ids = [*picks, *newest[: limit - len(picks)]]
    return sorted(events.filter(id__in=ids), key=lambda event: ids.index(event.id))
