"""Keeps one worker process alive for each queue."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from django.conf import settings

from apps.core.jobs import QUEUES

STOP_WAIT_S = 3


class Supervisor:
    def __init__(self) -> None:
        self.children: dict[str, subprocess.Popen[bytes]] = {}

    def revive(self) -> None:
        for queue in QUEUES:
            if queue not in self.children or self.children[queue].poll() is not None:
                self.children[queue] = subprocess.Popen(
                    [sys.executable, "-m", "config.cli", "work", "--queue", queue, "--until-stdin-closes"],
                    cwd=Path(__file__).resolve().parent.parent,
                    env=os.environ | {"REMEMBERME_DATA_DIR": str(settings.DATA_DIR)},
                    stdin=subprocess.PIPE,
                    start_new_session=True,
                )

    def stop(self) -> None:
        for child in self.children.values():
            child.communicate(timeout=STOP_WAIT_S)


def die_with_parent() -> None:
    """The pipe closes however the parent ends, `kill -9` included. Jobs are safe to cut short."""

    def watch() -> None:
        os.read(parent_pipe, 1)
        if hasattr(os, "killpg"):
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)

    parent_pipe = os.dup(sys.stdin.fileno())
    threading.Thread(target=watch, daemon=True).start()
