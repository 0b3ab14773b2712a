"""Sorts fixes by day on disk, so that an export in any order is stored in one pass and little memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

import numpy as np

from apps.core.fixes import Fixes
from apps.ingestion.algorithms.sources import days_of

_BATCH_FIXES = 200_000


class DaySpool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._pieces: defaultdict[str, defaultdict[int, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))

    def add(self, source: str, fixes: Fixes) -> None:
        is_ordered = np.all(np.diff(fixes.time_s) >= 0)
        for day, piece in days_of(fixes if is_ordered else fixes[np.argsort(fixes.time_s, kind="stable")]):
            offset = self._file.seek(0, 2)
            self._pieces[source][day].append((offset, self._file.write(np.stack(piece.columns).tobytes())))

    def drain(self) -> Iterator[tuple[str, Fixes]]:
        """Each source's fixes in batches of whole days. The spool is empty afterwards."""
        for source, days in self._pieces.items():
            batch, size = [], 0
            for day in sorted(days):
                pieces = [self._read(*piece) for piece in days[day]]
                batch += pieces
                size += sum(map(len, pieces))
                if size >= _BATCH_FIXES:
                    yield source, Fixes.join(batch)
                    batch, size = [], 0
            if batch:
                yield source, Fixes.join(batch)
        self._pieces.clear()
        self._file.truncate(0)

    def _read(self, offset: int, size: int) -> Fixes:
        self._file.seek(offset)
        return Fixes(*np.frombuffer(self._file.read(size)).reshape(4, -1))
