"""From a stretch of motion to an activity for each second."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from apps.core.geo import Floats
from apps.wellbeing.algorithms import features, parameters
from apps.wellbeing.algorithms.classifiers import scores
from apps.wellbeing.algorithms.falls import Worn, find_falls
from apps.wellbeing.algorithms.motion import RATE_HZ, Motion, Stretch, runs, stretches

PIECE_S = 3600  # Longer stretches are read piece by piece, which bounds memory.
BRIEF_WALK_S = 30
SWITCH_COST = 4.0  # A change of activity takes more than two confident seconds.


class Activity(IntEnum):
    """These numbers are stored."""

    UNKNOWN = 0
    WALKING = 1
    WALKING_UPSTAIRS = 2
    WALKING_DOWNSTAIRS = 3
    SITTING = 4
    STANDING = 5
    LYING = 6
    # A wrist does not show posture or stairs.
    MOVING = 7
    RESTING = 8


ACTIVE = (Activity.WALKING, Activity.WALKING_UPSTAIRS, Activity.WALKING_DOWNSTAIRS, Activity.MOVING)


@dataclass(frozen=True, slots=True)
class Span:
    start_s: float
    end_s: float
    activity: str


def classify(
    stretch: Stretch, worn: Worn, frame: Floats | None = None, models: parameters.Models | None = None
) -> tuple[Any, Floats | None]:
    """An Activity for each second, and how the device was last turned: pass that as the next stretch's `frame`."""
    labels = []
    for start in range(0, len(stretch.accel), PIECE_S * RATE_HZ):
        piece = Stretch(stretch.start_s + start / RATE_HZ, stretch.accel[start : start + PIECE_S * RATE_HZ])
        moving = features.is_moving(piece)
        if worn == "wrist":
            labels.append(np.where(moving, Activity.MOVING, Activity.RESTING))
            continue
        is_brief = moving.sum() < BRIEF_WALK_S
        frames = None if is_brief and frame is not None else features.body_frames(piece, moving)
        gait = "gait_brief" if is_brief and frame is None else "gait"
        if frames is not None:
            frame = None if is_brief else frames[-1]
        elif frame is not None:
            frames = np.broadcast_to(frame, (len(moving), 2, 3))
        labels.append(_at_waist(piece, moving, frames, gait, models or parameters.models()))
    return np.concatenate(labels).astype(np.uint8), frame


def _at_waist(stretch: Stretch, moving: Any, frames: Floats | None, gait: str, models: parameters.Models) -> Any:
    posture_model = models["posture_on_belt" if frames is None else "posture"]
    frames = features.belt_frames(stretch) if frames is None else frames
    posture, lying = features.posture_features(stretch, frames, moving)
    labels = np.full(len(moving), Activity.LYING)
    upright = ~moving & ~lying
    steps = scores(models[gait], features.gait_features(stretch, frames, moving))
    labels[moving] = Activity.WALKING + _smooth(steps, np.flatnonzero(moving))
    labels[upright] = Activity.SITTING + _smooth(scores(posture_model, posture[upright]), np.flatnonzero(upright))
    return labels


def _smooth(evidence: Floats, seconds: Any) -> Any:
    """The best path through the classes (Viterbi). Switching is free only where the seconds are not consecutive."""
    costs = np.where(np.diff(seconds, prepend=-2) == 1, SWITCH_COST, 0).tolist()
    totals, history = [0.0] * evidence.shape[1], []
    for row, cost in zip(evidence.tolist(), costs, strict=True):
        floor = max(totals) - cost
        totals = [max(total, floor) + score for total, score in zip(totals, row, strict=True)]
        history.append(totals)
    path, state, cost = np.zeros(len(history), dtype=int), 0, 0.0
    for index in range(len(history) - 1, -1, -1):
        best = max(history[index])
        if history[index][state] < best - cost:
            state = history[index].index(best)
        path[index], cost = state, costs[index]
    return path


def spans(motion: Motion, worn: Worn, models: parameters.Models | None = None) -> Iterator[Span]:
    """The recording as spans that never overlap, in order. A possible fall takes the two seconds around its impact."""
    frame, falls = None, len(Activity)
    for stretch in stretches(motion):
        labels, frame = classify(stretch, worn, frame, models)
        for fall in find_falls(stretch, worn, parameters.checklist()):
            second = round(fall.time_s - stretch.start_s)
            labels[max(second - 1, 0) : second + 1] = falls
        for start, stop in zip(*runs(labels), strict=True):
            name = "fall" if labels[start] == falls else Activity(labels[start]).name.lower()
            yield Span(float(stretch.start_s + start), float(min(stretch.start_s + stop, stretch.end_s)), name)
