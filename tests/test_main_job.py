"""From the first start to the viewer, in Chromium, against `serve` with its real workers."""

import re
import socket
from datetime import date, timedelta

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, screenshot
from tests.installation import Installation, wait_for
from tests.media.samples import photo
from tests.traces import write_trace

pytestmark = pytest.mark.process
PATIENTLY = {"timeout": 120_000}
# Another loopback address stands for the home network.
NETWORK = "127.0.0.2"


@pytest.fixture
def site(tmp_path):
    with Installation(tmp_path, REMEMBERME_NETWORK_ADDRESS=NETWORK).serving() as site:
        yield site


def look(page, name):
    assert_accessible(page)
    screenshot(page, f"main-job-{name}")


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def reloaded_until(page, text):
    wait_for(lambda: page.reload() and page.get_by_text(text, exact=True).count())


def is_on_network(site):
    with socket.socket() as probe:
        return probe.connect_ex((NETWORK, site.port)) == 0


def test_a_trace_and_a_photo_become_a_diary_that_a_relative_completes(site, new_page, tmp_path):
    carer = new_page(timezone_id="Europe/London")
    carer.goto(site.first_admin_link())
    carer.get_by_label("Your name").fill("Clara")
    carer.get_by_label("E-mail or user name").fill("clara")
    carer.get_by_label("Password").fill("three plain words")
    look(carer, "welcome")
    press(carer, "Create my account")
    expect(carer.get_by_role("button", name="Explore a demo")).to_be_visible()
    look(carer, "first-page")

    press(carer, "Add the person you care for", "link")
    carer.get_by_label("Their name").fill("Artur")
    carer.get_by_text("Recording where they go").click()
    carer.get_by_text("Sharing with family and friends").click()
    press(carer, "Begin their diary")
    carer.wait_for_url("**/p/*/")
    overview = carer.url
    look(carer, "empty-diary")

    day = date.today() - timedelta(days=3)  # noqa: DTZ011
    (picture := tmp_path / "IMG_1.jpg").write_bytes(photo(f"{day:%Y:%m:%d} 10:30:00").read())
    (broken := tmp_path / "broken.gpx").write_text("<gpx><trk>")
    trace = write_trace(tmp_path / "phone.csv", days=3, first_day=day)
    carer.goto(site.url + reverse("ingestion:imports", args=[overview.split("/")[-2]]))
    carer.set_input_files("input[name=files]", [trace, picture, broken])
    expect(carer.locator("#report[data-state=done]")).to_contain_text("broken.gpx", **PATIENTLY)

    carer.goto(f"{overview}diary/{day}/")
    reloaded_until(carer, "At home")
    expect(carer.locator(".leaflet-overlay-pane path, .leaflet-overlay-pane canvas").first).to_be_attached()
    look(carer, "day")
    press(carer, "An outing", "link")
    event = carer.url
    press(carer, "Share with the family")

    carer.goto(f"{site.url}/admin/connect/")
    assert not is_on_network(site)
    with carer.expect_navigation():
        press(carer, "Open to my home network")
    reloaded_until(carer, "Close it again")

    carer.goto(f"{overview}relatives/")
    carer.get_by_label("Invite someone by name").fill("Maria")
    press(carer, "Invite")
    link = carer.locator(".share-link code").first.inner_text()
    assert link.startswith(f"http://{NETWORK}:{site.port}/r/")

    relative = new_page(PHONE, has_touch=True)
    relative.goto(link)
    reloaded_until(relative, "Where was this?")
    assert not re.search(r"52\.\d{3}", relative.content())
    look(relative, "question")
    question = relative.locator("article", has_text="Where was this?")
    question.get_by_role("textbox").fill("The Blue Teapot")
    press(question, "Send")
    expect(question).to_have_count(0)

    carer.goto(event)
    expect(carer.get_by_role("heading", level=1)).to_have_text("The Blue Teapot")
    expect(carer.locator("main")).to_contain_text("Maria")
    look(carer, "event")

    carer.goto(f"{overview}screens/")
    press(carer, "Show its code")
    tablet = new_page({"width": 1024, "height": 768}, has_touch=True)
    tablet.goto(carer.locator(".share-link code").inner_text())
    press(tablet, "This week")
    shown = tablet.locator("img[src*='/large']:visible").first
    expect(tablet.get_by_text("The Blue Teapot").locator("visible=true").first).to_be_visible()
    assert shown.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert_accessible(tablet, enhanced_contrast=True)

    carer.goto(f"{site.url}/admin/connect/")
    with carer.expect_navigation():
        press(carer, "Close it again")
    wait_for(lambda: not is_on_network(site))
    assert "Traceback" not in site.log.read_text()
    assert "ERROR" not in site.log.read_text()
