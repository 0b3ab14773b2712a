"""A carer's review of what the family sent."""

from dataclasses import dataclass, field
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.friendsourcing.models import Answer, Comment, Note
from apps.friendsourcing.notes import thanks_give
from apps.friendsourcing.reviews import answer_decide, comment_adopt, stranger_identify
from apps.friendsourcing.selectors import answers_of, unread_comments, with_files
from apps.media.models import Media
from apps.patients.access import Request, carer_view, go_back, row_for
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, Role
from apps.questions.scenes import Scene, scenes_of

PAGE_SIZE = 20
MOST_WAITING = 40


@dataclass
class Case:
    """What is decided together: all sides of one question, or one offer."""

    first: Answer
    scene: Scene | None
    sides: list[tuple[Answer, list[Media]]] = field(default_factory=list)


@carer_view
def answers(request: Request, patient: Patient) -> HttpResponse:
    audience = Audience(patient, Role.CARER)
    asked_about = ("question__media", "question__event__place")
    waiting = list(answers_of(patient).exclude(wait="").prefetch_related(*asked_about)[:MOST_WAITING])
    subjects = {one: one.question.event or one.question.media for one in waiting if one.question}
    scenes = scenes_of(filter(None, subjects.values()), audience)
    cases: dict[UUID, Case] = {}
    for answer, files in with_files(waiting, audience):
        scene = scenes[subject.id] if (subject := subjects.get(answer)) else None
        cases.setdefault(answer.question_id or answer.id, Case(answer, scene)).sides.append((answer, files))
    is_thanked = Exists(Note.objects.filter(answer=OuterRef("pk"), sender=None))
    done = answers_of(patient).filter(wait="").annotate(is_thanked=is_thanked).reverse()
    page = Paginator(done, PAGE_SIZE).get_page(request.GET.get("page"))
    comments = Comment.objects.filter(
        Q(id__in=unread_comments(patient)) | Q(is_private=False, read_at=None), patient=patient
    )
    context = {
        "cases": cases.values(),
        "comments": comments.select_related("author", "question__patient").reverse()[:MOST_WAITING],
        "page": page,
        "done": with_files(page, audience),
        "known": list(Person.objects.filter(patient=patient, is_listed=True, has_died=False)),
    }
    return render(request, "friendsourcing/answers.html", context)


def _back(request: Request, patient: Patient) -> HttpResponse:
    return go_back(request, reverse("friendsourcing:answers", args=[patient.id]))


@carer_view
@require_POST
def decide(request: Request, patient: Patient, answer_id: UUID) -> HttpResponse:
    answer = get_object_or_404(answers_of(patient), id=answer_id)
    match request.POST.get("action"):
        case "accept":
            answer_decide(answer=answer, accept=True)
            messages.success(request, _("It is in the diary."))
        case "reject":
            answer_decide(answer=answer, accept=False)
            messages.success(request, _("Left out of the diary."))
        case "thank":
            thanks_give(answer=answer, sender=request.user)
            messages.success(request, _("%(name)s will see your thanks.") % {"name": answer.author_name})
        case _unknown:
            raise AppError(_("Choose what to do with this answer."))
    return _back(request, patient)


@carer_view
@require_POST
def identify(request: Request, patient: Patient, person_id: UUID) -> HttpResponse:
    stranger, choice = row_for(patient, Person, person_id), request.POST.get("known")
    if stranger.is_listed or not choice:
        raise AppError(_("Choose who this is."))
    known = None if choice == "new" else row_for(patient, Person, choice)
    stranger_identify(stranger=stranger, known=known)
    messages.success(request, _("From now on their answers count as %(name)s’s.") % {"name": (known or stranger).name})
    return _back(request, patient)


@carer_view
@require_POST
def comment_close(request: Request, patient: Patient, comment_id: UUID) -> HttpResponse:
    comment = get_object_or_404(Comment, patient=patient, id=comment_id)
    match request.POST.get("action"):
        case "delete":
            comment.delete()
        case "adopt":
            comment_adopt(comment=comment, text=request.POST.get("text", ""))
            messages.success(request, _("It is in the diary."))
        case _read:
            Comment.objects.filter(id=comment.id).update(read_at=timezone.now())
    return _back(request, patient)
