"""A camera's clock with no offset is local time wherever the track says that the person was."""

from collections.abc import Callable
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from apps.core.zones import zone_at
from apps.media.algorithms.clock import Moment
from apps.media.models import Media
from apps.media.storing import detected_update, time_fields
from apps.patients.models import Patient

PositionAt = Callable[[datetime], tuple[float, float] | None]
_WIDEST_SHIFT = timedelta(hours=26)


def media_rezone(*, patient: Patient, start: datetime, end: datetime, position_at: PositionAt) -> list[datetime]:
    """Call it when the track or the photos of a period change. Returns the old and new times of those that moved."""
    moved = []
    near = Media.objects.filter(patient=patient, detected_start__range=(start - _WIDEST_SHIFT, end + _WIDEST_SHIFT))
    for media in near.exclude(camera_time=""):
        at = _local_time(datetime.fromisoformat(media.camera_time), patient.timezone, position_at)
        if media.detected_start and f"{at.tzinfo}" != media.zone:
            moved += [media.detected_start, at]
            fields = time_fields(Moment(at, f"{at.tzinfo}", "exact", "local")) | {"time_source": media.time_source}
            detected_update(media, fields)
    return moved


def _local_time(wall: datetime, home: str, position_at: PositionAt) -> datetime:
    """The first reading that agrees with the track: at that instant, the person was in that zone."""
    at_home = wall.replace(tzinfo=ZoneInfo(home))

    def zone_of_track(at: datetime) -> str:
        position = position_at(at)
        return zone_at(*position, "") if position else ""

    # Read in the wrong zone, the clock may point at an hour when the phone was silent or still at home.
    nearby = (zone_of_track(at_home + timedelta(hours=hours)) for hours in (0, -3, 3, -6, 6, -9, 9, -12, 12))
    readings = (wall.replace(tzinfo=ZoneInfo(zone)) for zone in nearby if zone)
    return next((at for at in readings if zone_of_track(at) == f"{at.tzinfo}"), at_home)
