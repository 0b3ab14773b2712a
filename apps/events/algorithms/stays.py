"""Stays: the stretches of a track that were spent in one place."""

from dataclasses import dataclass

import numpy as np

from apps.core.fixes import Fixes
from apps.events.algorithms.silences import with_waits, speed_after_m_s
from apps.events.algorithms.stillness import point_weights, still_spells
from apps.events.algorithms.strays import without_coarse, without_strays
from apps.events.algorithms.track import Track, reduce_ranges, to_degrees

SILENCE_S = 20 * 60


@dataclass(frozen=True, slots=True)
class Settings:
    shortest_s: float = 300
    eagerness: float = 0  # From -1 (only clear stays) to 1 (anything plausible).


@dataclass(frozen=True, slots=True)
class Stay:
    start_s: float
    end_s: float
    lat: float
    lon: float
    radius_m: float
    inferred_s: float  # Time bridged across a silent phone.
    ongoing: bool
    confidence: float


DEFAULTS = Settings()


def detect_stays(fixes: Fixes, settings: Settings = DEFAULTS) -> list[Stay]:
    if len(fixes) < 2:
        return []
    track, added = with_waits(without_strays(without_coarse(Track.of(fixes))))
    spells = still_spells(track, point_weights(track))
    start, end = track.time_s[spells.first], track.time_s[spells.last]
    step_s = np.diff(track.time_s)
    inferred = reduce_ranges(np.add, np.where(added[1:] | (step_s > SILENCE_S), step_s, 0), spells.first, spells.last)
    columns = (
        start,
        end,
        *to_degrees(spells.centre),
        spells.accuracy_m,
        inferred,
        spells.last == len(track) - 1,
        1 - np.exp((start - end) / 600),
    )
    return [
        Stay(*row) for row in zip(*(c.tolist() for c in columns), strict=True) if row[1] - row[0] >= settings.shortest_s
    ]
