from typing import Any

from django.db import transaction

from apps.core.jobs import job_enqueue
from apps.friendsourcing.models import Channel, Message


@transaction.atomic
def message_queue(channel: str, purpose: Message.Purpose, key: str, **fields: Any) -> Message | None:
    """Once for each key, however often it is called. None if it was queued before or the channel is off."""
    if not Channel.objects.filter(name=channel).exists():
        return None
    details = {"channel": channel, "purpose": purpose, **fields}
    message, is_new = Message.objects.get_or_create(key=f"{channel}:{purpose}:{key}", defaults=details)
    if is_new:
        job_enqueue("friendsourcing.flush")
    return message if is_new else None
