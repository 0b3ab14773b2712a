"""Keeps originals once each, and byte for byte unless they hold a position that may not be kept."""

import hashlib
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from apps.core.dates import Precision, When
from apps.core.jobs import job_enqueue
from apps.core.storage import patient_folder
from apps.media.algorithms.clock import Moment
from apps.media.algorithms.facts import Hints, MediaFacts, read_facts
from apps.media.algorithms.file_names import base_name
from apps.media.algorithms.limits import MAX_RECORDING_BYTES
from apps.media.algorithms.unplacing import position_blank
from apps.media.models import Copy, Media
from apps.patients.consent import may_keep
from apps.patients.models import Patient, Person

_IN_MEMORY_BYTES = 32 * 2**20
_FIELDS_OF_CLAIM = {"time": ("start", "end", "precision"), "title": ("title",)}
_SOURCES_WORST_FIRST = ["", "name", "local", "utc", "gps", "offset", "sidecar"]


def media_store(
    *,
    patient: Patient,
    file: IO[bytes] | File,
    name: str,
    hints: Hints | None = None,
    caption: str = "",
    contributor: Person | None = None,
    imported: bool = False,
) -> tuple[Media, bool]:
    """The row and whether it is new. Reads the stream once, from where it stands; raises AppError on a bad file.

    A duplicate that comes with more to tell, such as its sidecar, improves the stored row.
    """
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as content:
        digest = hashlib.sha256()
        while content.tell() <= MAX_RECORDING_BYTES and (chunk := file.read(2**22)):
            digest.update(chunk)
            content.write(chunk)
        facts = read_facts(content, name, hints)
        moment = facts.moment(patient.timezone)
        # A photo's position is a fix like any other, so pauses and consent apply.
        may_place = may_keep(patient, np.array([moment.at.timestamp() if moment else 0.0]))[0]
        found = _found(patient, facts, moment, _storable(caption)) | {"brought_directly": not imported}
        if may_place and facts.lat is not None:
            found |= {"lat": facts.lat, "lon": facts.lon}
        same = Media.objects.filter(patient=patient, sha256=digest.hexdigest())
        if known := same.first():
            return _improve(known, found), False
        if not may_place:
            position_blank(content, facts.format)
        media = Media(
            patient=patient,
            sha256=digest.hexdigest(),
            name=storable_name(name),
            kind=facts.format.kind,
            format=facts.format.name,
            content_type=facts.format.content_type,
            size_bytes=facts.size_bytes,
            width=facts.width,
            height=facts.height,
            duration_s=facts.duration_s,
            contributor=contributor,
            **found,
            **_unclaimed(found),
        )
        path = f"{patient_folder(patient.id)}/originals/{media.id.hex[:2]}/{media.id}.{facts.format.extension}"
        media.file = default_storage.save(path, File(content))
    try:
        with transaction.atomic():
            media.save(force_insert=True)
            job_enqueue("media.prepare", patient_id=patient.id)
    except IntegrityError:
        default_storage.delete(path)
        return same.get(), False  # Another process stored it at the same moment.
    return media, True


def media_delete(*, media: Iterable[Media]) -> None:
    """Erases rows and files. The database refuses if anyone has said something about one of them."""
    ids = [one.id for one in media]
    paths = [*Copy.objects.filter(media__in=ids).values_list("file", flat=True)]
    paths += Media.objects.filter(id__in=ids).values_list("file", flat=True)
    for patient_id in set(Media.objects.filter(id__in=ids).values_list("patient_id", flat=True)):
        job_enqueue("archive.discard_exports", patient_id=patient_id)
    Media.objects.filter(id__in=ids).delete()

    def remove_files() -> None:
        for path in filter(None, paths):
            default_storage.delete(path)

    transaction.on_commit(remove_files)


def time_fields(moment: Moment) -> dict[str, Any]:
    when = When(moment.at, moment.at, Precision.TIME)
    if moment.precision == "day" and moment.at.tzinfo:
        when = When.period(Precision.DAY, moment.at.year, moment.at.month, moment.at.day, zone=moment.at.tzinfo)
    detected = {"detected_start": when.start, "detected_end": when.end, "detected_precision": when.precision}
    return {**detected, "zone": moment.zone, "time_source": moment.source}


@transaction.atomic
def detected_update(media: Media, changes: dict[str, Any]) -> None:
    """What a person has said about its time or title stands."""
    claimed = Media.objects.filter(id=media.id, claims__review="accepted", claims__withdrawn_at=None)
    kinds = set(claimed.values_list("claims__kind", flat=True))
    spoken_for = {name for kind in kinds for name in _FIELDS_OF_CLAIM.get(kind, ())}
    shown = {name: value for name, value in _unclaimed(changes).items() if name not in spoken_for}
    Media.objects.filter(id=media.id).update(**changes, **shown)
    media.refresh_from_db()


def _unclaimed(fields: dict[str, Any]) -> dict[str, Any]:
    """What the fold makes of detected fields when nobody has said anything."""
    return {name.removeprefix("detected_"): value for name, value in fields.items() if name.startswith("detected_")}


def _found(patient: Patient, facts: MediaFacts, moment: Moment | None, caption: str) -> dict[str, Any]:
    found: dict[str, Any] = {"origin": facts.origin, "detected_title": caption, "zone": patient.timezone}
    if moment:
        wall_clock = facts.clock and facts.clock.value.tzinfo is None and not facts.clock.day_only
        camera_time = moment.at.replace(tzinfo=None).isoformat() if wall_clock and facts.lat is None else ""
        found |= time_fields(moment) | {"camera_time": camera_time}
    return found


def _improve(media: Media, found: dict[str, Any]) -> Media:
    def quality(source: str, precision: str) -> tuple[int, bool]:
        return _SOURCES_WORST_FIRST.index(source), precision == Precision.TIME

    better_time = quality(found.get("time_source", ""), found.get("detected_precision", "")) > quality(
        media.time_source, media.detected_precision
    )
    placed = "lat" in found and (media.lat is None or better_time)
    wanted = {"lat", "lon"} if placed else set()
    if better_time or (placed and found.get("time_source") == media.time_source):
        wanted |= {"detected_start", "detected_end", "detected_precision", "zone", "time_source", "camera_time"}
    if media.origin == Media.Origin.SCAN and found["origin"] != Media.Origin.SCAN:
        wanted = set()  # Under another name it is still a scan.
    if media.origin in (Media.Origin.UNKNOWN, Media.Origin.PORTRAIT):
        wanted.add("origin")
    if not media.brought_directly:
        wanted.add("brought_directly")
    if not media.detected_title:
        wanted.add("detected_title")
    if changes := {name: found[name] for name in wanted & found.keys() if found[name] != getattr(media, name)}:
        detected_update(media, changes)
    return media


def storable_name(path: str) -> str:
    return _storable(base_name(path))[-255:]


def _storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode().strip()
