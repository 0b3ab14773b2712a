from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from apps.events.claims import Statement
from apps.events.models import ClaimKind, Event
from apps.media.models import Media
from apps.ontology.place_types import is_sensitive
from apps.patients.models import Person
from apps.questions.kinds.base import Kind, Reading, Reply, Value
from apps.questions.models import Question


class Photo(Kind):
    name = "photo"
    icon = "camera"
    wording = _("Does anyone have a photo of this?")
    hint = _("Reply with a photo.")
    weight = 0.7
    control = "files"
    is_collection = True
    query = """
        SELECT ?event WHERE {
            ?event a rm:Event .
            FILTER NOT EXISTS { ?event rm:hasMedia ?picture . ?picture a rm:Photo }
        }"""

    def is_tactful(self, subject: Event | Media) -> bool:
        place = subject.place if isinstance(subject, Event) else None
        return not (subject.is_held or (place and is_sensitive(place.type)))

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        ids = [str(one.id) for one in reply.media if one.kind != Media.Kind.AUDIO]
        return Reading({"media_ids": ids}, is_complete=not reply.text) if ids else Reading()

    def statements(self, question: Question, value: Value) -> list[Statement]:
        if question.event is None:
            return [(one, ClaimKind.HAPPENED, {"yes": True}) for one in Media.objects.filter(id__in=value["media_ids"])]
        return [(question.subject, ClaimKind.MEDIA, {"id": one, "present": True}) for one in value["media_ids"]]

    def summary(self, value: Value) -> str:
        count = len(value["media_ids"])
        return ngettext("%(count)d picture", "%(count)d pictures", count) % {"count": count}
