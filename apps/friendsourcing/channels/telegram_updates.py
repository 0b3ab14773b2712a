"""Telegram, inwards. Each update takes effect in the same transaction as its receipt, so a replay does nothing."""

import io
import re
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.throttle import attempt_allow
from apps.friendsourcing.answers import Heard, Source, answer_give, question_pass, source_withdraw
from apps.friendsourcing.channels.telegram import PASS, Telegram
from apps.friendsourcing.channels.telegram_pairing import chat_pair, sender_name
from apps.friendsourcing.clients.errors import ChannelError, OutageError
from apps.friendsourcing.clients.telegram import MAX_DOWNLOAD_BYTES
from apps.friendsourcing.hearing import OFFER_COMMAND, author_of, is_offer, thanks_for, unasked_hear
from apps.friendsourcing.models import Answer, Chat, Comment, Message, Receipt
from apps.friendsourcing.uploads import upload_store
from apps.media.models import Media
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Person, Purpose
from apps.questions.asking import relatives_of, subscription_set
from apps.questions.kinds import Reply
from apps.questions.models import Question
from apps.questions.states import family_questions

Json = dict[str, Any]
MESSAGES_AN_HOUR = 300
CONFIRM = "mine:"
LONGEST_NAME = 50
FILE_FIELDS = ("voice", "audio", "video", "video_note", "document")


def update_hear(telegram: Telegram, update: Json) -> None:
    """Raises a ChannelError only if the update should be tried again."""
    receipt = Receipt(key=f"telegram:{telegram.channel.options['bot_id']}:{update['update_id']}")
    if Receipt.objects.filter(key=receipt.key).exists():
        return
    if press := update.get("callback_query"):
        with transaction.atomic():
            receipt.save()
            try:
                words = _confirm(press) if press.get("data", "").startswith(CONFIRM) else _press(press)
            except AppError as error:
                words = str(error)
        with suppress(ChannelError):
            telegram.client.call("answerCallbackQuery", callback_query_id=press["id"], text=words[:200])
    elif message := update.get("message") or update.get("edited_message"):
        try:
            words = _message(telegram, message, receipt)
        except OutageError:
            raise
        except AppError as error:
            words = str(error)
        # An album arrives as a message for each picture.
        is_repeat = "edit_date" in message or ("media_group_id" in message and "caption" not in message)
        if words and not is_repeat:
            _reply(telegram, message, words)


def _reply(telegram: Telegram, message: Json, words: str) -> None:
    """A short reply that matched nothing may be a new name, or just talk. Its author can say which in one tap."""
    chat_id, buttons = message["chat"]["id"], []
    ref = f"{chat_id}:{message['message_id']}"
    comment = Comment.objects.filter(channel="telegram", ref=ref).exclude(author=None).exclude(question=None).first()
    is_unanswered = comment and comment.question and comment.question.is_open and comment.question.rules.fills
    if comment and is_unanswered and len(comment.text) <= LONGEST_NAME and (chats := _chats(chat_id)):
        with translation.override(chats[0].language):
            words = _("Is this your answer? If not, a carer will read it as a comment.")
            buttons.append((_("Yes: %(answer)s") % {"answer": comment.text}, f"{CONFIRM}{comment.id.hex}"))
    telegram.say(chat_id, words, reply_to=message["message_id"], buttons=buttons)


def _confirm(press: Json) -> str:
    data = re.fullmatch(rf"{CONFIRM}([0-9a-f]{{32}})", press["data"])
    comment = data and Comment.objects.filter(id=UUID(data[1]), channel="telegram").first()
    for chat in _chats(press["message"]["chat"]["id"]) if "message" in press else ():
        if comment and comment.patient == chat.patient and comment.author == _author(chat, press):
            with translation.override(chat.language):
                if not (question := family_questions(comment.patient).filter(comments=comment).first()):
                    return _("This question is closed.")
                reply, source = Reply(text=comment.text, is_literal=True), Source("telegram", comment.ref)
                return thanks_for(answer_give(question=question, author=comment.author, reply=reply, source=source))
    return ""


def _chats(chat_id: int) -> list[Chat]:
    """The family chats paired with this id. Revoking a relative's link closes their chat too."""
    chats = Chat.objects.filter(chat_id=chat_id).exclude(patient=None).select_related("patient", "person")
    return [
        chat
        for chat in chats
        if chat.patient
        and has_consent(chat.patient, Purpose.FAMILY)
        and (chat.person is None or chat.person in relatives_of(chat.patient))
    ]


def _author(chat: Chat, sent: Json) -> Person | None:
    assert chat.patient
    if chat.person or "sender_chat" in sent:
        return chat.person
    user = sent["from"]
    return author_of(patient=chat.patient, channel="telegram", external_id=user["id"], name=sender_name(user))


def _question(asked: Message) -> Question | None:
    return family_questions(asked.patient).filter(messages=asked).first() if asked.patient else None


def _press(press: Json) -> str:
    data = re.fullmatch(rf"([0-9a-f]{{32}}):(\d{{1,2}}|{PASS})", press.get("data", ""))
    chats = _chats(press["message"]["chat"]["id"]) if "message" in press else []
    asked = data and Message.objects.filter(id=UUID(data[1]), chat__in=chats).first()
    if not (data and asked and asked.chat):
        return ""
    with translation.override(asked.chat.language):
        if (question := _question(asked)) is None:
            return _("This question is closed.")
        # A press shows that a message arrived whose sending seemed to fail.
        arrived = {"state": Message.State.SENT, "external_id": f"{asked.chat.chat_id}:{press['message']['message_id']}"}
        Message.objects.filter(id=asked.id, state=Message.State.UNSURE).update(**arrived)
        author = _author(asked.chat, press)
        if data[2] == PASS:
            question_pass(question=question, author=author)
            return thanks_for(Heard(did_not_know=True))
        if int(data[2]) >= len(asked.choices):
            return ""
        choice, source = asked.offered[int(data[2])], Source("telegram", f"{press['data']}:{press['from']['id']}")
        if question.rules.picks_many and Answer.objects.standing().filter(ref=source.ref).exists():
            source_withdraw(patient=question.patient, source=source)
            return _("Taken back: %(answer)s") % {"answer": choice.label}
        heard = answer_give(question=question, author=author, reply=Reply(picked=[choice.key]), source=source)
        return f"{choice.label}. {thanks_for(heard)}"


def _message(telegram: Telegram, message: Json, receipt: Receipt) -> str:
    chat_id, text = message["chat"]["id"], message.get("text") or message.get("caption") or ""
    if "migrate_to_chat_id" in message:
        Chat.objects.filter(chat_id=chat_id).update(chat_id=message["migrate_to_chat_id"])
        return ""
    if start := re.fullmatch(r"/start(?:@\w+)? +([\w-]+)", text, re.ASCII):
        with transaction.atomic():
            return chat_pair(code=start[1], message=message)
    chats = _chats(chat_id)
    asked = _replied_to(message, chats)
    if asked:
        chats = [chat for chat in chats if chat.id == asked.chat_id]
    # What a family says to one another is none of the diary's business.
    if not chats or not (asked or chats[0].person or OFFER_COMMAND.match(text)):
        return ""
    chat, patient = chats[0], chats[0].patient
    assert patient
    if not attempt_allow(f"telegram:{chat_id}", limit=MESSAGES_AN_HOUR, window_s=3600):
        return ""
    with translation.override(chat.language), timezone.override(patient.zone):
        if len(chats) > 1:
            return _("This chat belongs to more than one diary. Please send this from your private page.")
        if chat.person and text.strip().lower() == "/stop":
            subscription_set(person=chat.person, on=False)
            return _("You will get no more questions. You can start again on your private page.")
        question = asked and _question(asked)
        if asked and not question:
            return _("This question is closed.")
        author, source = _author(chat, message), Source("telegram", f"{chat_id}:{message['message_id']}")
        media = _files(telegram, message, patient, author)
        with transaction.atomic():
            receipt.save()
            if not (asked and question) or is_offer(text):
                said: Json = {"text": text, "media": media, "source": source, "is_private": bool(chat.person)}
                return unasked_hear(patient=patient, author=author, **said)
            for part in filter(None, [message["message_id"], message.get("media_group_id")]):
                Receipt.objects.get_or_create(key=f"telegram:in:{chat_id}:{part}", defaults={"message": asked})
            reply = Reply(text=text, media=media, offered=asked.offered)
            return thanks_for(answer_give(question=question, author=author, reply=reply, source=source))


def _replied_to(message: Json, chats: list[Chat]) -> Message | None:
    """The question at the top of the thread or album that a message belongs to."""
    chat_id, parent = message["chat"]["id"], message.get("reply_to_message", {}).get("message_id")
    questions = Message.objects.filter(chat__in=chats, purpose=Message.Purpose.QUESTION)
    keys = [f"telegram:in:{chat_id}:{part}" for part in (parent, message.get("media_group_id")) if part]
    return (
        questions.filter(external_id=f"{chat_id}:{parent}").first() or questions.filter(receipts__key__in=keys).first()
    )


def _files(telegram: Telegram, message: Json, patient: Patient, author: Person | None) -> list[Media]:
    sizes = message.get("photo", [])
    largest = max(sizes, key=lambda size: size["width"] * size["height"], default=None)
    file = largest or next((message[field] for field in FILE_FIELDS if field in message), None)
    if file is None:
        return []
    if file.get("file_size", 0) > MAX_DOWNLOAD_BYTES:
        raise AppError(_("Telegram lets a bot fetch only 20 MB. Please send this from your private page."))
    content = io.BytesIO(telegram.client.download(file["file_id"]))
    return [upload_store(patient=patient, file=content, name=file.get("file_name", "telegram"), contributor=author)]
