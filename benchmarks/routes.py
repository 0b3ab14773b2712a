"""Familiar routes: points beside Nguyen's network, notices on made-up walks, and false notices on real journeys.

python -m benchmarks.routes [DATA_DIR]
"""

import csv
import sys
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from sklearn.neural_network import MLPClassifier

from apps.core.fixes import Fixes
from apps.core.geo import Floats, from_metres
from apps.dashboard.demo.life import fixes_record, life_generate
from apps.ingestion.readers.tracks import path_track
from apps.wellbeing.algorithms.concerns import find_concerns
from apps.wellbeing.algorithms.ways import ON, Ways, adherence

HALF_WIDTH_M = 1.0
WALKS, POINTS_A_WALK, TESTED = 40, 100, 20_000
_ALONG = np.linspace(0, 1, 4000)
ROUTES = {
    "L-shaped": np.column_stack((np.minimum(_ALONG, 0.6), np.maximum(_ALONG - 0.6, 0))) * 50,
    "winding": np.column_stack((40 * _ALONG, 8 * np.sin(5 * np.pi * _ALONG))),
}


def fixes_at(points: Floats, accuracy_m: float = 0, day: int = 0) -> Fixes:
    time_s = day * 86_400 + np.arange(len(points))
    return Fixes.of(time_s, *from_metres(points[:, 0], points[:, 1], 60.2, 24.8), np.full(len(points), accuracy_m))


def labelled(route: Floats, count: int, gap_m: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Uniform points inside and outside the corridor, with `gap_m` between the two kinds."""
    points = rng.uniform(route.min(axis=0) - 5, route.max(axis=0) + 5, (20 * count, 2))
    outside_m = KDTree(route).query(points, distance_upper_bound=HALF_WIDTH_M + gap_m)[0] - HALF_WIDTH_M
    return points[outside_m <= 0][:count], points[outside_m > gap_m][:count]


def walk(route: Floats, rng: np.random.Generator) -> Floats:
    """Points in walking order, anywhere across the corridor."""
    index = np.concatenate(([0], np.sort(rng.integers(len(route), size=POINTS_A_WALK - 2)), [-1]))
    across = np.gradient(route, axis=0)[index, ::-1] * [1, -1]
    return route[index] + across / np.hypot(*across.T)[:, None] * rng.uniform(-1, 1, (POINTS_A_WALK, 1)) * HALF_WIDTH_M


def points_beside_the_network(gap_m: float) -> None:
    print(f"Off-route points begin {gap_m} m outside the corridor; fixes claim an accuracy of a third of that.")
    for name, route in ROUTES.items():
        rng = np.random.default_rng(1)
        walks = [walk(route, rng) for _ in range(WALKS)]
        on, off = labelled(route, TESTED, gap_m, rng)
        drawn = fixes_at(route[::31])
        for how, trips, given in (
            ("learned from walks", [fixes_at(points, day=day) for day, points in enumerate(walks)], []),
            ("drawn", [], [(drawn.lat, drawn.lon)]),
        ):
            started = time.process_time()
            ways = Ways.learn(trips, given, HALF_WIDTH_M)
            took_s = time.process_time() - started
            said_on = [np.mean(ways.classify(fixes_at(points, gap_m / 3)) == ON) for points in (on, off)]
            score = (said_on[0] + 1 - said_on[1]) / 2
            print(f"{name}, {how}: {score:.2%} in {took_s:.3f} s")

        rows = np.vstack((*walks, labelled(route, WALKS * POINTS_A_WALK, gap_m, rng)[1]))
        mean, spread = rows.mean(axis=0), rows.std(axis=0)
        started = time.process_time()
        network = MLPClassifier((8, 8, 8), max_iter=2000, n_iter_no_change=50, random_state=0)
        network.fit((rows - mean) / spread, np.arange(len(rows)) < WALKS * POINTS_A_WALK)
        took_s = time.process_time() - started
        score = (np.mean(network.predict((on - mean) / spread)) + np.mean(~network.predict((off - mean) / spread))) / 2
        print(f"{name}, network of 3 × 8: {score:.2%} in {took_s:.1f} s")


def made_up_walks() -> None:
    """Walks on streets that the first 12 weeks never used should raise a notice; nothing else should."""
    tally = defaultdict(list)
    for seed in range(5):
        life = life_generate(seed, days=168)
        fixes, split_s = fixes_record(life), life.clock_s(life.days[84])
        past = [trip for trip in life.trips if trip.end_s < split_s]
        ways = Ways.learn(fixes.between(trip.start_s, trip.end_s) for trip in past)
        for trip in life.trips[len(past) :]:
            recorded = fixes.between(trip.start_s - 600, trip.end_s + 600)
            repeats = sum(old.route is trip.route for old in past)
            kind = "car rides" if trip.route.mode != "walk" else "usual walks" if repeats >= 3 else ""
            if len(recorded) and kind:
                tally[kind].append(bool(find_concerns(recorded, ways)))
        rng, home = np.random.default_rng(seed), life.town.spots["home"]
        for _ in range(40):
            heading = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0, 0.3, 30))
            metres = np.cumsum(60 * np.array([np.cos(heading), np.sin(heading)]), axis=1) + rng.normal(0, 10, (2, 30))
            astray = Fixes.of(
                60 * np.arange(30), *from_metres(metres[0], metres[1], home.lat, home.lon), np.full(30, 15)
            )
            tally["30-minute walks in a random direction"].append(bool(find_concerns(astray, ways)))
    for kind, raised in tally.items():
        print(f"{kind}: {sum(raised)} notices in {len(raised)}")


def seconds(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def real_journeys(data: Path) -> None:
    """Each outing is judged by the ways learned from the others, as far as two of those took the same leg."""
    traces = []
    for path in sorted(data.glob("stays/*.csv.gz")):
        rows = csv.DictReader(path.with_name(path.name.replace(".csv.gz", ".legs.csv")).read_text().splitlines())
        legs = [(row["name"], seconds(row["start"]), seconds(row["end"])) for row in rows if row["type"] == "TRAVEL"]
        traces.append((int(path.name[6:8]), path_track(path).fixes, legs))
    false, hours, judged, scores, caught = 0, 0.0, 0, [], []
    learned: dict[int, Ways] = {}
    for outing, fixes, legs in traces:
        others = [trace for trace in traces if trace[0] != outing]
        if not all(len({o for o, _, taken in others if name in [t[0] for t in taken]}) >= 2 for name, _, _ in legs):
            continue
        if outing not in learned:
            learned[outing] = Ways.learn(trace for _, trace, _ in others)
        ways = learned[outing]
        false += len(find_concerns(fixes, ways))
        hours, judged = hours + np.ptp(fixes.time_s) / 3600, judged + 1
        for name, start_s, end_s in legs:
            leg = fixes.between(start_s, end_s)
            scores.append(adherence(leg, ways.classify(leg)))
            if len(leg):
                on_foot = "walk" in name
                if not on_foot or end_s - start_s > 600:
                    caught.append((on_foot, bool(find_concerns(leg, Ways.learn([])))))
    median = np.median([score for score in scores if score is not None])
    print(f"Repeated journeys: {false} false notices in {judged} traces ({hours:.0f} h); median adherence {median:.0%}")
    for on_foot, name in ((True, "walks over 10 minutes"), (False, "rides")):
        raised = [notice for walked, notice in caught if walked == on_foot]
        print(f"With no way known, {name}: {sum(raised)} notices in {len(raised)}")


if __name__ == "__main__":
    points_beside_the_network(gap_m=0.5)
    points_beside_the_network(gap_m=0)
    made_up_walks()
    if len(sys.argv) > 1:
        real_journeys(Path(sys.argv[1]))
