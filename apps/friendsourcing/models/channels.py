from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.fields import EncryptedTextField
from apps.core.models import Row
from apps.core.tokens import token_for
from apps.patients.models import Patient, PatientRow, Person, User
from apps.questions.kinds import Choice
from apps.questions.models import Question


class Channel(Row):
    """An outside service that an admin has turned on."""

    name = models.CharField(max_length=20, unique=True)
    options = models.JSONField(default=dict)
    secret = EncryptedTextField(blank=True)
    app_secret = EncryptedTextField(blank=True)
    # The last failure, in words for the admin.
    problem = models.TextField(blank=True)
    problem_is_passing = models.BooleanField(default=False)
    needs_reconnect = models.BooleanField(default=False)
    rest_until = models.DateTimeField(default=timezone.now)
    # Telegram allows one reader at a time.
    listener_until = models.DateTimeField(default=timezone.now)


class Chat(Row):
    """A Telegram chat: a family's group, or a private one with a relative or a carer. Unpaired until it has an id."""

    chat_id = models.BigIntegerField(null=True, db_index=True)
    title = models.CharField(max_length=200, blank=True)
    patient = models.ForeignKey(Patient, models.CASCADE, null=True, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    @property
    def pairing_code(self) -> str:
        return token_for("chat", self.id)

    @property
    def language(self) -> str | None:
        return (self.person and self.person.language) or (self.patient and self.patient.language) or None

    @property
    def is_group(self) -> bool:
        return not (self.person_id or self.user_id)


class Account(PatientRow):
    """Who someone is on a channel, so that one person counts once."""

    channel = models.CharField(max_length=20)
    external_id = models.CharField(max_length=64)
    person = models.ForeignKey(Person, models.CASCADE, related_name="accounts")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "channel", "external_id"], name="one_account")]


class CarerDelivery(Row):
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    by_email = models.BooleanField(default=False)


class Message(Row):
    """The outbox. A row says what to send; the words are made on sending, so no private link is ever stored."""

    class Purpose(models.TextChoices):
        QUESTION = "question"
        INVITATION = "invitation"
        DIGEST = "digest"
        NOTICE = "notice"
        NOTE = "note"

    class State(models.TextChoices):
        WAITING = "waiting", _("About to be sent")
        SENDING = "sending", _("Being sent")
        SENT = "sent", _("Sent")
        # It may have arrived, so it is not sent again.
        UNSURE = "unsure", _("Not sure that it arrived")
        FAILED = "failed", _("Refused")
        CANCELLED = "cancelled", _("Not sent")
        TAKEN_DOWN = "taken_down", _("Taken down")

    # A public post must outlive an erased patient until it has been taken down.
    patient = models.ForeignKey(Patient, models.SET_NULL, null=True, related_name="+")
    channel = models.CharField(max_length=20)
    purpose = models.CharField(max_length=10, choices=Purpose)
    key = models.CharField(max_length=200, unique=True)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    chat = models.ForeignKey(Chat, models.SET_NULL, null=True, related_name="messages")
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="messages")
    # The notice, the note, or a question's picture.
    about_id = models.UUIDField(null=True)
    # Only for a public post: the exact words that a carer approved.
    text = models.TextField(blank=True)
    # The key and label of each choice, in the order offered.
    choices = models.JSONField(default=list)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    external_id = models.CharField(max_length=100, blank=True, db_index=True)
    is_unwanted = models.BooleanField(default=False)
    error = models.TextField(blank=True)

    @property
    def offered(self) -> list[Choice]:
        return [Choice(key, label) for key, label in self.choices]


class Receipt(Row):
    """Something that came in and was dealt with, so that a replay changes nothing."""

    key = models.CharField(max_length=200, unique=True)
    # What it replied to. Telegram reports only one level of a thread.
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="receipts")
    fingerprint = models.CharField(max_length=64, blank=True)
