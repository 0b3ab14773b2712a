"""Pairwise F1 of photo grouping on generated libraries, beside fixed gaps.

    python -m benchmarks.photo_events [FIRST_SEED]

Each library has its own habits: how long occasions last, how close they follow each other, how often a picture has a
position. Pictures come in bursts, among strays. The carer goes through the first 40, merging and splitting, and
every method is scored on the second half of the library.
"""

import sys
from dataclasses import dataclass

import numpy as np
from sklearn.metrics.cluster import pair_confusion_matrix

from apps.core.geo import Floats, from_metres
from apps.events.algorithms.photo_groups import WEIGHTS, adapt_weights, group_photos, pause_evidence
from apps.events.algorithms.track import Indices
from benchmarks.itinerary import MONDAY_S, ORIGIN

LIBRARIES = 100
DAYS = 120
REVIEWED = 40
GAPS_MIN = (15, 30, 45, 60, 90, 120, 180, 360)


@dataclass(frozen=True)
class Library:
    time_s: Floats
    lat: Floats
    lon: Floats
    occasion: Indices  # A stray has a number of its own.


def library(seed: int) -> Library:
    random = np.random.default_rng(seed)
    lasts_s = np.exp(random.uniform(np.log(1200), np.log(14_400)))
    rest_s, located = lasts_s * random.uniform(1, 3), random.choice([0, 0.5, 0.95])
    rows, number = [], 0
    for day in range(DAYS):
        now_s = MONDAY_S + day * 86400 + random.uniform(8, 13) * 3600
        for _ in range(random.poisson(1.2)):
            length_s = lasts_s * random.lognormal(0, 0.5)
            if (now_s + length_s - MONDAY_S) / 86400 > day + 1:
                break
            start, stroll_m_s = random.normal(0, 4000, 2) * (random.random() > 0.2), random.choice([0, 0, 0.3])
            for burst_s in random.uniform(0, length_s, 2 + random.poisson(4)):
                for shot_s in burst_s + np.cumsum(random.exponential(20, random.geometric(0.4))):
                    rows.append((now_s + shot_s, *(start + stroll_m_s * shot_s + random.normal(0, 25, 2)), number))
            now_s, number = now_s + length_s + rest_s * random.lognormal(0, 0.5), number + 1
        if random.random() < 0.4:
            rows.append((MONDAY_S + day * 86400 + random.uniform(7, 22) * 3600, *random.normal(0, 2000, 2), number))
            number += 1
    time_s, east, north, occasion = np.array(sorted(rows)).T
    lat, lon = np.where(random.random(len(time_s)) < located, from_metres(east, north, *ORIGIN), np.nan)
    return Library(time_s, lat, lon, occasion.astype(np.intp))


def grouped(photos: Library, weights: list[float]) -> Indices:
    labels = np.arange(len(photos.time_s))
    for first, stop, _ in group_photos(photos.time_s, photos.time_s, photos.lat, photos.lon, weights):
        labels[first:stop] = first
    return labels


def adapted_weights(photos: Library, *, confirms: bool) -> list[float]:
    """What is learned from the occasions that the carer had to correct, and perhaps from those they confirmed."""
    evidence, parted = pause_evidence(photos.time_s, photos.lat, photos.lon), np.diff(photos.occasion) != 0
    weights, told = list(WEIGHTS), np.zeros(len(parted), dtype=bool)
    for number in range(REVIEWED):
        inside = photos.occasion == number
        pauses = inside[:-1] | inside[1:]
        is_wrong = np.any(((np.diff(grouped(photos, weights)) != 0) != parted)[pauses])
        if inside.sum() > 1 and (is_wrong or confirms):
            told |= pauses
            weights = adapt_weights(evidence[told], parted[told])
    return weights


def pairwise_f1(photos: Library, labels: Indices) -> float:
    half = len(labels) // 2
    (_, false), (missed, found) = pair_confusion_matrix(photos.occasion[half:], labels[half:])
    return 2 * found / (2 * found + false + missed)


def main(first_seed: int) -> None:
    libraries = [library(seed) for seed in range(first_seed, first_seed + LIBRARIES)]
    for gap_min in GAPS_MIN:
        scores = [pairwise_f1(one, np.cumsum(np.diff(one.time_s, prepend=0) > gap_min * 60)) for one in libraries]
        print(f"A fixed gap of {gap_min} minutes: {np.mean(scores):.3f}")
    print(f"Ours: {np.mean([pairwise_f1(one, grouped(one, list(WEIGHTS))) for one in libraries]):.3f}")
    for name, confirms in (("corrections alone", False), ("corrections and confirmations", True)):
        adapted = [pairwise_f1(one, grouped(one, adapted_weights(one, confirms=confirms))) for one in libraries]
        print(f"Ours after {name}: {np.mean(adapted):.3f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
