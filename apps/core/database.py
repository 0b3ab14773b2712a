from django.apps import apps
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
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if executor.loader.applied_migrations:
            import_string(settings.BEFORE_MIGRATING)("before-upgrade")
            call_command("migrate", verbosity=0, skip_checks=True)
        else:
            _create(executor)
        if connection.vendor == "sqlite":
            _planner_teach()


def _create(executor: MigrationExecutor) -> None:
    """Straight from the models, in one transaction: replaying every migration takes ten times as long."""
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        for app, name in executor.loader.graph.nodes:
            executor.recorder.record_applied(app, name)


def _planner_teach() -> None:
    """Unless told, SQLite thinks that a patient has ten rows, and reads a whole diary rather than look up five ids.

    Fixed statistics keep plans the same at every size; measured ones would be stale after the first import.
    """
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.execute(
            "SELECT m.tbl_name, m.name, (SELECT count(*) FROM pragma_index_info(m.name))"
            " FROM sqlite_master m, pragma_index_info(m.name) i"
            " WHERE m.type = 'index' AND i.seqno = 0 AND i.name = 'patient_id'"
        )
        for table, index, columns in cursor.fetchall():
            rows = "1000000 100000" + " 10" * (columns - 1)
            cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", [table, index, rows])
        cursor.execute("ANALYZE sqlite_master")
