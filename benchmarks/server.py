"""The real `serve`, with its workers, on the installation that the environment names."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tests.installation import Installation, wait_for

COMMAND = [sys.executable, "-m", "config.cli"]


def wait_until(condition: Callable[[], object], limit_s: float = 300) -> float:
    """Returns the seconds that it took."""
    started = time.monotonic()
    wait_for(condition, limit_s)
    return time.monotonic() - started


@contextmanager
def served() -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """The process and its loopback port. It ends by `kill -9`, which takes the workers with it."""
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(folder, **os.environ)
        site.start()
        try:
            yield site.server, site.port
        finally:
            site.stop(signal.SIGKILL)
