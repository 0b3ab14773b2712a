"""Taking in a patient's archive from another installation."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from uuid import UUID
from zipfile import ZipFile

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction

from apps.archive import packages
from apps.archive.belongings import PATIENT, USER, blanks, relations, travelling_models
from apps.archive.files import file_fields, folder_delete
from apps.archive.tables import rows_insert, rows_read
from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.core.storage import patient_folder
from apps.media.models import Media
from apps.patients.models import Patient, User

KIND = "patient archive"
INCONSISTENT = "This archive does not hold together, so it may have been edited. Nothing was changed."


def table_entry(model: Any) -> str:
    return f"data/{model._meta.label}.jsonl"


def archive_import(file: IO[bytes] | Path, *, carer: User | None = None) -> Patient:
    with packages.package_open(file, KIND) as (package, manifest):
        packages.models_at(manifest["migrations"])
        models = [model for model in travelling_models(apps) if table_entry(model) in package.namelist()]
        try:
            patient_id = UUID(manifest["patient_id"])
            if present := Patient.objects.filter(id=patient_id).first():
                raise AppError(f"{present.name} is already in this installation. Nothing was changed.")
            _check(package, manifest, models, patient_id)
            return _take_in(package, manifest, models, patient_id, carer)
        except (AttributeError, KeyError, TypeError, ValueError, ValidationError, IntegrityError, DataError) as error:
            raise AppError(INCONSISTENT) from error


def _rows(package: ZipFile, model: Any, models: list[Any]) -> Iterator[dict[str, Any]]:
    blank = blanks(model, models)
    with package.open(table_entry(model)) as source:
        for row in rows_read(source):
            if model._meta.auto_created:
                del row["id"]  # It is a count, which this installation has used for its own.
            yield row | blank


def _check(package: ZipFile, manifest: dict[str, Any], models: list[Any], patient_id: UUID) -> None:
    """An archive may refer only to its own rows and files, never to another patient's."""
    ids: defaultdict[str, set[Any]] = defaultdict(set, {USER: set(manifest["users"])})
    referred: defaultdict[str, set[Any]] = defaultdict(set)
    files = set(manifest["files"])
    for model in models:
        columns = {field.attname: referred[field.related_model._meta.label] for field in relations(model)}
        columns |= dict.fromkeys(file_fields(model), files) | {"id": ids[model._meta.label]}
        for row in _rows(package, model, models):
            for name, found in columns.items():
                if value := row.get(name):
                    found.add(value)
    strays = [name for name in files if not name.startswith(f"{patient_folder(patient_id)}/") or ".." in name]
    is_foreign = any(wanted - ids[label] for label, wanted in referred.items())
    if strays or is_foreign or ids[PATIENT] != {str(patient_id)}:
        raise AppError(INCONSISTENT)


def _take_in(
    package: ZipFile, manifest: dict[str, Any], models: list[Any], patient_id: UUID, carer: User | None
) -> Patient:
    try:
        for stored_name, name in manifest["files"].items():
            with package.open(name) as source:
                packages.stored_file_put(stored_name, source)
        with transaction.atomic():
            # Its carers keep their names on what they wrote, and get no way in.
            former = {"is_active": False, "password": "!"}
            for user_id, name in manifest["users"].items():
                User.objects.get_or_create(id=user_id, defaults={"name": name, "username": f"left-{user_id}", **former})
            for model in models:
                rows_insert(model, _rows(package, model, models))
            # A unit of the same name here would let its staff in.
            Patient.objects.filter(id=patient_id).update(unit="", tracking_on=False)
            patient = Patient.objects.get(id=patient_id)
            patient.carers.set([carer] if carer else [])
            Media.objects.filter(patient=patient).update(is_prepared=False)
            job_enqueue("media.prepare", patient_id=patient_id)
            return patient
    except BaseException:
        if not Patient.objects.filter(id=patient_id).exists():
            folder_delete(patient_folder(patient_id))
        raise
