"""A carer hands out links, pairs the family's group and approves public posts."""

from urllib.parse import quote
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.forms import posted
from apps.core.jobs import job_enqueue
from apps.friendsourcing.forms import PreferencesForm
from apps.friendsourcing.models import Channel, Message
from apps.friendsourcing.parting import relative_revoke
from apps.friendsourcing.public_posts import LIVE_STATES, post_approve, post_draft, postable_require
from apps.friendsourcing.views.pairing import render_with_pairing
from apps.patients.access import Request, carer_view
from apps.patients.consent import consent_require, has_consent
from apps.patients.links import link_url, open_links, relative_link_ensure
from apps.patients.models import Link, Patient, Person, Purpose
from apps.patients.services import person_ensure
from apps.questions.asking import questions_for
from apps.questions.states import questions_of


@carer_view
def relatives(request: Request, patient: Patient) -> HttpResponse:
    if invited := posted(request, "invite"):
        consent_require(patient, Purpose.FAMILY)
        person = person_ensure(patient=patient, name=invited.get("name", ""))
        _invite(person)
        return redirect("friendsourcing:relative", patient.id, person.id)
    links = {link.person_id: link for link in open_links().filter(patient=patient)}
    people = Person.objects.filter(patient=patient, is_listed=True, has_died=False).select_related("preferences")
    rows = [(one, links.get(one.id)) for one in people.annotate(answered=Count("asks", Q(asks__knew=True)))]
    posts = Message.objects.filter(patient=patient, channel="facebook").select_related("question__patient")
    context = {
        "rows": sorted(rows, key=lambda row: (row[1] is None, row[0].name)),
        "posts": posts.exclude(question=None).order_by("-created_at")[:10],
    }
    return render_with_pairing(request, "friendsourcing/relatives.html", context, patient=patient)


def _invite(person: Person) -> None:
    relative_link_ensure(person=person)
    Person.objects.filter(id=person.id).update(is_listed=True)


@carer_view
def relative(request: Request, patient: Patient, person_id: UUID) -> HttpResponse:
    person = get_object_or_404(Person.objects.select_related("patient", "preferences"), patient=patient, id=person_id)
    form = PreferencesForm(posted(request, "save"), person=person)
    if form.is_valid():
        form.store()
        messages.success(request, _("Saved."))
        return redirect(request.path)
    if posted(request, "invite"):
        consent_require(patient, Purpose.FAMILY)
        _invite(person)
        return redirect(request.path)
    if posted(request, "revoke"):
        relative_revoke(person=person)
        messages.success(request, _("The link no longer opens. Check their address before you turn e-mail on again."))
        return redirect(request.path)
    context = {
        "person": person,
        "form": form,
        **(_ready_message(person, link) if (link := open_links().filter(person=person).first()) else {}),
    }
    return render(request, "friendsourcing/relative.html", context)


def _ready_message(person: Person, link: Link) -> dict[str, object]:
    """For any messenger. Its buttons open apps directly, so the link passes through no web server."""
    link.person, link.patient, url = person, person.patient, link_url(link)
    with translation.override(link.language):
        names = {"person": person.name, "name": link.patient.name}
        lines = [_("Hello %(person)s! Can you help with %(name)s’s diary? It takes a tap or two.") % names]
        lines += [question.text for question in questions_for(person)[:1]]
        text = "\n".join([*lines, _("This link is yours alone:"), url])
    digits = "".join(filter(str.isdigit, person.phone))
    international = f"phone={digits}&" if person.phone.startswith("+") else ""
    apps = [
        ("WhatsApp", "message-circle", f"whatsapp://send?{international}text={quote(text)}"),
        (_("Text message"), "message-square", f"sms:{'+' * bool(international)}{digits}?&body={quote(text)}"),
        (_("E-mail"), "mail", f"mailto:{quote(person.email, '@')}?body={quote(text)}"),
    ]
    return {"url": url, "message": text, "apps": apps, "last_used_at": link.last_used_at}


@carer_view
def public_post(request: Request, patient: Patient, question_id: UUID) -> HttpResponse:
    question = get_object_or_404(questions_of(patient), id=question_id)
    posts = question.messages.filter(channel="facebook")
    if posted(request, "take_down"):
        posts.update(is_unwanted=True)
        job_enqueue("friendsourcing.tidy")
        return redirect(request.path)
    context: dict[str, object] = {"question": question, "has_consent": has_consent(patient, Purpose.PUBLIC)}
    try:
        if approved := posted(request, "post"):
            context["text"] = text = approved.get("text", "")
            context["picture"] = post_draft(question)[1] if question.is_open else None
            post_approve(question=question, user=request.user, text=text, picture_id=approved.get("picture", ""))
            return redirect(request.path)
        postable_require(question)
        with translation.override(patient.language):
            context["text"], context["picture"] = post_draft(question)
    except AppError as error:
        context["problem"] = str(error)
    context["live"] = posts.filter(state__in=LIVE_STATES).first()
    context["failed"] = posts.filter(state=Message.State.FAILED).order_by("created_at").last()
    context["channel"] = Channel.objects.filter(name="facebook").first()
    return render(request, "friendsourcing/public_post.html", context)
