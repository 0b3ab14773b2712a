import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.events.models import Event, Review
from apps.media.models import Media
from apps.patients.models import PatientRow, Person
from apps.questions.kinds import KINDS
from apps.questions.models import Question

OFFERS = {"memory": _("Offered a memory"), "pictures": _("Offered pictures"), "link": _("Offered a song or video")}


class Wait(models.TextChoices):
    """Why a carer should look."""

    CONFLICT = "conflict", _("The answers differ")
    STRANGER = "stranger", _("From someone we do not know")
    DOUBTED = "doubted", _("Waits for a second voice, or for you")
    REMOVAL = "removal", _("Would take the outing out of the diary")
    NEW_PERSON = "new_person", _("Names someone new")
    OFFER = "offer", _("Offered for the diary")


class Contribution(PatientRow):
    # None for a comment on a public post whose author Facebook withholds.
    author = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="%(class)ss")
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="%(class)ss")
    channel = models.CharField(max_length=20)
    # The channel's own id, by which an edit or a deletion finds this again.
    ref = models.CharField(max_length=200, blank=True, db_index=True)

    class Meta:
        abstract = True

    @property
    def author_name(self) -> str:
        return self.author.name if self.author else str(_("Someone"))


class AnswerQuerySet(models.QuerySet["Answer"]):
    def standing(self) -> "AnswerQuerySet":
        return self.filter(withdrawn_at=None)


class Answer(Contribution):
    """One reply or offer, and the claims that it made. Its kind is a kind of question, or one of OFFERS."""

    kind = models.CharField(max_length=12)
    value = models.JSONField()
    action_id = models.UUIDField(default=uuid.uuid4)
    review = models.CharField(max_length=8, choices=Review, default=Review.PENDING)
    wait = models.CharField(max_length=12, choices=Wait, blank=True)
    # Whether a carer accepted it, which no weighing changes.
    decision = models.BooleanField(null=True)
    # Upheld or overruled, by other answers or, outranking them, by a carer's own word in the diary.
    verdict = models.BooleanField(null=True)
    carer_verdict = models.BooleanField(null=True)
    withdrawn_at = models.DateTimeField(null=True)

    objects = AnswerQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [models.Index(fields=["patient", "-created_at"])]

    @property
    def summary(self) -> str:
        return KINDS[self.kind].summary(self.value) if self.kind in KINDS else self.value["text"]

    @property
    def heading(self) -> str:
        return self.question.text if self.question else str(OFFERS.get(self.kind, ""))

    @property
    def media_ids(self) -> list[str]:
        return self.value.get("media_ids", [])


class Comment(Contribution):
    """Words that claim nothing, and never reach the person's screen."""

    text = models.TextField()
    # Only carers read it: a reply that matched nothing, or a message to them.
    is_private = models.BooleanField(default=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at", "id"]


class Note(PatientRow):
    """A word to a relative: thanks, that their picture was enjoyed, or a reply."""

    class Kind(models.TextChoices):
        THANKS = "thanks"
        ENJOYED = "enjoyed"
        TEXT = "text"

    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    episode = models.CharField(max_length=200)
    # None for a carer's thanks.
    sender = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    answer = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="thanks")
    media = models.ForeignKey(Media, models.CASCADE, null=True, related_name="+")
    text = models.TextField(blank=True)

    class Meta:
        ordering = ["-created_at"]
        constraints = [models.UniqueConstraint(fields=["person", "kind", "episode"], name="one_note_an_episode")]

    @property
    def words(self) -> str:
        if self.kind == self.Kind.ENJOYED:
            return _("%(name)s enjoyed a picture that you sent.") % {"name": self.patient.name}
        if self.kind == self.Kind.THANKS:
            return _("%(name)s says thank you.") % {"name": self.sender.name if self.sender else self.text}
        return self.text


class Reputation(PatientRow):
    """Where a person's trust started. It starts afresh whenever a carer sets it by hand."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="+")
    starting = models.FloatField()
    since = models.DateTimeField(null=True)
    last_written = models.FloatField()
