import re
from datetime import timedelta

import pyotp
import pytest
import time_machine
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.patients import accounts
from apps.patients.access import patients_of
from apps.patients.models import Invitation, User
from tests.factories import PASSWORD, api_of, make_patient, make_person, signed_in

pytestmark = pytest.mark.django_db
NEW = {"name": "Nora", "username": " Nora@Example.org", "password": "three plain words"}


def sign_in(client, user, password=PASSWORD, url="/sign-in/", **extra):
    return client.post(url, {"username": user.username.upper(), "password": password}, **extra)


def is_in(client):
    return client.get(reverse("patients:account")).status_code == 200


def accept(invitation, **fields):
    client = Client()
    client.post(reverse("patients:invitation", args=[invitation.token]), NEW | fields)
    return client


def test_the_first_link_makes_one_admin_who_cares_for_everyone_so_far():
    patient, invitation = make_patient(), accounts.first_admin_invitation()
    assert accounts.first_admin_invitation() == invitation
    assert not is_in(accept(invitation, password="password123"))
    assert is_in(accept(invitation))
    assert not is_in(accept(invitation, username="second"))
    user = User.objects.get()
    assert (user.username, user.is_admin, list(patients_of(user))) == ("nora@example.org", True, [patient])
    assert accounts.first_admin_invitation() is None


def test_an_invitation_expires(admin):
    invitation = accounts.invitation_create(name="Late")
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert not is_in(accept(invitation))


def test_guessing_is_stopped_from_one_address_and_from_many(client, carer):
    assert [sign_in(client, carer, "wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    assert sign_in(client, carer).status_code == 429
    codes = [sign_in(client, carer, "wrong", REMOTE_ADDR=f"127.0.1.{n}").status_code for n in range(20)]
    assert codes[-1] == 429
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert sign_in(client, carer).status_code == 302


@pytest.mark.parametrize(("wanted", "sent_to"), [("/account/", "/account/"), ("//evil.example", "/"), ("x", "/")])
def test_signing_in_leads_only_to_this_site(client, carer, wanted, sent_to):
    assert sign_in(client, carer, url=f"/sign-in/?next={wanted}").url == sent_to


def test_the_second_factor_is_asked_for_and_each_code_works_once(as_carer, carer, client):
    url = reverse("patients:second_factor")
    codes = pyotp.TOTP(re.search(r"<code>(\w+)</code>", as_carer.get(url).content.decode())[1])
    as_carer.post(url, {"code": (used := codes.now())})
    sign_in(client, carer)
    client.post("/sign-in/", {"code": used})
    assert not is_in(client)
    client.post("/sign-in/", {"code": codes.at(timezone.now() + timedelta(seconds=30))})
    assert is_in(client)


def test_a_reset_link_needs_no_mail_and_ends_every_earlier_way_in(carer, as_carer, capsys):
    User.objects.update(totp_secret="LOST")
    api = api_of(carer)
    call_command("reset_password", carer.username)
    assert Invitation.objects.get().token in capsys.readouterr().out
    assert is_in(accept(Invitation.objects.get()))
    assert (is_in(as_carer), api.get("/api/v1/patients/").status_code) == (False, 401)
    sign_in(fresh := Client(), carer, NEW["password"])
    assert is_in(fresh)


def test_changing_the_password_needs_the_present_one(as_carer, carer):
    for current, works in (("wrong", False), (PASSWORD, True)):
        as_carer.post(reverse("patients:account"), {"action": "password", "current": current, **NEW})
        carer.refresh_from_db()
        assert carer.check_password(NEW["password"]) is works
    assert is_in(as_carer)


def test_staff_of_a_unit_reach_its_residents_until_they_leave(as_admin):
    rose, _elm = make_patient("A", unit="Rose"), make_patient("B", unit="Elm")
    as_admin.post(reverse("patients:staff_invite"), {"name": "Nora", "units": ["Rose"]})
    client = accept(Invitation.objects.get())
    nora = User.objects.get(name="Nora")
    api = api_of(nora)
    assert list(patients_of(nora)) == [rose]
    as_admin.post(reverse("patients:staff_edit", args=[nora.id]), {"action": "remove"})
    assert (is_in(client), api.get("/api/v1/patients/").status_code) == (False, 401)


def test_a_relative_becomes_a_carer_of_one_resident(as_admin):
    resident, _other = make_patient("A", unit="Rose"), make_patient("B", unit="Rose")
    person = make_person(resident)
    as_admin.post(reverse("patients:relative_promote", args=[person.id]))
    accept(Invitation.objects.get())
    person.refresh_from_db()
    assert (list(patients_of(person.user)), person.user.is_admin) == ([resident], False)


@pytest.mark.parametrize("form", [{"action": "remove"}, {"action": "save", "name": "Ada"}])
def test_the_site_always_keeps_an_admin(admin, form):
    assert signed_in(admin).post(reverse("patients:staff_edit", args=[admin.id]), form).status_code == 400
    assert User.objects.get().is_admin


def test_a_screens_code_is_shown_until_it_is_paired_and_then_on_request(patient, as_carer):
    page = reverse("patients:screens", args=[patient.id])
    (screen,) = as_carer.post(page, follow=True).context["screens"]
    Client().get(screen["path"])
    assert screen["url"] not in as_carer.get(page).text
    assert screen["url"] in as_carer.get(page, {"code": screen["link"].id}).text
