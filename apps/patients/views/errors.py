"""Django's error pages, in the visitor's language."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from apps.patients.problems import problem_page


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("Nothing was changed. If you were sending many files, try fewer at a time.")
    return problem_page(request, 400, _("That did not work"), text)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("If you need it, ask the person who looks after this site.")
    return problem_page(request, 403, _("This page is not open to you"), text)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = _("Nothing was changed. Go back, reload the page and try again. This site needs cookies.")
    return problem_page(request, 403, _("That page had been open too long"), text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("The page may have been removed. If someone sent you this link, ask them for a new one.")
    return problem_page(request, 404, _("There is nothing here"), text)


def server_error(request: HttpRequest) -> HttpResponse:
    text = _(
        "What was saved before is safe. Try again in a moment; if it keeps happening, tell the person who looks "
        "after this site."
    )
    return problem_page(request, 500, _("Something went wrong"), text)
