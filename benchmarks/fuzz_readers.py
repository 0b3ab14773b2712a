"""Feeds the readers damaged copies of sample files: python -m benchmarks.fuzz_readers SAMPLES_DIR [SECONDS] [SEED]

Any exception is a crash, since a reader reports what is wrong with a file in its reading.
"""

import gzip
import io
import json
import random
import re
import sys
import tarfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import Any

from apps.core.errors import AppError
from apps.ingestion.readers.calendar import occurrences
from apps.ingestion.readers.collection import Collection
from apps.ingestion.readers.entry import Entry

ODD_VALUES: list[Any] = [None, True, "", "x", "-", "nan", "\ud800", "1:", "0001-01-01T00:00:00+23:59", "geo:,", [], {}]
ODD_VALUES += [[[]], [None], {"a": 1}, 0, -1, 1e308, -1e308, 10**30, "1e999", "9" * 400]
ODD_BYTES = [b"\0", b"\xff", b'"', b",", b";", b"\n", b"\r", b"<", b">", b"&#0;", b"[", b"}", b"-", b"9" * 30, b"1e999"]
ODD_BYTES += [b"nan", b"inf", b":", b"/", b".", b" ", b"\xef\xbb\xbf", "²".encode(), "٣".encode(), b"0", b"99"]
TABLE_ROWS: list[list[Any]] = [
    ["time", "lat", "lon", "acc", "device"],
    *[[f"29/05/2024 18:4{n}", "38,71", "9.1 W", n, "a"] for n in range(5)],
]


def own_seeds() -> list[bytes]:
    """For the formats of which there is no public sample."""
    import openpyxl

    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in TABLE_ROWS:
        book.worksheets[0].append(row)
    book.save(saved)
    media = {"uri": "posts/a.jpg", "creation_timestamp": 1, "media_metadata": {"photo_metadata": {"exif_data": [{}]}}}
    place = {"name": "a", "coordinate": {"latitude": 1, "longitude": 2}}
    post = {
        "timestamp": 1.7e9,
        "data": [{"post": "a"}],
        "attachments": [{"data": [{"media": media}, {"place": place}]}],
    }
    return [
        saved.getvalue(),
        "\n".join(";".join(map(str, row)) for row in TABLE_ROWS).encode(),
        b"time,lat,lon,accuracy\n" + b"2024-05-29T18:40:00Z,38.71,-9.14,12.5\n" * 4,
        b"date,time,lat,lon\n" + b"3 May 2024,6:40:01.5 PM +01:00,38.71,-9.14\n,45441.5,1,1\n,1717008000,1,1\n" * 2,
        b"Geolife trajectory\n" + b"x\n" * 5 + b"39.9,116.3,0,492,39744.1,2008-10-23,02:53:04\n" * 3,
        json.dumps([post | {"tags": [{"name": "b"}]}]).encode(),
        json.dumps({"name": "album", "photos": [media]}).encode(),
        json.dumps([{"_type": "location", "tst": 1.7e9, "lat": 1, "lon": 1, "tid": "a"}]).encode(),
    ]


def with_odd_values(value: Any, rng: random.Random) -> Any:
    if rng.random() < 0.04:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: with_odd_values(item, rng) for key, item in value.items()}
    return [with_odd_values(item, rng) for item in value] if isinstance(value, list) else value


def with_odd_bytes(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.randint(1, 4)):
        words = [match.span() for match in re.finditer(rb"\w+", data[:4000])] or [(0, 0)]
        at = rng.randrange(len(data) + 1)
        start, end = rng.choice([(at, at), (at, at + 1), (at, at + 30), (at, len(data)), *[rng.choice(words)] * 3])
        elsewhere = rng.choice(words)
        data = (
            data[:start]
            + rng.choice([b"", rng.randbytes(1), data[slice(*elsewhere)], *rng.sample(ODD_BYTES, 3)])
            + data[end:]
        )
    return data


def packed(data: bytes, rng: random.Random) -> bytes:
    file, method = io.BytesIO(), rng.choice(["gzip", "tar", zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
    if isinstance(method, int):
        with zipfile.ZipFile(file, "w", method) as archive:
            archive.writestr("folder/é", data)
    elif method == "tar":
        with tarfile.open(fileobj=file, mode="w") as tar:
            member = tarfile.TarInfo("folder/é")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return file.getvalue() or gzip.compress(data)


def damaged(seed: bytes, rng: random.Random) -> bytes:
    choice = rng.random()
    if choice < 0.15:
        data = packed(seed, rng)
        at = rng.randrange(len(data))
        return rng.choice([with_odd_bytes(data, rng), data[:at] + rng.randbytes(1) + data[at + 1 :]])
    if choice < 0.6 and seed.lstrip()[:1] in b"[{":
        return json.dumps(with_odd_values(json.loads(seed), rng)).encode()
    return with_odd_bytes(seed, rng)


def read_all(data: bytes, formats: Counter[str]) -> None:
    collection = Collection([Entry("fuzzed", partial(io.BytesIO, data), len(data))])
    for reading in collection.readings(lambda entry: lambda device, fixes: None):
        formats[reading.format or "refused"] += 1
        try:
            occurrences(reading.calendar, UTC, Counter())
        except AppError:
            formats["refused"] += 1


def main(folder: str, seconds: str = "60", seed: str = "1") -> None:
    warnings.simplefilter("error", RuntimeWarning)
    paths = sorted(path for path in Path(folder).glob("*/*") if path.parent.name != "exif")
    seeds = [path.read_bytes() for path in paths if path.stat().st_size < 30_000] + own_seeds() * 4
    rng, formats, crashes, slowest_s = random.Random(int(seed)), Counter[str](), Counter[str](), 0.0
    while time.process_time() < float(seconds):
        data, began = damaged(rng.choice(seeds), rng), time.process_time()
        try:
            read_all(data, formats)
        except Exception:
            crashes["".join(traceback.format_exc(limit=-3).splitlines(keepends=True))] += 1
        slowest_s = max(slowest_s, time.process_time() - began)
    print(f"{formats.total():,} files, {crashes.total()} crashes, slowest {slowest_s:.2f} s\n{dict(formats)}")
    print(*crashes, sep="\n")
    sys.exit(bool(crashes))


if __name__ == "__main__":
    main(*sys.argv[1:])
