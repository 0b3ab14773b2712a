"""What needs a carer's look."""

from uuid import UUID

from django.core.cache import cache

from apps.dashboard import diary
from apps.events.models import Event
from apps.events.review import TEACHING_PICKS, events_to_review, events_unreviewed
from apps.patients.models import Patient

RANKING_KEPT_S = 600
REASON_FIELDS = ("detected_start", "detected_end", "detected_media_ids", "inferred_s", "is_personal", "confidence")


def events_to_look_at(patient: Patient, limit: int) -> list[Event]:
    """What waits for a decision takes up to half of the list, so that neither kind crowds out the other."""
    held = diary.listed_events(patient).filter(is_held=True, is_ongoing=False).order_by(*diary.NEWEST_FIRST)
    held_ids = list(held.values_list("id", flat=True)[:limit])
    ids = [*held_ids[: limit // 2], *_most_instructive(patient, limit), *held_ids[limit // 2 :]]
    return diary.listed_in_order(ids[:limit], *diary.STATUS_FIELDS, *REASON_FIELDS)


def _most_instructive(patient: Patient, limit: int) -> list[UUID]:
    """A ranking is kept until it runs short or a newer event arrives: it is slow, and the list should hold still."""
    unsure = events_unreviewed(patient).filter(is_held=False)
    newest = list(unsure.order_by("-start").values_list("id", flat=True)[: limit + 1])
    if len(newest) <= limit:
        return newest
    key = f"instructive:{patient.id}:{newest[0]}"
    ranked = cache.get(key, [])
    still_unsure = set(unsure.filter(id__in=ranked).values_list("id", flat=True))
    if len(still_unsure) >= limit:
        return [event_id for event_id in ranked if event_id in still_unsure]
    ranked = [event.id for event in events_to_review(patient, limit + TEACHING_PICKS, unsure)]
    cache.set(key, ranked, RANKING_KEPT_S)
    return ranked
