"""How fast files become stored fixes, and in how much memory.

    python -m benchmarks.imports gpx PEER_PYTHON [POINTS]    beside gpxpy, installed from peers-imports.txt
    python -m benchmarks.imports records [MEGABYTES]         at a quarter, a half and the whole of that size
    python -m benchmarks.imports tables [ROWS]               clean CSV, and CSV as a spreadsheet saves it

Each measurement is a whole process of its own, start-up included, on a new database.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import numpy as np

from apps.core.fixes import Fixes
from apps.dashboard.demo.life import fixes_record, life_generate
from benchmarks.itinerary import write_csv

BATCH = 50_000
GPXPY = "import sys, gpxpy; print(gpxpy.parse(open(sys.argv[1])).get_track_points_no())"
RECORD = """{{
    "latitudeE7": {lat},
    "longitudeE7": {lon},
    "accuracy": {accuracy},
    "source": "WIFI",
    "deviceTag": 1184882232,{activity}
    "timestamp": "{time}Z"
  }}"""
ACTIVITY = """
    "activity": [{"activity": [{"type": "STILL", "confidence": 80}, {"type": "ON_FOOT", "confidence": 20}],
      "timestamp": "2020-01-01T00:00:00.000Z"}],"""


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    memory_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.cpu_s:.1f} s CPU, {self.memory_mb:.0f} MB at most, {self.output} fixes"


def measure(*command: str | Path, data_dir: str = "") -> Cost:
    environment = {**os.environ, "REMEMBERME_DATA_DIR": data_dir, "OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    output = process.stdout.read().strip() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def stored(path: Path) -> Cost:
    with tempfile.TemporaryDirectory() as data_dir:
        arguments = ("add_patient", "Bench", "--timezone", "UTC", "--consent-by", "Bench")
        measure(sys.executable, "manage.py", *arguments, data_dir=data_dir)
        return measure(sys.executable, "-m", "benchmarks.imports", "store", path, data_dir=data_dir)


def store(path: str) -> None:
    """The import job's work, without the detection that follows it."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    import django

    django.setup()
    from apps.ingestion.importing import import_run
    from apps.ingestion.models import Import
    from apps.ingestion.readers.walk import path_entries
    from apps.ingestion.tracks import track_count
    from apps.patients.models import Patient

    origin = Import.objects.create(patient=Patient.objects.get(), state=Import.State.WAITING)
    import_run(origin=origin, chosen=list(path_entries(Path(path), path)))
    print(track_count(origin.patient))


def walk(count: int, every_s: int) -> Iterator[tuple[str, float, float, int]]:
    rng, position = np.random.default_rng(1), np.array([52.1, 5.1])
    for first in range(0, count, BATCH):
        steps = np.arange(first, min(first + BATCH, count))
        times = np.datetime64("2016-01-01T00:00:00.000") + steps * every_s * 1000 + rng.integers(0, 1000, len(steps))
        path = position + rng.normal(0, 5e-5, (len(steps), 2)).cumsum(axis=0)
        position = path[-1]
        yield from zip(
            times.astype(str).tolist(), *path.T.tolist(), rng.integers(3, 60, len(steps)).tolist(), strict=True
        )


def generated(count: int, interval_s: float) -> Fixes:
    days = int(1.3 * count * interval_s / 86400) + 2
    life = life_generate(7, days=days, first_day=date(2026, 6, 1) - timedelta(days), silent_share=0)
    return fixes_record(life, interval_s=interval_s)[:count]


def trace_write(path: Path, count: int, interval_s: float) -> None:
    """In a process of its own, since this one's peak memory would count towards those that it measures."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_trace_write, path, count, interval_s).result()


def _trace_write(path: Path, count: int, interval_s: float) -> None:
    write_csv(generated(count, interval_s), path)


def gpx(folder: Path, peer_python: str, points: str = "1000000") -> None:
    path = folder / "track.gpx"
    with path.open("w") as file:
        file.write(
            '<?xml version="1.0"?>\n<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>\n'
        )
        file.writelines(
            f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><ele>{height}.5</ele><time>{time}Z</time></trkpt>\n'
            for time, lat, lon, height in walk(int(points), 5)
        )
        file.write("</trkseg></trk></gpx>\n")
    ours, peer = stored(path), measure(peer_python, "-c", GPXPY, path)
    print(f"RememberMe, read and stored: {ours}\ngpxpy, parsed: {peer}\n{peer.cpu_s / ours.cpu_s:.1f} times as fast")


def records(folder: Path, megabytes: str = "1024") -> None:
    path = folder / "Records.json"
    for share in (0.25, 0.5, 1):
        with path.open("w") as file:
            size = file.write('{\n  "locations": [')
            for index, (time, lat, lon, accuracy) in enumerate(walk(10**7, 45)):
                values = {"lat": int(lat * 1e7), "lon": int(lon * 1e7), "activity": "" if index % 3 else ACTIVITY}
                size += file.write((", " if index else "") + RECORD.format(time=time, accuracy=accuracy, **values))
                if size > share * int(megabytes) * 2**20:
                    break
            file.write("]\n}\n")
        cost = stored(path)
        print(f"{size / 2**20:.0f} MB: {cost}; {size / 2**20 / cost.cpu_s:.1f} MB a second", flush=True)


def tables(folder: Path, rows: str = "1000000") -> None:
    clean, saved = folder / "clean.csv", folder / "saved.csv"
    trace_write(clean, int(rows), 5)
    with clean.open() as lines, saved.open("w", encoding="cp1252", newline="\r\n") as file:
        file.write("Spaziergänge\n\nZeit;Breite (°);Länge (°);Genauigkeit\n")
        for line in islice(lines, 1, None):
            numbers = line[20:].replace(",", ";").replace(".", ",")
            file.write(f"{line[8:10]}.{line[5:7]}.{line[:4]} {line[11:19]}{numbers}")
    print(f"Clean: {stored(clean)}\nSemicolons, decimal commas, local day-first times: {stored(saved)}")


if __name__ == "__main__":
    job, *rest = sys.argv[1:]
    if job == "store":
        store(*rest)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            globals()[job](Path(scratch), *rest)
