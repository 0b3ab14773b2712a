"""How often the visited place is the first guess, or among the first three.

    python -m benchmarks.places DATA_DIR    # a folder of .osm.pbf extracts

The maps are real and the visits are simulated: no public recording says which shop a person was in. The simulation
does not read the ranker's tables. Every named place is equally likely, so the ranker's idea of popularity counts
against it; a second run favours everyday errands.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from apps.core.geo import distance_m, from_metres
from apps.events.gazetteer.extract import read_extract
from apps.events.gazetteer.features import Cell, Feature, depth_m
from apps.events.gazetteer.opening_hours import is_open
from apps.events.gazetteer.ranking import Evidence, Visit, rank
from apps.ontology.place_types import lineage

TRIALS = 600
ERROR_M = 12  # the scale, on each axis, of a Student-t error with three degrees of freedom
MINUTES = {"restaurant": (40, 120), "bar": (30, 150), "cafe": (15, 80), "lodging": (240, 800), "store": (5, 45)}
MINUTES |= {"transit": (5, 20), "amusement": (20, 180), "health": (10, 90)}
ERRANDS = {"supermarket", "cafe", "park", "pharmacy", "bakery", "church", "library", "doctor", "hairdresser"}
MONDAY = datetime(2026, 3, 2, tzinfo=UTC)

Ranker = Callable[[Sequence[Feature], Evidence], list[str]]


def simulate(place: Feature, random: np.random.Generator) -> Evidence:
    lat, lon = place.lat, place.lon
    if place.outline:
        corners = np.array([point for line in place.outline for point in line])
        tries = random.uniform(corners.min(axis=0), corners.max(axis=0), (30, 2))
        lat, lon = next((point for point in tries if depth_m(place.outline, *point) > 0), corners[0])
    east, north = random.normal(0, ERROR_M, 2) / np.sqrt(random.chisquare(3) / 3)
    shortest, longest = next((MINUTES[kind] for kind in lineage(place.place_type)[::-1] if kind in MINUTES), (10, 120))
    starts = [MONDAY + timedelta(days=int(random.integers(7)), hours=random.uniform(8, 21)) for _ in range(30)]
    open_starts = [start for start in starts if is_open(place.opening_hours, start) is not False] or starts
    visits = [Visit(start, random.uniform(shortest, longest)) for start in open_starts[:3]]
    return Evidence(*from_metres(east, north, lat, lon), visits, [f"{place.name} with Anna"])


def nearest(features: Sequence[Feature], evidence: Evidence) -> list[str]:
    away_m = distance_m([f.lat for f in features], [f.lon for f in features], evidence.lat, evidence.lon)
    return list(dict.fromkeys(features[index].name for index in np.argsort(away_m)))


def ours(visits: int, *, calendar: bool = False) -> Ranker:
    def names(features: Sequence[Feature], evidence: Evidence) -> list[str]:
        known = replace(evidence, visits=evidence.visits[:visits], mentions=evidence.mentions if calendar else ())
        return [guess.feature.name for guess in rank(features, known)]

    return names


RANKERS = {
    "Nearest place": nearest,
    "Position, outline and type": ours(0),
    "With one visit's time and length": ours(1),
    "With three visits": ours(3),
    "With one visit and a calendar entry": ours(1, calendar=True),
}


def evaluate(path: Path, errand_weight: float) -> None:
    features, cells = list(read_extract(path)), defaultdict(list)
    for feature in features:
        for cell in feature.cells():
            cells[cell].append(feature)
    random = np.random.default_rng(1)
    weights = np.array([errand_weight if feature.place_type in ERRANDS else 1 for feature in features])
    visited = [features[index] for index in random.choice(len(features), TRIALS, p=weights / weights.sum())]
    trials = [(place.name, simulate(place, random)) for place in visited]
    print(f"\n{path.name}, {len(features)} places, errands weighted {errand_weight:g}: first, first three, CPU ms each")
    for label, ranker in RANKERS.items():
        started = time.process_time()
        answers = [(name, ranker(cells[Cell.at(seen.lat, seen.lon)], seen)) for name, seen in trials]
        first, three = (np.mean([name in names[:count] for name, names in answers]) for count in (1, 3))
        print(f"  {label:38} {first:4.0%} {three:4.0%} {(time.process_time() - started) / TRIALS * 1000:5.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for extract in sorted(Path(sys.argv[1]).rglob("*.osm.pbf")):
        for weight in (1, 10):
            evaluate(extract, weight)
