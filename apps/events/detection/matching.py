"""Which existing event each sighting continues. No rows are touched."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from apps.core.dates import Precision
from apps.core.geo import distance_m
from apps.events.algorithms.visits import overlap_s
from apps.events.detection.spans import Span, hull, widened
from apps.events.models import Event, Origin, Sighting, State

ELSEWHERE_M = 500
# Gives an instant, such as a burst of pictures, some length to overlap with.
PADDING_S = 30


@dataclass
class Known:
    """An event, and the sightings that it is found to stand for."""

    event: Event
    is_spoken_of: bool
    pieces: list[Sighting] = field(default_factory=list)

    @property
    def is_deleted(self) -> bool:
        return self.event.state == State.DELETED

    @property
    def is_by_hand(self) -> bool:
        return self.event.detected_start is None

    @property
    def span(self) -> Span:
        event = self.event
        start, end = (event.start, event.end) if self.is_by_hand else (event.detected_start, event.detected_end)
        assert start and end
        return start.timestamp(), end.timestamp()


@dataclass(frozen=True)
class Pair:
    known: Known
    index: int  # of the sighting
    of_both: float  # The overlap as a share of their union,
    of_event: float  # of the event,
    of_sighting: float  # and of the sighting.


def match(known: list[Known], sightings: list[Sighting]) -> list[tuple[Sighting, list[Event]]]:
    """Fills in `pieces`, and returns the sightings left over, each with the spoken-of events that it overlaps.

    Sightings are in order. What people have spoken of chooses first, then what was deleted, then the rest.
    """
    pairs = sorted(_pairs(known, sightings), key=lambda pair: (-pair.of_both, pair.index, pair.known.event.created_at))
    left = dict(enumerate(sightings))

    def give(pair: Pair) -> None:
        pair.known.pieces.append(left.pop(pair.index))

    spoken = [pair for pair in pairs if pair.known.is_spoken_of and not pair.known.is_deleted]
    for pair in spoken:
        if pair.index in left and not pair.known.pieces and _continues(pair, left[pair.index]):
            give(pair)
    for pair in spoken:
        if pair.index in left and pair.of_sighting >= 0.5 and _adjoins(pair.known, left[pair.index], sightings):
            give(pair)
    for pair in pairs:
        if pair.index in left and pair.known.is_deleted and max(pair.of_event, pair.of_sighting) >= 0.5:
            give(pair)
    for pair in pairs:
        if pair.index in left and not pair.known.is_spoken_of and not pair.known.pieces:
            give(pair)

    overlapped: dict[int, list[Event]] = {index: [] for index in left}
    for pair in spoken:
        overlapped.get(pair.index, []).append(pair.known.event)
    return [(sighting, overlapped[index]) for index, sighting in left.items()]


def _pairs(known: list[Known], sightings: list[Sighting]) -> Iterator[Pair]:
    starts = [sighting.start_s for sighting in sightings]
    latest_ends = list(accumulate((sighting.end_s for sighting in sightings), max))
    by_key = {sighting.key: index for index, sighting in enumerate(sightings) if sighting.key}
    for one in known:
        if one.event.detected_key in by_key:
            yield Pair(one, by_key[one.event.detected_key], 2, 1, 1)
            continue
        span = widened(one.span, PADDING_S)
        for index in range(bisect_left(latest_ends, span[0]), bisect_right(starts, span[1])):
            seen = widened((sightings[index].start_s, sightings[index].end_s), PADDING_S)
            shared_s = overlap_s(span, seen)
            if shared_s >= 2 * PADDING_S and _compatible(one, sightings[index]):
                lengths = (end_s - start_s for start_s, end_s in (hull([span, seen]), span, seen))
                yield Pair(one, index, *(shared_s / length_s for length_s in lengths))


def _compatible(known: Known, sighting: Sighting) -> bool:
    event = known.event
    if Precision.DAY in (sighting.precision, event.detected_precision) or (sighting.key and event.detected_key):
        return False
    # A party at home and the day at home around it are two things.
    was_stay = not known.is_by_hand and (event.detected_background or bool({"stay", "visit"} & set(event.origins)))
    if (sighting.at_home and not was_stay) or (event.detected_background and not sighting.is_stay):
        return False
    lat, lon = (event.lat, event.lon) if known.is_by_hand else (event.detected_lat, event.detected_lon)
    if lat is None or lon is None or sighting.lat is None or sighting.lon is None:
        return True
    walks = sighting.source == Origin.PHOTOS and Origin.PHOTOS in event.origins
    return walks or distance_m(lat, lon, sighting.lat, sighting.lon) < ELSEWHERE_M + sighting.radius_m


def _continues(pair: Pair, sighting: Sighting) -> bool:
    if pair.known.is_by_hand:
        return pair.of_both >= 0.5 or (not sighting.is_stay and pair.of_sighting >= 0.5)
    return max(pair.of_event, pair.of_sighting) >= 0.5


def _adjoins(known: Known, sighting: Sighting, sightings: list[Sighting]) -> bool:
    """Whether it is a further piece of what someone has treated as one event, with no other stay in between."""
    if not known.pieces or sighting.key or any(piece.is_stay != sighting.is_stay for piece in known.pieces):
        return False
    pieces = [*known.pieces, sighting]
    if not sighting.is_stay:
        return True
    start_s, end_s = hull((piece.start_s, piece.end_s) for piece in pieces)
    first, stop = (bisect_left(sightings, time_s, key=lambda row: row.start_s) for time_s in (start_s, end_s))
    return all(row.place_id == sighting.place_id for row in sightings[first:stop] if row.is_stay)
