"""Telegram, outwards: questions to a family's group or a relative's own chat, and notices to a carer's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError
from apps.friendsourcing.channels.base import TIMEOUT_S, Transport
from apps.friendsourcing.channels.words import notice_words
from apps.friendsourcing.clients.errors import ChannelError, OutageError
from apps.friendsourcing.clients.telegram import ChatMovedError, TelegramClient
from apps.friendsourcing.models import Account, Chat, Message, Note
from apps.friendsourcing.queueing import message_queue
from apps.media.copies import picture_bytes
from apps.patients.models import Patient, User
from apps.patients.visibility import Audience, Role
from apps.questions.asking import WEEK, questions_for
from apps.questions.models import OPEN_STATES, Ask, Question
from apps.questions.scenes import with_scenes
from apps.questions.states import askable, family_questions, questions_mark_sent

GROUP_QUESTIONS_A_WEEK = 3
BETWEEN_GROUP_QUESTIONS = timedelta(hours=20)
MOST_BUTTONS = 10
PASS = "pass"
USE_REPLY = _("Use Reply on this message, or the bot will not see it.")


class TelegramForm(forms.Form):
    token = forms.RegexField(
        r"^\d+:[\w-]+$",
        label=_("Bot token"),
        strip=True,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        error_messages={"invalid": _("A token is a number, a colon and a long run of letters.")},
    )


class Telegram(Transport):
    name = "telegram"
    label = "Telegram"
    icon = "send"
    summary = _("Asks in a family’s group or a relative’s own chat, and sends carers their notices privately.")
    reveals = _(
        "Chats with a bot are not end-to-end encrypted. Telegram, and everyone in a paired group, can read the "
        "questions, their pictures and the answers. They hold no positions."
    )
    steps = [
        _("In Telegram, send /newbot to @BotFather and choose a name."),
        _("Enter the token that it gives you. No public address is needed."),
        _("A carer then pairs the family’s group under Family, Relatives."),
    ]
    form = TelegramForm
    removable_for = timedelta(hours=48)

    @property
    def client(self) -> TelegramClient:
        return TelegramClient(self.channel.secret, base_url=settings.TELEGRAM_API_URL, timeout_s=TIMEOUT_S)

    def connect(self, entered: Mapping[str, Any]) -> None:
        self.channel.secret = entered["token"]
        bot = self.client.call("getMe")
        if self.channel.options.get("bot_id", bot["id"]) != bot["id"]:
            raise AppError(_("That token is for another bot. To change bots, turn Telegram off first."))
        self.channel.options = {"bot_id": bot["id"], "username": bot["username"]}

    def test(self, admin: User) -> str:
        return _("Telegram answers as @%(bot)s.") % {"bot": self.client.call("getMe")["username"]}

    def plan(self, patient: Patient) -> None:
        for chat in Chat.objects.filter(patient=patient).exclude(chat_id=None).select_related("person"):
            for question in _due(patient, chat):
                to = {"patient": patient, "chat": chat, "person": chat.person, "question": question}
                message_queue(self.name, Message.Purpose.QUESTION, f"{chat.id}:{question.id}", **to)

    def deliver(self, message: Message) -> str | None:
        if message.purpose == Message.Purpose.QUESTION:
            return self._ask(message)
        if message.purpose == Message.Purpose.NOTICE:
            words = notice_words(message)
            return self._send(message, "\n\n".join(words)) if words and message.chat and message.chat.user else None
        note = Note.objects.filter(Q(id=message.about_id)).first()
        return self._send(message, note.words) if note else None

    def take_down(self, message: Message) -> None:
        chat_id, message_id = message.external_id.split(":")
        try:
            self.client.call("deleteMessage", chat_id=int(chat_id), message_id=int(message_id))
        except OutageError:
            raise
        except ChannelError:
            return  # Someone has deleted it already, or removed the bot.

    def say(self, chat_id: int, text: str, *, reply_to: int, buttons: Sequence[tuple[str, str]] = ()) -> None:
        """A courtesy that is not worth retrying."""
        with suppress(ChannelError):
            self.client.send(chat_id, text, reply_to=reply_to, buttons=buttons)

    def _ask(self, message: Message) -> str | None:
        if message.patient is None:
            return None
        wanted = family_questions(message.patient).filter(Q(state__in=OPEN_STATES) | Q(wants_check=True))
        if not (found := with_scenes(wanted.filter(messages=message), Audience(message.patient, Role.FAMILY))):
            return None
        question, scene = found[0]
        choices = question.rules.choices(question)
        # The last choice may be the one that says "none of these".
        choices = choices[: MOST_BUTTONS - 1] + choices[MOST_BUTTONS - 1 :][-1:]
        message.choices = [[choice.key, choice.label] for choice in choices]
        message.about_id = scene.picture.id if scene.picture else None
        message.save(update_fields=["choices", "about_id"])
        buttons = [(one.label, f"{message.id.hex}:{index}") for index, one in enumerate(choices)]
        buttons.append((str(_("I don’t know")), f"{message.id.hex}:{PASS}"))
        about = " · ".join(filter(None, [question.patient.name, scene.caption[:300]]))
        how = f"{question.rules.hint} {USE_REPLY}"
        text = "\n\n".join(filter(None, [question.text, about, _nudge(message, question), how]))
        sent = self._send(message, text, buttons=buttons, picture=picture_bytes(scene.picture))
        questions_mark_sent(questions=[question])
        return sent

    def _send(self, message: Message, text: str, **extras: Any) -> str | None:
        if message.chat is None or (chat_id := message.chat.chat_id) is None:
            return None
        try:
            return f"{chat_id}:{self.client.send(chat_id, text, **extras)}"
        except ChatMovedError as moved:
            Chat.objects.filter(chat_id=chat_id).update(chat_id=moved.chat_id)
            return f"{moved.chat_id}:{self.client.send(moved.chat_id, text, **extras)}"


def _due(patient: Patient, chat: Chat) -> list[Question]:
    if chat.person:
        unseen = Ask.objects.filter(person=chat.person, is_seen=False).values("question")
        return list(questions_for(chat.person).filter(id__in=unseen))
    now = timezone.now()
    recent = chat.messages.filter(created_at__gt=now - WEEK).exclude(state=Message.State.CANCELLED)
    if recent.count() >= GROUP_QUESTIONS_A_WEEK or recent.filter(created_at__gt=now - BETWEEN_GROUP_QUESTIONS).exists():
        return []
    # Questions that were put to a member come first, so that the group adds no more to anyone's week than it must.
    members = Account.objects.filter(patient=patient, channel="telegram").values("person")
    for_member = Exists(Ask.objects.filter(question=OuterRef("pk"), person__in=members, knew=None))
    unposted = askable(patient).exclude(messages__chat=chat).annotate(for_member=for_member)
    return list(unposted.order_by("-for_member", "-worth", "id")[:1])


def _nudge(message: Message, question: Question) -> str:
    asks = question.asks.filter(knew=None, person__accounts__channel="telegram", person__visibility="show")
    names = ", ".join(sorted(set(asks.values_list("person__name", flat=True))))
    return _("%(names)s may know this one.") % {"names": names} if names and not message.person else ""
