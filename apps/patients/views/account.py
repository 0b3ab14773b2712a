import base64
from uuid import UUID

import pyotp
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.forms import posted
from apps.patients.access import Request, user_view
from apps.patients.accounts import code_accept, sign_in_check
from apps.patients.forms.accounts import CodeForm, ConfirmPasswordForm, DetailsForm, PasswordChangeForm, TokenForm


def _knows_password(request: Request, form: Form) -> bool:
    if not form.is_valid():
        return False
    address, password = request.META["REMOTE_ADDR"], form.cleaned_data["current"]
    if sign_in_check(username=request.user.username, password=password, address=address) is None:
        form.add_error("current", _("That is not your present password."))
    return not form.errors


def _done(request: Request, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("patients:account")


@user_view
def account(request: Request) -> HttpResponse:
    user = request.user
    details = DetailsForm(posted(request, "details"), instance=user)
    password = PasswordChangeForm(posted(request, "password"))
    token_form = TokenForm(posted(request, "token"))
    if details.is_valid():
        details.save()
        return _done(request, _("Saved."))
    if _knows_password(request, password):
        user.set_password(password.cleaned_data["password"])
        user.save()
        update_session_auth_hash(request, user)
        return _done(request, _("Your password is changed, and your other devices are signed out."))
    new_token = user.api_tokens.create(**token_form.cleaned_data) if token_form.is_valid() else None
    context = {"details": details, "password": password, "token_form": token_form, "new_token": new_token}
    return render(request, "patients/account.html", context | {"tokens": user.api_tokens.order_by("created_at")})


@user_view
def second_factor(request: Request) -> HttpResponse:
    user = request.user
    if user.totp_secret:
        form: Form = ConfirmPasswordForm(posted(request))
        if _knows_password(request, form):
            user.totp_secret = ""
            user.save(update_fields=["totp_secret"])
            return _done(request, _("Signing in no longer asks for a code."))
        return render(request, "patients/second_factor.html", {"form": form})
    # Derived from a value in the session, which is stored unencrypted.
    seed = request.session.setdefault("totp_seed", pyotp.random_hex())
    secret = base64.b32encode(salted_hmac("totp", seed).digest()).decode()
    form = CodeForm(posted(request))
    if form.is_valid():
        if code_accept(user=user, secret=secret, **form.cleaned_data):
            user.totp_secret = secret
            user.save(update_fields=["totp_secret"])
            del request.session["totp_seed"]
            return _done(request, _("Signing in now asks for a code too."))
        form.add_error("code", _("That code is not right, or has been used. Try the next one."))
    uri = pyotp.TOTP(secret).provisioning_uri(user.username, issuer_name="RememberMe")
    return render(request, "patients/second_factor.html", {"form": form, "secret": secret, "uri": uri})


@user_view
@require_POST
def token_revoke(request: Request, api_token_id: UUID) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, id=api_token_id).delete()
    return _done(request, _("That token no longer works."))
