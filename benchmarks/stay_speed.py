"""Detection beside infostop and trackintel, in CPU seconds.

    python -m benchmarks.stay_speed PEER_PYTHON [stays|diary]

PEER_PYTHON is an interpreter with benchmarks/peers-stays.txt installed. `stays` times a million fixes; `diary` times
a year of two million, from CSV to places, routines and questions.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from apps.core.fixes import Fixes
from apps.dashboard.demo.life import fixes_record, life_generate
from apps.events.algorithms.stays import detect_stays
from benchmarks.itinerary import write_csv

OURS = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
PEERS = str(Path(__file__).with_name("stay_peers.py"))


def generated(count: int, interval_s: float) -> Fixes:
    days = int(1.3 * count * interval_s / 86400) + 2
    return fixes_record(life_generate(7, days=days, silent_share=0), interval_s=interval_s)[:count]


def timed(*command: str | Path) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, printed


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
            seconds[name] = float(timed(peer, PEERS, name, path)[1].split()[-1])
        speeds = ", ".join(f"{name} {1 / taken_s:.1f}" for name, taken_s in seconds.items())
        print(f"A fix every {interval_s} s, in millions a second: {speeds}", flush=True)
    ours_s, theirs_s = timed(*OURS, "stays", path)[0], timed(peer, PEERS, "trackintel", path)[0]
    print(f"Whole process: {ours_s:.2f} s, trackintel {theirs_s:.1f} s, {theirs_s / ours_s:.1f} times")


def diary(peer: str, path: Path) -> None:
    write_csv(generated(2_000_000, 15), path)
    patient = timed(*OURS, "add_patient", "Artur", "--timezone", "Europe/London", "--consent-by", "Artur")[1].strip()
    ours_s, theirs_s = (
        timed(*OURS, "import_data", "--patient", patient, path)[0],
        timed(peer, PEERS, "trackintel", path)[0],
    )
    print(f"A finished diary: {ours_s:.1f} s; trackintel's stays alone {theirs_s:.1f} s; {ours_s / theirs_s:.0%} of it")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(REMEMBERME_DATA_DIR=folder, OPENBLAS_NUM_THREADS="1")
        {"stays": stays, "diary": diary}[sys.argv[2] if len(sys.argv) > 2 else "stays"](
            sys.argv[1], Path(folder, "a.csv")
        )
