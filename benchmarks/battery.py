"""The Markov chain's predictions against a replay, for every plan on the Pareto front.

python -m benchmarks.battery [DATA_DIR]
"""

import sys
import time
from pathlib import Path

import numpy as np

from apps.core.fixes import Fixes
from apps.dashboard.demo.life import fixes_record, life_generate
from apps.events.algorithms.stays import detect_stays
from apps.ingestion.readers.tracks import path_track
from apps.wellbeing.algorithms.battery import MINUTES_A_DAY, Minutes, pareto, predict, replay, three_choices


def compare(name: str, learned_from: Minutes, replayed_on: Minutes) -> None:
    started = time.process_time()
    outcomes = predict(learned_from)
    took_s = time.process_time() - started
    front = pareto(outcomes)
    pairs = [(outcome, replay(replayed_on, outcome.intervals_min)) for outcome in front]
    gaps = [
        (a.error - b.error, a.outing_error - b.outing_error, (a.fixes_a_day - b.fixes_a_day) / MINUTES_A_DAY)
        for a, b in pairs
    ]
    error, outing, fixes = 100 * np.abs(gaps).max(axis=0)
    print(
        f"{name} ({len(replayed_on) / MINUTES_A_DAY:.0f} days, {len(front)} plans, {took_s:.2f} s):"
        f" worst gap in points: error {error:.1f}, on outings {outing:.1f}, fixes {fixes:.1f}"
    )
    choices = three_choices(outcomes).values()
    print("   ", *(f"{o.intervals_min} {o.fixes_a_day:.0f} fixes {o.outing_error:.0%}" for o in choices), sep="  ")


def longest_stay(fixes: Fixes) -> tuple[float, float]:
    stay = max(detect_stays(fixes), key=lambda stay: stay.end_s - stay.start_s)
    return stay.lat, stay.lon


def main() -> None:
    for seed in range(3):
        life = life_generate(seed, days=56)
        fixes, home = fixes_record(life, interval_s=30), (life.town.spots["home"].lat, life.town.spots["home"].lon)
        earlier = fixes.time_s < life.clock_s(life.days[28])
        past = Minutes.of(fixes[earlier], home)
        compare(f"made-up life {seed}", past, past)
        compare(f"made-up life {seed}, the next four weeks", past, Minutes.of(fixes[~earlier], home))
    for path in sorted(Path(sys.argv[1]).glob("days/*.csv.gz")) if len(sys.argv) > 1 else []:
        fixes = path_track(path).fixes
        minutes = Minutes.of(fixes, longest_stay(fixes))
        compare(path.name, minutes, minutes)


if __name__ == "__main__":
    main()
