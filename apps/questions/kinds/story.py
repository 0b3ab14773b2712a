from django.utils.translation import gettext_lazy as _

from apps.events.claims import Statement
from apps.events.models import ClaimKind, Event
from apps.media.models import Media
from apps.patients.models import Person
from apps.questions.algorithms.matching import words
from apps.questions.kinds.base import Kind, Reading, Reply, Value
from apps.questions.models import Question

# In a chat, "lovely!" and "will do" are not the story.
FEWEST_WORDS = 6


class Story(Kind):
    name = "story"
    icon = "mic"
    wording = _("What is the story behind this?")
    hint = _("Reply with a few sentences or a voice message.")
    field_label = _("Or write it down")
    weight = 0.5
    control = "telling"
    is_collection = True
    for_pictures = True
    query = """
        SELECT ?event WHERE {
            ?event a rm:Event ; rm:confirmed true .
            FILTER NOT EXISTS { ?event rm:hasMedia ?text . ?text a rm:Text }
            FILTER NOT EXISTS { ?event rm:hasMedia ?voice . ?voice a rm:Audio }
        }"""

    def is_worth_asking(self, subject: Event | Media) -> bool:
        return subject.start is not None

    def read(self, question: Question, reply: Reply, author: Person | None) -> Reading:
        voices = [str(one.id) for one in reply.media if one.kind == Media.Kind.AUDIO]
        if voices or len(words(reply.text)) >= (1 if reply.is_literal else FEWEST_WORDS):
            return Reading({"text": reply.text, "media_ids": voices[:1]}, is_complete=True)
        return Reading()

    def statements(self, question: Question, value: Value) -> list[Statement]:
        if not value["media_ids"]:
            return [(question.subject, ClaimKind.STORY, {"text": value["text"]})]
        voice_id = value["media_ids"][0]
        # The recording is seen wherever its event is. With no event, it has to be kept for its own sake.
        kept: Statement = (
            (question.event, ClaimKind.MEDIA, {"id": voice_id, "present": True})
            if question.event
            else (Media.objects.get(id=voice_id), ClaimKind.HAPPENED, {"yes": True})
        )
        return [(question.subject, ClaimKind.STORY, {"text": value["text"], "media_id": voice_id}), kept]

    def summary(self, value: Value) -> str:
        return value["text"] or str(_("A voice note"))
