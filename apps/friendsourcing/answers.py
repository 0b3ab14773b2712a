"""Replies from any channel become answers, claims and comments."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.events.claims import Author, Statement, action_undo, claims_add
from apps.events.models import Review
from apps.friendsourcing.models import Answer, Comment
from apps.friendsourcing.uploads import uploads_release
from apps.friendsourcing.weighing import answers_weigh, trust_update
from apps.media.models import Media
from apps.patients.models import Patient, Person
from apps.questions.algorithms.matching import says_dont_know
from apps.questions.asking import ask_reply
from apps.questions.kinds import KINDS, Kind, Reply, Value
from apps.questions.models import Question

MOST_CHARACTERS = 5000


@dataclass(frozen=True)
class Source:
    channel: str = "link"
    ref: str = ""


PRIVATE_PAGE = Source()


@dataclass
class Heard:
    answers: list[Answer] = field(default_factory=list)
    comment: Comment | None = None
    did_not_know: bool = False


def text_check(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise AppError(_("Please keep it to %(most)s characters.") % {"most": MOST_CHARACTERS})
    return text.replace("\0", "").strip()


@transaction.atomic
def answer_give(*, question: Question, author: Person | None, reply: Reply, source: Source = PRIVATE_PAGE) -> Heard:
    """The diary shows the result when this returns. A reply from the same source replaces the earlier one."""
    Question.objects.select_for_update(no_key=True).get(id=question.id)
    reply, kind, heard = replace(reply, text=text_check(reply.text)), question.rules, Heard()
    source_withdraw(patient=question.patient, source=source)
    if says_dont_know(reply.text) and not (reply.picked or reply.media):
        question_pass(question=question, author=author)
        return Heard(did_not_know=True)
    reading = kind.read(question, reply, author)
    values = {kind: reading.value} | _extras(question, reply, author)
    for its_kind, value in values.items():
        if value is not None:
            is_added = its_kind.is_collection or (its_kind.picks_many and not reply.is_literal)
            heard.answers.append(_record(question, author, its_kind, value, source, is_added=is_added))
    if reply.text and not reading.is_complete:
        about = {"question": question, "event": question.event, "channel": source.channel, "ref": source.ref}
        heard.comment = Comment.objects.create(patient=question.patient, author=author, text=reply.text, **about)
    if heard.answers:
        if author:
            ask_reply(question=question, person=author, knew=True)
        answers_weigh(question=question)
        for answer in heard.answers:
            answer.refresh_from_db()
    return heard


@transaction.atomic
def question_pass(*, question: Question, author: Person | None) -> None:
    """Not knowing is an answer too: it takes back an earlier one, and teaches whom to ask."""
    if author:
        if not question.rules.is_collection:
            answers_withdraw(answers=question.answers.filter(author=author, kind=question.kind, decision=None))
        ask_reply(question=question, person=author, knew=False)


@transaction.atomic
def answers_withdraw(*, answers: Iterable[Answer]) -> None:
    withdrawn = [answer for answer in answers if answer.withdrawn_at is None]
    for answer in withdrawn:
        Answer.objects.filter(id=answer.id).update(withdrawn_at=timezone.now(), wait="")
        action_undo(patient=answer.patient, action_id=answer.action_id)
        uploads_release(media_ids=answer.media_ids, on=False)
    for question in {answer.question for answer in withdrawn if answer.question}:
        answers_weigh(question=question)
    trust_update(person_ids={answer.author_id for answer in withdrawn})


def source_withdraw(*, patient: Patient, source: Source) -> None:
    """Follows a message that was deleted or edited on its channel."""
    if source.ref:
        same = {"patient": patient, "channel": source.channel, "ref": source.ref}
        Comment.objects.filter(**same).delete()
        answers_withdraw(answers=Answer.objects.standing().filter(**same))


def answer_save(answer: Answer, statements: Iterable[Statement]) -> Answer:
    """Its claims wait until it has been weighed."""
    answer.save()
    by = Author(person=answer.author, channel=answer.channel, channel_ref=answer.ref, review=Review.PENDING)
    claims_add(by=by, statements=statements, action_id=answer.action_id)
    return answer


def _extras(question: Question, reply: Reply, author: Person | None) -> dict[Kind, Value | None]:
    """A photo or a voice note is welcome whatever was asked."""
    files = Reply(media=reply.media)
    has_voice = any(one.kind == Media.Kind.AUDIO for one in reply.media)
    kinds = [KINDS["photo"], *([KINDS["story"]] if has_voice else [])]
    return {kind: kind.read(question, files, author).value for kind in kinds if kind.name != question.kind}


def _record(
    question: Question, author: Person | None, kind: Kind, value: Value, source: Source, *, is_added: bool
) -> Answer:
    earlier = list(question.answers.standing().filter(author=author, kind=kind.name)) if author else []
    if same := next((one for one in earlier if one.value == value), None):
        return same
    answers_withdraw(answers=[one for one in earlier if not (is_added and kind.agree(one.value, value))])
    about = {"question": question, "event": question.event, "channel": source.channel, "ref": source.ref}
    answer = Answer(patient=question.patient, author=author, kind=kind.name, value=value, **about)
    return answer_save(answer, kind.statements(question, value))
