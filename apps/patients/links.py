"""Relatives' private links and paired screens."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.addresses import absolute_url
from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.core.tokens import row_in_token
from apps.patients.models import Link, Patient, Person

SCREEN_COOKIE = "screen"
SCREEN_COOKIE_AGE = timedelta(days=400)


def open_links() -> QuerySet[Link]:
    return Link.objects.filter(revoked_at=None).exclude(person__has_died=True)


def link_open(token: str, *, screen: bool) -> Link | None:
    links = open_links().select_related("patient", "person").filter(person__isnull=screen)
    link = row_in_token("link", token, links)
    now = timezone.now()
    if link and (link.last_used_at is None or now - link.last_used_at > timedelta(hours=1)):
        Link.objects.filter(id=link.id).update(last_used_at=now)
    return link


@transaction.atomic
def relative_link_ensure(*, person: Person) -> Link:
    if person.has_died:
        raise AppError(_("%(name)s has died, so has no link.") % {"name": person.name})
    link, is_new = Link.objects.get_or_create(patient=person.patient, person=person, revoked_at=None)
    if is_new:
        # Now there is someone to ask.
        job_enqueue("questions.ask", patient_id=person.patient_id, key="all")
    return link


def screen_link_create(*, patient: Patient, label: str = "") -> Link:
    return Link.objects.create(patient=patient, label=label)


def link_revoke(*, link: Link) -> None:
    link.revoked_at = timezone.now()
    link.save(update_fields=["revoked_at"])


def link_path(link: Link) -> str:
    return f"/r/{link.token}/" if link.person_id else reverse("patients:screen_pair", args=[link.token])


def link_url(link: Link) -> str:
    return absolute_url(link_path(link))


def screen_pair(response: HttpResponseBase, link: Link) -> None:
    response.set_cookie(SCREEN_COOKIE, link.token, max_age=SCREEN_COOKIE_AGE, httponly=True, samesite="Lax")
