from django.db.models import Count, Q
from django.utils.translation import gettext_lazy as _

from apps.events.claims import Statement
from apps.events.edits import describe
from apps.events.models import Claim, ClaimKind
from apps.patients.models import Person
from apps.patients.services import person_ensure
from apps.patients.visibility import Audience, Role, visible
from apps.questions.algorithms import matching
from apps.questions.kinds.base import Choice, Kind, Reading, Reply, Value, is_recent
from apps.questions.models import Question
from apps.routines.selectors import Suggestion

ALONE = "alone"
MOST_NEW_NAMES = 10


class Who(Kind):
    name = "who"
    icon = "users"
    wording = _("Who was there with %(name)s?")
    hint = _("Reply with their names.")
    field_label = _("Someone else")
    weight = 0.8
    control = "many"
    fills = "people"
    query = """
        SELECT ?event WHERE {
            ?event a rm:Event ; rm:alone false .
            FILTER NOT EXISTS { ?event rm:hasPerson ?person }
        }"""

    def is_expected(self, suggestion: Suggestion) -> bool:
        return bool(suggestion.people)

    def choices(self, question: Question) -> list[Choice]:
        people = visible(Person.objects.all(), Audience(question.patient, Role.FAMILY))
        if is_recent(question.subject):
            people = people.filter(has_died=False)
        if place_id := question.event and question.event.place_id:
            people = people.annotate(visits=Count("events", Q(events__place=place_id))).order_by("-visits", "name")
        return [*(Choice(str(one.id), one.name, one) for one in people), Choice(ALONE, str(_("Nobody else")))]

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        known = {choice.key: choice.person for choice in self.choices(question) if choice.person}
        names = {person: person.name for person in known.values()}
        picked = list(reply.picked)
        if (number := matching.match_number(reply.text, len(reply.offered))) is not None:
            picked, reply = [reply.offered[number].key], Reply()
        people = [known[key] for key in picked if key in known]
        is_complete = True
        for text in matching.split_names(reply.text)[:MOST_NEW_NAMES] if reply.is_literal else [reply.text]:
            found = matching.match_people(text, names, author if author in names else None)
            if matching.says_alone(text):
                picked.append(ALONE)
            elif reply.is_literal and not found.is_complete:
                people.append(person_ensure(patient=question.patient, name=text, is_listed=False))
            else:
                people += found.people
                is_complete = found.is_complete or not text
        if not people and ALONE not in picked:
            return Reading()
        people = list(dict.fromkeys(people))
        value = {"ids": [str(one.id) for one in people], "text": ", ".join(one.name for one in people)}
        return Reading(value, is_complete)

    def statements(self, question: Question, value: Value) -> list[Statement]:
        if not value["ids"]:
            return [(question.subject, ClaimKind.HAPPENED, {"yes": True, "alone": True})]
        return describe(question.subject, people=Person.objects.filter(patient=question.patient, id__in=value["ids"]))

    def summary(self, value: Value) -> str:
        return value["text"] or str(_("Nobody else"))

    def agree(self, one: Value, other: Value) -> bool:
        # People name whom they remember, so different lists add up.
        return bool(one["ids"]) == bool(other["ids"])

    def backs(self, one: Value, other: Value) -> bool:
        return self.agree(one, other) and set(other["ids"]) <= set(one["ids"])

    def verdict(self, value: Value, claim: Claim) -> bool | None:
        if claim.kind != ClaimKind.PERSON:
            return None
        if claim.value["id"] in value["ids"]:
            return claim.value["present"]
        return False if claim.value["present"] and not value["ids"] else None
