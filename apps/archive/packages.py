"""What backups and patients' archives share: a zip with a manifest, checked in full before anything is believed."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from apps.core.errors import AppError

MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 256 * 2**20
CHUNK_BYTES = 2**20


def applied_migrations() -> list[tuple[str, str]]:
    loader = MigrationLoader(connection)
    return sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)


def models_at(migrations: list[tuple[str, str]]) -> Any:
    """The models as they stood after those migrations, whatever the code has become since."""
    loader = MigrationLoader(None)
    if not set(migrations) <= loader.graph.nodes.keys():
        raise AppError("This file was made by a newer RememberMe. Upgrade this installation first.")
    # Building them takes a second, which is needed only across an upgrade.
    return apps if set(migrations) == loader.graph.nodes.keys() else loader.project_state(migrations).apps


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file appears complete and readable by its owner alone, or not at all."""
    if not path.parent.is_dir():
        raise AppError(f"There is no folder {path.parent}.")
    if path.is_dir():
        raise AppError(f"{path} is a folder. Name the file to write, such as {path / 'rememberme.zip'}.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def package_create(file: IO[bytes]) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)


def entry(package: ZipFile, name: str) -> IO[bytes]:
    return package.open(name, "w", force_zip64=True)


def stored_file_add(package: ZipFile, stored_name: str, name: str) -> None:
    """Raises FileNotFoundError before it writes anything. Pictures are compressed already."""
    info = ZipInfo(name, timezone.now().timetuple()[:6])
    with default_storage.open(stored_name) as source, package.open(info, "w", force_zip64=True) as out:
        shutil.copyfileobj(source, out, CHUNK_BYTES)


def stored_file_put(stored_name: str, source: IO[bytes]) -> None:
    default_storage.delete(stored_name)
    default_storage.save(stored_name, File(source))


def manifest_write(package: ZipFile, kind: str, **details: Any) -> None:
    manifest = {"kind": kind, "made_at": timezone.now().isoformat(), "entries": package.namelist(), **details}
    package.writestr(MANIFEST, json.dumps(manifest))


@contextmanager
def package_open(file: IO[bytes] | Path, kind: str) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    """Yields only after every byte has matched its checksum."""
    if isinstance(file, Path) and not file.is_file():
        raise AppError(f"There is no file {file}.")
    try:
        package = ZipFile(file)
        with package.open(MANIFEST) as source:
            manifest = json.loads(source.read(MAX_MANIFEST_BYTES))
        found = manifest["kind"]
        is_whole = set(package.namelist()) == {*manifest["entries"], MANIFEST} and package.testzip() is None
        manifest["migrations"] = [(app, name) for app, name in manifest["migrations"]]
    except (BadZipFile, KeyError, TypeError, ValueError, EOFError, OSError, RuntimeError, zlib.error):
        is_whole = False
    if not is_whole or any(".." in PurePosixPath(name).parts for name in package.namelist()):
        raise AppError(f"This file is damaged, or is not a RememberMe {kind}. Nothing was changed.")
    if found != kind:
        raise AppError(f"This file is a RememberMe {found}, not a {kind}. Nothing was changed.")
    with package:
        yield package, manifest
