from django.utils.translation import gettext_lazy as _

from apps.events.claims import Statement
from apps.events.models import Claim, ClaimKind, Event
from apps.media.models import Media
from apps.patients.models import Person
from apps.questions.algorithms.matching import match_number, match_yes_no
from apps.questions.kinds.base import Choice, Kind, Reading, Reply, Value
from apps.questions.models import Question
from apps.routines.selectors import Suggestion

# A likelier event is confirmed by the answer to any other question about it.
DOUBTFUL_BELOW = 0.7
LABELS = {"yes": _("Yes, it happened"), "no": _("No, it did not")}


class Happened(Kind):
    name = "happened"
    icon = "circle-help"
    wording = _("Did this outing really happen?")
    hint = _("Reply with yes or no.")
    weight = 0.6
    query = "SELECT ?event WHERE { ?event a rm:Event ; rm:confirmed false }"

    def is_worth_asking(self, subject: Event | Media) -> bool:
        return isinstance(subject, Event) and (subject.confidence or 0) < DOUBTFUL_BELOW

    def is_expected(self, suggestion: Suggestion) -> bool:
        return True

    def choices(self, question: Question) -> list[Choice]:
        return [Choice(key, str(label)) for key, label in LABELS.items()]

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        number = match_number(reply.text, len(reply.offered))
        yes = match_yes_no(next(iter(reply.picked), reply.text) if number is None else reply.offered[number].key)
        return Reading() if yes is None else Reading({"yes": yes}, is_complete=True)

    def statements(self, question: Question, value: Value) -> list[Statement]:
        return [(question.subject, ClaimKind.HAPPENED, value)]

    def summary(self, value: Value) -> str:
        return str(LABELS["yes" if value["yes"] else "no"])

    def agree(self, one: Value, other: Value) -> bool:
        return one["yes"] == other["yes"]

    def needs_carer(self, value: Value) -> bool:
        # "No" takes an event out of the diary.
        return not value["yes"]

    def verdict(self, value: Value, claim: Claim) -> bool | None:
        return self.agree(value, claim.value) if claim.kind == ClaimKind.HAPPENED else None
