from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from apps.core.errors import AppError
from apps.core.geo import Floats
from apps.ingestion.tables.cells import Cells, csv_cells, workbook_cells
from apps.ingestion.tables.headers import Wanted
from apps.ingestion.tables.moments import Moments, moments_of
from apps.ingestion.tables.numbers import decimal_mark, numbers_of, plain_numbers


class Table:
    """The wanted columns of the rows below the header, without the empty rows."""

    def __init__(self, cells: Cells) -> None:
        columns = {name: pc.utf8_trim(texts, " \t\0\xa0\u3000") for name, texts in cells.columns.items()}
        filled = np.any([pc.binary_length(texts).to_numpy() > 0 for texts in columns.values()], axis=0)
        self._columns = columns if filled.all() else {name: texts.filter(filled) for name, texts in columns.items()}
        self.headings = {name: cells.header.cells[at] for name, at in cells.header.positions.items()}
        self.lines = np.flatnonzero(filled) + cells.header.row + 2  # as a spreadsheet numbers its rows
        self.overfull = np.zeros(len(self), dtype=bool) if cells.overfull is None else cells.overfull[filled]
        self.cut_off = cells.cut_off  # The last row stopped short, and is left out.

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def texts(self, name: str) -> list[str]:
        """Empty strings if the column is absent."""
        return self._columns[name].to_pylist() if name in self else [""] * len(self)

    def groups(self, name: str, most: int) -> dict[str, Any]:
        """The rows for each different text in the column; all as one if it is absent or has more texts than that."""
        coded = self._columns[name].dictionary_encode() if name in self else None
        if coded is None or len(coded.dictionary) > most:
            return {"": slice(None)}
        codes = coded.indices.to_numpy()
        rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return dict(zip(coded.dictionary.to_pylist(), rows, strict=False))

    def numbers(self, name: str) -> Floats:
        """NaN where the column is absent, or a cell is empty or no number."""
        if name not in self:
            return np.full(len(self), np.nan)
        texts = self._columns[name]
        mark = decimal_mark(texts) or self._decimal_mark
        values = plain_numbers(texts) if mark == "." else None
        if values is None:
            values = numbers_of(texts, mark)
        values[np.isinf(values) | self.overfull] = np.nan
        return values

    def moments(self, name: str, *, date_column: str = "") -> Moments:
        """Times from one column, or from a column of clock times beside a column of dates."""
        texts = self._columns[name]
        if date_column in self and date_column != name:
            is_clock = pc.match_substring_regex(texts, r"^\d\d?:\d\d")
            dates = pc.replace_substring(self._columns[date_column], " 00:00:00", "")
            texts = pc.if_else(is_clock, pc.binary_join_element_wise(dates, texts, " "), texts)
        return moments_of(texts, decimal_mark(texts) or ".")

    @cached_property
    def _decimal_mark(self) -> str:
        """For a column that does not show its own: what the others show, else the commoner mark."""
        numeric = [
            texts[:2000].filter(pc.match_substring_regex(texts[:2000], r"^[-−]?\d+[.,]\d+$"))
            for texts in self._columns.values()
        ]
        shown = {decimal_mark(texts) for texts in numeric}
        counts = {mark: sum(pc.sum(pc.match_substring(texts, mark)).as_py() or 0 for texts in numeric) for mark in ".,"}
        return max(".,", key=lambda mark: (mark in shown, counts[mark]))


def table_read(data: bytes, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> Table:
    """Reads CSV or xlsx. `columns` maps each name to other headings that it goes by, best first.

    Headings match whatever their case, accents, spacing and bracketed units. Raises AppError.
    """
    read = workbook_cells if data.startswith(b"PK\x03\x04") else csv_cells
    if cells := read(data, Wanted(columns, required)):
        return Table(cells)
    start = data if read is workbook_cells else data[: 1 << 16]
    missing = [name for name in required if not read(start, Wanted(columns, [name]))] or required
    raise AppError(
        f"The table has no column named {' or '.join(missing)}. "
        f"A row above the values must name the columns: {', '.join(required)}."
    )
