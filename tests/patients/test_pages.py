import pytest
from django.urls import reverse

from apps.archive.schedule import backup_make
from tests.browser import assert_accessible, screenshot
from tests.world import ROUTES, plant

SETUP_PAGES = {"patient_add", "profile", "person_edit", "residents_import"}
NOT_PAGES = {"health", "start", "screen_pair", "relative_promote", "export"}


@pytest.mark.browser
def test_every_setup_and_upkeep_page_is_accessible_on_a_phone(phone, sign_in, patient, carer):
    carer.is_admin = True
    carer.save()
    world = plant(patient)
    backup_make("daily")
    sign_in(phone, carer)
    seen = 0
    for route in ROUTES:
        app, _, name = route.name.partition(":")
        is_ours = app in ("patients", "archive") or (app == "dashboard" and name in SETUP_PAGES)
        if is_ours and name not in NOT_PAGES and phone.request.get(route.url(world)).status != 405:
            assert phone.goto(route.url(world)).ok, route.name
            assert_accessible(phone)
            screenshot(phone, f"{app}-{name}")
            seen += 1
    assert seen > 20
    assert phone.goto(reverse("patients:screen_pair", args=["nonsense"])).status == 404
    assert_accessible(phone)
