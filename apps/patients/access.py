"""The one access check. Every view wears one of these decorators, or the route test fails.

Outsiders get 404, so that they learn nothing, not even that a patient exists.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone, translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError
from apps.core.models import Site
from apps.core.throttle import attempt_allow
from apps.patients.audit import WriteWatch, audit_request
from apps.patients.links import SCREEN_COOKIE, link_open, screen_pair
from apps.patients.models import Link, Patient, User
from apps.patients.problems import link_closed, problem_page

View = Callable[..., HttpResponseBase]
RELATIVE_POSTS_AN_HOUR = 300


class Request(HttpRequest):
    """What the decorators leave on a request."""

    user: User
    site: Site  # type: ignore[assignment]
    patient: Patient
    link: Link
    frame: str
    is_carer: bool
    is_refused: bool


def patients_of(user: User) -> QuerySet[Patient]:
    assigned = Patient.carers.through.objects.filter(user=user).values("patient_id")
    return Patient.objects.filter(Q(id__in=assigned) | Q(unit__in=user.units))


def carers_of(patient: Patient) -> list[User]:
    assigned = set(patient.carers.values_list("id", flat=True))
    return [user for user in User.objects.filter(is_active=True) if user.id in assigned or patient.unit in user.units]


def patient_for(user: User, patient_id: UUID) -> Patient:
    return get_object_or_404(patients_of(user), id=patient_id)


def go_back(request: HttpRequest, otherwise: str = "/") -> HttpResponse:
    """To the form's `next`, else the page that the request came from."""
    for url in (request.POST.get("next"), request.GET.get("next"), request.headers.get("Referer")):
        if url and url.startswith(("/", "http")) and url_has_allowed_host_and_scheme(url, {request.get_host()}):
            return redirect(url)
    return redirect(otherwise)


def _open_to(role: str, view: View) -> View:
    view.access = role  # type: ignore[attr-defined]
    return view


def _explaining(request: Request, view: View, *args: Any, **kwargs: Any) -> HttpResponseBase:
    try:
        # PostgreSQL cannot store it, and no keyboard types it.
        if any("\0" in text for form in (request.GET, request.POST) for _name, texts in form.lists() for text in texts):
            raise AppError(_("That text holds a character that cannot be saved. Please type it again."))
        return view(request, *args, **kwargs)
    except AppError as error:
        request.is_refused = True
        if request.method == "POST" and "Referer" in request.headers and "HX-Request" not in request.headers:
            messages.error(request, str(error))
            return go_back(request)
        return problem_page(request, 400, _("That did not work"), error)


def _for_patient(request: Request, patient: Patient, view: View, subject: Any, **kwargs: Any) -> HttpResponseBase:
    request.patient, request.is_refused, watch = patient, False, WriteWatch()
    with timezone.override(patient.zone), connection.execute_wrapper(watch):
        response = _explaining(request, view, subject, **kwargs)
    if not request.is_refused:
        audit_request(request, patient, response, action=request.POST.get("action", ""), has_written=watch.has_written)
    return response


def public_view(view: View) -> View:
    """Holds no patient's data, or checks a secret of its own."""
    return _open_to("public", view)


def device_view(view: View) -> View:
    """Checks a device's credential or a signature itself, and only ever takes data in."""
    return _open_to("device", view)


def user_view(view: View) -> View:
    """For anyone signed in. The view lists patients through `patients_of`."""

    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponseBase:
        return _explaining(request, view, **kwargs)

    return _open_to("user", login_required(cast(View, guarded)))


def admin_view(view: View) -> View:
    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_admin:
            raise PermissionDenied
        return view(request, **kwargs)

    return _open_to("admin", user_view(guarded))


def carer_view(view: View) -> View:
    """The route has `patient_id`; the view takes (request, patient, …)."""

    @wraps(view)
    def guarded(request: Request, patient_id: UUID, **kwargs: Any) -> HttpResponseBase:
        patient = patient_for(request.user, patient_id)
        return _for_patient(request, patient, view, patient, **kwargs)

    return _open_to("carer", login_required(cast(View, guarded)))


def settings_view(view: View) -> View:
    """Like `carer_view`, but admins, who configure every patient, get in too. It shows nothing of the diary."""

    @wraps(view)
    def guarded(request: Request, patient_id: UUID, **kwargs: Any) -> HttpResponseBase:
        patient = patients_of(request.user).filter(id=patient_id).first()
        request.is_carer = patient is not None
        request.frame = "carer.html" if request.is_carer else "admin.html"
        if not (request.is_carer or request.user.is_admin):
            raise Http404
        patient = patient or get_object_or_404(Patient, id=patient_id)
        return _for_patient(request, patient, view, patient, **kwargs)

    return _open_to("settings", login_required(cast(View, guarded)))


def _link_view(request: Request, link: Link | None, view: View, **kwargs: Any) -> HttpResponseBase:
    if link is None:
        return link_closed(request)
    if request.site.paused:
        text = _("This page is resting for a moment. Please try again later.")
        return problem_page(request, 503, _("Back soon"), text)
    request.link = link
    with translation.override(link.language):
        return _for_patient(request, link.patient, view, link, **kwargs)


def relative_view(view: View) -> View:
    """The route has `token`; the view takes (request, link, …)."""

    @wraps(view)
    def guarded(request: Request, token: str, **kwargs: Any) -> HttpResponseBase:
        link = link_open(token, screen=False)
        writing = link and request.method == "POST"
        if writing and not attempt_allow(f"link:{token}", limit=RELATIVE_POSTS_AN_HOUR, window_s=3600):
            text = _("Please wait a little and try again. Everything you sent before is safe.")
            return problem_page(request, 429, _("That was a lot at once"), text)
        return _link_view(request, link, view, **kwargs)

    return _open_to("relative", guarded)


def screen_view(view: View) -> View:
    """For a paired browser; the view takes (request, link, …)."""

    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponseBase:
        link = link_open(request.COOKIES.get(SCREEN_COOKIE, ""), screen=True)
        response = _link_view(request, link, view, **kwargs)
        # Browsers cap a cookie's life; renewing it means that a screen in use never times out.
        if link and request.method == "GET" and "text/html" in response.headers.get("Content-Type", ""):
            screen_pair(response, link)
        return response

    return _open_to("screen", guarded)


def row_for(patient: Patient, model: Any, row_id: Any) -> Any:
    """One of the patient's rows by an id that came in a form; anything else is a 404."""
    try:
        return get_object_or_404(model, patient=patient, id=UUID(str(row_id)))
    except ValueError as error:
        raise Http404 from error
