"""An admin turns channels on and off."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.core.models import Site
from apps.friendsourcing.channels import TRANSPORTS
from apps.friendsourcing.clients.errors import ChannelError
from apps.friendsourcing.models import Channel, Chat, Message
from apps.friendsourcing.outbox import messages_tidy, problem_note
from apps.friendsourcing.public_posts import LIVE_STATES
from apps.patients.models import User


def channel_connect(*, name: str, entered: Mapping[str, Any]) -> Channel:
    """Nothing is stored unless the service accepts it."""
    channel = Channel.objects.filter(name=name).first() or Channel(name=name)
    TRANSPORTS[name](channel).connect(entered)
    channel.problem, channel.needs_reconnect = "", False
    channel.created_at = channel.rest_until = timezone.now()
    channel.save()
    job_enqueue("friendsourcing.flush")
    return channel


def channel_test(*, channel: Channel, admin: User) -> str:
    try:
        said = TRANSPORTS[channel.name](channel).test(admin)
    except ChannelError as error:
        problem_note(channel, error, rest=False)
        raise
    Channel.objects.filter(id=channel.id).update(problem="", needs_reconnect=False, rest_until=timezone.now())
    return said


def channel_disconnect(*, channel: Channel, leave_posts: bool = False) -> None:
    """Public posts are taken down first, since nothing could do it afterwards."""
    messages = Message.objects.filter(channel=channel.name)
    messages.filter(state=Message.State.WAITING).update(state=Message.State.CANCELLED)
    if TRANSPORTS[channel.name].shown_for and not leave_posts:
        messages.update(is_unwanted=True)
        messages_tidy()
        if messages.filter(state__in=LIVE_STATES).exists():
            raise AppError(_("Some posts could not be taken down. Reconnect and try again, or delete them by hand."))
    with transaction.atomic():
        if channel.name == "telegram":
            Chat.objects.all().delete()
        channel.delete()


def channel_statuses() -> list[tuple[str, bool, str]]:
    """For the status page: each connected channel's label, whether it is well, and what is wrong."""
    paused = _("Paused since a restore.") if Site.load().paused else ""
    return [
        (str(TRANSPORTS[one.name].label), not (paused or one.problem), paused or one.problem)
        for one in Channel.objects.order_by("name")
    ]
