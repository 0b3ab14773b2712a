"""Everything in a choice of files, folders and archives: first the records, then the pictures."""

import gzip
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import IO

from apps.core.errors import AppError
from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import FixSink, Reading
from apps.ingestion.readers.records import Sidecar
from apps.ingestion.readers.registry import entry_read
from apps.ingestion.readers.sidecars import Sidecars
from apps.ingestion.readers.walk import DAMAGE, unpack
from apps.media.algorithms.facts import Hints
from apps.media.algorithms.formats import sniff

# Exports are full of files that are none of our business. One with such a name was meant for us.
_MEANT_FOR_US = re.compile(r"(?i)\.(gpx|km[lz]|geojson|rec|plt|ics|jpe?g|png|heic|mp4|mov)(\.gz)?$")
_FACEBOOK_PAGE = re.compile(r"your_posts[^/]*\.html$")
_FACEBOOK_OTHER = re.compile(
    r"(^|/)(messages/(inbox|archived_threads|e2ee_cutover|filtered_threads|message_requests|stickers_used)"
    r"|(your_facebook_activity|your_activity_across_facebook)(?!/posts/))/"
)
# An OSError while a picture is being stored is the disk's fault, not the picture's.
_DAMAGE_WITHIN = (*(error for error in DAMAGE if error is not OSError), gzip.BadGzipFile)


@dataclass(frozen=True)
class Picture:
    """A photo, video or sound file."""

    entry: Entry
    sidecar: Sidecar
    described_path: str | None  # how a post refers to it

    @property
    def name(self) -> str:
        return posixpath.basename(self.entry.name)

    @property
    def unwanted(self) -> str:
        """Why it is left out, if it is."""
        if self.sidecar.trashed:
            return messages.TRASHED
        is_private = not self.described_path and _FACEBOOK_OTHER.search(self.entry.inner_path)
        return messages.NOT_A_POST if is_private else ""

    @property
    def hints(self) -> Hints:
        told = self.sidecar
        is_dated = told.taken_s is not None and not told.is_upload_time
        taken_at = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=told.taken_s or 0) if is_dated else None
        return Hints(taken_at, told.lat, told.lon, "received" if told.by_someone_else else None)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            with self.entry.open() as stream:
                yield stream
        except _DAMAGE_WITHIN as error:
            raise AppError(messages.BROKEN_ARCHIVE) from error


class Collection:
    """Pictures come last because a sidecar can follow its picture, even in another archive."""

    def __init__(self, chosen: Sequence[Entry]) -> None:
        self.picture_count = 0
        self._chosen = chosen
        self._with_pictures: dict[int, Entry] = {}
        self._sidecars = Sidecars()

    def readings(self, sink_for: Callable[[Entry], FixSink]) -> Iterator[Reading]:
        """One for each file that is no picture. One with neither format nor problem was passed over."""
        for index, chosen in enumerate(self._chosen):
            is_empty = True
            for entry in unpack(chosen):
                if _is_picture(entry):
                    self.picture_count += 1
                    self._with_pictures[index] = chosen
                    is_empty = False
                    continue
                reading = self._read(entry, sink_for(entry))
                is_empty &= not (reading.format or reading.problem)
                yield reading
            if is_empty and not chosen.inner_path:
                yield Reading(chosen.name, sink_for(chosen), problem=messages.NOTHING_FOUND)

    def _read(self, entry: Entry, sink: FixSink) -> Reading:
        reading = entry_read(entry, sink)
        if reading.sidecar:
            self._sidecars.add_beside(entry.inner_path or entry.name, reading.sidecar)
        self._sidecars.add_described(reading.described)
        if _FACEBOOK_PAGE.search(entry.name):
            reading.problem = messages.FACEBOOK_HTML
        elif entry.inner_path and not reading.format and not _is_meant_for_us(entry, reading.problem):
            reading.problem = ""
        return reading

    def pictures(self) -> Iterator[Picture]:
        for chosen in self._with_pictures.values():
            for entry in filter(_is_picture, unpack(chosen)):
                path = entry.inner_path or entry.name
                yield Picture(entry, self._sidecars.find(path) or Sidecar(), self._sidecars.described_path(path))


def _is_picture(entry: Entry) -> bool:
    return not entry.problem and not entry.is_workbook and sniff(entry.head) is not None


def _is_meant_for_us(entry: Entry, problem: str) -> bool:
    if entry.problem:
        return entry.problem != messages.OTHER_DOCUMENT
    is_faulty_table = entry.name.lower().endswith((".csv", ".tsv")) and problem not in (
        messages.UNKNOWN,
        messages.EMPTY,
    )
    return is_faulty_table or bool(_MEANT_FOR_US.search(entry.name))
