import time

from django.contrib.auth import login, logout
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import posted
from apps.patients import accounts
from apps.patients.access import Request, public_view
from apps.patients.forms.accounts import CodeForm, NewAccountForm, NewPasswordForm, SignInForm
from apps.patients.models import User
from apps.patients.problems import link_closed

CODE_WAIT_S = 300


def _enter(request: Request, user: User) -> HttpResponse:
    login(request, user)
    wanted = request.GET.get("next", "")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/")


@public_view
def sign_in(request: Request) -> HttpResponse:
    user_id, until = request.session.get("awaiting_code", (None, 0))
    awaited = User.objects.filter(id=user_id, is_active=True).first() if until > time.time() else None
    form = (CodeForm if awaited else SignInForm)(posted(request))
    status = 200
    try:
        if form.is_valid() and awaited:
            if accounts.code_accept(user=awaited, secret=awaited.totp_secret, **form.cleaned_data):
                del request.session["awaiting_code"]
                return _enter(request, awaited)
            form.add_error("code", _("That code is not right, or has been used. Try the next one."))
        elif form.is_valid():
            user = accounts.sign_in_check(address=request.META["REMOTE_ADDR"], **form.cleaned_data)
            if user and user.totp_secret:
                request.session["awaiting_code"] = (str(user.id), time.time() + CODE_WAIT_S)
                return redirect(request.get_full_path())
            if user:
                return _enter(request, user)
            form.add_error(None, _("That name and password do not match."))
    except accounts.TooManyAttempts as error:
        form.add_error(None, str(error))
        status = 429
    context = {"form": form, "wants_code": bool(awaited), "is_new": not User.objects.filter(is_active=True).exists()}
    return render(request, "patients/sign_in.html", context, status=status)


@public_view
@require_POST
def sign_out(request: Request) -> HttpResponse:
    logout(request)
    return redirect("patients:sign_in")


@public_view
def invitation(request: Request, invitation_token: str) -> HttpResponse:
    invited = accounts.invitation_open(invitation_token)
    if invited is None:
        return link_closed(request)
    form = (NewPasswordForm if invited.user else NewAccountForm)(posted(request), initial={"name": invited.name})
    if form.is_valid():
        try:
            return _enter(request, accounts.invitation_accept(invitation=invited, **form.cleaned_data))
        except AppError as error:
            form.add_error(None, str(error))
    return render(request, "patients/invitation.html", {"form": form, "invitation": invited})
