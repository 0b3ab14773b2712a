"""Brings photos' clocks into line with the track, and tells detection about them."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np

from apps.core.fixes import Fixes
from apps.ingestion.changes import changes_note
from apps.ingestion.tracks import track_read
from apps.media.models import Media
from apps.media.rezoning import media_rezone
from apps.patients.models import Patient

_SAME_ZONE_WITHIN = timedelta(hours=3)


def photos_rezone(*, patient: Patient, start: datetime, end: datetime) -> None:
    """For a period whose track or photos have changed. Tracks are read only around photos that need them."""

    @cache
    def track_around(midnight: datetime) -> Fixes:
        return track_read(patient, midnight - _SAME_ZONE_WITHIN, midnight + timedelta(days=1) + _SAME_ZONE_WITHIN)

    def position_at(at: datetime) -> tuple[float, float] | None:
        fixes = track_around(at.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0))
        gaps_s = np.abs(fixes.time_s - at.timestamp())
        if not len(fixes) or gaps_s.min() > _SAME_ZONE_WITHIN.total_seconds():
            return None
        return float(fixes.lat[gaps_s.argmin()]), float(fixes.lon[gaps_s.argmin()])

    moved = media_rezone(patient=patient, start=start, end=end, position_at=position_at)
    changes_note(patient=patient, spans=[(at, at) for at in moved])


def photos_note(*, patient: Patient, media: Iterable[Media]) -> None:
    """For photos that have just been stored."""
    spans = []
    for one in media:
        if one.start and one.end:
            spans.append((one.start, one.end))
            if one.camera_time:
                photos_rezone(patient=patient, start=one.start, end=one.end)
    changes_note(patient=patient, spans=spans)
