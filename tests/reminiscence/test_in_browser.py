from datetime import UTC, datetime, time, timedelta

import pytest
import time_machine
from playwright.sync_api import expect

from apps.events.models import Claim
from apps.patients.links import link_path, link_revoke, screen_link_create
from apps.reminiscence.models import Acknowledgement, AllowedSender, Reminder, Session, Showing, Step
from tests.browser import PHONE, assert_accessible, screenshot
from tests.reminiscence.album import hide, remember, upload, url

pytestmark = pytest.mark.browser
SLOWLY = {"timeout": 20_000}
# Headless Chromium has no voices, so these stand in for a tablet's.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ lang: "en-GB", localService: false }, { lang: "en-GB", localService: true }];
speechSynthesis.speak = ({ text, voice }) => spoken.push([text, voice.localService]);
"""
SIZES = """() => {
  const isShown = (one) => one.checkVisibility({ visibilityProperty: true });
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  const controls = shown("a, button").map((one) => one.getBoundingClientRect());
  const text = shown("h1, h2, p, strong, a, button").map((one) => parseFloat(getComputedStyle(one).fontSize));
  return [controls.length, Math.min(...controls.flatMap((box) => [box.width, box.height])), Math.min(...text)];
}"""


def assert_easy(page, name):
    choices, target_px, text_px = page.evaluate(SIZES)
    assert (choices <= 5, target_px >= 64, text_px >= 24) == (True, True, True)
    assert_accessible(page, enhanced_contrast=True)
    screenshot(page, name)


def heading(page):
    return page.locator("h1:visible")


def test_the_viewer_reads_aloud_loads_ahead_and_drops_what_is_hidden(patient, page):
    remember(patient, "School", "1953")
    wedding = remember(patient, "Wedding", "1968")
    link = screen_link_create(patient=patient)
    page.add_init_script(VOICES)
    page.goto(link_path(link))
    assert_easy(page, "viewer-choices")
    page.get_by_role("button", name="Life story").click()
    page.wait_for_function("() => document.querySelectorAll('.slide img')[1]?.naturalWidth > 0")
    page.get_by_role("button", name="Read aloud").click()
    assert page.evaluate("spoken")[:2] == [["School", True], ["1953.", True]]
    page.keyboard.press("ArrowRight")
    expect(heading(page)).to_have_text("Wedding")
    assert_easy(page, "viewer-card")
    hide(wedding)
    expect(heading(page)).to_have_text("That is all for now", **SLOWLY)
    back, onward = (page.locator(f"[data-do={name}]").bounding_box() for name in ("back", "next"))
    assert back["x"] + back["width"] <= onward["x"]
    link_revoke(link=link)
    expect(heading(page)).to_have_text("This link is no longer in use", **SLOWLY)


def test_a_first_evening_from_photos_to_a_note(patient, carer, page, sign_in):
    sign_in(page, carer)
    page.goto(url("story", patient))
    page.set_input_files(
        "[name=pictures]", [{"name": "old.jpg", "mimeType": "image/jpeg", "buffer": upload().read()} for _ in range(2)]
    )
    for index, (title, when) in enumerate((("School", "the 1950s"), ("Wedding", "summer 1968"))):
        page.get_by_label("What is it?").nth(index).fill(title)
        page.get_by_label("When?").nth(index).fill(when)
    assert_accessible(page)
    page.get_by_role("button", name="Save and look together").click()
    page.get_by_role("button", name="Skip").click()
    expect(heading(page)).to_have_text("Wedding")
    page.get_by_role("button", name="Enjoyed").click()
    page.get_by_role("button", name="Story").click()
    page.get_by_label("Write it as it is told").fill("It rained all day.")
    page.get_by_role("button", name="Keep it").click()
    expect(page.locator("blockquote")).to_have_text("It rained all day.", **SLOWLY)
    page.get_by_role("link", name="Finish").click()
    for words in ("Talked", "Happy", "Save"):
        page.get_by_text(words, exact=True).click()
    expect(heading(page)).to_have_text("Look together", **SLOWLY)
    assert_accessible(page)
    assert sorted(Showing.objects.values_list("response", flat=True)) == ["enjoyed", "skipped"]
    assert Session.objects.get().mood == "happy"
    assert Claim.objects.get(kind="story").value["own_telling"]


def test_the_profile_and_a_relatives_reminder_are_accessible(patient, carer, relative, relative_link, phone, sign_in):
    AllowedSender.objects.create(patient=patient, person=relative)
    sign_in(phone, carer)
    for address in (url("about", patient), f"{link_path(relative_link)}reminder/"):
        phone.goto(address)
        expect(phone.locator("main form input[type=text]")).to_have_count(1)
        assert_accessible(phone)


def test_today_stays_right_offline_through_midnight_and_a_clock_change(patient, new_page):
    evening = datetime(2026, 3, 28, 19, 30, tzinfo=UTC)
    with time_machine.travel(evening):
        reminder = Reminder.objects.create(patient=patient, text="Breakfast", start=time(8))
        for position, text in enumerate(("Take a bowl", "Add milk")):
            Step.objects.create(patient=patient, reminder=reminder, position=position, text=text)
        page = new_page(PHONE, timezone_id="Asia/Tokyo")
        page.clock.set_fixed_time(evening)
        page.context.request.get(link_path(screen_link_create(patient=patient)))
        page.goto(url("screen_phone"))
        expect(heading(page)).to_have_text("Saturday evening")
        page.evaluate("""async () => {
          const last = document.querySelector("script[src$='/today.js']").src;
          while (!(await caches.match(last))) await new Promise((done) => setTimeout(done, 100));
        }""")
        page.context.set_offline(True)
        Step.objects.update(text="Only the server knows this")
        page.clock.set_fixed_time(evening + timedelta(hours=5))
        page.reload()
        expect(heading(page)).to_have_text("It is night-time")
        expect(page.locator("body")).to_have_class("screen is-night")
        assert_easy(page, "today-night")

    with time_machine.travel(morning := evening + timedelta(hours=11, minutes=45)):
        page.clock.set_fixed_time(morning)
        expect(heading(page)).to_have_text("Sunday morning")
        expect(page.locator(".clock")).to_have_text("8:15 am")
        page.get_by_role("button", name="Next").click()
        expect(page.locator("[data-step]:visible p")).to_have_text("Add milk")
        assert_easy(page, "today-reminder")
        page.get_by_role("button", name="Done").click()
        expect(page.locator(".reminder:visible")).to_have_count(0)
        with page.expect_response("**/done/"):
            page.context.set_offline(False)
        assert Acknowledgement.objects.get().at == morning
