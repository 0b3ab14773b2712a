"""The real `serve`, with its workers, on the installation that the environment names."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import requests

COMMAND = [sys.executable, "-m", "config.cli"]


def wait_until(condition: Callable[[], object], limit_s: float = 300) -> float:
    """Returns the seconds that it took."""
    started = time.monotonic()
    while not condition():
        if time.monotonic() - started > limit_s:
            raise TimeoutError
        time.sleep(0.1)
    return time.monotonic() - started


@contextmanager
def served() -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """The process and its loopback port. It ends by `kill -9`, which takes the workers with it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen(
        [*COMMAND, "serve", "--port", f"{port}"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )

    def is_ready() -> bool:
        try:
            return requests.get(f"http://127.0.0.1:{port}/health/", timeout=10).ok
        except requests.ConnectionError:
            return False

    try:
        wait_until(lambda: process.poll() is not None or is_ready())
        if process.poll() is not None:
            raise RuntimeError("The server did not start. Run `rememberme serve` to see why.")
        yield process, port
    finally:
        process.kill()
        process.wait()
