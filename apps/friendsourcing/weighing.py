"""Which answers count as fact, which wait for a carer, and what that does to trust."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.events.claims import claims_review
from apps.events.models import Claim, Review
from apps.friendsourcing.algorithms import agreement
from apps.friendsourcing.algorithms.agreement import GUESSING, TRUSTED, Standing, Vote
from apps.friendsourcing.models import Answer, Reputation, Wait
from apps.friendsourcing.uploads import uploads_release
from apps.patients.models import Person
from apps.questions.kinds import KINDS, Kind
from apps.questions.kinds.base import is_recent
from apps.questions.models import Question, State


@dataclass(frozen=True)
class Ruling:
    review: Review
    wait: str = ""
    verdict: bool | None = None
    # Accepted, but the diary shows a more exact answer that agrees with it.
    is_outdone: bool = False


@transaction.atomic
def answers_weigh(*, question: Question) -> None:
    question = Question.objects.select_for_update(no_key=True).get(id=question.id)
    answers = list(question.answers.standing().select_related("author"))
    for name in {answer.kind for answer in answers}:
        for answer, ruling in _rulings(KINDS[name], [one for one in answers if one.kind == name]).items():
            ruling_apply(answer, ruling)
    trust_update(person_ids={answer.author_id for answer in answers})
    _question_follow(question, [answer for answer in answers if answer.kind == question.kind])


def ruling_apply(answer: Answer, ruling: Ruling) -> None:
    answer.review, answer.wait, answer.verdict = ruling.review, ruling.wait, ruling.verdict
    answer.save(update_fields=["review", "wait", "verdict"])
    review = Review.REJECTED if ruling.is_outdone else ruling.review
    uploads_release(media_ids=answer.media_ids, on=ruling.review == Review.ACCEPTED)
    if claims := list(Claim.objects.filter(action_id=answer.action_id).exclude(review=review)):
        claims_review(claims=claims, review=review)


def trust_update(*, person_ids: Iterable[UUID | None]) -> None:
    for person in Person.objects.filter(id__in=[one for one in person_ids if one]):
        start = {"starting": person.trust, "last_written": person.trust}
        record, _ = Reputation.objects.get_or_create(patient_id=person.patient_id, person=person, defaults=start)
        if record.last_written != person.trust:
            record.starting, record.since = person.trust, timezone.now()
        judged = _judged(person.id).filter(created_at__gte=record.since) if record.since else _judged(person.id)
        verdicts = [verdict for _, verdict in set(judged.values_list("question_id", "judged"))]
        record.last_written = agreement.trust(
            upheld=verdicts.count(True), overruled=verdicts.count(False), starting=record.starting
        )
        record.save()
        Person.objects.filter(id=person.id).update(trust=record.last_written)


def _judged(person_id: UUID | None) -> QuerySet:
    answers = Answer.objects.standing().filter(author=person_id).order_by()
    return answers.annotate(judged=Coalesce("carer_verdict", "verdict")).filter(judged__isnull=False)


def _trust(answer: Answer) -> float | None:
    """None for a stranger, whose word has no weight."""
    if not (answer.author and answer.author.is_listed):
        return None
    return min(answer.author.trust, GUESSING) if _is_guess(answer, answer.author) else answer.author.trust


def _is_guess(answer: Answer, author: Person) -> bool:
    """They say so themselves, or they live far away and nothing shows that they know this recent outing."""
    kind, event = KINDS[answer.kind], answer.event
    if kind.is_hedged(answer.value):
        return True
    if author.lives_nearby or kind.is_collection or event is None or not is_recent(event):
        return False
    there = Q(id=event.id) | Q(place=event.place_id) if event.place_id and kind.per_place else Q(id=event.id)
    return str(author.id) not in answer.value.get("ids", []) and not author.events.filter(there).exists()


def _rulings(kind: Kind, answers: list[Answer]) -> dict[Answer, Ruling]:
    chosen = [one for one in answers if one.decision]
    undecided = [one for one in answers if one.decision is None]
    trusts = {one: _trust(one) for one in undecided}
    votes = [Vote(one.author_id, one.value, trust) for one, trust in trusts.items() if trust is not None]
    outcome = agreement.settle(votes, kind.agree)
    if chosen:
        losers = [one for one in undecided if not all(kind.agree(one.value, other.value) for other in chosen)]
    else:
        losers = [one for one in undecided if one.author_id in outcome.losers]
    allies = [one for one in undecided if trusts[one] is not None and one not in losers]
    # A doubted voice counts only where a carer, or enough others, say the same.
    support = chosen or ([] if outcome.standing != Standing.SETTLED else allies)

    rulings = {}
    for answer in answers:
        is_backed = any(
            kind.backs(other.value, answer.value) for other in support if other.author_id != answer.author_id
        )
        # What stood on its author's word is not taken out of the diary when they are later wrong about something else.
        stood_alone = answer.review == Review.ACCEPTED and not answer.verdict
        if answer.decision is not None:
            # Declining a picture or a story is a matter of taste, not of truth.
            verdict = None if kind.is_collection else answer.decision
            rulings[answer] = Ruling(Review.ACCEPTED if answer.decision else Review.REJECTED, verdict=verdict)
        elif answer in losers:
            rulings[answer] = Ruling(Review.REJECTED, verdict=False)
        elif (trust := trusts[answer]) is None:
            rulings[answer] = Ruling(Review.PENDING, Wait.STRANGER)
        elif not chosen and outcome.standing == Standing.CONFLICT:
            rulings[answer] = Ruling(Review.PENDING, Wait.CONFLICT)
        elif (trust < TRUSTED and not (is_backed or stood_alone)) or kind.is_hedged(answer.value):
            rulings[answer] = Ruling(Review.PENDING, Wait.DOUBTED)
        elif kind.needs_carer(answer.value) and not chosen:
            rulings[answer] = Ruling(Review.PENDING, Wait.REMOVAL)
        else:
            names_someone_new = Person.objects.filter(id__in=answer.value.get("ids", []), is_listed=False).exists()
            rulings[answer] = Ruling(Review.ACCEPTED, Wait.NEW_PERSON if names_someone_new else "", is_backed or None)
    accepted = [answer for answer, ruling in rulings.items() if ruling.review == Review.ACCEPTED]
    for answer in accepted:
        if any(kind.is_refined_by(answer.value, other.value) for other in accepted):
            rulings[answer] = Ruling(Review.ACCEPTED, verdict=rulings[answer].verdict, is_outdone=True)
    return rulings


def _question_follow(question: Question, answers: list[Answer]) -> None:
    accepted = [answer for answer in answers if answer.review == Review.ACCEPTED]
    if accepted and question.state not in (State.ANSWERED, State.WITHDRAWN):
        question.state, question.closed_at = State.ANSWERED, timezone.now()
    elif question.is_settled and not accepted and question.state == State.ANSWERED:
        question.state, question.closed_at, question.sent_at = State.SENT, None, timezone.now()
    question.is_settled = bool(accepted)
    question.in_conflict = any(answer.wait in (Wait.CONFLICT, Wait.REMOVAL) for answer in answers)
    is_lone = len(answers) == len(accepted) == 1 and accepted[0].verdict is None and accepted[0].carer_verdict is None
    question.wants_check = (
        is_lone
        and not question.rules.is_collection
        and _judged(accepted[0].author_id).count() < agreement.CHECKS_WANTED
    )
    question.save(update_fields=["state", "closed_at", "sent_at", "is_settled", "in_conflict", "wants_check"])
