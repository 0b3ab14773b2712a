"""Many small writes at once, each on the disk before it is acknowledged."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import OperationalError, connection, transaction

# Threads queue here, where they wake at once; waiting for SQLite's own lock means sleeping and trying again.
_WRITING = threading.Lock()


@contextmanager
def shared_commit() -> Iterator[None]:
    """A transaction whose wait for the disk is shared with those of other threads.

    PostgreSQL does that by itself. SQLite would flush its log while holding the write lock, so it is flushed after.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with transaction.atomic():
            yield
        return
    connection.cursor().execute("PRAGMA synchronous=NORMAL")
    try:
        with _WRITING, transaction.atomic():
            yield
    finally:
        connection.cursor().execute("PRAGMA synchronous=FULL")
    database = Path(connection.settings_dict["NAME"]).resolve()  # The log is beside the file, not a link to it.
    try:
        with Path(f"{database}-wal").open("rb", buffering=0) as log:
            os.fsync(log)
    except OSError as error:
        raise OperationalError("The database's log could not be flushed") from error
