import threading
from typing import Any

from apps.core import commands
from apps.friendsourcing.listening import listen


class Command(commands.Command):
    help = "Reads answers from Telegram until stopped. `serve` does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        listen(threading.Event())
