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
from workers.runner import HEARTBEAT_EVERY_S, heartbeat_record, queues_with_work

# A worker that has loaded the numerical libraries holds 200 MB, and only ending it gives that back.
REST_AFTER_S = 45
ALWAYS_AWAKE = {"quick"}


class Supervisor:
    def __init__(self) -> None:
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self.needed_at: dict[str, float] = {}
        self.beaten_at = -float("inf")

    def tend(self) -> None:
        """Starts a worker for each queue that has work, replaces those that died, and lets idle ones go."""
        now = time.monotonic()
        for queue in ALWAYS_AWAKE | queues_with_work():
            self.needed_at[queue] = now
            if queue not in self.children or self.children[queue].poll() is not None:
                self.children[queue] = _start(queue)
        for queue in [queue for queue in self.children if now - self.needed_at[queue] > REST_AFTER_S]:
            self.children.pop(queue).communicate()
        if now - self.beaten_at > HEARTBEAT_EVERY_S:
            self.beaten_at = now
            for resting in set(QUEUES) - self.children.keys():
                heartbeat_record(resting)

    def stop(self) -> None:
        for child in self.children.values():
            child.communicate()


def _start(queue: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "config.cli", "work", "--queue", queue, "--until-stdin-closes"],
        cwd=Path(__file__).resolve().parent.parent,
        env=os.environ | {"REMEMBERME_DATA_DIR": str(settings.DATA_DIR)},
        stdin=subprocess.PIPE,
        start_new_session=True,
    )


def die_with_parent() -> None:
    """The pipe closes however the parent ends, `kill -9` included. Jobs are safe to cut short."""

    def watch() -> None:
        os.read(parent_pipe, 1)
        if hasattr(os, "killpg"):
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)

    parent_pipe = os.dup(sys.stdin.fileno())
    threading.Thread(target=watch, daemon=True).start()
