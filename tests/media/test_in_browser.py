from pathlib import Path

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from apps.ingestion.models import Device
from apps.media.models import Media
from tests.browser import assert_accessible, screenshot
from tests.ingestion.live.test_endpoints import send
from tests.media.samples import photo, recording

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_old_photos_are_added_and_dated_and_a_video_seeks(page, sign_in, carer, patient, relative):
    sign_in(page, carer)
    page.goto(reverse("dashboard:library", args=[patient.id]))
    screenshot(page, "library-empty")
    drawings = sorted(Path(settings.ASSET_DIR, "static/img/themes").iterdir())[:5]
    files = [upload(f"Scan {path.stem}.webp", path.read_bytes()) for path in drawings]
    files += [upload("VID_20240701_120000.mov", recording("mov", seconds=3).read())]
    files += [upload("song.mp3", recording("mp3", video=None, audio="libmp3lame").read())]
    page.locator("input[type=file]").set_input_files(files)
    page.get_by_role("button", name="Add to the library").click()
    page.get_by_role("link", name="No date (6)").click()
    page.locator(".tile input").nth(0).check()
    page.locator(".tile input").nth(2).click(modifiers=["Shift"])
    page.get_by_label("Date, as near as you know").fill("the 1960s")
    assert_accessible(page)
    screenshot(page, "library-ticked")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="No date (3)").wait_for()
    page.get_by_role("link", name="All", exact=True).click()
    screenshot(page, "library")

    page.locator(".tile a").first.click()
    page.locator("video").evaluate(
        "video => new Promise((done, fail) => { video.onseeked = done; video.onerror = fail; video.currentTime = 2 })"
    )
    assert page.locator("video").evaluate("video => [video.currentTime, video.videoWidth]") == [2, 96]
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The 1960s")
    assert_accessible(page)
    screenshot(page, "photo")


def test_a_phone_is_connected_and_the_page_sees_its_first_position(page, sign_in, carer, patient):
    carer.is_admin = True
    carer.save()
    sign_in(page, carer)
    page.goto(reverse("ingestion:devices", args=[patient.id]))
    page.get_by_role("button", name="Connect a phone").click()
    expect(page.get_by_text("Waiting for the first position")).to_be_visible()
    assert_accessible(page)
    send(Device.objects.get(), batt=80)
    expect(page.get_by_text("First position received")).to_be_visible(timeout=15_000)
    screenshot(page, "device")
    page.goto(reverse("ingestion:devices", args=[patient.id]))
    assert_accessible(page)
    screenshot(page, "devices")

    page.get_by_role("button", name="Add a photo sender").click()
    page.get_by_text("Nothing has arrived yet").wait_for()
    screenshot(page, "device-photos")
    page.context.clear_cookies()
    page.goto(reverse("ingestion:photo_sender", args=[Device.objects.get(kind="photos").secret]))
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    page.locator("input[type=file]").set_input_files([upload("a.jpg", photo().read())])
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_text("It has arrived")).to_be_visible()
    assert_accessible(page)
    screenshot(page, "sender")
    assert Media.objects.count() == 1
