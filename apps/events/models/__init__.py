from apps.events.models.claims import Claim, ClaimKind, Review
from apps.events.models.detection import Detection, Sighting
from apps.events.models.events import Event, Origin, State, TripMode
from apps.events.models.gazetteer import (
    Extract,
    ExtractCell,
    Lookups,
    OverpassCell,
    PlaceArticle,
    PlaceCandidate,
    PlaceRanking,
)
from apps.events.models.places import Place

__all__ = [
    "Claim",
    "ClaimKind",
    "Detection",
    "Event",
    "Extract",
    "ExtractCell",
    "Lookups",
    "Origin",
    "OverpassCell",
    "Place",
    "PlaceArticle",
    "PlaceCandidate",
    "PlaceRanking",
    "Review",
    "Sighting",
    "State",
    "TripMode",
]
