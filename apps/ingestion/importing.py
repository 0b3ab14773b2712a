"""Running an import: from files to stored observations and a report."""

import hashlib
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils import timezone

from apps.core.errors import AppError
from apps.ingestion.algorithms.day_spool import DaySpool
from apps.ingestion.calendars import calendar_import
from apps.ingestion.changes import changes_note, moment
from apps.ingestion.models import Import
from apps.ingestion.photo_times import photos_rezone
from apps.ingestion.readers import limits, messages, records
from apps.ingestion.readers.collection import Collection, Picture
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import FixSink, Reading
from apps.ingestion.readers.windows import Watched
from apps.ingestion.records import exchanges_store, posts_store, visits_store
from apps.ingestion.report import Report
from apps.ingestion.take_back import records_delete, take_back_finish
from apps.ingestion.tracks import track_store
from apps.media.models import Media
from apps.media.storing import media_store

_PROGRESS_EVERY_S = 0.5
_RUNNABLE = (Import.State.WAITING, Import.State.READING, Import.State.PICTURES)

Listener = Callable[[Import], None]


class _TakenBack(Exception):
    """A carer took the import back while it ran."""


def import_run(*, origin: Import, chosen: Sequence[Entry], on_progress: Listener = lambda origin: None) -> Report:
    """Safe to repeat: after a crash it starts afresh, and gives the same report."""
    with tempfile.SpooledTemporaryFile(8 * limits.MB) as spool_file:
        run = _Run(origin, DaySpool(spool_file), on_progress)
        try:
            run.read(chosen)
        except _TakenBack:
            take_back_finish(origin=origin)
    return run.report


class _Run:
    def __init__(self, origin: Import, spool: DaySpool, on_progress: Listener) -> None:
        self.origin, self.patient, self.report = origin, origin.patient, Report()
        self._spool, self._on_progress = spool, on_progress
        self._posts: list[records.Post] = []
        self._posted_pictures: dict[str, Media] = {}
        self._seen_media: set[object] = set()
        self._picture_spans: list[tuple[datetime, datetime]] = []
        self._lacks_history = ""
        self._told_at = 0.0

    def read(self, chosen: Sequence[Entry]) -> None:
        self._advance(Import.State.READING, 0)
        records_delete(origin=self.origin)
        collection = Collection(self._watched(chosen))
        for reading in collection.readings(self._sink_for):
            self._store(reading)
        for done, picture in enumerate(collection.pictures()):
            self._advance(Import.State.PICTURES, done / collection.picture_count)
            self._store_picture(picture)
        if self._posts:
            posts_store(origin=self.origin, posts=self._posts, pictures=self._posted_pictures, report=self.report)
        self._finish()

    def _watched(self, chosen: Sequence[Entry]) -> list[Entry]:
        total, done = max(1, sum(entry.size for entry in chosen)), 0
        furthest = dict.fromkeys(range(len(chosen)), 0)

        def note(index: int, read_bytes: int) -> None:
            nonlocal done
            step = max(0, min(read_bytes, chosen[index].size) - furthest[index])
            furthest[index] += step
            done += step
            if self.origin.state == Import.State.READING:
                self._advance(Import.State.READING, done / total)

        return [replace(one, open=partial(Watched.of, one.open, partial(note, n))) for n, one in enumerate(chosen)]

    def _advance(self, state: Import.State, share: float, **fields: object) -> None:
        if state == self.origin.state and time.monotonic() - self._told_at < _PROGRESS_EVERY_S:
            return
        self._told_at = time.monotonic()
        fields |= {"state": state, "percent": int(100 * share), "active_at": timezone.now()}
        if not Import.objects.filter(id=self.origin.id, state__in=_RUNNABLE).update(**fields):
            raise _TakenBack
        vars(self.origin).update(fields)
        self._on_progress(self.origin)

    def _sink_for(self, entry: Entry) -> FixSink:
        """A file that names no device is a source of its own, known by its content and not by its name."""
        return lambda device, fixes: self._spool.add(
            f"named:{device}" if device else f"file:{entry.size}:{hashlib.sha256(entry.head).hexdigest()[:16]}", fixes
        )

    def _store(self, reading: Reading) -> None:
        report, refused = self.report, self.report.skipped[messages.NO_CONSENT]
        report.skipped += reading.skipped
        for source, fixes in self._spool.drain():
            stored = track_store(patient=self.patient, fixes=fixes, source=source, origin=self.origin)
            report.count("fixes", kept=stored.kept, of=stored.kept + stored.duplicate)
            report.skipped += stored.skipped
        if reading.visits:
            visits_store(origin=self.origin, visits=reading.visits, report=report)
        if reading.exchanges:
            exchanges_store(origin=self.origin, exchanges=reading.exchanges, report=report)
        if reading.calendar:
            try:
                calendar_import(origin=self.origin, reading=reading, report=report)
            except AppError as error:
                reading.problem = str(error)
        self._posts += reading.posts
        if report.skipped[messages.NO_CONSENT] > refused:
            reading.problem = messages.NO_CONTACTS_CONSENT if reading.exchanges else messages.NO_LOCATION_CONSENT
        elif not reading.exchanges:
            report.cover(reading.first_s, reading.last_s)
        self._account_for(reading)

    def _account_for(self, reading: Reading) -> None:
        if reading.format:
            self.report.formats[reading.format] += 1
        if reading.remark:
            self.report.remarks.add(reading.remark)
        if reading.problem == messages.NO_HISTORY:
            self._lacks_history = reading.name  # Complete exports hold this file too.
        elif reading.problem:
            self.report.problem(reading.name, reading.problem)
        elif not reading.format:
            self.report.skipped[messages.OTHER_FILE] += 1
            self.report.passed_over.append(reading.name)

    def _store_picture(self, picture: Picture) -> None:
        if picture.unwanted:
            self.report.skipped[picture.unwanted] += 1
            return
        try:
            with picture.opened() as stream:
                media, is_new = media_store(
                    patient=self.patient,
                    file=stream,
                    name=picture.name,
                    hints=picture.hints,
                    caption=picture.sidecar.description,
                    imported=True,
                )
        except AppError as error:
            self.report.skipped[messages.BAD_PICTURE] += 1
            self.report.problem(picture.entry.name, str(error))
            return
        details = {"was_new": is_new, "people": picture.sidecar.people}
        link, _ = self.origin.pictures.get_or_create(patient=self.patient, media=media, defaults=details)
        is_kept = link.was_new and media.id not in self._seen_media
        self._seen_media.add(media.id)
        self.report.count("media", kept=is_kept, of=1)
        self.report.formats[media.format] += 1
        if picture.described_path:
            self._posted_pictures[picture.described_path] = media
        if media.start:
            self._picture_spans.append((media.start, media.end or media.start))
            self.report.cover(media.start.timestamp())
        else:
            self.report.undated += is_kept

    def _finish(self) -> None:
        report = self.report
        if self._lacks_history and not any(report.kept[kind] + report.duplicate[kind] for kind in ("fixes", "visits")):
            report.problem(self._lacks_history, messages.NO_HISTORY)
        if not (report.formats or report.problems or report.skipped.keys() - {messages.OTHER_FILE}):
            report.problem(self.origin.name, messages.NOTHING_FOUND)
        if report.first_s is None:  # Plans reach far into the future, which would hide the range of the rest.
            report.cover(*report.planned_s)
        first_at, last_at = (None if time_s is None else moment(time_s) for time_s in (report.first_s, report.last_s))
        if first_at and last_at:
            photos_rezone(patient=self.patient, start=first_at, end=last_at)
        with transaction.atomic():
            changes_note(patient=self.patient, spans=self._picture_spans)
            self._advance(Import.State.DONE, 1, report=report.as_json(), first_at=first_at, last_at=last_at)
