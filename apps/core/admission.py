"""Waitress spools a whole request to the disk before Django sees it, so a large one must first show who sends it."""

import io
from collections.abc import Callable
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from django.db import DatabaseError, connection
from django.http import HttpRequest
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error, RequestEntityTooLarge

STRANGERS_BYTES = 2**20
UNKNOWN_SENDER = "RememberMe does not know who is sending this. Sign in or open your link again, then send it again."

SenderCheck = Callable[[HttpRequest], bool]


class Unavailable(Error):
    code, reason = 503, "Service Unavailable"


def admitting_channel(is_known: SenderCheck) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        error: Any
        is_checked = False

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            is_large = max(self.content_length, self.body_bytes_received) > STRANGERS_BYTES
            if is_large and not (self.is_checked or self.error):
                self.is_checked = True
                if refusal := _refusal(self, is_known):
                    self.error, self.completed = refusal, True
            return consumed

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


def _refusal(parser: HTTPRequestParser, is_known: SenderCheck) -> Error | None:
    head = {f"HTTP_{name}": value for name, value in parser.headers.items()}
    request = WSGIRequest({**head, "REQUEST_METHOD": "HEAD", "PATH_INFO": parser.path, "wsgi.input": io.BytesIO()})
    try:
        return None if is_known(request) else RequestEntityTooLarge(UNKNOWN_SENDER)
    except DatabaseError:
        return Unavailable("Please try again in a minute.")  # A phone keeps what gets this answer.
    finally:
        connection.close()
