"""Rows as lines of JSON, the same on every database engine."""

import base64
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from functools import cache
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import AutoField, JSONField, TextField
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from apps.core.batches import batches
from apps.core.fields import EncryptedTextField

BATCH = 200


@contextmanager
def snapshot() -> Iterator[None]:
    """Everything read within is of one moment, and no writer waits for it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # atomic() would take the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def rows_of(queryset: Any) -> Iterator[dict[str, Any]]:
    """Secrets stay encrypted."""
    fields = queryset.model._meta.concrete_fields
    columns = [Cast(f.attname, TextField()) if isinstance(f, EncryptedTextField) else f.attname for f in fields]
    for values in queryset.order_by("pk").values_list(*columns).iterator(BATCH):
        yield dict(zip((field.attname for field in fields), values, strict=True))


def rows_write(rows: Iterable[dict[str, Any]], out: IO[bytes]) -> None:
    lines = map(json.JSONEncoder(default=_as_text).encode, rows)
    for batch in batches(lines, BATCH):
        out.write("\n".join([*batch, ""]).encode())


def rows_read(source: IO[bytes]) -> Iterator[dict[str, Any]]:
    return map(json.loads, io.BufferedReader(source, 2**20))  # type: ignore[type-var]  # A zip reads lines slowly.


def rows_insert(model: Any, rows: Iterable[dict[str, Any]]) -> None:
    """A column that the rows lack gets its default. Building models for `bulk_create` takes five times as long."""
    database = connections[DEFAULT_DB_ALIAS]
    known = {field.attname: field for field in model._meta.concrete_fields}
    for batch in batches(rows, BATCH):
        fields = [known[name] for name in batch[0]]
        fields += [field for field in known.values() if field not in fields and not isinstance(field, AutoField)]
        names = ", ".join(database.ops.quote_name(field.column) for field in fields)
        table = database.ops.quote_name(model._meta.db_table)
        insert = f"INSERT INTO {table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
        with database.cursor() as cursor:
            cursor.executemany(insert, list(zip(*(_column(field, batch, database) for field in fields), strict=True)))


def _column(field: Any, rows: list[dict[str, Any]], database: Any) -> list[Any]:
    def stored(value: Any) -> Any:
        return None if value is None else field.get_db_prep_save(field.to_python(value), database)

    values = [row[field.attname] if field.attname in row else field.get_default() for row in rows]
    if isinstance(field, EncryptedTextField):
        return values
    # Most columns repeat a few values.
    return list(map(stored if isinstance(field, JSONField) else cache(stored), values))


def _as_text(value: Any) -> str:
    match value:
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
    return str(value)
