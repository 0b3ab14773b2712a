"""Stays: the stretches of a track that were spent in one place."""

from dataclasses import dataclass

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import Floats
from apps.events.algorithms.confidence import stay_confidence, stay_evidence
from apps.events.algorithms.silences import usual_speed_m_s, with_waits
from apps.events.algorithms.stillness import COARSE_S, SAME_GROUNDS_M, SAME_PLACE_M, STANDING_S, Spells, still_spells
from apps.events.algorithms.strays import COARSE_M, with_seen_accuracy, without_coarse, without_strays
from apps.events.algorithms.track import Flags, Indices, Track, length, reduce_ranges, to_degrees

SILENCE_S = 20 * 60
FASTEST_M_S = 35
LONGEST_STRIDE_M = 700
ERRAND_ALLOWANCE_S = 100
LONGEST_ERRAND_S = 3600


@dataclass(frozen=True, slots=True)
class Settings:
    shortest_s: float = 300
    eagerness: float = 0  # From -1 (only clear stays) to 1 (anything plausible).

    @property
    def least_confidence(self) -> float:
        return 0.35 - self.eagerness * (0.25 if self.eagerness > 0 else 0.45)

    @property
    def looseness(self) -> float:
        return 1 + self.eagerness / 3

    def accepts(self, stop: "Stay") -> bool:
        return stop.errand or (stop.duration_s >= self.shortest_s and stop.confidence >= self.least_confidence)


@dataclass(frozen=True, slots=True)
class Stay:
    start_s: float
    end_s: float
    lat: float
    lon: float
    radius_m: float  # How far off the position may be.
    accuracy_m: float  # Of its fixes.
    inferred_s: float  # Time bridged across a silent phone.
    frozen: float  # From 0 to 1: how much it looks like a phone repeating its last position underground.
    ongoing: bool
    errand: bool  # Under the shortest stay, but the only stop of a round trip.
    confidence: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


DEFAULTS = Settings()


def detect_stays(fixes: Fixes, settings: Settings = DEFAULTS) -> list[Stay]:
    return [stop for stop in detect_stops(fixes, settings) if settings.accepts(stop)]


def detect_stops(fixes: Fixes, settings: Settings = DEFAULTS) -> list[Stay]:
    """Every stop, however short or doubtful. They are in order and never overlap."""
    if len(fixes) < 2:
        return []
    track, added = with_waits(with_seen_accuracy(without_strays(without_coarse(Track.of(fixes)))))
    spells = still_spells(track, settings.looseness)
    spells = spells.where(
        (spells.accuracy_m <= COARSE_M) | (track.time_s[spells.last] - track.time_s[spells.first] >= COARSE_S)
    )
    ongoing = (spells.last == spells.last.max(initial=0)) & (track.time_s[-1] - track.time_s[spells.last] < STANDING_S)
    ongoing &= length(spells.centre - track.xyz[:, -1:]) < SAME_PLACE_M + track.accuracy_m[-1]
    ongoing |= spells.last == len(track) - 1
    early_s = np.where(np.isin(spells.first, spells.last), 0, _spare_s(track, spells.first - 1))
    late_s = np.where(np.isin(spells.last, spells.first) | added[spells.last], 0, _spare_s(track, spells.last))
    start_s, end_s = np.ceil(track.time_s[spells.first] - early_s), np.floor(track.time_s[spells.last] + late_s)
    end_s[ongoing] = np.floor(fixes.time_s.max())
    duration_s = end_s - start_s

    step_s = np.diff(track.time_s)
    unheard_s = np.where((step_s > SILENCE_S) | (added[1:] & np.isin(np.arange(1, len(track)), spells.last)), step_s, 0)
    inferred_s = np.minimum(reduce_ranges(np.add, unheard_s, spells.first, spells.last).round(), duration_s)
    accuracy_m, frozen = spells.accuracy_m.round(1), _frozen(track, spells, added).round(2)
    confidence = stay_confidence(stay_evidence(duration_s, inferred_s, accuracy_m, frozen)).round(3)
    credible_s = np.where(confidence >= settings.least_confidence, duration_s, 0)
    errand = _errands(spells, start_s, end_s, credible_s, settings.shortest_s)

    lat, lon = np.round(to_degrees(spells.centre), 6)
    radius_m = np.maximum(accuracy_m, _unseen_m(track, spells, added).round())
    columns = (start_s, end_s, lat, lon, radius_m, accuracy_m, inferred_s, frozen, ongoing, errand, confidence)
    return [Stay(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _unseen_m(track: Track, spells: Spells, added: Flags) -> Floats:
    """A stay known from one fix lies anywhere within the distance that the tracker goes between fixes."""
    lone = added[spells.last] & (spells.last == spells.first + 1)
    sides = np.clip([spells.first - 1, spells.last + 1], 0, len(track) - 1)
    stride_m = np.minimum(*(track.apart_m(side, spells.first) for side in sides))
    return np.where(lone & (stride_m < LONGEST_STRIDE_M), stride_m, 0)


def _spare_s(track: Track, steps: Indices) -> Floats:
    """For steps into or out of a stay: its half of the time that travel leaves over."""
    these, those = np.maximum(steps, 0), np.minimum(steps + 1, len(track) - 1)
    step_s, step_m = track.time_s[those] - track.time_s[these], track.apart_m(these, those)
    spare_s = step_s - step_m / usual_speed_m_s(step_m)
    return np.where(step_s <= 2 * SILENCE_S, np.maximum(spare_s, 0) / 2, 0)


def _frozen(track: Track, spells: Spells, added: Flags) -> Floats:
    """The share of a spell's steps that do not move at all, if the track leaps as it begins or ends."""
    step_m = track.steps_m()
    leaps = np.append((step_m > FASTEST_M_S * np.diff(track.time_s)) & (step_m > 1000), False)
    edges = np.clip([spells.first - 2, spells.first - 1, spells.last, spells.last + 1], 0, len(track) - 1)
    repeats = reduce_ranges(np.add, ((step_m < 1) & ~added[1:]).astype(float), spells.first, spells.last)
    # No tunnel lasts half an hour, and a phone on a table also repeats itself.
    brevity = np.interp(track.time_s[spells.last] - track.time_s[spells.first], [900, 1800], [1, 0])
    return leaps[edges].any(axis=0) * brevity * repeats / (spells.last - spells.first)


def _errands(spells: Spells, start_s: Floats, end_s: Floats, credible_s: Floats, shortest_s: float) -> Flags:
    """The longest stop of each round trip that has no stay: dropping in somewhere was what the trip was for."""
    errand = np.zeros(len(start_s), dtype=bool)
    stays = np.flatnonzero(credible_s >= shortest_s)
    left, back = stays[:-1], stays[1:]
    returned = length(spells.centre[:, left] - spells.centre[:, back]) < SAME_GROUNDS_M
    trips = returned & (back > left + 1) & (start_s[back] - end_s[left] < LONGEST_ERRAND_S)
    for before, after in zip(left[trips], back[trips], strict=True):
        errand[before + 1 + credible_s[before + 1 : after].argmax()] = True
    return errand & (credible_s >= max(shortest_s - ERRAND_ALLOWANCE_S, 1))
