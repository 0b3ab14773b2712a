"""Checks the readers against public sample files: python -m benchmarks.samples SAMPLES_DIR

The folder's SOURCES.tsv describes each file's contents in words; the counts, times and positions are taken from it.
"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from apps.core.fixes import Fixes
from apps.ingestion.inspection import path_inspect
from apps.ingestion.readers.calendar import occurrences
from apps.ingestion.readers.registry import entry_read
from apps.ingestion.readers.walk import path_entries, unpack

FIXES = r"(\d+) (?:timed points|timed simplifiedRawPath|timelinePath|rawSignals|timed of \d+ trkpt|when|TimeStamp)"
POSITION = r"(-?\d+\.\d+),(-?\d+\.\d+)"


def total(pattern: str, words: str) -> int:
    return sum(map(int, re.findall(pattern, words)))


def position_in(words: str) -> list[float] | None:
    match = re.search(POSITION, words)
    return rounded(*map(float, match.groups())) if match else None


def rounded(lat: float | None, lon: float | None) -> list[float] | None:
    return None if lat is None or lon is None else [round(lat, 4), round(lon, 4)]


def answers(path: Path, words: str) -> Iterator[tuple[str, Any, Any]]:
    """What is compared, what was read, and what the description says."""
    parts: list[Fixes] = []
    entries = unpack(next(path_entries(path, path.name)))
    (reading,) = (entry_read(entry, lambda device, fixes: parts.append(fixes)) for entry in entries)
    times = [datetime.fromisoformat(found) for found in re.findall(r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|\+[\d:]+)?", words)]
    times_s = [(time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() for time in times]
    if path.parent.name == "exif":
        (photo,) = path_inspect(str(path), "UTC")["photos"]
        yield "clock", re.sub(r"\D", "", photo["taken_at"][:19]), re.sub(r"\D", "", words.split(";")[0])
        yield "position", rounded(photo["lat"], photo["lon"]), position_in(words)
    elif path.parent.name == "google-photos-sidecar":
        yield "time", [reading.sidecar.taken_s] if reading.sidecar else [], times_s
        yield "position", reading.sidecar and rounded(reading.sidecar.lat, reading.sidecar.lon), position_in(words)
    elif path.parent.name == "icalendar":
        found = occurrences(reading.calendar, UTC, Counter(), end=datetime(2025, 12, 31, tzinfo=UTC))
        yield "entries", reading.calendar_entries, total(r"(\d+) VEVENT", words)
        yield "occurrences", len(found), total(r"(\d+) occurrences", words)
    elif path.parent.name == "sms-backup":
        yield "records", len(reading.exchanges) + reading.skipped.total(), total(r"(\d+) (?:sms|mms|calls)", words)
        yield "damaged", bool(reading.problem), "fails" in words
    else:
        fixes, is_usable = Fixes.join(parts).tidy(), "0 usable" not in words
        yield "fixes", reading.fixes, is_usable * (total(FIXES, words) + total(r"'Point': (\d+)", words))
        yield "visits", len(reading.visits), total(r"(\d+) (?:top-level visits|visits|TimeSpan)", words)
        if times_s and is_usable:
            yield "times", [reading.first_s, reading.last_s][: len(times_s)], times_s
        if first := position_in(words):
            yield "first position", rounded(fixes.lat[0], fixes.lon[0]), first


def main(folder: str) -> None:
    with Path(folder, "SOURCES.tsv").open() as listing:
        rows = list(csv.DictReader(listing, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = 0
    for row in rows:
        wrong = [
            one for one in answers(Path(folder, row["file"]), f"{row['expected']}; {row['note']}") if one[1] != one[2]
        ]
        right += not wrong
        for what, read, described in wrong:
            print(f"{row['file']}: {what} {read}, described as {described}")
    print(f"{right} of {len(rows)} samples give their answer")
    sys.exit(right < len(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
