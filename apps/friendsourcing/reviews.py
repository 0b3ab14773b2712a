"""A carer's word on answers and on their authors."""

from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.events.claims import Author, action_undo, claims_add
from apps.events.models import Claim, Review
from apps.friendsourcing.answers import Source, answer_give, answers_withdraw
from apps.friendsourcing.models import Account, Answer, Comment
from apps.friendsourcing.weighing import Ruling, answers_weigh, ruling_apply
from apps.media.models import Media
from apps.patients.models import Patient, Person
from apps.questions.kinds import KINDS, Reply

FOLLOWED_FOR = timedelta(days=90)


@transaction.atomic
def answer_decide(*, answer: Answer, accept: bool) -> None:
    answer.decision, answer.carer_verdict = accept, None
    answer.save(update_fields=["decision", "carer_verdict"])
    if accept:
        Person.objects.filter(patient=answer.patient, id__in=answer.value.get("ids", [])).update(is_listed=True)
    if answer.question is None:
        ruling_apply(answer, Ruling(Review.ACCEPTED if accept else Review.REJECTED))
        return
    # A carer may change their mind.
    for other in answer.question.answers.filter(kind=answer.kind, decision=True) if accept else ():
        if not KINDS[answer.kind].agree(answer.value, other.value):
            Answer.objects.filter(id=other.id).update(decision=None)
    answers_weigh(question=answer.question)


@transaction.atomic
def comment_adopt(*, comment: Comment, text: str) -> None:
    """Takes a reply that matched nothing, as the carer has tidied it, for its author's answer."""
    question = comment.question
    if question is None or not (question.event or question.media):
        raise AppError(_("Its question is no longer there."))
    reply = Reply(text=text, is_literal=True)
    heard = answer_give(
        question=question, author=comment.author, reply=reply, source=Source(comment.channel, comment.ref)
    )
    if not heard.answers:
        raise AppError(_("That does not answer the question."))
    answer_decide(answer=heard.answers[0], accept=True)
    Comment.objects.filter(id=comment.id).delete()


@transaction.atomic
def stranger_identify(*, stranger: Person, known: Person | None) -> None:
    """They are someone already in the diary, or, with None, someone to add to it."""
    answers = list(Answer.objects.standing().filter(author=stranger))
    if known is None:
        Person.objects.filter(id=stranger.id).update(is_listed=True)
    else:
        Account.objects.filter(person=stranger).update(person=known)
        Comment.objects.filter(author=stranger).update(author=known)
        Media.objects.filter(contributor=stranger).update(contributor=known)
        for answer in answers:
            _reattribute(answer, known)
    for question in {answer.question for answer in answers if answer.question}:
        answers_weigh(question=question)


def _reattribute(answer: Answer, known: Person) -> None:
    # Claims never change their author, so they are withdrawn and made again.
    said = [(claim.subject, claim.kind, claim.value) for claim in Claim.objects.filter(action_id=answer.action_id)]
    action_undo(patient=answer.patient, action_id=answer.action_id)
    by = Author(person=known, channel=answer.channel, channel_ref=answer.ref, review=Review(answer.review))
    Answer.objects.filter(id=answer.id).update(author=known, action_id=claims_add(by=by, statements=said))  # type: ignore[arg-type]
    if answer.question and not (KINDS[answer.kind].is_collection or KINDS[answer.kind].picks_many):
        *earlier, _latest = answer.question.answers.standing().filter(author=known, kind=answer.kind)
        answers_withdraw(answers=earlier)


def diary_edits_follow(*, patient: Patient) -> None:
    """What carers correct, repeat or undo in the diary is their verdict on the answers before it."""
    since = timezone.now() - FOLLOWED_FOR
    answers = Answer.objects.standing().filter(patient=patient, created_at__gte=since, decision=None)
    its_claims = Claim.objects.filter(action_id=OuterRef("action_id"))
    for answer in answers.filter(~Exists(its_claims.filter(withdrawn_at=None)), Exists(its_claims)):
        answer_decide(answer=answer, accept=False)
    claims = defaultdict(list)
    for claim in Claim.objects.standing().filter(patient=patient, by_carer=True, created_at__gte=since):
        claims[claim.subject_id].append(claim)
    for answer in answers.select_related("question"):
        if not (question := answer.question):
            continue
        later = [one for one in claims[question.about_id] if one.created_at > answer.created_at]
        verdicts = [v for claim in later if (v := KINDS[answer.kind].verdict(answer.value, claim)) is not None]
        verdict = all(verdicts) if verdicts else None
        if verdict is not None and answer.review == Review.PENDING:
            answer_decide(answer=answer, accept=verdict)
        elif verdict != answer.carer_verdict:
            with transaction.atomic():
                Answer.objects.filter(id=answer.id).update(carer_verdict=verdict)
                answers_weigh(question=question)
