"""The files in a folder or archive, within limits. Nothing is unpacked under its own name."""

import errno
import gzip
import io
import lzma
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.values import text

# What opening or reading a damaged archive raises.
DAMAGE = (OSError, EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, NotImplementedError)
_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "@eaDir"}


@dataclass
class _Allowance:
    """What one chosen file may still unpack to."""

    bytes_left: int
    entries: int = 0

    def spend(self, size: int, entries: int = 0) -> None:
        self.bytes_left -= size
        self.entries += entries
        if self.entries > limits.MAX_ENTRIES:
            raise AppError(f"The archive holds more than {limits.MAX_ENTRIES:,} files. Split it into smaller ones.")
        if self.bytes_left < 0:
            raise AppError(
                f"The archive unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.GB} GB, "
                f"or to more than {limits.MAX_PACKING_RATIO} times its own size."
            )


class _Metered(gzip.GzipFile):
    """Gzip states no reliable size, so it is counted as it unpacks."""

    def __init__(self, entry: Entry, limit_bytes: int) -> None:
        self._source = entry.open()
        self._limit_bytes = limit_bytes
        super().__init__(fileobj=self._source)

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        _Allowance(self._limit_bytes).spend(self.tell())
        return data

    def close(self) -> None:
        super().close()
        self._source.close()


class _Archive(zipfile.ZipFile):
    """Refuses a vast table of contents, which zipfile would load whole before its entries could be counted."""

    def __init__(self, stream: IO[bytes]) -> None:
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > limits.MAX_LISTING_BYTES:  # type: ignore[attr-defined]
            _Allowance(0).spend(0, limits.MAX_ENTRIES + 1)
        super().__init__(stream)


def is_our_fault(error: Exception) -> bool:
    """A full disk must fail the job, so that it is tried again, and not be blamed on the file."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_clutter(path: str) -> bool:
    return any(part in _CLUTTER or (part.startswith(".") and part != "..") for part in PurePosixPath(path).parts)


def path_entries(path: Path, name: str) -> Iterator[Entry]:
    """The file at `path`, or those below it; archives are not yet opened."""
    if not path.is_dir():
        yield _file_entry(path, name, "")
        return
    for folder, subfolders, files in os.walk(path):
        subfolders[:] = sorted(subfolder for subfolder in subfolders if not is_clutter(subfolder))
        for file in sorted(files):
            inner = text(Path(folder, file).relative_to(path).as_posix(), 1000)
            if not is_clutter(file) and Path(folder, file).is_file():
                yield _file_entry(Path(folder, file), f"{name.rstrip('/')}/{inner}", inner)


def _file_entry(path: Path, name: str, inner_path: str) -> Entry:
    try:
        if path.is_fifo():  # A pipe can be read only once.
            data = path.read_bytes()
            return Entry(name, partial(io.BytesIO, data), len(data), inner_path)
        with path.open("rb"):
            return Entry(name, lambda: path.open("rb"), path.stat().st_size, inner_path)
    except OSError as error:
        return Entry(name, io.BytesIO, 0, inner_path, problem=f"{error.strerror}.")


def unpack(entry: Entry) -> Iterator[Entry]:
    """The entry itself, or the files inside it. Each can be opened only until the next is asked for."""
    allowed = max(limits.RATIO_FREE_BYTES, entry.size * limits.MAX_PACKING_RATIO)
    return _unpack(entry, _Allowance(min(allowed, limits.MAX_UNPACKED_BYTES)), depth=0)


def _unpack(entry: Entry, allowance: _Allowance, depth: int) -> Iterator[Entry]:
    try:
        if entry.size > limits.MAX_FILE_BYTES:
            raise AppError(f"The file is larger than {limits.MAX_FILE_BYTES // limits.GB} GB.")
        if entry.problem:
            yield entry
        elif entry.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from _zip_entries(entry, allowance, _deeper(depth))
        elif entry.head.startswith(b"\x1f\x8b"):
            opener: Any = partial(_Metered, entry, allowance.bytes_left)
            yield from _unpack(replace(entry, open=opener), allowance, _deeper(depth))
        elif entry.head[257:262] == b"ustar":
            yield from _tar_entries(entry, allowance, _deeper(depth))
        else:
            yield entry
    except AppError as error:
        yield replace(entry, problem=str(error))
    except (*DAMAGE, ValueError) as error:
        if is_our_fault(error):
            raise
        yield replace(entry, problem=messages.BROKEN_ARCHIVE)


def _deeper(depth: int) -> int:
    if depth >= limits.MAX_ARCHIVE_DEPTH:
        raise AppError(f"Archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep. Unpack the outer ones first.")
    return depth + 1


@contextmanager
def _seekable(entry: Entry, depth: int) -> Iterator[IO[bytes]]:
    """Seeking backwards in a packed stream unpacks it afresh, so an inner zip is copied out once."""
    with entry.open() as stream:
        if depth == 1:
            yield stream
            return
        with tempfile.SpooledTemporaryFile(16 * limits.MB) as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


def _member(archive: Entry, path: str, opener: Any, size: int, problem: str = "") -> Entry:
    path = text(path.replace("\\", "/"), 1000).removeprefix("./")
    return Entry(f"{archive.name}/{path}", opener, size, path, problem)


def _zip_entries(entry: Entry, allowance: _Allowance, depth: int) -> Iterator[Entry]:
    with _seekable(entry, depth) as stream, _Archive(stream) as archive:
        members = archive.infolist()
        allowance.spend(sum(member.file_size for member in members), len(members))
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            yield replace(entry, is_workbook=True)
        elif names & {"[Content_Types].xml", "mimetype"}:  # Some other office document.
            yield replace(entry, problem=messages.OTHER_DOCUMENT)
        else:
            is_kmz = "doc.kml" in names  # Its pictures are map icons.
            for member in members:
                path = member.filename
                if path.endswith("/") or is_clutter(path) or (is_kmz and not path.endswith(".kml")):
                    continue
                problem = messages.ENCRYPTED if member.flag_bits & 0x41 else ""
                inner = _member(entry, path, partial(archive.open, member), member.file_size, problem)
                yield from _unpack(inner, allowance, depth)


def _tar_entries(entry: Entry, allowance: _Allowance, depth: int) -> Iterator[Entry]:
    with entry.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            allowance.spend(member.size, 1)
            content = archive.extractfile(member) if member.isfile() and not is_clutter(member.name) else None
            if content is None:
                continue
            # A tar is read in one direction, and readers open a file more than once.
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(folder, "member")
                with copy.open("wb") as target:
                    shutil.copyfileobj(content, target)
                yield from _unpack(_member(entry, member.name, partial(copy.open, "rb"), member.size), allowance, depth)
