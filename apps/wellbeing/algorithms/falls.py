"""Possible falls: find impacts, merge neighbouring peaks, and judge the seconds around each by a checklist of signs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from apps.core.geo import Floats
from apps.wellbeing.algorithms.motion import GRAVITY, RATE_HZ, Stretch, length, moving_mean, tremor, unit

Worn = Literal["waist", "wrist"]

IMPACT_ABOVE = 2 * GRAVITY
MERGE_WITHIN_S = 2
STILL_BELOW = 0.35  # m/s² of tremor about the mean
STILL_WITHIN_S = 5  # The time allowed for coming to rest.
STILL_FOR_S = 30
SIGNS = (
    "tumble",
    "violence",
    "shaking_in_all_directions",
    "weight_before",
    "activity_before",
    "turn",
    "furthest_turn",
    "calm_after",
    "along_forearm_range",
    "along_forearm_before",
    "across_wrist_mean",
)


@dataclass(frozen=True, slots=True)
class Checklist:
    """Each sign earns nothing at `none_at`, a full point at `full_at`, and a share in between."""

    none_at: Floats
    full_at: Floats
    needed: float

    def points(self, signs: Floats) -> Any:
        return np.clip((signs - self.none_at) / (self.full_at - self.none_at), 0, 1).sum(axis=-1)


@dataclass(frozen=True, slots=True)
class Impact:
    time_s: float
    strength: float
    signs: Floats  # in the order of SIGNS
    still_after: bool


def find_falls(stretch: Stretch, worn: Worn, checklist: Checklist) -> list[Impact]:
    if worn == "wrist":
        return [impact for impact in impacts(stretch) if checklist.points(impact.signs) >= checklist.needed]
    return [impact for impact in impacts(stretch) if _trunk_fell(dict(zip(SIGNS, impact.signs, strict=True)))]


def _trunk_fell(signs: dict[str, float]) -> bool:
    """The trunk, unlike a wrist, does not turn over in daily life: a hard knock, a new posture and a pause suffice."""
    return signs["turn"] > 50 and signs["calm_after"] < np.log(STILL_BELOW)


def impacts(stretch: Stretch) -> Iterator[Impact]:
    accel = stretch.accel
    magnitude = length(accel)
    peaks = np.flatnonzero(magnitude > IMPACT_ABOVE)
    if not len(peaks):
        return
    strength = moving_mean(np.abs(magnitude - GRAVITY), RATE_HZ // 2)
    shaking = tremor(accel)
    pose = moving_mean(accel, RATE_HZ // 5)
    taken, merged, reach = np.zeros(len(accel), dtype=bool), [], MERGE_WITHIN_S * RATE_HZ
    for peak in peaks[np.argsort(-strength[peaks], kind="stable")]:
        if not taken[peak]:
            taken[max(peak - reach, 0) : peak + reach] = True
            merged.append(peak)
    for peak in sorted(merged):
        after = shaking[peak + STILL_WITHIN_S * RATE_HZ :][: STILL_FOR_S * RATE_HZ]
        # Someone on the floor may stir, so a fifth of the time is allowed to be restless.
        still = len(after) == STILL_FOR_S * RATE_HZ and np.mean(after < STILL_BELOW) > 0.8
        signs = _signs(peak, accel, pose, shaking)
        yield Impact(stretch.start_s + peak / RATE_HZ, float(strength[peak]), signs, bool(still))


def _signs(peak: int, accel: Floats, pose: Floats, shaking: Floats) -> Floats:
    def part(signal: Floats, from_s: float, to_s: float) -> Floats:
        start = min(max(peak + int(from_s * RATE_HZ), 0), len(signal) - 5)
        return signal[start : max(start + 5, peak + int(to_s * RATE_HZ))]

    def spreads(within_s: float) -> Floats:
        near = part(accel, -within_s, within_s)
        near = near - near.mean(axis=0)
        return np.sqrt(np.linalg.eigvalsh(near.T @ near / len(near)) + 1e-3)

    def degrees(cosine: float) -> float:
        return np.degrees(np.arccos(min(max(cosine, -1), 1)))

    before, after = unit(part(accel, -3, -1).mean(axis=0)), unit(part(accel, 1.5, 3.5).mean(axis=0))
    around = part(accel, -1, 1)
    return np.array(
        [
            spreads(0.3)[0],
            np.log(spreads(0.5)).sum(),
            spreads(1)[0],
            length(part(accel, -1, -0.2)).mean(),
            np.log(part(shaking, -3, -1.2).mean() + 0.05),
            degrees(before @ after),
            degrees((unit(part(pose, -0.7, 0.7)) @ after).min()),
            np.log(part(shaking, 0.8, 3).min() + 0.05),
            # A watch's x axis lies along the forearm, and its sign depends on the wrist; y is the same on both.
            np.ptp(around[:, 0]),
            abs(before[0]),
            around[:, 1].mean(),
        ]
    )
