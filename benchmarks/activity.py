"""Activity on people held out, through the code that `rememberme activity` runs, and its speed.

python -m benchmarks.activity DATA_DIR
"""

import io
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from apps.wellbeing.algorithms.activity import ACTIVE, Activity, spans
from apps.wellbeing.algorithms.motion import RATE_HZ, Motion
from apps.wellbeing.algorithms.parameters import Models
from apps.wellbeing.readers.recording import recording_read
from benchmarks.activity_train import Session, choose_all, examples_of, sessions_in

FOLDS = 5


def conditions(session: Session, rng: np.random.Generator) -> Iterator[tuple[str, Motion]]:
    time_s, accel = session.motion.time_s, session.motion.accel
    yield "as recorded", session.motion
    yield "turned at random", Motion(time_s, accel @ Rotation.random(random_state=rng).as_matrix())
    yield "at 25 Hz", Motion(time_s[::2], accel[::2])
    resting = time_s < min(start_s for start_s, _, activity in session.spans if activity in ACTIVE) - 5
    yield "cut before any walking", Motion(time_s[resting], accel[resting])
    for start_s, end_s, _ in session.spans:
        during = (time_s >= start_s) & (time_s < end_s)
        yield "each labelled span alone", Motion(time_s[during], accel[during])


def found_at(motion: Motion, models: Models) -> Any:
    labels = np.zeros(len(motion.time_s), dtype=int)
    for span in spans(motion, "waist", models):
        during = (motion.time_s >= span.start_s) & (motion.time_s < span.end_s)
        labels[during] = Activity.__members__.get(span.activity.upper(), Activity.UNKNOWN)
    return labels


def accuracy(sessions: list[Session]) -> None:
    people, parts, rng = sorted({s.person for s in sessions}), examples_of(sessions), np.random.default_rng(0)
    results = defaultdict(list)
    for fold in range(FOLDS):
        held_out = people[fold::FOLDS]
        # The choice of model is made afresh in each fold, so it too never sees the people it is scored on.
        choices = choose_all([part for part in parts if part.person not in held_out])
        models = {stage: choice.arrays for stage, choice in choices.items()}
        for session in (session for session in sessions if session.person in held_out):
            for name, motion in conditions(session, rng):
                truth = session.labels_at(motion.time_s)
                person = np.full(len(truth), people.index(session.person))
                results[name].append(np.array([truth, found_at(motion, models), person])[:, truth > 0])
    for name, rows in results.items():
        truth, found, person = np.hstack(rows)
        worst = min(np.mean((truth == found)[person == index]) for index in np.unique(person))
        moving = np.mean(np.isin(truth, ACTIVE) == np.isin(found, ACTIVE))
        print(f"{name}: six {np.mean(truth == found):.1%} (worst person {worst:.1%}), resting or moving {moving:.1%}")
        print("   ", *(f"{Activity(a).name.lower()} {np.mean(found[truth == a] == a):.1%}" for a in np.unique(truth)))


def speed(sessions: list[Session]) -> None:
    accel = np.vstack([session.motion.accel for session in sessions])[: 3600 * RATE_HZ]
    file = io.BytesIO()
    table = np.column_stack((np.arange(len(accel)) / RATE_HZ, accel, accel / 10))
    np.savetxt(file, table, "%.3f", ",", header="time,ax,ay,az,gx,gy,gz", comments="")
    started = time.process_time()
    motion = recording_read(file.getvalue()).motion
    read = time.process_time()
    count = len(list(spans(motion, "waist")))
    print(f"An hour at 50 Hz: read in {read - started:.2f} s, {count} spans in {time.process_time() - read:.2f} s")


if __name__ == "__main__":
    recorded = sessions_in(Path(sys.argv[1]))
    speed(recorded)
    accuracy(recorded)
