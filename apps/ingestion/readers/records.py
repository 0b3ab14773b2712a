"""What files hold besides fixes."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Visit:
    """A stay as another product detected it."""

    start_s: float
    end_s: float
    lat: float
    lon: float
    name: str = ""
    address: str = ""
    place_key: str = ""  # the exporter's id of the place
    label: str = ""  # "home", "work" or nothing
    level: int = 0  # Above 0, it overlaps another visit: a shop within a mall.


@dataclass(frozen=True, slots=True)
class Exchange:
    """A call that was answered, or a message. Its words are never read."""

    time_s: float
    kind: str  # "call" or "message"
    address: str
    name: str


@dataclass(frozen=True, slots=True)
class Sidecar:
    """What an export says about a picture that is stored beside it."""

    title: str = ""
    taken_s: float | None = None
    is_upload_time: bool = False  # Where Google knew no better, it gives the time of the upload.
    lat: float | None = None
    lon: float | None = None
    description: str = ""
    people: tuple[str, ...] = ()
    trashed: bool = False
    by_someone_else: bool = False


@dataclass(frozen=True, slots=True)
class Post:
    time_s: float
    text: str
    place_name: str
    lat: float | None
    lon: float | None
    people: tuple[str, ...]
    media_paths: tuple[str, ...]  # from the root of the archive


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One occurrence of a calendar entry."""

    key: str  # stays the same when it is moved
    start: datetime
    end: datetime
    all_day: bool
    title: str
    location: str
    attendees: tuple[str, ...]  # names and email addresses
    cancelled: bool
    revised_s: float  # Of two copies, the higher is the newer.
