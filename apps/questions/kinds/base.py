from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, ClassVar, Literal

from django.utils import timezone

from apps.events.claims import Statement
from apps.events.models import Claim, Event
from apps.media.models import Media
from apps.patients.models import Person
from apps.questions.models import Question
from apps.routines.selectors import Suggestion

# What an answer says, as JSON. `text` is its short form for lists.
Value = dict[str, Any]
RECENT_FOR = timedelta(days=3 * 365)


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    person: Person | None = None


@dataclass(frozen=True)
class Reply:
    """What came in, on any channel."""

    picked: Sequence[str] = ()
    text: str = ""
    # Typed into a field made for this answer, so it means what it says. Chat has to match something known.
    is_literal: bool = False
    media: Sequence[Media] = ()
    # The choices as they were numbered in the message that this replies to.
    offered: Sequence[Choice] = ()


@dataclass(frozen=True)
class Reading:
    value: Value | None = None
    # False when the text said more than the value holds, so that it is kept as a comment too.
    is_complete: bool = False


def is_recent(subject: Event | Media) -> bool:
    return isinstance(subject, Event) and subject.start is not None and timezone.now() - subject.start < RECENT_FOR


class Kind:
    """One kind of gap: how it is found and worded, and what an answer to it means."""

    name: ClassVar[str]
    icon: ClassVar[str]
    wording: ClassVar[Any]
    # How to reply where there are no fields, as in a chat.
    hint: ClassVar[Any] = ""
    # SPARQL that selects the events with this gap. An old picture stands in the knowledge base as an event.
    query: ClassVar[str]
    weight: ClassVar[float]
    for_events: ClassVar[bool] = True
    for_pictures: ClassVar[bool] = False
    # One question serves every visit to the place.
    per_place: ClassVar[bool] = False
    # Answers add up instead of competing, so a second one does not replace its author's first.
    is_collection: ClassVar[bool] = False
    # The part of a scene that would give the answer away to someone asked for a second opinion.
    fills: ClassVar[str] = ""
    # How a page takes the answer, and the label of its field for typing, if it has one.
    control: ClassVar[Literal["one", "many", "files", "telling"]] = "one"
    field_label: ClassVar[Any] = ""

    @property
    def picks_many(self) -> bool:
        return self.control == "many"

    def is_worth_asking(self, subject: Event | Media) -> bool:
        return True

    def is_tactful(self, subject: Event | Media) -> bool:
        """If not, no question is made, but one that somebody has seen is left as it is."""
        return True

    def is_expected(self, suggestion: Suggestion) -> bool:
        """Whether a confirmed routine already supplies the answer."""
        return False

    def choices(self, question: Question) -> list[Choice]:
        """Only what the whole family may see."""
        return []

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        raise NotImplementedError

    def statements(self, question: Question, value: Value) -> list[Statement]:
        raise NotImplementedError

    def summary(self, value: Value) -> str:
        return value["text"]

    def agree(self, one: Value, other: Value) -> bool:
        """Whether both can be true."""
        return True

    def backs(self, one: Value, other: Value) -> bool:
        """Whether `one` says all that `other` says."""
        return not self.is_collection and self.agree(one, other)

    def is_hedged(self, value: Value) -> bool:
        """Whether its own words say that it is a guess."""
        return False

    def needs_carer(self, value: Value) -> bool:
        return False

    def is_refined_by(self, value: Value, other: Value) -> bool:
        """Whether the diary should show `other` instead, though they agree."""
        return False

    def verdict(self, value: Value, claim: Claim) -> bool | None:
        """Whether a carer's later claim about the same subject upholds the answer or overrules it, if either."""
        return None
