"""Stored files, on a disk or in a bucket alike."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core.files.storage import default_storage
from django.db import models


def files_under(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{name}".lstrip("/") for name in sorted(files))
    for name in sorted(folders):
        yield from files_under(f"{folder}/{name}".lstrip("/"))


def folder_delete(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            folder_delete(f"{folder}/{name}")
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def file_fields(model: Any) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if isinstance(field, models.FileField)]
