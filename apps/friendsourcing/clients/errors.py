"""How a call to an outside service can fail. Messages never hold a token or an address that contains one."""

import requests
from urllib3.exceptions import NewConnectionError

from apps.core.errors import AppError


class ChannelError(AppError):
    """The service refused, and would refuse again."""


class OutageError(ChannelError):
    """The trouble is with the channel, not with this one message."""


class TryLaterError(OutageError):
    """Nothing happened, so the same call is safe later."""

    def __init__(self, message: object, wait_s: float = 60) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class UnsureError(OutageError):
    """No clear reply came: a write may have happened."""


class DisconnectedError(OutageError):
    """Nothing will work until an admin reconnects the channel."""


def network_error(service: str, error: requests.RequestException) -> ChannelError:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    if isinstance(error, requests.ConnectTimeout) or isinstance(reason, NewConnectionError):
        return TryLaterError(f"{service} could not be reached.")
    return UnsureError(f"{service} did not reply.")
