"""A relative's questions. Opening any of these pages answers nothing; only a form does."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.events.models import Review
from apps.friendsourcing.answers import Heard, answer_give, answers_withdraw, question_pass
from apps.friendsourcing.hearing import thanks_for
from apps.friendsourcing.models import Answer, Note
from apps.friendsourcing.selectors import answers_of
from apps.friendsourcing.uploads import uploads_store
from apps.patients.access import Request, go_back, relative_view
from apps.patients.models import Link, Person
from apps.patients.visibility import Audience, visible
from apps.questions.asking import LISTED_FOR, asks_top_up, question_beyond_budget, questions_for
from apps.questions.kinds import Choice, Reply
from apps.questions.models import Preferences, Question
from apps.questions.scenes import Scene, with_scenes
from apps.questions.states import askable, family_questions

MOST_SHOWN = 6


@dataclass(frozen=True)
class Card:
    question: Question
    scene: Scene
    choices: list[Choice]


def reader(link: Link) -> Person:
    assert link.person
    link.person.patient = link.patient
    return link.person


def to_home(link: Link) -> HttpResponse:
    return redirect("friendsourcing:home", link.token)


def _cards(link: Link, questions: Any) -> list[Card]:
    return [Card(one, scene, one.rules.choices(one)) for one, scene in with_scenes(questions, Audience.of_link(link))]


@relative_view
def home(request: Request, link: Link) -> HttpResponse:
    person, since = reader(link), timezone.now() - LISTED_FOR
    asks_top_up(person=person)
    cards = _cards(link, questions_for(person)[:MOST_SHOWN])
    notes = Note.objects.filter(person=person, created_at__gt=since).select_related("patient", "sender")
    mine = answers_of(link.patient).filter(author=person, created_at__gt=since).reverse()
    context = {
        "cards": cards,
        "has_more": not cards and askable(link.patient).exclude(asks__person=person).exists(),
        "notes": list({note.words: note for note in notes[:10]}.values())[:3],
        "mine": mine[:MOST_SHOWN],
        "is_unsubscribed": Preferences.of(person).is_unsubscribed,
    }
    return render(request, "friendsourcing/home.html", context)


@relative_view
@require_POST
def another(request: Request, link: Link) -> HttpResponse:
    following = question_beyond_budget(reader(link))
    return redirect("friendsourcing:question", link.token, following.id) if following else to_home(link)


@relative_view
def question(request: Request, link: Link, question_id: UUID) -> HttpResponse:
    asked, problem = family_questions(link.patient).filter(id=question_id).first(), ""
    if asked is None:
        return render(request, "friendsourcing/question_gone.html", status=404)
    if request.method == "POST":
        try:
            messages.success(request, thanks_for(_hear(request, reader(link), asked)))
            return to_home(link)
        except AppError as error:
            problem = str(error)
    (card,) = _cards(link, [asked])
    known = visible(Person.objects.all(), Audience.of_link(link))
    settled = card.question.answers.standing().filter(kind=card.question.kind, review=Review.ACCEPTED, author__in=known)
    is_checking = asked.asks.filter(person=link.person, is_check=True, knew=None).exists()
    context = {
        "card": card,
        "problem": problem,
        "typed": request.POST.get("text", ""),
        "answered_by": [] if is_checking else sorted(set(settled.values_list("author__name", flat=True))),
        # From an e-mail's link. A mail scanner opens links too, so the choice is only made ready.
        "chosen": next((one for one in card.choices if one.key == request.GET.get("choice")), None),
        "is_passing": "pass" in request.GET,
    }
    return render(request, "friendsourcing/question.html", context, status=400 if problem else 200)


def _hear(request: Request, person: Person, question: Question) -> Heard:
    if "pass" in request.POST:
        question_pass(question=question, author=person)
        return Heard(did_not_know=True)
    media, refusals = uploads_store(person=person, files=request.FILES.getlist("files"))
    if refusals and not media:
        raise AppError(" ".join(refusals))
    reply = Reply(request.POST.getlist("choice"), request.POST.get("text", ""), is_literal=True, media=media)
    heard = answer_give(question=question, author=person, reply=reply)
    if heard == Heard():
        raise AppError(_("Nothing was chosen or written yet."))
    for refusal in refusals:
        messages.error(request, refusal)
    return heard


@relative_view
@require_POST
def take_back(request: Request, link: Link, answer_id: UUID) -> HttpResponse:
    answers_withdraw(answers=[get_object_or_404(Answer, id=answer_id, author=reader(link))])
    messages.success(request, _("Taken back."))
    return go_back(request, to_home(link)["Location"])
