from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.module_loading import import_string
from filelock import FileLock


def database_prepare() -> None:
    """Creates the database, or backs it up and migrates it."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations:
                import_string(settings.BEFORE_MIGRATING)("before-upgrade")
            call_command("migrate", verbosity=0, skip_checks=True)
