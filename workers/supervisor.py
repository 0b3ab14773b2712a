"""The worker processes of `serve`."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from django.conf import settings

from apps.core.jobs import QUEUES
from workers.runner import HEARTBEAT_EVERY_S, heartbeat_record, keeps_another_waiting, queues_with_work

# A worker that has loaded the numerical libraries holds 200 MB, and only ending it gives that back.
# The wait outlasts the minute between the fixes of a phone on the move.
REST_AFTER_S = 75
ALWAYS_AWAKE = {"quick"}


class Supervisor:
    def __init__(self) -> None:
        self.children: dict[str, list[subprocess.Popen[bytes]]] = {queue: [] for queue in QUEUES}
        self.needed_at: dict[str, float] = dict.fromkeys(QUEUES, 0.0)
        self.beaten_at = -float("inf")

    def tend(self) -> None:
        """Starts a worker for each queue that has work, replaces those that died, and lets idle ones go."""
        now, needed = time.monotonic(), ALWAYS_AWAKE | queues_with_work()
        for queue, workers in self.children.items():
            workers[:] = [worker for worker in workers if worker.poll() is None]
            if queue in needed:
                self.needed_at[queue] = now
                if not workers or (len(workers) == 1 and _needs_second_worker(queue)):
                    workers.append(_start(queue))
            elif now - self.needed_at[queue] > REST_AFTER_S:
                _stop(workers)
        if now - self.beaten_at > HEARTBEAT_EVERY_S:
            self.beaten_at = now
            for resting in (queue for queue, workers in self.children.items() if not workers):
                heartbeat_record(resting)

    def stop(self) -> None:
        for workers in self.children.values():
            _stop(workers)


def _needs_second_worker(queue: str) -> bool:
    # With Redis, a worker has several processes of its own.
    return not settings.REDIS_URL and queue not in ALWAYS_AWAKE and keeps_another_waiting(queue)


def _stop(workers: list[subprocess.Popen[bytes]]) -> None:
    while workers:
        workers.pop().communicate()


def _start(queue: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "config.cli", "work", "--queue", queue, "--until-stdin-closes"],
        cwd=Path(__file__).resolve().parent.parent,
        env=os.environ | {"REMEMBERME_DATA_DIR": str(settings.DATA_DIR)},
        stdin=subprocess.PIPE,
        # A group of its own, so that it can end its children with it. A session would escape its niceness.
        process_group=0,
    )


def die_with_parent() -> None:
    """The pipe closes however the parent ends, `kill -9` included. Jobs are safe to cut short."""

    def watch() -> None:
        os.read(parent_pipe, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    parent_pipe = os.dup(sys.stdin.fileno())
    threading.Thread(target=watch, daemon=True).start()
