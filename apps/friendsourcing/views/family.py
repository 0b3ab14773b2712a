"""The rest of a relative's private pages: the feed, offers and their own settings."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import posted
from apps.core.paging import uncounted_page
from apps.friendsourcing import offers
from apps.friendsourcing.feed import comment_add, posts_of, shared_events
from apps.friendsourcing.forms import LinkForm, MemoryForm, PicturesForm, PreferencesForm
from apps.friendsourcing.models import Answer, Comment
from apps.friendsourcing.notes import thanks_give
from apps.friendsourcing.uploads import uploads_store
from apps.friendsourcing.views.answering import reader, to_home
from apps.friendsourcing.views.pairing import render_with_pairing
from apps.patients.access import Request, go_back, relative_view
from apps.patients.models import Link, Person
from apps.patients.visibility import Audience
from apps.questions.asking import subscription_set
from apps.questions.models import Preferences

PAGE_SIZE = 12
OFFER_FORMS = {"pictures": PicturesForm, "memory": MemoryForm, "link": LinkForm}


@relative_view
def feed(request: Request, link: Link) -> HttpResponse:
    audience = Audience.of_link(link)
    page = uncounted_page(shared_events(audience), PAGE_SIZE, request.GET.get("page", ""))
    return render(request, "friendsourcing/feed.html", {"page": page, "posts": posts_of(list(page), audience)})


def _to_feed(request: Request, link: Link) -> HttpResponse:
    return go_back(request, reverse("friendsourcing:feed", args=[link.token]))


@relative_view
@require_POST
def comment(request: Request, link: Link, event_id: UUID) -> HttpResponse:
    event = get_object_or_404(shared_events(Audience.of_link(link)), id=event_id)
    comment_add(author=reader(link), event=event, text=request.POST.get("text", ""))
    return _to_feed(request, link)


@relative_view
@require_POST
def comment_remove(request: Request, link: Link, comment_id: UUID) -> HttpResponse:
    get_object_or_404(Comment, id=comment_id, author=reader(link)).delete()
    return _to_feed(request, link)


@relative_view
@require_POST
def thank(request: Request, link: Link, answer_id: UUID) -> HttpResponse:
    answer = get_object_or_404(Answer, id=answer_id, event__in=shared_events(Audience.of_link(link)))
    thanks_give(answer=answer, sender=reader(link))
    return _to_feed(request, link)


@relative_view
def offer(request: Request, link: Link) -> HttpResponse:
    forms = {name: form(posted(request, name), prefix=name) for name, form in OFFER_FORMS.items()}
    action = request.POST.get("action", "")
    if action in forms and forms[action].is_valid():
        try:
            _offer(request, reader(link), action, forms[action].cleaned_data)
        except AppError as error:
            forms[action].add_error(None, str(error))
        else:
            messages.success(request, _("Thank you. A carer will have a look."))
            return to_home(link)
    return render(request, "friendsourcing/offer.html", {"forms": forms, "opened": action or "pictures"})


def _offer(request: Request, person: Person, kind: str, entered: dict) -> None:
    media, refusals = uploads_store(person=person, files=request.FILES.getlist("files"))
    if refusals and not media:
        raise AppError(" ".join(refusals))
    if kind == "link":
        offers.link_offer(author=person, **entered)
    elif kind == "memory":
        offers.memory_offer(patient=person.patient, author=person, media=media, **entered)
    else:
        offers.pictures_offer(patient=person.patient, author=person, media=media, **entered)
    for refusal in refusals:
        messages.error(request, refusal)


@relative_view
def preferences(request: Request, link: Link) -> HttpResponse:
    person = reader(link)
    form = PreferencesForm(posted(request, "save"), person=person)
    if form.is_valid():
        form.store()
        with translation.override(link.language):
            messages.success(request, _("Saved."))
        return redirect(request.path)
    template = "friendsourcing/preferences.html"
    return render_with_pairing(request, template, {"form": form}, patient=link.patient, person=person)


# Mail programs post here with no form of ours (RFC 8058). The secret in the address is the proof.
@csrf_exempt
@relative_view
def unsubscribe(request: Request, link: Link) -> HttpResponse:
    if request.method == "POST":
        subscription_set(person=reader(link), on="resume" in request.POST)
    return render(request, "friendsourcing/unsubscribe.html", {"preferences": Preferences.of(reader(link))})
