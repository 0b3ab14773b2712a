"""Accounts are made and recovered through one-time links, so no mail server is needed."""

import time
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import pyotp
from django.contrib.auth import authenticate
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from apps.core.addresses import absolute_url
from apps.core.errors import AppError
from apps.core.throttle import attempt_allow, attempts_forget
from apps.core.tokens import row_in_token
from apps.patients.access import patients_of
from apps.patients.audit import audit_access_change
from apps.patients.models import Invitation, Patient, Person, User

INVITATION_LIFE = timedelta(days=7)
SIGN_IN_WINDOW_S = 15 * 60
CODE_STEP_S = 30


class TooManyAttempts(AppError):
    pass


def username_of(typed: str) -> str:
    return User.normalize_username(typed).strip().lower()


def sole_user() -> User | None:
    """In a family with one account, there is no doubt about who the carer is."""
    users = User.objects.filter(is_active=True)[:2]
    return users[0] if len(users) == 1 else None


def sign_in_check(*, username: str, password: str, address: str) -> User | None:
    """The wider limit on the account alone stops guessing from many addresses."""
    username = username_of(username)
    limits = {f"sign-in:{username}:{address}": 5, f"sign-in-from:{address}": 60, f"sign-in:{username}": 20}
    if not all(attempt_allow(name, limit=limit, window_s=SIGN_IN_WINDOW_S) for name, limit in limits.items()):
        raise TooManyAttempts(_("There have been too many attempts. Please wait a quarter of an hour."))
    user = authenticate(username=username, password=password)
    if not isinstance(user, User):
        return None
    attempts_forget(f"sign-in:{username}:{address}")
    attempts_forget(f"sign-in:{username}")
    return user


def code_accept(*, user: User, secret: str, code: str) -> bool:
    """Each code works once, and the one before and after it are allowed for a clock that drifts."""
    if not attempt_allow(f"code:{user.id}", limit=8, window_s=SIGN_IN_WINDOW_S):
        raise TooManyAttempts(_("There have been too many attempts. Please wait a quarter of an hour."))
    now = int(time.time() // CODE_STEP_S)
    for step in (now, now - 1, now + 1):
        if constant_time_compare(pyotp.TOTP(secret).generate_otp(step), code.replace(" ", "")):
            return bool(User.objects.filter(id=user.id, totp_last_step__lt=step).update(totp_last_step=step))
    return False


@transaction.atomic
def invitation_create(*, patients: Iterable[Patient] = (), **details: Any) -> Invitation:
    invitation = Invitation.objects.create(expires_at=timezone.now() + INVITATION_LIFE, **details)
    invitation.patients.set(patients)
    return invitation


def first_admin_invitation() -> Invitation | None:
    if User.objects.filter(is_admin=True, is_active=True).exists():
        return None
    # Reused, so that no earlier start leaves a second working link behind.
    waiting = Invitation.objects.filter(is_admin=True, expires_at__gt=timezone.now()).first()
    return waiting or invitation_create(is_admin=True)


def password_reset_invite(*, user: User) -> Invitation:
    Invitation.objects.filter(user=user).delete()
    return invitation_create(user=user, name=user.name)


def invitation_url(invitation: Invitation) -> str:
    return absolute_url(reverse("patients:invitation", args=[invitation.token]))


def invitation_open(token: str) -> Invitation | None:
    waiting = Invitation.objects.filter(expires_at__gt=timezone.now())
    return row_in_token("invitation", token, waiting)


@transaction.atomic
def invitation_accept(*, invitation: Invitation, password: str, name: str = "", username: str = "") -> User:
    is_first = not User.objects.filter(is_active=True).exists()
    patients = list(Patient.objects.all() if is_first else invitation.patients.all())
    if not Invitation.objects.filter(id=invitation.id).delete()[0]:
        raise AppError(_("This link has already been used."))
    user = invitation.user or User(
        name=name,
        username=username,
        email=username if "@" in username else "",
        is_admin=invitation.is_admin,
        units=invitation.units,
    )
    user.set_password(password)
    user.totp_secret = ""
    user.save()
    user.api_tokens.all().delete()
    user.patients.add(*patients)
    if invitation.user is None:
        audit_access_change(by=user, route="patients:invitation", patients=patients_of(user))
    if invitation.person_id:
        Person.objects.filter(id=invitation.person_id).update(user=user)
    return user


@transaction.atomic
def user_assign(
    *, by: User, user: User, name: str, is_admin: bool, patients: Iterable[Patient], units: Iterable[str] = ()
) -> None:
    before = set(patients_of(user))
    user.name, user.is_admin, user.units = name, is_admin, list(units)
    user.save()
    user.patients.set(patients)
    _assignment_audit(by, user, before)


@transaction.atomic
def user_remove(*, by: User, user: User) -> None:
    """Ends every way in. The name stays on what they wrote."""
    before = set(patients_of(user))
    user.is_active = user.is_admin = False
    user.units, user.totp_secret, user.email = [], "", ""
    user.username = f"left-{user.id}"
    user.set_unusable_password()
    user.save()
    user.patients.clear()
    user.api_tokens.all().delete()
    Invitation.objects.filter(user=user).delete()
    _assignment_audit(by, user, before)


def _assignment_audit(by: User, user: User, before: set[Patient]) -> None:
    after = set(patients_of(user))
    audit_access_change(by=by, route="patients:staff_edit", patients=after - before, carer=user.name)
    audit_access_change(by=by, route="patients:staff_edit", patients=before - after, carer=user.name, action="remove")
