"""Telling cheaply whether the diary has changed in a way that could open or fill a gap.

A live phone starts the pipeline every time a stay grows, and nothing is asked about a stay until it is over.
"""

import hashlib

from django.db.models import Count, Max, Q

from apps.events.models import Claim, Event, Place, Review
from apps.media.models import Media
from apps.patients.models import Patient
from apps.routines.models import Routine

LATEST_EVENTS = 20


def diary_fingerprint(patient: Patient) -> str:
    """What it overlooks, such as an old stay that grew longer, the hourly round finds."""
    events = Event.objects.listed().filter(patient=patient, is_ongoing=False)
    latest = events.exclude(end=None).order_by("-end", "id")[:LATEST_EVENTS]
    flags = {name: Count("id", Q(**{name: True})) for name in ("is_screened", "is_held", "is_confirmed")}
    facts = [
        events.aggregate(all=Count("id"), placed=Count("place"), newest=Max("created_at"), **flags),
        list(latest.values_list("id", "start", "end", "place", "confidence", "detected_media_ids")),
        Claim.objects.filter(patient=patient).aggregate(
            all=Count("*"), withdrawn=Count("withdrawn_at"), accepted=Count("review", Q(review=Review.ACCEPTED))
        ),
        [model.objects.filter(patient=patient).count() for model in (Media, Place)],
        Routine.objects.filter(patient=patient).confirmed().count(),
    ]
    return hashlib.sha256(repr(facts).encode()).hexdigest()
