"""What needs a carer's look."""

from uuid import UUID

from django.core.cache import cache
from django.db.models import QuerySet

from apps.dashboard import diary
from apps.events.models import Event
from apps.events.review import TEACHING_PICKS, events_to_review, events_unreviewed
from apps.patients.models import Patient

RANKING_KEPT_S = 600
REASON_FIELDS = ("detected_start", "detected_end", "detected_media_ids", "inferred_s", "is_personal", "confidence")


def events_to_look_at(patient: Patient, limit: int, *, ranked: bool) -> list[Event]:
    """What waits for a decision takes up to half of the list, so that neither kind crowds out the other.

    The rest are the newest or, if `ranked`, those whose answers teach detection most.
    """
    held = diary.listed_events(patient).filter(is_held=True, is_ongoing=False).order_by(*diary.NEWEST_FIRST)
    held_ids = list(held.values_list("id", flat=True)[:limit])
    unsure = events_unreviewed(patient).filter(is_held=False)
    unsure_ids = list(unsure.order_by(*diary.NEWEST_FIRST).values_list("id", flat=True)[: limit + 1])
    if ranked and len(unsure_ids) > limit:
        unsure_ids = _most_instructive(patient, unsure, unsure_ids[0], limit)
    ids = [*held_ids[: limit // 2], *unsure_ids, *held_ids[limit // 2 :]]
    return diary.listed_in_order(ids[:limit], *diary.STATUS_FIELDS, *REASON_FIELDS)


def _most_instructive(patient: Patient, unsure: QuerySet[Event], newest_id: UUID, limit: int) -> list[UUID]:
    """A ranking is kept until it runs short or a newer event arrives: it is slow, and the list should hold still."""
    key = f"instructive:{patient.id}:{newest_id}"
    ranked = cache.get(key, [])
    still_unsure = set(unsure.filter(id__in=ranked).values_list("id", flat=True))
    if len(still_unsure) >= limit:
        return [event_id for event_id in ranked if event_id in still_unsure]
    ranked = [event.id for event in events_to_review(patient, limit + TEACHING_PICKS, unsure)]
    cache.set(key, ranked, RANKING_KEPT_S)
    return ranked
