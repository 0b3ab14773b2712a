import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from apps.core.errors import AppError
from apps.core.geo import Floats
from apps.ingestion.readers.walk import DAMAGE
from apps.ingestion.tables.cells import Cells, csv_cells, workbook_cells
from apps.ingestion.tables.headers import Wanted
from apps.ingestion.tables.moments import Moments, days_and_months, moments_of
from apps.ingestion.tables.numbers import decimal_mark, numbers_of

BLOCK_BYTES = 4 << 20
_SAMPLE_ROWS = 2000  # of each block


class Table:
    """The wanted columns of some or all of the rows below the header, without the empty rows."""

    def __init__(self, cells: Cells, rows_before: int, whole: "_WholeFile | None") -> None:
        columns = {name: pc.utf8_trim(texts, " \t\0\xa0\u3000") for name, texts in cells.columns.items()}
        filled = np.any([pc.binary_length(texts).to_numpy() > 0 for texts in columns.values()], axis=0)
        self.columns = columns if filled.all() else {name: texts.filter(filled) for name, texts in columns.items()}
        self.headings = {name: cells.header.cells[at] for name, at in cells.header.positions.items()}
        self.lines = np.flatnonzero(filled) + rows_before + cells.header.row + 2  # as a spreadsheet numbers its rows
        self.overfull = np.zeros(len(self), dtype=bool) if cells.overfull is None else cells.overfull[filled]
        self.cut_off = cells.cut_off  # The last row stopped short, and is left out.
        self._whole = whole

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def texts(self, name: str) -> list[str]:
        """Empty strings if the column is absent."""
        return self.columns[name].to_pylist() if name in self else [""] * len(self)

    def groups(self, name: str, most: int) -> dict[str, Any]:
        """The rows for each different text in the column; all as one if it is absent or has more texts than that."""
        coded = self.columns[name].dictionary_encode() if name in self else None
        if coded is None or len(coded.dictionary) > most:
            return {"": slice(None)}
        codes = coded.indices.to_numpy()
        rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return dict(zip(coded.dictionary.to_pylist(), rows, strict=False))

    def numbers(self, name: str) -> Floats:
        """NaN where the column is absent, or a cell is empty or no number."""
        if name not in self:
            return np.full(len(self), np.nan)
        texts = self.columns[name]
        values = numbers_of(texts, decimal_mark(texts) or self._unproven_mark(name))
        values[np.isinf(values) | self.overfull] = np.nan
        return values

    def moments(self, name: str, *, date_column: str = "") -> Moments:
        """Times from one column, or from a column of clock times beside a column of dates."""
        texts = self.stamps(name, date_column)
        other_dates = partial(self._whole.dates, name, date_column) if self._whole else list
        return moments_of(texts, other_dates)

    def stamps(self, name: str, date_column: str) -> Any:
        texts = self.columns[name]
        if date_column not in self or date_column == name:
            return texts
        is_clock = pc.match_substring_regex(texts, r"^\d\d?:\d\d")
        dates = pc.replace_substring(self.columns[date_column], " 00:00:00", "")
        return pc.if_else(is_clock, pc.binary_join_element_wise(dates, texts, " "), texts)

    def _unproven_mark(self, name: str) -> str:
        """For rows that do not show their decimal mark: what the rest of the column shows, else the other columns."""
        if not pc.any(pc.match_substring_regex(self.columns[name], "[.,]")).as_py():
            return "."
        columns = self._whole.sample if self._whole else self.columns
        return decimal_mark(columns[name]) or _commoner_mark(columns)


class _WholeFile:
    """What one block cannot tell about a column. It reads the file again, once, and only when asked."""

    def __init__(self, read: Callable[[], Iterator[Cells]]) -> None:
        self._read = read
        self._dates: dict[tuple[str, ...], list[str]] = {}

    @cached_property
    def sample(self) -> dict[str, Any]:
        parts = [{name: _thinned(texts) for name, texts in table.columns.items()} for table in self._readable()]
        return {name: pa.concat_arrays([part[name] for part in parts]) for name in parts[0]}

    def dates(self, *names: str) -> list[str]:
        if names not in self._dates:
            tables = self._readable()
            self._dates[names] = sorted({day for table in tables for day in days_and_months(table.stamps(*names))})
        return self._dates[names]

    def _readable(self) -> Iterator[Table]:
        with suppress(AppError, *DAMAGE):  # The rows before the damage are kept, and the main pass reports it.
            yield from _tables(self._read(), None)


def _thinned(texts: Any) -> Any:
    return texts.take(np.arange(0, len(texts), max(1, len(texts) // _SAMPLE_ROWS)))


def _commoner_mark(columns: dict[str, Any]) -> str:
    samples = map(_thinned, columns.values())
    numeric = [texts.filter(pc.match_substring_regex(texts, r"^[-−]?\d+[.,]\d+$")) for texts in samples]
    shown = {decimal_mark(texts) for texts in numeric}
    counts = {mark: sum(pc.sum(pc.match_substring(texts, mark)).as_py() or 0 for texts in numeric) for mark in ".,"}
    return max(".,", key=lambda mark: (mark in shown, counts[mark]))


def _tables(blocks: Iterator[Cells], whole: _WholeFile | None) -> Iterator[Table]:
    rows_before = 0
    for cells in blocks:
        yield Table(cells, rows_before, whole)
        rows_before += len(next(iter(cells.columns.values())))


def table_read(data: bytes, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> Table:
    """Reads CSV or xlsx. `columns` maps each name to other headings that it goes by, best first.

    Headings match whatever their case, accents, spacing and bracketed units. Raises AppError.
    """

    def read(wanted: Wanted) -> Iterator[Cells]:
        is_workbook = data.startswith(b"PK\x03\x04")
        return workbook_cells(data, wanted) if is_workbook else csv_cells(io.BytesIO(data), wanted, len(data) + 1)

    [table] = _tables(_found(read, Wanted(columns, required)), None)
    return table


def csv_tables(
    opener: Callable[[], IO[bytes]], columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[Table]:
    """As `table_read`, for a CSV file of any size: the same values, a block of rows at a time."""

    def read(wanted: Wanted) -> Iterator[Cells]:
        with opener() as stream:
            yield from csv_cells(stream, wanted, BLOCK_BYTES)

    wanted = Wanted(columns, required)
    return _tables(_found(read, wanted), _WholeFile(partial(read, wanted)))


def _found(read: Callable[[Wanted], Iterator[Cells]], wanted: Wanted) -> Iterator[Cells]:
    blocks = read(wanted)
    if first := next(blocks, None):
        return chain([first], blocks)
    missing = [name for name in wanted.required if not next(read(Wanted(wanted.columns, [name])), None)]
    raise AppError(
        f"The table has no column named “{'” or “'.join(missing or wanted.required)}”. "
        f"A row above the values must name the columns: {', '.join(wanted.required)}."
    )
