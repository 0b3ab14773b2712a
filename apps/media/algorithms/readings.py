from dataclasses import dataclass
from datetime import datetime

from apps.media.algorithms.clock import Clock
from apps.media.algorithms.file_names import Origin


@dataclass(frozen=True, slots=True)
class Readings:
    """What a picture or a recording says of itself, before its name and its sidecar are heard."""

    width: int | None = None  # as shown, after rotation
    height: int | None = None
    duration_s: float | None = None
    clock: Clock | None = None
    gps_time: datetime | None = None
    position: tuple[float, float] | None = None
    origin: Origin = "unknown"
