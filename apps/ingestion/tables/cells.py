"""From the bytes of a CSV file or workbook to columns of text."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from apps.core.errors import AppError
from apps.ingestion.tables.blocks import ENDLESS_ROW, line_blocks, row_blocks
from apps.ingestion.tables.headers import HEADER_SEARCH_ROWS, Header, Wanted

SEPARATORS = ",;\t| "
MAX_SHEET_COLUMNS = 500
MAX_SHEET_ROWS = 1_048_576
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass
class Cells:
    header: Header
    columns: dict[str, Any]  # Arrow arrays of text, one item for each row
    overfull: Any = None  # a mask of rows with more cells than the header, whose values may have slipped
    cut_off: bool = False


def csv_cells(stream: IO[bytes], wanted: Wanted, block_bytes: int) -> Iterator[Cells]:
    """The rows below the header, a block at a time. Nothing if there is no header."""
    blocks = line_blocks(stream, block_bytes)
    first = next(blocks, b"")
    lines = [line.group() for line in islice(_LINE.finditer(first, 0, 1 << 20), HEADER_SEARCH_ROWS)]
    for separator in SEPARATORS:
        if header := wanted.header_in(_split(line, separator) for line in lines):
            break
    else:
        return
    if not (body := first[sum(map(len, lines[: header.row + 1])) :] or next(blocks, b"")):
        yield _cells_of([], header)
    for block in row_blocks(chain([body], blocks), separator):
        try:
            cells = _regular_cells(block, separator, header)
        except pa.ArrowInvalid:
            cells = _ragged_cells(block.decode(), separator, header)
        yield cells


def _split(line: bytes, separator: str) -> list[str]:
    text = line[:100_000].decode(errors="replace").rstrip("\r\n")
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def _regular_cells(body: bytes, separator: str, header: Header) -> Cells:
    """Arrow's parser is ten times as fast as Python's, but takes only rows as wide as the header."""
    if f'{separator} "'.encode() in body[:65536]:
        raise pa.ArrowInvalid("Arrow does not see quotes that follow a space.")
    names = [str(position) for position in range(len(header.cells))]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(body)),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            include_columns=[names[position] for position in set(header.positions.values())],
        ),
    )
    return Cells(header, {name: table[names[at]].combine_chunks() for name, at in header.positions.items()})


def _ragged_cells(body: str, separator: str, header: Header) -> Cells:
    def rows(text: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    try:
        last_line_start = max(body.rfind("\n"), body.rfind("\r")) + 1
        ending = [row for line in body[-10_000:].splitlines()[-2:] for row in rows(line)]
        cut_off = (
            0 < last_line_start < len(body.rstrip())
            and len(ending) == 2
            and len(ending[1]) < len(ending[0])
            and any(character.isdigit() for character in ending[1][0])
        )
        cells = _cells_of(rows(body[:last_line_start] if cut_off else body), header)
    except csv.Error as error:
        raise AppError(ENDLESS_ROW) from error
    cells.cut_off = cut_off
    return cells


def _cells_of(rows: Iterable[list[str]], header: Header) -> Cells:
    columns: dict[str, list[str]] = {name: [] for name in header.positions}
    overfull = []
    for row in rows:
        overfull.append(any(cell.strip() for cell in row[len(header.cells) :]))
        for name, position in header.positions.items():
            columns[name].append(row[position] if position < len(row) else "")
    arrays = {name: pa.array(texts, pa.string()) for name, texts in columns.items()}
    return Cells(header, arrays, np.array(overfull, dtype=bool))


def workbook_cells(data: bytes, wanted: Wanted) -> Iterator[Cells]:
    """The rows of every sheet that has the required columns: people keep a sheet for each month."""
    import openpyxl  # Slow to import, and most tables are CSV.

    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs write a wrong size.
                rows = (
                    ["" if value is None else str(value) for value in row[:MAX_SHEET_COLUMNS]]
                    for row in islice(sheet.iter_rows(values_only=True), MAX_SHEET_ROWS)
                )
                if header := wanted.header_in(rows):
                    sheets.append(_cells_of(rows, header))
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise AppError("The workbook is damaged. Open it and save it again as xlsx or CSV.") from error
    if not sheets:
        return
    columns = {
        name: pa.concat_arrays([sheet.columns.get(name, _blank_column(sheet)) for sheet in sheets])
        for name in sheets[0].columns
    }
    yield Cells(sheets[0].header, columns)


def _blank_column(sheet: Cells) -> Any:
    return pa.repeat("", len(sheet.overfull))
