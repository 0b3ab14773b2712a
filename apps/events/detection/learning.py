"""Learns from what carers confirm, dismiss, add, merge and split."""

from bisect import bisect_left
from dataclasses import asdict, dataclass

import numpy as np
from django.db import transaction
from django.db.models import Q

from apps.core.dates import Precision
from apps.events.algorithms.personal import ALWAYS_KEPT_S, learn
from apps.events.algorithms.photo_groups import adapt_weights, pause_evidence
from apps.events.algorithms.stays import Stay
from apps.events.algorithms.track import Flags, Indices
from apps.events.algorithms.visits import overlap_s
from apps.events.detection.picturing import picture_columns, pictures_between
from apps.events.detection.run import everything_redetect
from apps.events.detection.spans import DAY_S, Span, widened
from apps.events.models import Claim, ClaimKind, Detection, Event, Origin, Sighting, State
from apps.events.models.detection import STAY_FIELDS
from apps.patients.models import Patient

# People change, so it learns from the latest stops only. That also bounds the work.
MOST_STOPS = 1500
MOST_OCCASIONS = 100


@dataclass(frozen=True)
class Lessons:
    stops: list[Stay]
    labelled: Indices
    counts: Flags


def lessons_of(patient: Patient) -> Lessons:
    """The stops away from home, in order, and what carers have decided about some of them."""
    away = Sighting.objects.filter(patient=patient, source=Origin.STAY, at_home=False, ongoing=False)
    rows = away.order_by("-start_s").values_list(*STAY_FIELDS)[:MOST_STOPS]
    stops = [stop for stop in (Stay(*row) for row in rows) if stop.duration_s < ALWAYS_KEPT_S][::-1]
    starts, ends = [stop.start_s for stop in stops], [stop.end_s for stop in stops]
    verdicts = {}
    # The narrower decision is the more exact one, so it comes last.
    for span, counts in sorted(_decisions(patient), key=lambda one: (one[0][0] - one[0][1], one)):
        for index in range(bisect_left(ends, span[0]), bisect_left(starts, span[1])):
            if overlap_s(span, (starts[index], ends[index])) >= stops[index].duration_s / 2:
                verdicts[index] = counts
    labelled = sorted(verdicts)
    return Lessons(stops, np.array(labelled, dtype=np.intp), np.array([verdicts[i] for i in labelled], dtype=bool))


def _decisions(patient: Patient) -> list[tuple[Span, bool]]:
    kinds = (ClaimKind.HAPPENED, ClaimKind.MERGE)
    decided = Claim.objects.standing().filter(patient=patient, by_carer=True, kind__in=kinds).values("event_id")
    events = Event.objects.filter(id__in=decided, precision=Precision.TIME).order_by("-start")[:MOST_STOPS]
    return [
        ((start.timestamp(), end.timestamp()), state != State.DELETED)
        for start, end, state in events.values_list("start", "end", "state")
        if start and end
    ]


def detection_learn(*, patient: Patient) -> None:
    """Detects everything again if what was learned has changed."""
    detection, lessons = Detection.of(patient), lessons_of(patient)
    model = learn(lessons.stops, lessons.labelled, lessons.counts, detection.settings) if detection.learns else None
    values = {
        "learned": asdict(model) if model else {},
        "photo_weights": _photo_weights(patient) if detection.learns else [],
        "decision_count": len(lessons.labelled),
    }
    with transaction.atomic():
        if (values["learned"], values["photo_weights"]) != (detection.learned, detection.photo_weights):
            everything_redetect(patient=patient)
        Detection.objects.update_or_create(patient=patient, defaults=values)


def _photo_weights(patient: Patient) -> list[float]:
    """In an occasion that a carer has merged, split or confirmed, no pause ended it but those at its ends."""
    said = Claim.objects.standing().filter(patient=patient, by_carer=True)
    occasions = Event.objects.filter(patient=patient, origins=[Origin.PHOTOS], precision=Precision.TIME)
    regrouped = said.filter(kind__in=(ClaimKind.MERGE, ClaimKind.SPLIT), event__in=occasions)
    if not regrouped.exists():
        return []
    decided = said.filter(kind__in=(ClaimKind.SPLIT, ClaimKind.HAPPENED)).values("event_id")
    settled = occasions.active().filter(Q(id__in=decided) | Q(id__in=regrouped.values("event__merged_into")))
    pauses = {}
    for start, end in settled.order_by("-start", "id").values_list("start", "end")[:MOST_OCCASIONS]:
        assert start and end
        own = start.timestamp(), end.timestamp()
        time_s, _, lat, lon = picture_columns(pictures_between(patient, widened(own, DAY_S)))
        inside = (own[0] <= time_s) & (time_s <= own[1])
        evidence = pause_evidence(time_s, lat, lon) if len(time_s) > 1 else np.empty(0)
        for index in np.flatnonzero(inside[:-1] | inside[1:]):
            pauses[time_s[index]] = evidence[index], inside[index] != inside[index + 1]
    return adapt_weights(*map(np.array, zip(*pauses.values(), strict=True))) if pauses else []
