"""Reading and writing sightings."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max, Model, QuerySet

from apps.core.batches import batches
from apps.events.detection.spans import Span, finite
from apps.events.models import Origin, Sighting
from apps.patients.models import Patient

STAY_SOURCES = (Origin.STAY, Origin.VISIT)
LOOSE_SOURCES = (Origin.PHOTOS, Origin.POST)


def starting_in(patient: Patient, span: Span) -> QuerySet[Sighting]:
    start_s, end_s = finite(span)
    return Sighting.objects.filter(patient=patient, start_s__gte=start_s, start_s__lt=end_s).order_by("start_s", "key")


def touching(patient: Patient, span: Span) -> list[Sighting]:
    """The sightings that make events and overlap the span, in order."""
    start_s, end_s = finite(span)
    # Stays do not overlap and nothing else lasts two days, which bounds the index scan at both ends.
    shown = Sighting.objects.filter(patient=patient, is_overlooked=False)
    earlier = shown.filter(source__in=STAY_SOURCES, start_s__lt=start_s).order_by("-start_s").values("start_s").first()
    from_s = min(start_s - 2 * 86400, earlier["start_s"] if earlier else start_s)
    return list(shown.filter(start_s__range=(from_s, end_s), end_s__gte=start_s).order_by("start_s", "source", "key"))


def sealed_until_s(patient: Patient) -> float:
    """Stays that began before the fixes expired can no longer be recomputed."""
    if patient.sealed_before is None:
        return float("-inf")
    sealed_s = patient.sealed_before.timestamp()
    stays = Sighting.objects.filter(patient=patient, source__in=STAY_SOURCES, start_s__lt=sealed_s, end_s__gt=sealed_s)
    return stays.aggregate(end_s=Max("end_s"))["end_s"] or sealed_s


def changes_to(row: Model, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if getattr(row, name) != value}


def sightings_replace(stored: Iterable[Sighting], fresh: Iterable[Sighting], fields: Sequence[str]) -> list[Span]:
    """Makes the stored rows agree with the fresh ones in these fields. Returns the spans that changed."""
    old = {(row.source, row.start_s, row.key): row for row in stored}
    created, updated, spans = [], [], []
    for row in fresh:
        before = old.pop((row.source, row.start_s, row.key), None)
        if before is None:
            created.append(row)
            spans.append((row.start_s, row.end_s))
        elif changes := changes_to(before, {name: getattr(row, name) for name in fields}):
            updated.append((before.id, changes))
            spans.append((row.start_s, max(row.end_s, before.end_s)))
    for gone in batches(row.id for row in old.values()):
        Sighting.objects.filter(id__in=gone).delete()
    for updates in batches(updated):
        with transaction.atomic():
            for row_id, changes in updates:
                Sighting.objects.filter(id=row_id).update(**changes)
    for rows in batches(created):
        Sighting.objects.bulk_create(rows)
    return spans + [(row.start_s, row.end_s) for row in old.values()]
