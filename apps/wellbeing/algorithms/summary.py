"""From an activity for each second of a day to the figures that a carer reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from apps.wellbeing.algorithms.activity import ACTIVE, Activity
from apps.wellbeing.algorithms.features import tremor_by_second
from apps.wellbeing.algorithms.motion import Stretch, runs

STIRRED = 0x80  # Added to the code of a second in which the device moved at all.
STIRRED_ABOVE = 0.15
NOT_WORN_AFTER_S = 90 * 60
LONG_SPELL_S = 60 * 60
BREAK_S = 60  # Anything shorter is a fidget, not getting up.
WAKING_HOURS = (7, 22)  # A wrist cannot tell sleep from sitting.


@dataclass(frozen=True, slots=True)
class Summary:
    worn_s: int
    active_s: int
    sitting_s: int
    long_spells: list[tuple[int, int]]  # seconds since the day began


def coded(stretch: Stretch, labels: Any) -> Any:
    return (labels | np.where(tremor_by_second(stretch) > STIRRED_ABOVE, STIRRED, 0)).astype(np.uint8)


def summarise(codes: Any) -> Summary:
    labels, unstirred = codes % STIRRED, codes < STIRRED
    for start, stop in zip(*runs(unstirred), strict=True):
        if unstirred[start] and np.count_nonzero(labels[start:stop]) >= NOT_WORN_AFTER_S:
            labels[start:stop] = Activity.UNKNOWN  # It lay on a table.
    hour = np.arange(len(codes)) // 3600
    awake = (hour >= WAKING_HOURS[0]) & (hour < WAKING_HOURS[1])
    sitting = (labels == Activity.SITTING) | ((labels == Activity.RESTING) & awake)
    seconds = np.flatnonzero(sitting)
    spells = np.split(seconds, np.flatnonzero(np.diff(seconds) > BREAK_S) + 1)
    long_spells = [(int(spell[0]), int(spell[-1]) + 1) for spell in spells if len(spell) >= LONG_SPELL_S]
    return Summary(int(np.count_nonzero(labels)), int(np.isin(labels, ACTIVE).sum()), len(seconds), long_spells)
