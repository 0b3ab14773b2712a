"""Gives pictures and posts to the stays that they were made in, and makes sightings of the rest."""

from bisect import bisect_right
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
from django.db.models import Max, Min, Q

from apps.core.dates import Precision, When
from apps.core.geo import Floats, distance_m
from apps.core.zones import zone_at
from apps.events.algorithms.photo_groups import WEIGHTS, group_photos
from apps.events.detection.placing import placing_inputs
from apps.events.detection.sightings import LOOSE_SOURCES, sightings_replace, starting_in, touching
from apps.events.detection.spans import DAY_S, Span, hull, moments, widened
from apps.events.models import Detection, Origin, Sighting
from apps.ingestion.models import Post
from apps.ingestion.observations import people_tagged, posts_between
from apps.ingestion.tracks import track_read
from apps.media.models import Media
from apps.patients.models import Patient

# Pictures are taken at the door too, and camera clocks drift.
SLACK_S = 300
NEAR_M = 250
GROUP_RADIUS_M = 80
CONTENT = ["media_ids", "people_ids", "text", "has_post"]
FIELDS = [*CONTENT, "end_s", "precision", "zone", "lat", "lon", "radius_m", "confidence", "reported_name"]


@dataclass(frozen=True, slots=True)
class Picture:
    id: str
    time_s: float
    local_s: float
    zone: str
    lat: float | None
    lon: float | None


class Stays:
    def __init__(self, rows: list[Sighting]) -> None:
        self.rows, self.starts = rows, [row.start_s for row in rows]

    def holding(self, time_s: float, lat: float | None, lon: float | None) -> Sighting | None:
        """The stay at that time, or nearly, unless the position is somewhere else."""
        index = bisect_right(self.starts, time_s)
        for stay in sorted(self.rows[max(index - 1, 0) : index + 1], key=lambda stay: _outside_s(stay, time_s)):
            if _outside_s(stay, time_s) <= SLACK_S and (
                lat is None or distance_m(lat, lon, stay.lat, stay.lon) < NEAR_M + stay.radius_m  # type: ignore[arg-type]
            ):
                return stay
        return None


def _outside_s(stay: Sighting, time_s: float) -> float:
    return max(stay.start_s - time_s, time_s - stay.end_s)


def pictures_between(patient: Patient, span: Span) -> list[Picture]:
    """The pictures that show where the person was, in order. A scan, or one that a relative sent, does not."""
    rows = Media.objects.filter(
        ~Q(kind=Media.Kind.AUDIO),
        patient=patient,
        start__range=moments(span),
        precision=Precision.TIME,
        origin__in=(Media.Origin.CAMERA, Media.Origin.UNKNOWN),
        contributor=None,
        is_removed=False,
        posts=None,
    )
    return [
        Picture(str(media_id), start.timestamp(), start.timestamp() + _offset_s(start, zone), zone, lat, lon)
        for media_id, start, zone, lat, lon in rows.order_by("start", "sha256").values_list(
            "id", "start", "zone", "lat", "lon"
        )
        if start
    ]


def _offset_s(moment: datetime, zone: str) -> float:
    offset = moment.astimezone(ZoneInfo(zone)).utcoffset()
    return offset.total_seconds() if offset else 0


def picture_columns(pictures: list[Picture]) -> Floats:
    """Rows of time, local time, latitude and longitude; NaN where unknown."""
    return np.array([(one.time_s, one.local_s, one.lat, one.lon) for one in pictures], dtype=float).reshape(-1, 4).T


def pictures_update(patient: Patient, detection: Detection, span: Span) -> tuple[list[Span], bool]:
    """Returns the spans whose sightings changed, and whether places may."""
    # A post is dated by its pictures, which may be far older than it is.
    own = widened(hull([span, *map(_post_span, posts_between(patient, *moments(span)))]), 2 * DAY_S)
    reach = widened(own, 2 * DAY_S)
    stored = [row for row in touching(patient, reach) if row.is_stay]
    stays = Stays([_emptied(row) for row in stored])
    reach = hull([reach, *(widened((row.start_s, row.end_s), SLACK_S) for row in stored)])

    loose = []
    for picture in pictures_between(patient, reach):
        stay = stays.holding(picture.time_s, picture.lat, picture.lon)
        if stay:
            stay.media_ids.append(picture.id)
        if not stay or stay.at_home:
            loose.append(picture)
    fresh = _occasions(patient, detection, loose, own)
    grouped = {media_id for row in fresh for media_id in row.media_ids}
    for stay in stays.rows:
        stay.media_ids = [media_id for media_id in stay.media_ids if media_id not in grouped]
    if pictured := [row for row in (*stays.rows, *fresh) if row.media_ids]:
        tagged = people_tagged(patient, *moments(reach))
        for row in pictured:
            row.people_ids = sorted({str(one) for media_id in row.media_ids for one in tagged.get(UUID(media_id), ())})
    for post in _posts_about(patient, reach):
        fresh += _place_post(patient, post, stays)

    fresh = [row for row in fresh if own[0] <= row.start_s < own[1]]
    before = list(starting_in(patient, own).filter(source__in=LOOSE_SOURCES))
    # The pictures of a stay at the edge may belong to an occasion that lies beyond it.
    inside = [index for index, row in enumerate(stored) if row.end_s >= own[0] and row.start_s <= own[1]]
    changed = sightings_replace([stored[i] for i in inside], [stays.rows[i] for i in inside], CONTENT)
    moved = placing_inputs(before) != placing_inputs(fresh)
    return changed + sightings_replace(before, fresh, FIELDS), moved


def _posts_about(patient: Patient, span: Span) -> list[Post]:
    posts, ends = Post.objects.filter(patient=patient), moments(span)
    pictured = Media.objects.filter(patient=patient, start__range=ends)
    posted = posts.filter(media__in=pictured).aggregate(first=Min("at"), last=Max("at"))
    return posts_between(patient, min(ends[0], posted["first"] or ends[0]), max(ends[1], posted["last"] or ends[1]))


def _emptied(row: Sighting) -> Sighting:
    row = copy(row)
    row.media_ids, row.people_ids, row.text, row.has_post = [], [], "", False
    return row


def _occasions(patient: Patient, detection: Detection, pictures: list[Picture], own: Span) -> list[Sighting]:
    time_s, local_s, lat, lon = picture_columns(pictures)
    rows = []
    for first, stop, confidence in group_photos(time_s, local_s, lat, lon, detection.photo_weights or WEIGHTS):
        start_s, end_s = pictures[first].time_s, pictures[stop - 1].time_s
        row = Sighting(patient_id=patient.id, source=Origin.PHOTOS, start_s=start_s, end_s=end_s, confidence=confidence)
        row.media_ids, row.radius_m = [one.id for one in pictures[first:stop]], GROUP_RADIUS_M
        row.lat, row.lon = _middle(lat[first:stop], lon[first:stop])
        if row.lat is None and own[0] <= start_s < own[1]:
            track = track_read(patient, *moments(widened((start_s, end_s), SLACK_S)))
            row.lat, row.lon = _middle(track.lat, track.lon)
        row.zone = zone_at(row.lat, row.lon, pictures[first].zone)
        rows.append(row)
    return rows


def _middle(lat: Floats, lon: Floats) -> tuple[float, float] | tuple[None, None]:
    """The known position nearest to their median, so that a walk is not placed in the lake that it went round."""
    lat, lon = lat[~np.isnan(lat)], lon[~np.isnan(lat)]
    if not len(lat):
        return None, None
    middle = distance_m(lat, lon, np.median(lat), np.median(lon)).argmin()
    return float(lat[middle]), float(lon[middle])


def _taken(post: Post) -> Span | None:
    times = [one.start.timestamp() for one in post.media.all() if one.start and one.precision == Precision.TIME]
    return (min(times), max(times)) if times and max(times) - min(times) < DAY_S else None


def _post_span(post: Post) -> Span:
    return _taken(post) or (post.at.timestamp(), post.at.timestamp())


def _place_post(patient: Patient, post: Post, stays: Stays) -> list[Sighting]:
    """Adds the post to the stay that it tells of, or returns a sighting of its own."""
    taken, (start_s, end_s) = _taken(post), _post_span(post)
    stay = stays.holding(start_s, post.lat, post.lon) if taken or post.lat is not None else None
    if stay and not stay.at_home:
        row = stay
    else:
        row = Sighting(patient_id=patient.id, source=Origin.POST, key=post.key, start_s=start_s, end_s=end_s)
        row.lat, row.lon, row.reported_name = post.lat, post.lon, post.place_name
        row.zone = zone_at(post.lat, post.lon, patient.timezone)
        if not taken:  # The time of posting says only roughly when it happened.
            local = post.at.astimezone(ZoneInfo(row.zone))
            day = When.period(Precision.DAY, local.year, local.month, local.day, zone=ZoneInfo(row.zone))
            assert day.start and day.end
            row.start_s, row.end_s, row.precision = day.start.timestamp(), day.end.timestamp(), Precision.DAY
    row.has_post, row.text = True, "\n\n".join(filter(None, (row.text, post.text)))
    row.media_ids += sorted(str(one.id) for one in post.media.all() if not one.is_removed)
    row.people_ids += sorted(str(one.id) for one in post.people.all())
    return [] if row is stay else [row]
