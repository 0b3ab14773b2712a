from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from apps.archive import packages
from apps.archive.backup import KEY, KIND, POOL, pool_file_is_whole, table_entry
from apps.archive.files import files_under
from apps.archive.schedule import backup_make
from apps.archive.tables import rows_insert, rows_read
from apps.core.errors import AppError
from apps.core.models import Heartbeat, Site
from apps.patients.models import Patient, User


def backup_restore(path: Path, *, force: bool = False) -> Path | None:
    """Replaces everything. Returns the backup made of what was here before, if anything was."""
    with packages.package_open(path, KIND) as (package, manifest):
        registry = packages.models_at(manifest["migrations"])
        pool = {name: path.parent / POOL / Path(pooled).name for name, pooled in manifest["pool"].items()}
        if not all(map(pool_file_is_whole, pool.values())):
            raise AppError(f"The folder “{POOL}” beside this backup is missing or damaged. Nothing was changed.")
        in_use = Patient.objects.exists() or User.objects.exists()
        if in_use and not force:
            raise AppError("This installation is not empty. Add --force to replace everything in it.")
        earlier = backup_make("before-restore") if in_use else None
        restored = _files_restore(package, pool)
        served_url = Site.load().served_url
        if manifest["migrations"] != packages.applied_migrations():
            _empty()
            _migrate_back_to(manifest["migrations"])
        with transaction.atomic():
            _empty()
            _tables_restore(package, registry)
            site = registry.get_model("core.Site")
            site.objects.update_or_create(
                id=Site.ID, defaults={"paused": True, "network_address": "", "served_url": served_url}
            )
            registry.get_model("core.Job").objects.update(lock=None, lease_until=None)
        _key_restore(package.read(KEY))
    call_command("migrate", verbosity=0, skip_checks=True)
    for name in set(files_under("patients")) - restored:
        default_storage.delete(name)
    return earlier


def _files_restore(package: ZipFile, pool: dict[str, Path]) -> set[str]:
    inside = {name.removeprefix("files/") for name in package.namelist() if name.startswith("files/")}
    for name in inside | pool.keys():
        with pool[name].open("rb") if name in pool else package.open(f"files/{name}") as source:
            packages.stored_file_put(name, source)
    return inside | pool.keys()


def _empty() -> None:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    ours.remove(Heartbeat._meta.db_table)  # The workers run on through a restore.
    tables = sorted(ours & set(connection.introspection.table_names()))
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))


def _migrate_back_to(migrations: list[tuple[str, str]]) -> None:
    """The old rows go into the old tables, and then take the same migrations as a site that was never down."""
    executor = MigrationExecutor(connection)
    newest = dict.fromkeys(executor.loader.migrated_apps) | dict(migrations)
    executor.migrate(list(newest.items()))


def _tables_restore(package: ZipFile, registry: Any) -> None:
    # The backup says which tables it holds. Files that came back without their rows would never be deleted.
    held = set(package.namelist())
    models = [model for model in registry.get_models(include_auto_created=True) if table_entry(model) in held]
    for model in models:
        with package.open(table_entry(model)) as source:
            rows_insert(model, rows_read(source))
    for statement in connection.ops.sequence_reset_sql(no_style(), models):
        connection.cursor().execute(statement)


def _key_restore(key: bytes) -> None:
    with packages.written_whole(settings.SECRET_KEY_FILE) as file:
        file.write(key)
    settings.SECRET_KEY = key.decode()
