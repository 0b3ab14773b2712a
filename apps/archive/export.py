"""One patient's archive: pages that open with no server, the originals, open formats, and every row."""

import json
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZipFile
from zoneinfo import ZoneInfo

from django.apps import apps
from django.db.models import F
from django.utils.text import slugify

from apps.archive import open_formats, packages
from apps.archive.belongings import USER, blanks, relations, rows_of_patient, travelling_models
from apps.archive.diary import diary_export
from apps.archive.files import file_fields
from apps.archive.pages import pages_of
from apps.archive.tables import rows_of, rows_write, snapshot
from apps.archive.transfer import KIND, table_entry
from apps.core.errors import AppError
from apps.ingestion.live.inbox import inbox_file
from apps.media.copies import copy_ensure
from apps.media.models import Copy, Media, Size
from apps.patients.models import Patient, User
from apps.routines.knowledge import owl_document


def archive_write(patient: Patient, out: IO[bytes], progress: Callable[[float], Any] = float) -> None:
    inbox_file(patient=patient)  # Live fixes that are still waiting belong in it too.
    with packages.package_create(out) as package:
        with snapshot():
            stored_names, user_ids = _tables_add(package, patient)
            media = list(Media.objects.filter(patient=patient))
            users = {str(user.id): user.name for user in User.objects.filter(id__in=user_ids)}
        package.writestr("diary.json", json.dumps(diary_export(patient), indent=1))
        package.writestr("diary.ics", open_formats.calendar_of(patient))
        package.writestr("knowledge.owl", owl_document(patient))
        with packages.entry(package, "track.gpx") as track:
            open_formats.track_write(patient, track)
        thumbs = Copy.objects.filter(patient=patient, size=Size.THUMB, rotation=F("media__rotation"))
        made = dict(thumbs.values_list("media_id", "file"))
        files: dict[str, str] = {}
        pictures = {}
        for done, one in enumerate(media):
            name = str(one.file)
            if name and name not in files and _file_add(package, name, entry := _original_entry(one)):
                files[name] = entry
            pictures[one.id] = {"original": files.get(name), "preview": _preview_add(package, one, made.get(one.id))}
            progress(done / len(media))
        for number, name in enumerate(sorted(stored_names - files.keys())):
            if _file_add(package, name, entry := f"data/files/{number}"):
                files[name] = entry
        for name, page in pages_of(patient, pictures):
            package.writestr(name, page)
        details = {"patient_id": str(patient.id), "users": users, "files": files}
        packages.manifest_write(package, KIND, migrations=packages.applied_migrations(), **details)


def _tables_add(package: ZipFile, patient: Patient) -> tuple[set[str], set[Any]]:
    """Returns the stored files and the users that the rows refer to."""
    models = travelling_models(apps)
    stored_names: set[str] = set()
    user_ids: set[Any] = set()
    for model in models:
        rows, blank = rows_of_patient(model, patient.id), blanks(model, models)
        with packages.entry(package, table_entry(model)) as out:
            rows_write((row | blank for row in rows_of(rows)), out)
        for name in file_fields(model):
            stored_names.update(filter(None, rows.values_list(name, flat=True)))
        for field in relations(model):
            if field.related_model._meta.label == USER:
                user_ids.update(rows.order_by().values_list(field.attname, flat=True).distinct())
    return stored_names, user_ids - {None}


def _original_entry(media: Media) -> str:
    year = media.start.astimezone(ZoneInfo(media.zone)).year if media.start else "undated"
    stem = slugify(PurePosixPath(media.name).stem)[:60]
    return f"originals/{year}/{stem}-{media.id.hex[:12]}{PurePosixPath(str(media.file)).suffix}"


def _file_add(package: ZipFile, stored_name: str, entry: str) -> bool:
    try:
        packages.stored_file_add(package, stored_name, entry)
    except FileNotFoundError:
        return False
    return True


def _preview_add(package: ZipFile, media: Media, thumb: str | None) -> str | None:
    """Browsers cannot show every original, HEIC among them."""
    if not media.file:
        return None
    entry = f"pages/pictures/{media.id}.jpg"
    try:
        return entry if _file_add(package, thumb or str(copy_ensure(media, Size.THUMB).file), entry) else None
    except AppError:  # It is a sound, or cannot be decoded.
        return None
