from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.dates import When, when_parse
from apps.core.errors import AppError
from apps.events.claims import Statement
from apps.events.models import Claim, ClaimKind
from apps.patients.models import Person
from apps.questions.algorithms import matching
from apps.questions.kinds.base import Choice, Kind, Reading, Reply, Value
from apps.questions.models import Question

USUAL_BIRTH_YEAR = 1940
# A longer reply says more than a date.
MOST_WORDS = 8


class WhenTaken(Kind):
    name = "when"
    icon = "calendar"
    wording = _("About when was this?")
    hint = _("Reply with a year, or as near as you know.")
    field_label = _("Or more exactly, such as summer 1968")
    weight = 1.1  # Until it has a date, a picture has no place in the life story.
    for_pictures = True
    fills = "when"
    query = "SELECT ?event WHERE { ?event a rm:Event . FILTER NOT EXISTS { ?event rm:hasTime ?time } }"

    def choices(self, question: Question) -> list[Choice]:
        patient = question.patient
        decades = range((patient.birth_year or USUAL_BIRTH_YEAR) // 10 * 10, timezone.now().year + 1, 10)
        return [Choice(f"{year}s", when_parse(f"{year}s", patient.zone).text(patient.timezone)) for year in decades]

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        number = matching.match_number(reply.text, len(reply.offered))
        text = (reply.text or next(iter(reply.picked), "")) if number is None else reply.offered[number].key
        said = set(matching.words(text))
        if not reply.is_literal and said & (matching.DOUBT | matching.BOUNDS):
            return Reading()
        try:
            when = when_parse(text, question.patient.zone)
        except AppError:
            if reply.is_literal:
                raise
            return Reading()
        value = {"when": when.to_json(), "zone": question.patient.timezone}
        return Reading(value, is_complete=len(said) <= MOST_WORDS) if when.start else Reading()

    def statements(self, question: Question, value: Value) -> list[Statement]:
        return [(question.subject, ClaimKind.TIME, value["when"])]

    def summary(self, value: Value) -> str:
        return When.from_json(value["when"]).text(value["zone"])

    def agree(self, one: Value, other: Value) -> bool:
        (start, end), (other_start, other_end) = _span(one), _span(other)
        return start <= other_end and other_start <= end

    def backs(self, one: Value, other: Value) -> bool:
        (start, end), (other_start, other_end) = _span(one), _span(other)
        return other_start <= start and end <= other_end

    def is_refined_by(self, value: Value, other: Value) -> bool:
        return self.backs(other, value) and not self.backs(value, other)

    def verdict(self, value: Value, claim: Claim) -> bool | None:
        is_dated = claim.kind == ClaimKind.TIME and claim.value["start"] and claim.value["end"]
        return self.agree(value, {"when": claim.value}) if is_dated else None


def _span(value: Value) -> tuple[float, float]:
    when = When.from_json(value["when"])
    assert when.start and when.end
    return when.start.timestamp(), when.end.timestamp()
