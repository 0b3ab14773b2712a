"""Walks every route as every role. A route with no access rule, or an argument that nobody planted, fails."""

from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from apps.patients.links import link_revoke, relative_link_ensure
from apps.patients.models import Link
from tests.factories import api_of, make_patient, make_person, make_user, screen_of, signed_in
from tests.world import ROUTES, plant

METHODS = ("get", "post", "patch", "put", "delete")
SIGNED_IN = {"carer", "other carer", "admin"}
LET_IN = {
    "carer": {"carer"},
    "settings": {"carer", "admin"},
    "admin": {"admin"},
    "user": SIGNED_IN,
    "screen": {"screen"},
    "api-carer": {"carer's token"},
    "api-user": {"carer's token", "other carer's token", "admin's token"},
}
# Whoever holds the secret in the address is let in, so other tests below try wrong secrets.
BY_SECRET = {"relative", "device"}
PUBLIC = {
    "api_schema",
    "patients:health",
    "patients:sign_in",
    "patients:sign_out",
    "patients:invitation",
    "patients:screen_pair",
    "reminiscence:worker",
}


@pytest.fixture
def world(patient):
    return plant(patient)


@pytest.fixture
def other(db):
    return make_patient("Other", carer=make_user("Olga"))


def attempt(client, method, url):
    """Nothing that a request changes outlasts it."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = getattr(client, method)(url)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def is_refusal(response):
    to_sign_in = response.status_code == 302 and response.url.startswith(reverse("patients:sign_in"))
    return to_sign_in or response.status_code in (401, 403, 404, 405)


def got_in(response):
    """The view ran, though it may then have found nothing to show."""
    request = response.wsgi_request
    is_admins = request.path.startswith("/admin/") and response.status_code == 404
    return not is_refusal(response) or hasattr(request, "patient") or is_admins


def test_every_route_has_an_access_rule_and_planted_arguments(world):
    assert [route.name for route in ROUTES if route.access not in {*LET_IN, *BY_SECRET, "public"}] == []
    assert {argument for route in ROUTES for argument in route.arguments} - world.keys() == set()
    assert {route.name for route in ROUTES if route.access == "public"} == PUBLIC


def test_every_route_lets_in_its_own_role_and_no_other(world, patient, carer, admin, other):
    outsider = other.carers.get()
    clients = {
        "anonymous": Client(),
        "carer": signed_in(carer),
        "other carer": signed_in(outsider),
        "admin": signed_in(admin),
        "screen": screen_of(patient),
        "carer's token": api_of(carer),
        "other carer's token": api_of(outsider),
        "admin's token": api_of(admin),
    }
    wrong = []
    for route in ROUTES:
        url = route.url(world)
        methods = METHODS if route.access.startswith("api") else METHODS[:2]
        if route.access == "relative" and not any(got_in(attempt(Client(), one, url)) for one in methods):
            wrong.append((route.name, "relative", "refused"))
        for role, client in clients.items() if route.access in LET_IN else ():
            if role not in LET_IN[route.access]:
                wrong += [(route.name, role, one) for one in methods if got_in(attempt(client, one, url))]
            elif role.startswith(("carer", "screen")) or route.access == "admin":
                # An empty POST also shows that no view breaks on missing fields.
                responses = [attempt(client, method, url) for method in methods]
                if not any(map(got_in, responses)):
                    wrong.append((route.name, role, "refused"))
    assert not wrong, str(wrong)


def test_no_row_is_reached_through_another_patients_own_pages(world, other):
    """The visitor is rightly let in to their own patient, but names this patient's rows."""
    theirs = plant(other)
    outsider = other.carers.get()
    clients = {
        "carer": signed_in(outsider),
        "settings": signed_in(outsider),
        "api-carer": api_of(outsider),
        "relative": Client(),
        "screen": screen_of(other),
    }
    wrong = []
    for route in (route for route in ROUTES if route.access in clients):
        for argument in (name for name in route.arguments if name.endswith("_id") and name != "patient_id"):
            url = route.url(theirs | {argument: world[argument]})
            responses = {method: attempt(clients[route.access], method, url) for method in METHODS}
            wrong += [
                (route.name, argument, method, response.status_code)
                for method, response in responses.items()
                if response.status_code not in (404, 405)
            ]
    assert wrong == []


def test_a_revoked_forged_or_screen_secret_opens_no_relatives_page(world, patient):
    revoked = relative_link_ensure(person=make_person(patient, "Gone"))
    link_revoke(link=revoked)
    screen = Link.objects.filter(patient=patient, person=None).first()
    for token in (revoked.token, world["token"][:-2] + "xx", screen.token, "é"):
        for route in (route for route in ROUTES if route.access == "relative"):
            for method in METHODS[:2]:
                assert attempt(Client(), method, route.url(world | {"token": token})).status_code == 404, route.name


def test_device_routes_give_nothing_out(world, patient):
    for route in (route for route in ROUTES if route.access == "device"):
        for method in METHODS[:2]:
            assert patient.name.encode() not in attempt(Client(), method, route.url(world)).content, route.name
