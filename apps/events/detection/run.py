"""Detection in order: stays, places, pictures, events. Each step writes only what differs, so it can be repeated."""

from collections.abc import Sequence

from apps.core.batches import batches
from apps.events.detection.picturing import pictures_update
from apps.events.detection.placing import places_prune, places_update
from apps.events.detection.reconcile import events_reconcile
from apps.events.detection.spans import ALL_TIME, Span, joined, moments
from apps.events.detection.staying import stays_update
from apps.events.models import Detection
from apps.ingestion.changes import changes_note
from apps.ingestion.models import Change
from apps.patients.models import Patient


def changes_detect(*, patient: Patient, thorough: bool = False) -> bool:
    """Deals with every noted change. Returns whether the diary has news for the later stages."""
    changes = list(Change.objects.filter(patient=patient))
    spans = joined((change.start.timestamp(), change.end.timestamp()) for change in changes)
    detection = Detection.of(patient)
    restayed, moved = stays_update(patient, detection, spans) if spans else ([], False)
    # A run that was cut short may have written sightings that the events do not show yet.
    news = _follow(patient, detection, [ALL_TIME] if thorough else spans + restayed, moved=moved or thorough)
    for ids in batches(change.id for change in changes):
        Change.objects.filter(id__in=ids).delete()
    return news


def places_detect(*, patient: Patient, thorough: bool = False) -> bool:
    """After a place was named, merged or made home."""
    return _follow(patient, Detection.of(patient), [ALL_TIME] if thorough else [], moved=True)


def everything_redetect(*, patient: Patient) -> None:
    changes_note(patient=patient, spans=[moments(ALL_TIME)])


def _follow(patient: Patient, detection: Detection, spans: Sequence[Span], *, moved: bool) -> bool:
    # Which pictures make an event of their own depends on which stays were at home.
    touched = [*spans, *(places_update(patient) if moved else [])]
    results = [pictures_update(patient, detection, span) for span in joined(touched)]
    touched += [span for changed, _ in results for span in changed]
    if any(pictures_moved for _, pictures_moved in results):
        moved = True
        touched += places_update(patient)
    news = [events_reconcile(patient, span) for span in joined(touched)]
    if moved:
        places_prune(patient)
    return any(news)
