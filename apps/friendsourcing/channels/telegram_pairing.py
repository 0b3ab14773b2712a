"""Pairing a chat with a one-time code. Anyone can write to a bot, so nothing else is heard."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.tokens import row_in_token
from apps.friendsourcing.models import Account, Channel, Chat
from apps.friendsourcing.reviews import stranger_identify

CODE_LASTS = timedelta(hours=1)


def bot_name() -> str:
    channel = Channel.objects.filter(name="telegram").first()
    return channel.options["username"] if channel else ""


@transaction.atomic
def pairing_change(action: str, **owner: Any) -> bool:
    """Pairs or unpairs, if that is the action. `owner` is the patient, person and user that the chat is for."""
    if action == "unpair":
        Chat.objects.filter(**owner).delete()
    elif action == "pair":
        if not bot_name():
            raise AppError(_("An admin has to turn Telegram on first."))
        Chat.objects.filter(chat_id=None, **owner).delete()
        Chat.objects.create(**owner)
    return action in ("pair", "unpair")


def pairing_state(**owner: Any) -> dict[str, Any]:
    """For `parts/telegram.html`."""
    chats, bot = Chat.objects.filter(**owner), bot_name()
    waiting = chats.filter(chat_id=None, created_at__gt=timezone.now() - CODE_LASTS).first()
    verb = "startgroup" if waiting and waiting.is_group else "start"
    return {
        "bot": bot,
        "is_group": verb == "startgroup",
        "chat": chats.exclude(chat_id=None).first(),
        "url": waiting and f"https://t.me/{bot}?{verb}={waiting.pairing_code}",
    }


def chat_pair(*, code: str, message: dict[str, Any]) -> str:
    """Returns what to say in the chat; nothing, to a code that is not ours."""
    waiting = Chat.objects.filter(chat_id=None, created_at__gt=timezone.now() - CODE_LASTS)
    chat, is_private = row_in_token("chat", code, waiting), message["chat"]["type"] == "private"
    if chat is None or chat.is_group == is_private:
        return ""
    Chat.objects.filter(patient=chat.patient, person=chat.person, user=chat.user).exclude(id=chat.id).delete()
    chat.chat_id = message["chat"]["id"]
    chat.title = (message["chat"].get("title") or sender_name(message["from"]))[:200]
    chat.save()
    if chat.patient is None:
        return _("Your notices will arrive here.")
    if chat.person:
        key: dict[str, Any] = {
            "patient": chat.patient,
            "channel": "telegram",
            "external_id": str(message["from"]["id"]),
        }
        earlier = Account.objects.filter(**key, person__is_listed=False).first()
        if earlier:
            stranger_identify(stranger=earlier.person, known=chat.person)
        Account.objects.update_or_create(**key, defaults={"person": chat.person})
    with translation.override(chat.language):
        words = _("Questions about %(name)s’s diary will arrive here. To offer a memory, write /memory and tell it.")
    return words % {"name": chat.patient.name}


def sender_name(user: dict[str, Any]) -> str:
    return " ".join(filter(None, [user.get("first_name"), user.get("last_name")]))
