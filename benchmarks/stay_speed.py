"""Detection beside infostop and trackintel, in CPU seconds.

    python -m benchmarks.stay_speed PEER_PYTHON [stays|diary|tenfold]

PEER_PYTHON is an interpreter with benchmarks/peers-stays.txt installed. `stays` times a million fixes; `diary` times
a year of two million, from CSV to places, routines and questions; `tenfold` does the same beside ten years of
twenty million, with no peer, so PEER_PYTHON may be `-`.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from apps.core.fixes import Fixes
from apps.events.algorithms.stays import detect_stays
from benchmarks.imports import Cost, generated, measure, trace_write
from benchmarks.itinerary import write_csv

OURS = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
PEERS = str(Path(__file__).with_name("stay_peers.py"))
YEAR_OF_FIXES = 2_000_000


def detector_s(fixes: Fixes) -> float:
    began = time.process_time()
    detect_stays(fixes)
    return time.process_time() - began


def stays(peer: str, path: Path) -> None:
    for interval_s in (1, 60, 15):
        fixes = generated(1_000_000, interval_s)
        write_csv(fixes, path)
        seconds = {"ours": min(detector_s(fixes) for _ in range(3))}
        # Over months of fixes infostop's public call is dominated by labelling places, which would flatter us.
        for name in ("infostop", "infostop-step") if interval_s == 1 else ("infostop-step",):
            seconds[name] = float(measure(peer, PEERS, name, path).output.split()[-1])
        speeds = ", ".join(f"{name} {1 / taken_s:.1f}" for name, taken_s in seconds.items())
        print(f"A fix every {interval_s} s, in millions a second: {speeds}", flush=True)
    ours_s, theirs_s = (
        measure(*OURS, "stays", path, data_dir=str(path.parent)).cpu_s,
        measure(peer, PEERS, "trackintel", path).cpu_s,
    )
    print(f"Whole process: {ours_s:.2f} s, trackintel {theirs_s:.1f} s, {theirs_s / ours_s:.1f} times")


def finished_diary(path: Path, count: int) -> Cost:
    trace_write(path, count, 15)
    with tempfile.TemporaryDirectory() as folder:
        details = ("Artur", "--timezone", "Europe/London", "--consent-by", "Artur")
        patient = measure(*OURS, "add_patient", *details, data_dir=folder).output
        cost = measure(*OURS, "import_data", "--patient", patient, path, data_dir=folder)
    if (kept := json.loads(cost.output)["kept"]["fixes"]) != count:
        raise SystemExit(f"Only {kept:,} of {count:,} fixes were kept.")
    return cost


def diary(peer: str, path: Path) -> None:
    ours_s, theirs_s = finished_diary(path, YEAR_OF_FIXES).cpu_s, measure(peer, PEERS, "trackintel", path).cpu_s
    print(f"A finished diary: {ours_s:.1f} s; trackintel's stays alone {theirs_s:.1f} s; {ours_s / theirs_s:.0%} of it")


def tenfold(peer: str, path: Path) -> None:
    one, ten = (finished_diary(path, years * YEAR_OF_FIXES) for years in (1, 10))
    print(f"One year: {one.cpu_s:.1f} s, {one.memory_mb:.0f} MB at most")
    print(f"Ten years: {ten.cpu_s:.1f} s, {ten.memory_mb:.0f} MB at most; {ten.cpu_s / one.cpu_s:.1f} times the time")


if __name__ == "__main__":
    job = {"stays": stays, "diary": diary, "tenfold": tenfold}[sys.argv[2] if len(sys.argv) > 2 else "stays"]
    with tempfile.TemporaryDirectory() as folder:
        job(sys.argv[1], Path(folder, "a.csv"))
