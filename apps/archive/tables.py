"""Rows as lines of JSON, the same on every database engine."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from itertools import islice
from typing import IO, Any

from django.db import connection, transaction
from django.db.models import TextField, Value
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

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
    for row in rows:
        out.write(json.dumps(row, default=_as_text).encode() + b"\n")


def rows_read(source: IO[bytes]) -> Iterator[dict[str, Any]]:
    return map(json.loads, source)


def rows_insert(model: Any, rows: Iterable[dict[str, Any]]) -> None:
    """A column that the rows lack gets its default."""
    fields = {field.attname: field for field in model._meta.concrete_fields}
    objects = (model(**{name: _as_value(fields[name], value) for name, value in row.items()}) for row in rows)
    while batch := list(islice(objects, BATCH)):
        model._base_manager.bulk_create(batch)


def _as_text(value: Any) -> str:
    match value:
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
    return str(value)


def _as_value(field: Any, value: Any) -> Any:
    if isinstance(field, EncryptedTextField):
        return Value(value, TextField())
    return None if value is None else field.to_python(value)
