"""What the knowledge base is built from: plain values, so that it needs no other app's models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time


@dataclass(frozen=True, slots=True)
class MediaRecord:
    id: str
    kind: str  # photo, audio, video or text
    description: str = ""


@dataclass(frozen=True, slots=True)
class PersonRecord:
    id: str
    name: str
    kinship: str = ""
    trust: float | None = None
    media: Sequence[MediaRecord] = ()


@dataclass(frozen=True, slots=True)
class PlaceRecord:
    id: str
    name: str = ""  # Only a confirmed name; a guess is no knowledge.
    type: str = ""  # A key of place_types
    lat: float | None = None
    lon: float | None = None
    media: Sequence[MediaRecord] = ()


@dataclass(frozen=True, slots=True)
class EventRecord:
    id: str
    begin: datetime | None = None  # Aware, in the zone of the place
    end: datetime | None = None
    approximate: bool = False  # Begin and end only bound it, as in "summer 1968"
    description: str = ""
    place_id: str | None = None
    person_ids: Sequence[str] = ()
    media: Sequence[MediaRecord] = ()
    confirmed: bool = False
    alone: bool = False  # Someone has said that nobody else was there


@dataclass(frozen=True, slots=True)
class RoutineRecord:
    id: str
    name: str
    period: str
    weekdays: Sequence[int] = ()  # Monday is 0
    start: time | None = None
    place_id: str | None = None
    place_type: str = ""  # For a habit at a kind of place
    person_ids: Sequence[str] = ()
    event_ids: Sequence[str] = ()
    next_ids: Sequence[str] = ()  # The routines that this one is before
    confirmed: bool = False


@dataclass(slots=True)
class Records:
    events: list[EventRecord] = field(default_factory=list)
    places: list[PlaceRecord] = field(default_factory=list)
    people: list[PersonRecord] = field(default_factory=list)
    routines: list[RoutineRecord] = field(default_factory=list)
