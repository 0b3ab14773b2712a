"""A Facebook Page: posts that a carer has approved, and their comments."""

import hashlib
import io
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError
from apps.core.outbound import fetch_public
from apps.friendsourcing.answers import MOST_CHARACTERS, Source, answer_give, source_withdraw
from apps.friendsourcing.channels.base import TIMEOUT_S, Transport
from apps.friendsourcing.clients.errors import ChannelError
from apps.friendsourcing.clients.facebook import FacebookClient, GoneError
from apps.friendsourcing.hearing import author_of, is_offer, unasked_hear
from apps.friendsourcing.models import Account, Message, Receipt
from apps.friendsourcing.public_posts import postable_require
from apps.friendsourcing.uploads import upload_store
from apps.media.copies import picture_bytes
from apps.media.models import Media
from apps.patients.models import User
from apps.patients.visibility import Role
from apps.questions.kinds import Reply
from apps.questions.models import Question
from apps.questions.states import EXPIRES_AFTER, questions_mark_sent

# How long a post may take to show in the Page's feed.
FEED_DELAY = timedelta(minutes=10)
MOST_COMMENTS = 200
NO_PICTURE = _("(Its picture could not be fetched. See it on Facebook.)")
MOST_PICTURE_BYTES = 25 * 2**20


class FacebookForm(forms.Form):
    app_id = forms.RegexField(r"^\d+$", label=_("App ID"), strip=True)
    app_secret = forms.CharField(label=_("App secret"), widget=forms.PasswordInput({"autocomplete": "off"}))
    token = forms.CharField(label=_("User token"), widget=forms.PasswordInput({"autocomplete": "off"}))
    page = forms.CharField(label=_("Page name"), required=False, help_text=_("Only if you manage more than one."))


class Facebook(Transport):
    name = "facebook"
    label = _("Facebook Page")
    icon = "globe"
    summary = _("Posts a question, such as who is in an old picture, for the wider world to answer.")
    reveals = _(
        "A Page is public: anyone can read, copy and keep a post. Each one needs consent for public posting and a "
        "carer’s approval of its exact words and picture. Posts made while your app is in Development mode become "
        "public when it goes Live."
    )
    steps = [
        _("At developers.facebook.com, make an app and note its ID and secret."),
        _(
            "In the Graph API Explorer, make a user token with pages_show_list, pages_manage_posts, "
            "pages_read_engagement and pages_read_user_content."
        ),
        _("Enter them below. The token is exchanged for a lasting one for the Page."),
    ]
    form = FacebookForm
    audience = Role.PUBLIC
    shown_for = EXPIRES_AFTER

    @property
    def client(self) -> FacebookClient:
        return self._client(self.channel.secret)

    def connect(self, entered: Mapping[str, Any]) -> None:
        self.channel.app_secret = entered["app_secret"]
        pages = self._client(self._client(entered["token"]).long_lived_token(entered["app_id"])).pages()
        chosen = [page for page in pages if entered["page"].casefold() in ("", page["id"], page["name"].casefold())]
        if len(chosen) != 1:
            names = ", ".join(page["name"] for page in pages) or _("none")
            raise AppError(_("Enter the name of one Page. This token manages: %(names)s.") % {"names": names})
        if self.channel.options.get("page_id", chosen[0]["id"]) != chosen[0]["id"]:
            raise AppError(_("That is another Page. To change Pages, turn this one off first."))
        self.channel.secret = chosen[0]["access_token"]
        self.channel.options = {"app_id": entered["app_id"], "page_id": chosen[0]["id"], "page": chosen[0]["name"]}
        # It needs a further permission, and polling works without it.
        with suppress(ChannelError):
            self.client.subscribe(chosen[0]["id"])

    def test(self, admin: User) -> str:
        name = self.client.page_name(self.channel.options["page_id"])
        return _("Facebook answers for the Page “%(page)s”.") % {"page": name}

    def deliver(self, message: Message) -> str | None:
        if message.question is None:
            return None
        try:
            postable_require(message.question)
        except AppError:
            return None
        picture = picture_bytes(Media.objects.filter(Q(id=message.about_id)).first())
        post_id = self.client.post(self.channel.options["page_id"], message.text, picture)
        questions_mark_sent(questions=[message.question])
        return post_id

    def recover(self, message: Message) -> None:
        since = int((message.created_at - FEED_DELAY).timestamp())
        found = self.client.find_posts(self.channel.options["page_id"], message.text, since=since)
        # Questions about two pictures can have the same words.
        known = Message.objects.filter(channel=self.name, external_id__in=found).values_list("external_id", flat=True)
        if unclaimed := sorted(set(found) - set(known)):
            message.state, message.external_id = Message.State.SENT, unclaimed[0]
            questions_mark_sent(questions=filter(None, [message.question]))
        elif message.tried_at and timezone.now() - message.tried_at > FEED_DELAY:
            message.state = Message.State.WAITING
        message.save(update_fields=["state", "external_id"])

    def take_down(self, message: Message) -> None:
        with suppress(GoneError):
            self.client.delete(message.external_id)

    def collect(self, message: Message) -> None:
        question = message.question
        if question is None or not (question.event or question.media):
            return
        try:
            comments = self.client.comments(message.external_id)
        except GoneError:
            Message.objects.filter(id=message.id).update(state=Message.State.TAKEN_DOWN)
            return
        with translation.override(question.patient.language):
            self._follow(message, question, comments)

    def _follow(self, message: Message, question: Question, comments: list[dict[str, Any]]) -> None:
        page_id = self.channel.options["page_id"]
        others = [one for one in comments if one.get("from", {}).get("id") != page_id and not one.get("is_hidden")]
        receipts = {one.key: one for one in message.receipts.all()}
        for comment in others[:MOST_COMMENTS]:
            key = f"facebook:{comment['id']}"
            # A picture's address changes from one reading to the next, so only the words tell of an edit.
            fingerprint = hashlib.sha256(comment.get("message", "").encode(errors="replace")).hexdigest()
            receipt = receipts.pop(key, Receipt(key=key, message=message))
            if receipt.fingerprint != fingerprint:
                receipt.fingerprint = fingerprint
                self._hear(message, question, comment, receipt)
        for gone in receipts.values():
            with transaction.atomic():
                source_withdraw(patient=question.patient, source=Source(self.name, gone.key.partition(":")[2]))
                gone.delete()

    def _hear(self, message: Message, question: Question, comment: dict[str, Any], receipt: Receipt) -> None:
        patient, text = question.patient, comment.get("message", "")[:MOST_CHARACTERS]
        sender, attachment = comment.get("from"), comment.get("attachment", {})
        author = None
        if sender:
            author = author_of(
                patient=patient, channel=self.name, external_id=sender["id"], name=sender.get("name", "")
            )
        media = []
        if attachment.get("type") == "photo":
            try:
                content = fetch_public(attachment["media"]["image"]["src"], max_bytes=MOST_PICTURE_BYTES)
                media.append(
                    upload_store(patient=patient, file=io.BytesIO(content), name="facebook", contributor=author)
                )
            except (AppError, KeyError):
                text = f"{text[:1000]} {NO_PICTURE}"
        tagged = Account.objects.filter(
            patient=patient, channel=self.name, external_id__in=[tag["id"] for tag in comment.get("message_tags", [])]
        )
        picked = [str(account.person_id) for account in tagged] if question.rules.picks_many else []
        source = Source(self.name, comment["id"])
        # A comment that is refused would be refused again, so its receipt is kept.
        with transaction.atomic(), suppress(AppError):
            receipt.save()
            if is_offer(text):
                unasked_hear(patient=patient, author=author, text=text, media=media, source=source, is_private=False)
            else:
                reply = Reply(picked=picked, text=text, media=media, offered=message.offered)
                answer_give(question=question, author=author, reply=reply, source=source)

    def _client(self, token: str) -> FacebookClient:
        return FacebookClient(
            token,
            app_secret=self.channel.app_secret,
            version=settings.FACEBOOK_API_VERSION,
            base_url=settings.FACEBOOK_API_URL,
            timeout_s=TIMEOUT_S,
        )
