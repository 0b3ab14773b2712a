"""Accuracy and calibration of the stay detector on labelled traces, cross-validated by outing.

    python -m benchmarks.stay_accuracy DATA_DIR    # outingNN-*.csv.gz with outingNN-*.stays.csv

For each outing, the thresholds are chosen and the confidence is fitted on the other outings alone. It also prints
the weights for apps/events/algorithms/confidence.py.
"""

import csv
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from apps.core.fixes import Fixes
from apps.core.geo import Floats
from apps.events.algorithms import silences, stillness
from apps.events.algorithms.confidence import stay_confidence, stay_evidence
from apps.events.algorithms.stays import DEFAULTS, Stay, detect_stays, detect_stops
from apps.events.algorithms.track import changes
from apps.ingestion.readers.tracks import path_track
from benchmarks.itinerary import only_after

STILLNESS = {
    "STANDING_S": (120, 150, 180),
    "DRIFT_M_S": (0.2, 0.3),
    "CREEP_M_S": (0.2, 0.25, 0.35),
    "REACH_PER_ACCURACY": (0.4, 0.7, 1),
}
PACE_SHARES = (0.4, 0.7, 1)
TRACKERS: dict[str, Callable[[Fixes], Fixes]] = {
    "as recorded": lambda fixes: fixes,
    "no accuracy": lambda fixes: Fixes.of(fixes.time_s, fixes.lat, fixes.lon),
    "a fix every 15 minutes": lambda fixes: fixes[changes(fixes.time_s // 900)],
    "only after 500 m": lambda fixes: only_after(fixes, 500),
}


@dataclass(frozen=True)
class Trace:
    outing: str
    fixes: Fixes
    truth: Floats  # A row of start and end for each stay, however short.


def read_trace(labels: Path) -> Trace:
    with labels.open() as file:
        truth = [
            [datetime.fromisoformat(row[end]).timestamp() for end in ("start", "end")] for row in csv.DictReader(file)
        ]
    fixes = path_track(labels.with_name(labels.name.replace(".stays.csv", ".csv.gz"))).fixes
    return Trace(labels.name.partition("-")[0], fixes, np.array(truth))


def matches(trace: Trace, stays: list[Stay]) -> np.ndarray:
    """A row for each stay and a column for each true one: whether they share half of their union."""
    start, end = np.reshape([(stay.start_s, stay.end_s) for stay in stays], (-1, 2, 1)).transpose(1, 0, 2)
    shared = np.minimum(end, trace.truth[:, 1]) - np.maximum(start, trace.truth[:, 0])
    return 2 * shared >= np.maximum(end, trace.truth[:, 1]) - np.minimum(start, trace.truth[:, 0])


def tally(trace: Trace, stays: list[Stay]) -> np.ndarray:
    """Found, missed and false: a row for stays of 5 minutes or more, and one for 15."""
    stays = [stay for stay in stays if stay.duration_s >= 300]
    matched, length_s = matches(trace, stays), np.array([stay.duration_s for stay in stays])
    found, true_s = matched.any(axis=0), np.diff(trace.truth).ravel()
    return np.array(
        [
            [
                np.sum(found & (true_s >= s)),
                np.sum(~found & (true_s >= s)),
                np.sum(~matched.any(axis=1) & (length_s >= s)),
            ]
            for s in (300, 900)
        ]
    )


def f1(counts: np.ndarray) -> np.ndarray:
    return 2 * counts[..., 0] / (counts.sum(axis=-1) + counts[..., 0])


def report(name: str, counts: np.ndarray) -> None:
    scores = (f"{f1(row):.3f} ({row[1]} missed, {row[2]} false)" for row in counts)
    print("{}: F1 {}; from 15 minutes {}".format(name, *scores))


def evidence_of(stays: list[Stay]) -> Floats:
    return stay_evidence(*np.reshape([(s.duration_s, s.inferred_s, s.accuracy_m, s.frozen) for s in stays], (-1, 4)).T)


def long_stops(fixes: Fixes) -> list[Stay]:
    return [stop for stop in detect_stops(fixes) if stop.duration_s >= DEFAULTS.shortest_s]


def fit_confidence(examples: list[tuple[Trace, list[Stay]]]) -> list[float]:
    evidence = np.hstack([evidence_of(stops) for _, stops in examples]).T
    real = np.concatenate([matches(trace, stops).any(axis=1) for trace, stops in examples])
    model = LogisticRegression(C=3).fit(evidence, real)
    return [*model.intercept_.tolist(), *model.coef_[0].tolist()]


def rescored(stops: list[Stay], weights: list[float]) -> list[Stay]:
    confidence = stay_confidence(evidence_of(stops), weights)
    return [replace(stop, confidence=value) for stop, value in zip(stops, confidence, strict=True)]


def main(folder: Path) -> None:
    traces = [read_trace(labels) for labels in sorted(folder.glob("*.stays.csv"))]
    for name, tracker in TRACKERS.items():
        report(f"Defaults, {name}", np.sum([tally(t, detect_stays(tracker(t.fixes))) for t in traces], axis=0))

    # Traces are also shown without their accuracy, since many files have none.
    examples = [(t, long_stops(TRACKERS[name](t.fixes))) for t in traces for name in ("as recorded", "no accuracy")]
    print("Weights:", np.round(fit_confidence(examples), 2).tolist())
    grid = []
    for pace, *values in product(PACE_SHARES, *STILLNESS.values()):
        with (
            patch.dict(vars(stillness), zip(STILLNESS, values, strict=True)),
            patch.object(silences, "PACE_SHARE", pace),
        ):
            grid.append([long_stops(trace.fixes) for trace in traces])
    counts = np.array([[tally(trace, stops) for trace, stops in zip(traces, row, strict=True)] for row in grid])
    overall = f1(counts.sum(axis=1))[:, 0]
    print(f"{len(grid)} settings: F1 from {overall.min():.3f} to {overall.max():.3f}")

    held_out, said = [], []
    real: list[bool] = []
    for outing in sorted({trace.outing for trace in traces}):
        training = np.array([trace.outing != outing for trace in traces])
        best = grid[f1(counts[:, training, 0].sum(axis=1)).argmax()]
        weights = fit_confidence([example for example in examples if example[0].outing != outing])
        for index in np.flatnonzero(~training):
            held_out.append(tally(traces[index], [s for s in rescored(best[index], weights) if DEFAULTS.accepts(s)]))
        for trace, stops in (example for example in examples if example[0].outing == outing):
            said += [stop.confidence for stop in rescored(stops, weights)]
            real += [row.any() for row in matches(trace, stops)]
    report("Cross-validated", np.sum(held_out, axis=0))
    band = np.digitize(said, [0.35, 0.7, 0.8, 0.95])
    for number in np.unique(band):
        mean, share = (np.mean(np.array(values)[band == number]) for values in (said, real))
        print(f"Held-out confidence {mean:.2f}: {share:.2f} real, of {np.sum(band == number)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
