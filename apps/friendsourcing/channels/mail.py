"""E-mail: invitations to answer, the weekly digest and carers' notices. Answers come back through the private page."""

import smtplib
import ssl
from collections.abc import Mapping
from contextlib import suppress
from email.utils import formataddr
from typing import Any

from django import forms
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError
from apps.friendsourcing.channels import letters
from apps.friendsourcing.channels.base import TIMEOUT_S, Transport
from apps.friendsourcing.channels.words import notice_words
from apps.friendsourcing.clients.errors import ChannelError, DisconnectedError, TryLaterError, UnsureError
from apps.friendsourcing.models import Chat, Message
from apps.friendsourcing.queueing import message_queue
from apps.patients.links import relative_link_ensure
from apps.patients.models import Patient, Person, User
from apps.questions.asking import WEEK, questions_for, relatives_of
from apps.questions.models import Ask, Preferences


class MailForm(forms.Form):
    host = forms.RegexField(r"^[\w.:-]+$", label=_("Mail server"), max_length=200, strip=True)
    port = forms.IntegerField(label=_("Port"), min_value=1, max_value=65535, initial=587)
    security = forms.ChoiceField(
        label=_("Encryption"),
        choices=[("starttls", "STARTTLS"), ("tls", "SSL/TLS"), ("none", _("None, for a server on this computer"))],
    )
    username = forms.CharField(label=_("User name"), required=False, max_length=200)
    password = forms.CharField(
        label=_("Password"), required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    sender = forms.EmailField(label=_("Send from"))


class Mail(Transport):
    name = "email"
    label = _("E-mail")
    icon = "mail"
    summary = _("Sends relatives their questions and a weekly digest, and carers their notices.")
    reveals = _(
        "Your mail provider and each reader’s can read the messages: the person’s name, shared events and pictures, "
        "notices, and each relative’s private link. They hold no positions."
    )
    steps = [
        _("Find the SMTP settings of a mailbox that you own. Most providers want an app password."),
        _("Enter them below. Relatives with a link and an e-mail address are then written to."),
    ]
    form = MailForm

    def connect(self, entered: Mapping[str, Any]) -> None:
        self.channel.options = {name: value for name, value in entered.items() if name != "password"}
        self.channel.secret = entered["password"]
        self._close(self._open())

    def test(self, admin: User) -> str:
        if not admin.email:
            raise AppError(_("Add an e-mail address under “Your notices” first, so that the test can be sent to you."))
        self._send(EmailMessage(str(_("A test from RememberMe")), str(_("E-mail works.")), to=[admin.email]))
        return _("A test message was sent to %(address)s.") % {"address": admin.email}

    def plan(self, patient: Patient) -> None:
        in_chat = Chat.objects.filter(patient=patient, person__isnull=False).exclude(chat_id=None).values("person")
        for person in relatives_of(patient).exclude(email=""):
            preferences, to = Preferences.of(person), {"patient": patient, "person": person}
            if preferences.is_unsubscribed:
                continue
            if preferences.wants_email and not in_chat.filter(person=person).exists() and _has_new_questions(person):
                message_queue(self.name, Message.Purpose.INVITATION, f"{person.id}:{timezone.now():%F}", **to)
            last = _last(person, Message.Purpose.DIGEST) or relative_link_ensure(person=person).created_at
            if preferences.wants_digest and timezone.now() - last >= WEEK:
                message_queue(self.name, Message.Purpose.DIGEST, f"{person.id}:{last:%F}", **to)

    def deliver(self, message: Message) -> str | None:
        letter: EmailMessage | None = None
        if message.user and message.user.email and (words := notice_words(message)):
            letter = EmailMessage(" ".join(words[0].split()), words[1], to=[message.user.email])
        elif message.person and message.person.email:
            write = letters.digest if message.purpose == Message.Purpose.DIGEST else letters.invitation
            letter = write(message.person)
        if letter is None:
            return None
        letter.extra_headers["Message-ID"] = f"<{message.id}@{self.channel.options['sender'].rpartition('@')[2]}>"
        self._send(letter)
        return str(message.id)

    def _open(self) -> EmailBackend:
        options = self.channel.options
        server = EmailBackend(
            host=options["host"],
            port=options["port"],
            username=options["username"],
            password=self.channel.secret,
            use_tls=options["security"] == "starttls",
            use_ssl=options["security"] == "tls",
            timeout=TIMEOUT_S,
        )
        try:
            server.open()
        except smtplib.SMTPAuthenticationError:
            raise DisconnectedError(_("The mail server refused the user name or password. Enter them again.")) from None
        except (ssl.SSLError, smtplib.SMTPNotSupportedError):
            raise TryLaterError(_("The mail server does not offer that encryption or sign-in on that port.")) from None
        except (OSError, UnicodeError):
            raise TryLaterError(_("The mail server could not be reached. Check its name and port.")) from None
        return server

    def _close(self, server: EmailBackend) -> None:
        # By now the message has been taken or refused, whatever the goodbye is like.
        with suppress(OSError):
            server.close()

    def _send(self, letter: EmailMessage) -> None:
        letter.from_email = formataddr(("RememberMe", self.channel.options["sender"]))
        letter.extra_headers["Auto-Submitted"] = "auto-generated"
        server = self._open()
        try:
            server.send_messages([letter])
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(min(code for code, _text in error.recipients.values())) from None
        except smtplib.SMTPResponseException as error:
            raise _refusal(error.smtp_code) from None
        except OSError:
            raise UnsureError(_("The mail server stopped replying.")) from None
        finally:
            self._close(server)


def _refusal(code: int) -> ChannelError:
    text = _("The mail server refused a message with code %(code)s.") % {"code": code}
    return TryLaterError(text) if code < 500 else ChannelError(text)


def _last(person: Person, purpose: Message.Purpose) -> Any:
    return Message.objects.filter(person=person, purpose=purpose).aggregate(last=Max("created_at"))["last"]


def _has_new_questions(person: Person) -> bool:
    asks = Ask.objects.filter(person=person, is_seen=False, question__in=questions_for(person))
    last = _last(person, Message.Purpose.INVITATION)
    return (asks.filter(created_at__gt=last) if last else asks).exists()
