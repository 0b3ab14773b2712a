import signal
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError, close_old_connections

from apps.core import commands
from apps.core.addresses import base_url, who_can_open
from apps.core.key import key_has_changed, process_restart
from apps.core.server import WebServer
from apps.dashboard.demo.lifecycle import demo_start
from apps.dashboard.senders import is_known_sender
from apps.friendsourcing.listening import listen
from apps.patients.accounts import first_admin_invitation, invitation_url
from apps.patients.models import User
from workers.supervisor import Supervisor


class Command(commands.Command):
    help = "Runs the web server, the workers and their scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=settings.DEFAULT_PORT)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--demo", action="store_true", help="add a made-up person to explore")
        parser.add_argument("--no-workers", action="store_true", help="where `work` runs separately")

    def handle(self, *args: Any, host: str, port: int, demo: bool, no_workers: bool, **options: Any) -> None:
        stopping = threading.Event()
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: stopping.set())
        server, workers = WebServer(host, port, is_known_sender), Supervisor()
        server.follow_site()
        if demo:
            demo_start(carers=User.objects.filter(is_admin=True))
        self.stdout.write(f"RememberMe is running at {base_url()}/ and keeps its data in {settings.DATA_DIR}")
        if invitation := first_admin_invitation():
            url = invitation_url(invitation)
            self.stdout.write(f"\nOpen this link to create your account. It works once.\n\n  {url}\n")
            self.stderr.write(who_can_open(url), style_func=str)
        self.stdout.flush()
        threading.Thread(target=listen, args=[stopping], daemon=True).start()
        while not stopping.is_set() and not key_has_changed():
            # Pages and workers report a database that is away; this loop only has to outlast it.
            with suppress(DatabaseError):
                close_old_connections()
                server.follow_site()
                if not no_workers:
                    workers.tend()
            stopping.wait(1)
        server.close()
        workers.stop()
        if not stopping.is_set():
            process_restart()
