"""The whole installation in one file: every table, every stored file and the key."""

import hashlib
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from django.conf import settings
from django.core.files.storage import default_storage

from apps.archive import packages
from apps.archive.files import file_fields
from apps.archive.tables import rows_of, rows_write, snapshot
from apps.core.errors import AppError

KIND = "backup"
KEY = "secret.key"
# Scheduled backups keep one copy of each stored file between them, in this folder beside them.
POOL = "files"
# A prepared archive would double the size, and an unread upload can hold what must never be kept.
NOT_KEPT = (
    "auth.",
    "contenttypes.",
    "sessions.",
    "core.Attempt",
    "core.Heartbeat",
    "archive.Export",
    "ingestion.UploadPart",
)


def kept_models(registry: Any) -> list[Any]:
    models = registry.get_models(include_auto_created=True)
    return [model for model in models if not model._meta.label.startswith(NOT_KEPT)]


def table_entry(model: Any) -> str:
    return f"tables/{model._meta.label}.jsonl"


def backup_write(path: Path, *, pooled: bool = False) -> list[str]:
    """Safe while the site runs, and verified before it takes its name. Returns the stored files that were missing."""
    with packages.written_whole(path) as file:
        with packages.package_create(file) as package:
            with snapshot():
                migrations = packages.applied_migrations()
                models = kept_models(packages.models_at(migrations))
                for model in models:
                    with packages.entry(package, table_entry(model)) as out:
                        rows_write(rows_of(model._base_manager.all()), out)
                names = sorted(set(_stored_names(models)))
            package.writestr(KEY, settings.SECRET_KEY)
            pool, missing = _files_add(package, names, path.parent / POOL if pooled else None)
            packages.manifest_write(package, KIND, migrations=migrations, pool=pool)
        with packages.package_open(file, KIND):
            return missing


def checksum(source: IO[bytes]) -> int:
    total = 0
    while chunk := source.read(packages.CHUNK_BYTES):
        total = zlib.crc32(chunk, total)
    return total


def _stored_names(models: list[Any]) -> Iterator[str]:
    for model in models:
        for field in file_fields(model):
            yield from filter(None, model._base_manager.values_list(field, flat=True))


def _files_add(package: ZipFile, names: list[str], pool: Path | None) -> tuple[dict[str, str], list[str]]:
    pooled, missing = {}, []
    present = {path.stem: path.name for path in pool.glob("*.*")} if pool else {}
    for name in names:
        try:
            if pool:
                pooled[name] = present.get(_pool_stem(name)) or _pool_add(pool, name)
            else:
                packages.stored_file_add(package, name, f"files/{name}")
        except FileNotFoundError:
            # Deleted since the snapshot, or lost; either way the rest is still worth having.
            missing.append(name)
    return pooled, missing


def _pool_stem(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def _pool_add(pool: Path, name: str) -> str:
    """Stored files never change, so each is copied once. Its checksum is its suffix."""
    pool.mkdir(exist_ok=True)
    with default_storage.open(name) as source:
        path = pool / f"{_pool_stem(name)}.{checksum(source):08x}"
        source.seek(0)
        with packages.written_whole(path) as copy:
            shutil.copyfileobj(source, copy, packages.CHUNK_BYTES)
    if not pool_file_is_whole(path):
        path.unlink()
        raise AppError("A file changed on its way to the backup folder. That disk may be failing.")
    return path.name


def pool_file_is_whole(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == f".{checksum(file):08x}"
