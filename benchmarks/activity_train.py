"""Rebuilds apps/wellbeing/algorithms/learned/ from labelled recordings.

python -m benchmarks.activity_train DATA_DIR
"""

import csv
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from apps.wellbeing.algorithms import parameters
from apps.wellbeing.algorithms.activity import Activity
from apps.wellbeing.algorithms.falls import Impact, impacts
from apps.wellbeing.algorithms.motion import RATE_HZ, Motion, stretches
from apps.wellbeing.algorithms.training import Choice, Examples, choose_checklist, choose_classifier, examples
from apps.wellbeing.readers.recording import path_recording


@dataclass(frozen=True)
class Session:
    person: str
    motion: Motion
    spans: list[tuple[float, float, Activity]]  # without the transitions

    def labels_at(self, time_s: Any) -> Any:
        labels = np.zeros(len(time_s), dtype=int)
        for start_s, end_s, activity in self.spans:
            labels[(time_s >= start_s) & (time_s < end_s)] = activity
        return labels


@dataclass(frozen=True)
class Trial:
    person: str
    fell: bool
    motion: Motion

    def impacts(self) -> list[Impact]:
        return [impact for stretch in stretches(self.motion) for impact in impacts(stretch)]


def person_of(path: Path) -> str:
    return re.findall(r"subject\d+", path.name)[0]


def sessions_in(data: Path) -> list[Session]:
    found = []
    for path in sorted(data.glob("activity/*.csv.gz")):
        rows = csv.DictReader(path.with_name(path.name.replace(".csv.gz", ".labels.csv")).read_text().splitlines())
        named = [(float(row["start"]), float(row["end"]), row["activity"].replace("laying", "lying")) for row in rows]
        spans = [(start, end, Activity[name.upper()]) for start, end, name in named if "_to_" not in name]
        found.append(Session(person_of(path), path_recording(path).motion, spans))
    return found


def trials_in(data: Path) -> list[Trial]:
    paths = sorted(data.glob("falls/*.csv.gz"))
    return [Trial(person_of(path), path.name.startswith("F"), path_recording(path).motion) for path in paths]


def examples_of(sessions: list[Session]) -> list[Examples]:
    found: list[Examples] = []
    for session in sessions:
        for stretch in stretches(session.motion):
            middles_s = stretch.start_s + np.arange(0, len(stretch.accel), RATE_HZ) / RATE_HZ + 0.5
            found += examples(session.person, stretch, session.labels_at(middles_s))
    return found


def choose_all(parts: list[Examples]) -> dict[str, Choice]:
    return {stage: choose_classifier([part for part in parts if part.stage == stage]) for stage in parameters.STAGES}


def main(data: Path) -> None:
    choices = choose_all(examples_of(sessions_in(data)))
    for stage, choice in choices.items():
        print(f"{stage}: {choice.name}", *(f"{kind} {share:.1%}" for kind, share in choice.accuracy.items()), sep="; ")
    parameters.save_models({stage: choice.arrays for stage, choice in choices.items()})
    parameters.save_checklist(choose_checklist([(trial.fell, trial.impacts()) for trial in trials_in(data)]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
