from apps.events.models.claims import Claim, ClaimKind, Review
from apps.events.models.events import Event, Origin, State
from apps.events.models.places import Place

__all__ = ["Claim", "ClaimKind", "Event", "Origin", "Place", "Review", "State"]
