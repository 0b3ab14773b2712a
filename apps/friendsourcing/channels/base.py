from collections.abc import Mapping
from datetime import timedelta
from typing import Any, ClassVar

from django import forms

from apps.friendsourcing.models import Channel, Message
from apps.patients.models import Patient, User
from apps.patients.visibility import Role

TIMEOUT_S = 8


class Transport:
    """One way out and in. Its methods raise the errors of `clients.errors`."""

    name: ClassVar[str]
    label: ClassVar[Any]
    icon: ClassVar[str]
    # For the admin, before turning it on: what it is for, what it reveals and to whom, and how to set it up.
    summary: ClassVar[Any]
    reveals: ClassVar[Any]
    steps: ClassVar[list[Any]]
    form: ClassVar[type[forms.Form]]
    # Who reads a posted question, and for how long it may stay up.
    audience: ClassVar[Role] = Role.FAMILY
    shown_for: ClassVar[timedelta | None] = None
    # After this the service lets nothing more be done about a message.
    removable_for: ClassVar[timedelta] = timedelta(days=36500)

    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    def connect(self, entered: Mapping[str, Any]) -> None:
        """Checks what the admin entered with the service, and puts it on the channel, unsaved."""
        raise NotImplementedError

    def test(self, admin: User) -> str:
        """Tries the connection, and says what happened."""
        raise NotImplementedError

    def plan(self, patient: Patient) -> None:
        """Queues what is due."""

    def deliver(self, message: Message) -> str | None:
        """The service's id for what was sent, or None if there is no longer anything to say."""
        raise NotImplementedError

    def recover(self, message: Message) -> None:
        """Settles a message that may or may not have arrived, if the service can tell."""

    def take_down(self, message: Message) -> None:
        """Removes a posted question."""

    def collect(self, message: Message) -> None:
        """Fetches the answers to a posted question, from a service that has to be asked for them now and then."""
