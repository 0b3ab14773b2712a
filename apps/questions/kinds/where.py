from django.utils.translation import gettext_lazy as _

from apps.events.claims import Statement
from apps.events.edits import describe, naming
from apps.events.models import Claim, ClaimKind, Place
from apps.ontology.place_types import is_sensitive
from apps.patients.models import Person
from apps.patients.visibility import Audience, Role, visible
from apps.questions.algorithms.matching import bare, match_choice, says_unsure, words
from apps.questions.kinds.base import Choice, Kind, Reading, Reply, Value
from apps.questions.models import Question
from apps.routines.selectors import Suggestion

MOST_CHOICES = 4
# A typed name with one of these words gets the type, and so waits for a carer like any sensitive place.
TELLING_WORDS = {
    "health": "hospital hospice infirmary clinic surgery health medical doctor doctors dr gp nurse dentist dental "
    "optician pharmacy chemist chemists physio physiotherapy therapy therapist oncology chemo dialysis neurologist "
    "psychiatrist psychologist clinica saude medico medica doutor doutora dra consulta consultorio dentista "
    "urgencia urgencias farmacia fisioterapia oncologia ipo dialise analises neurologista psiquiatra psicologo",
    "cemetery": "cemetery graveyard grave crematorium cemiterio crematorio campa",
    "funeral_home": "funeral funeraria velorio",
    "police": "police policia esquadra psp gnr",
    "courthouse": "courthouse magistrates tribunal",
    "lawyer": "lawyer lawyers solicitor solicitors notary advogado advogada notario",
    "casino": "casino bookmaker bookies",
}


class Where(Kind):
    name = "where"
    icon = "map-pin"
    wording = _("Where was this?")
    hint = _("Reply with the name of the place.")
    field_label = _("Somewhere else")
    weight = 1.0
    per_place = True
    fills = "title"
    query = """
        SELECT ?event WHERE {
            ?event a rm:Event .
            FILTER NOT EXISTS { ?event rm:hasPlace ?place . ?place rm:hasName ?name }
        }"""

    def is_expected(self, suggestion: Suggestion) -> bool:
        return suggestion.place is not None

    def choices(self, question: Question) -> list[Choice]:
        return [Choice(name, name) for name in list(_types_by_name(question))[:MOST_CHOICES]]

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        types = _types_by_name(question)
        if reply.is_literal:
            said = reply.text or next(iter(reply.picked), "")
            name = next((known for known in types if bare(known) == bare(said)), " ".join(said.split()))
        else:
            names = [choice.label for choice in reply.offered]
            index = match_choice(reply.text, names)
            name = next(iter(reply.picked), "") if index is None else names[index]
        value = {"text": name, "type": types.get(name) or _sensitive_type(name)}
        return Reading(value, is_complete=True) if bare(name) else Reading()

    def statements(self, question: Question, value: Value) -> list[Statement]:
        known = None if question.place else _place_called(question, value["text"])
        place = question.place or known or Place.objects.create(patient=question.patient)
        said = describe(question.subject, place=place)
        if not known:
            said.append(naming(place, name=value["text"], place_type=value["type"]))
        # The carer who shared this outing did not know where it was.
        if known.is_held if known else is_sensitive(value["type"]):
            said.append((question.subject, ClaimKind.HOLD, {"reason": "sensitive"}))
        return said

    def agree(self, one: Value, other: Value) -> bool:
        return match_choice(one["text"], [other["text"]]) == 0 or match_choice(other["text"], [one["text"]]) == 0

    def is_hedged(self, value: Value) -> bool:
        return says_unsure(value["text"])

    def verdict(self, value: Value, claim: Claim) -> bool | None:
        return self.agree(value, claim.value) if claim.kind == ClaimKind.NAME else None


def _place_called(question: Question, name: str) -> Place | None:
    """An outing with no position may have been at a place that the diary knows."""
    named = Place.objects.filter(patient=question.patient, merged_into=None).exclude(name="")
    return next((place for place in named if bare(place.name) == bare(name)), None)


def _sensitive_type(name: str) -> str:
    return next((kind for kind, listed in TELLING_WORDS.items() if set(words(name)) & set(listed.split())), "")


def _types_by_name(question: Question) -> dict[str, str]:
    """The map's guesses. A clinic next door is left out, since naming it would suggest a visit."""
    place = question.place
    if place is None:
        return {}
    found = {one.name: one.place_type for one in place.candidates.all() if not is_sensitive(one.place_type)}
    if place.name and visible(Place.objects.filter(id=place.id), Audience(question.patient, Role.FAMILY)).exists():
        return {place.name: place.type, **found}
    return found
