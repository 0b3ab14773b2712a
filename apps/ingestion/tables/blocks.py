"""A CSV file of any size as blocks of whole rows in UTF-8."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import IO

import charset_normalizer

from apps.core.errors import AppError

ENCODINGS = ["utf_8", "cp1252"]  # What spreadsheets save, with UTF-16. Likelihood misjudges a table of numbers.
MAX_ROW_BYTES = 1 << 20
ENDLESS_ROW = "The table has a quotation mark that is never closed, or a cell of enormous size."


def line_blocks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    chunks = _chunks(stream, size)
    first = next(chunks)
    chunks = chain([first.removeprefix(codecs.BOM_UTF8)], chunks)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        decoder = codecs.getincrementaldecoder("utf-16")("replace")
        chunks = (decoder.decode(chunk).encode() for chunk in chunks)
    return map(_in_utf8, _regrouped(chunks, _end_of_lines))


def row_blocks(blocks: Iterator[bytes], separator: str) -> Iterator[bytes]:
    """A quoted cell may hold line breaks, so a row can go on in the next block of lines."""
    cell = rf'(?: *+"(?:[^"]++|"")*+"|(?! *+"))[^{separator}\r\n]*+'
    row = rf"{cell}(?:[{separator}]{cell})*+"
    rows = re.compile(rf"(?:{row}[\r\n])*+(?:{row}\Z)?".encode())  # Only the last block can lack a line break.
    return _regrouped(blocks, lambda block: rows.match(block).end() if b'"' in block else len(block))  # type: ignore[union-attr]


def _chunks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    """The last takes the remainder too, because a few rows alone do not show how a column is written."""
    chunk = stream.read(size)
    while len(following := stream.read(size)) == size:
        yield chunk
        chunk = following
    yield chunk + following


def _regrouped(chunks: Iterator[bytes], end_of_whole: Callable[[bytes], int]) -> Iterator[bytes]:
    rest = b""
    for chunk, following in pairwise(chain(chunks, [None])):
        block = rest + (chunk or b"")
        end = end_of_whole(block)
        if following is None and len(block[end:].strip().splitlines()) < 2:
            end = len(block)  # The last row needs no line break.
        if end:
            yield block[:end]
        rest = block[end:]
        if len(rest) > MAX_ROW_BYTES or (rest and following is None):
            raise AppError(ENDLESS_ROW)


def _end_of_lines(block: bytes) -> int:
    end = block.rfind(b"\n") + 1
    return block.rfind(b"\r", end, -1) + 1 or end  # A final CR may be half of a CRLF.


def _in_utf8(block: bytes) -> bytes:
    if block.isascii():
        return block
    readings = charset_normalizer.from_bytes(block, cp_isolation=ENCODINGS, threshold=100)
    encoding = min((reading.encoding for reading in readings), key=ENCODINGS.index, default=ENCODINGS[0])
    return block.decode(encoding, "replace").encode()
