"""Everything that was learned from recordings. `python -m benchmarks.activity_train` rebuilds the files."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from apps.wellbeing.algorithms.classifiers import Arrays
from apps.wellbeing.algorithms.falls import SIGNS, Checklist

FOLDER = Path(__file__).parent / "learned"
# `posture_on_belt` serves until the wearer has walked, when the way the device is turned can only be assumed.
# `gait_brief` serves for a short bout alone: it may be all stairs, which give another idea of "forward".
STAGES = ("gait", "gait_brief", "posture", "posture_on_belt")
Models = Mapping[str, Arrays]


@cache
def models() -> Models:
    return {stage: dict(np.load(FOLDER / f"{stage}.npz", allow_pickle=False)) for stage in STAGES}


def save_models(fitted: Models) -> None:
    for stage in STAGES:
        np.savez_compressed(FOLDER / f"{stage}.npz", **fitted[stage])


@cache
def checklist() -> Checklist:
    stored = json.loads((FOLDER / "falls.json").read_text())
    none_at, full_at = (np.array([stored["signs"][sign][end] for sign in SIGNS]) for end in ("none_at", "full_at"))
    return Checklist(none_at, full_at, stored["points_needed"])


def save_checklist(chosen: Checklist) -> None:
    signs = {
        sign: {"none_at": round(none_at, 3), "full_at": round(full_at, 3)}
        for sign, none_at, full_at in zip(SIGNS, chosen.none_at, chosen.full_at, strict=True)
    }
    stored = {"points_needed": round(chosen.needed, 3), "signs": signs}
    (FOLDER / "falls.json").write_text(json.dumps(stored, indent=2) + "\n")
