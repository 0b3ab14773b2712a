"""The stored map: uploaded extracts, and the cells that Overpass has been asked for."""

import shutil
from collections import defaultdict
from datetime import timedelta
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.events.gazetteer.extract import extract_format, read_extract
from apps.events.gazetteer.features import Cell, Feature
from apps.events.models import Extract, ExtractCell, Lookups, OverpassCell
from apps.patients.models import Patient

MAX_EXTRACT_BYTES = 4 * 2**30
CACHED_FOR = timedelta(days=180)
_FEATURES_PER_PASS = 50_000
_CELLS_PER_WRITE = 200


def extract_add(*, file: File) -> Extract:
    if file.size > MAX_EXTRACT_BYTES:
        raise AppError(_("An extract may be at most 4 GB. Choose one of a smaller region."))
    extract_format(file.read(1024))
    extract = Extract(name=(file.name or "")[:255])
    extract.file = default_storage.save(f"maps/{extract.id}", file)
    with transaction.atomic():
        extract.save()
        job_enqueue("events.read_extract", key=f"{extract.id}")
    return extract


def extract_read(*, extract: Extract) -> None:
    extract.cells.all().delete()  # what an interrupted run left
    try:
        with NamedTemporaryFile() as local, extract.file.open("rb") as stored:
            shutil.copyfileobj(stored, local)  # Osmium reads a path, which storage need not have.
            local.flush()
            count = _store_cells(extract, Path(local.name))
        if not count:
            raise AppError(_("This extract holds no named places."))
        outcome: dict[str, object] = {"is_ready": True}
    except AppError as error:
        extract.cells.all().delete()
        outcome = {"error": f"{error}", "place_count": 0}
    with transaction.atomic():
        Extract.objects.filter(id=extract.id).update(file="", **outcome)
        guesses_refresh_soon()
    extract.file.delete(save=False)


def _store_cells(extract: Extract, path: Path) -> int:
    features, count = read_extract(path), 0
    while batch := list(islice(features, _FEATURES_PER_PASS)):
        count += len(batch)
        if not Extract.objects.filter(id=extract.id).update(place_count=count):
            break  # It has been removed meanwhile.
        cells = defaultdict(list)
        for feature in batch:
            for cell in feature.cells():
                cells[cell.key].append(feature.to_json())
        rows = (ExtractCell(extract=extract, key=key, features=inside) for key, inside in cells.items())
        while part := list(islice(rows, _CELLS_PER_WRITE)):
            ExtractCell.objects.bulk_create(part)
    return count


def extract_remove(*, extract: Extract) -> None:
    extract.file.delete(save=False)
    with transaction.atomic():
        extract.delete()
        guesses_refresh_soon()


@transaction.atomic
def lookups_set(*, overpass_on: bool, wikipedia_on: bool) -> None:
    switches = {"overpass_on": overpass_on, "wikipedia_on": wikipedia_on}
    Lookups.objects.filter(id=Lookups.load().id).update(**switches, last_error="")
    guesses_refresh_soon()
    job_enqueue("events.look_up")


def guesses_refresh_soon() -> None:
    for patient_id in Patient.objects.values_list("id", flat=True):
        job_enqueue("events.name_places", patient_id=patient_id)


def features_around(patient: Patient, cell: Cell, *, may_ask: bool) -> list[Feature] | None:
    """From extracts, else from the cache. None while Overpass has yet to answer."""
    parts = ExtractCell.objects.filter(key=cell.key, extract__is_ready=True).order_by("extract__created_at")
    if rows := [row for part in parts.values_list("features", flat=True) for row in part]:
        return list({row[0]: Feature(*row) for row in rows}.values())
    cached = OverpassCell.objects.filter(patient=patient, key=cell.key).first()
    fetched_at = cached and cached.fetched_at
    if may_ask and not (cached and cached.wanted_at) and (not fetched_at or timezone.now() - fetched_at > CACHED_FOR):
        with transaction.atomic():
            OverpassCell.objects.update_or_create(patient=patient, key=cell.key, defaults={"wanted_at": timezone.now()})
            job_enqueue("events.look_up")
    if cached and fetched_at:
        return [Feature(*row) for row in cached.features]
    return None if may_ask else []
