"""Long polling for Telegram, so that a computer at home needs no public address."""

import logging
import threading
from datetime import datetime, timedelta

from django.db import DatabaseError, close_old_connections, connection
from django.db.models import Q
from django.utils import timezone

from apps.friendsourcing.channels.telegram import Telegram
from apps.friendsourcing.channels.telegram_updates import update_hear
from apps.friendsourcing.clients.errors import ChannelError
from apps.friendsourcing.models import Channel
from apps.friendsourcing.outbox import problem_note, working_channels

WAIT_S = 25
LEASE = timedelta(seconds=60)
IDLE_S = 5
# An update whose file cannot be fetched must not hold up the ones behind it for ever.
MOST_TRIES = 10

log = logging.getLogger(__name__)


class Listener:
    def __init__(self) -> None:
        self.offset: int | None = None
        self.lease: datetime | None = None
        self.tries = 0

    def poll(self, wait_s: int = WAIT_S) -> float:
        """One round. Returns how long to rest before the next."""
        channel = working_channels().filter(name="telegram").first()
        if channel is None or not self._lease_take(channel):
            return IDLE_S
        telegram = Telegram(channel)
        try:
            updates = telegram.client.updates(self.offset, wait_s=wait_s)
            # That call confirmed the earlier updates. The next id may be any number, even a lower one.
            self.offset = None
            for update in updates:
                self._hear(telegram, update)
                self.offset = update["update_id"] + 1
        except ChannelError as error:
            problem_note(channel, error, rest=False)
            return getattr(error, "wait_s", IDLE_S)
        if channel.problem_is_passing:
            Channel.objects.filter(id=channel.id).update(problem="", problem_is_passing=False)
        return 0

    def _hear(self, telegram: Telegram, update: dict) -> None:
        try:
            update_hear(telegram, update)
        except ChannelError:
            self.tries += 1
            if self.tries < MOST_TRIES:
                raise
            log.error("A Telegram message was skipped, because its file could not be fetched")
        except (DatabaseError, OSError):
            raise  # A full disk, perhaps. Telegram keeps the update until it is confirmed.
        except Exception:
            log.exception("A Telegram message could not be read")
        self.tries = 0

    def _lease_take(self, channel: Channel) -> bool:
        until = timezone.now() + LEASE
        ours_or_free = Q(listener_until__lt=timezone.now()) | Q(listener_until=self.lease or until)
        self.lease = until if Channel.objects.filter(ours_or_free, id=channel.id).update(listener_until=until) else None
        return self.lease is not None


def listen(stop: threading.Event) -> None:
    """Runs until stopped. Several may run at once; one reads, and another takes over if it dies."""
    listener = Listener()
    while not stop.is_set():
        try:
            close_old_connections()
            rest_s = listener.poll()
        except (DatabaseError, OSError):
            log.exception("Telegram answers could not be stored")
            rest_s = IDLE_S
        stop.wait(rest_s)
    connection.close()
