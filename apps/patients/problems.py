"""The page that says why a request went no further. It holds nothing about any patient."""

import re
from contextlib import suppress

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from apps.core.tokens import row_in_token
from apps.patients.links import SCREEN_COOKIE, link_path
from apps.patients.models import Link

GUEST_PATH = re.compile(r"/r/(?P<relative>[^/]*)|/s/(?:pair/(?P<screen>[^/]*))?")


def problem_page(request: HttpRequest, status: int, title: object, text: object) -> HttpResponse:
    language, home = _visitor(request)
    with translation.override(language):
        context = {"title": title, "text": text, "home": home if home != request.path else ""}
        return HttpResponse(render_to_string("patients/problem.html", context), status=status)


def link_closed(request: HttpRequest) -> HttpResponse:
    return problem_page(request, 404, _("This link is no longer in use"), _("Ask the carer who sent it for a new one."))


def _visitor(request: HttpRequest) -> tuple[str, str]:
    """Their language and their own first page. A revoked link still tells the language; a broken one, the browser."""
    guest = GUEST_PATH.match(request.path)
    if guest is None:
        return settings.LANGUAGE_CODE, "/"
    token = guest["relative"] or guest["screen"] or request.COOKIES.get(SCREEN_COOKIE, "")
    # The problem may be the database.
    with suppress(Error):
        if link := row_in_token("link", token, Link.objects.select_related("patient", "person")):
            return link.language, "" if link.revoked_at else link_path(link) if link.person else "/s/"
    return translation.get_language_from_request(request), ""
