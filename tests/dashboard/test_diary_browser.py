import pytest
from playwright.sync_api import expect

from apps.events.models import Event
from apps.media.storing import media_store
from tests.browser import assert_accessible, screenshot
from tests.dashboard.diaries import make_day, url
from tests.media.samples import photo

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def day(patient):
    taken = photo("2025:06:17 12:10:00", "+01:00", position=(38.714, -9.145))
    return make_day(patient, media=[media_store(patient=patient, file=taken, name="cake.jpg")[0]])


def test_the_diary_is_accessible_on_a_phone(phone, sign_in, carer, patient, day):
    sign_in(phone, carer)
    routes = [["overview"], ["calendar"], ["review"], ["places"], ["people"], ["week", day.date], ["day", day.date]]
    routes += [["event", day.coffee], ["event_add"], ["place", day.stop], ["person", day.rui]]
    for route in routes:
        assert phone.goto(url(patient, *route)).ok
        screenshot(phone, f"diary-{route[0]}")
        assert_accessible(phone)


def test_a_carer_tidies_a_day_with_a_map_that_asks_nobody_for_tiles(page, sign_in, carer, patient, day, live_server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    sign_in(page, carer)
    page.goto(url(patient, "day", day.date))
    expect(page.locator(".map .leaflet-tooltip")).to_have_text(["Home", "Café Central", "An outing"])
    expect(page.locator(".map .map-line-route")).to_be_visible()
    expect(page.locator(".map .map-pin-photo img")).to_be_visible()

    page.get_by_role("button", name="Not an event").click()
    expect(page.locator(".timeline")).not_to_contain_text("An outing")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="An outing").click()
    page.get_by_label("Name", exact=True).fill("Post office")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Post office")

    page.locator("summary", has_text="More").press("Enter")
    page.get_by_role("button", name="Split in two").press("Enter")
    page.get_by_role("button", name="Split", exact=True).click()
    expect(page.locator(".lead")).to_contain_text("13:30–13:45")
    assert Event.objects.listed().filter(place=day.stop, is_confirmed=True).count() == 2
    assert [address for address in asked if not address.startswith(live_server.url)] == []
