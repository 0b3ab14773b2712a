import os
import signal
import threading
import time
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning

from apps.core import commands
from apps.core.jobs import QUEUES
from apps.core.key import key_has_changed, process_restart
from workers.celery import work
from workers.supervisor import die_with_parent

# Pages and phones come before any background work.
NICENESS = {"quick": 8, "diary": 12, "bulk": 15}


class Command(commands.Command):
    help = "Runs a Celery worker for one queue. `serve` does this by itself unless given --no-workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, required=True)
        parser.add_argument("--concurrency", type=int, default=2, help="processes; used only with REDIS_URL")
        parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, queue: str, concurrency: int, until_stdin_closes: bool, **options: Any) -> None:
        if until_stdin_closes:
            die_with_parent()
        os.nice(NICENESS[queue])
        # Celery warns about root because of pickled messages; ours are JSON.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        threading.Thread(target=_stop_for_a_new_key, daemon=True).start()
        try:
            work(queue, concurrency)
        finally:
            # `serve` replaces its own workers.
            if key_has_changed() and not until_stdin_closes:
                process_restart()


def _stop_for_a_new_key() -> None:
    while not key_has_changed():
        time.sleep(2)
    os.kill(os.getpid(), signal.SIGTERM)
