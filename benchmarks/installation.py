"""A throwaway installation, for benchmarks that go through the database."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django


@contextmanager
def throwaway_installation(**variables: str) -> Iterator[None]:
    """Models can be imported only inside it."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update({"REMEMBERME_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "config.settings", **variables})
        django.setup()
        from apps.core.database import database_prepare

        database_prepare()
        yield
