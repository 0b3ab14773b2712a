"""How many decisions the personal model needs, in the order of "Needs a look" and in random order.

    python -m benchmarks.stay_learning [FIRST_SEED]

Each simulated carer has their own generated life, dismisses a random third of its places and anything under their
own shortest stay, and slips in one answer of twenty. The score is agreement with that carer on every stop.
"""

import sys

import numpy as np

from apps.core.geo import Floats, distance_m
from apps.dashboard.demo.life import fixes_record, life_generate
from apps.events.algorithms.personal import default_belief, features, frequent_spots, learn, most_instructive, verdicts
from apps.events.algorithms.stays import DEFAULTS, Stay, detect_stays
from apps.events.algorithms.track import Flags

CARERS = 30
BATCH = 4
MOST_LABELS = 80
SLIPS = 0.05


def simulated_carer(seed: int) -> tuple[list[Stay], Flags]:
    random, life = np.random.default_rng(seed), life_generate(seed, days=150, outings_per_week=7)
    spots = list(life.town.spots.values())
    lat, lon = np.array([(spot.lat, spot.lon) for spot in spots]).T
    found = detect_stays(fixes_record(life))
    nearest = [(stop, int(distance_m(stop.lat, stop.lon, lat, lon).argmin())) for stop in found]
    away = [(stop, spot) for stop, spot in nearest if spots[spot].key != "home" and stop.duration_s < 5 * 3600]
    dull, shortest_s = random.random(len(spots)) < 1 / 3, random.choice([300, 900, 1800])
    return [stop for stop, _ in away], np.array(
        [not dull[spot] and stop.duration_s > shortest_s for stop, spot in away]
    )


def learning_curve(stops: list[Stay], wanted: Flags, seed: int, *, ordered: bool) -> Floats:
    random = np.random.default_rng([seed, 1])
    answers = wanted ^ (random.random(len(wanted)) < SLIPS)
    table, labelled, curve = features(stops, frequent_spots(stops), DEFAULTS), np.empty(0, dtype=np.intp), []
    while len(labelled) <= MOST_LABELS:
        model = learn(stops, labelled, answers[labelled], DEFAULTS)
        shown = np.array([kept for kept, _ in verdicts(stops, DEFAULTS, model)])
        curve.append(np.mean(shown == wanted))
        # A carer can be offered only what the diary shows.
        offered = np.setdiff1d(np.flatnonzero(shown), labelled)
        belief = model.belief(stops, DEFAULTS) if model else default_belief(stops, DEFAULTS)
        picks = (
            most_instructive(table, belief, labelled, offered, BATCH)
            if ordered
            else random.permutation(offered)[:BATCH]
        )
        if len(picks) < BATCH:
            break
        labelled = np.sort(np.concatenate((labelled, picks)))
    return np.pad(curve, (0, MOST_LABELS // BATCH + 1 - len(curve)), mode="edge")


def main(first_seed: int) -> None:
    carers = {seed: simulated_carer(seed) for seed in range(first_seed, first_seed + CARERS)}
    labels = np.arange(0, MOST_LABELS + 1, BATCH)
    ours, random = (
        np.mean([learning_curve(*carer, seed, ordered=ordered) for seed, carer in carers.items()], axis=0)
        for ordered in (True, False)
    )
    print(f"{CARERS} carers, {np.mean([len(stops) for stops, _ in carers.values()]):.0f} stops each")
    for count in (0, 12, 20, 40, 60, 80):
        at = count // BATCH
        matched = np.interp(random[at], np.maximum.accumulate(ours), labels, right=np.nan) if count else 0
        print(f"{count:3} labels: ours {ours[at]:.3f}, random {random[at]:.3f}; ours matches random at {matched:.0f}")
    areas = (np.trapezoid(curve, labels) / MOST_LABELS for curve in (ours, random))
    print("Area under the curve: ours {:.3f}, random {:.3f}".format(*areas))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
