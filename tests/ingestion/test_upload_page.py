from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from apps.ingestion.models import Import
from apps.ingestion.tracks import track_count
from tests.browser import assert_accessible, screenshot
from tests.ingestion import files
from tests.media.samples import photo


@pytest.mark.browser
def test_a_folder_goes_up_through_a_lost_connection_and_is_taken_back(page, sign_in, carer, patient, tmp_path):
    folder = tmp_path / "From Dad’s phone"
    (folder / "2024").mkdir(parents=True)
    (folder / "2024" / "walk.json").write_text(files.semantic() + " " * 17 * 2**20)  # more than one request
    (folder / "2024" / "planned route.gpx").write_text('<gpx><rte><rtept lat="1" lon="1"/></rte></gpx>')
    (folder / "old print.jpg").write_bytes(photo().read())
    (folder / "shopping.txt").write_text("")
    tomorrow = f"{timezone.now() + timedelta(1):%Y%m%dT103000Z}"
    (folder / "Family.ics").write_text(
        files.ics(f"UID:a\nSUMMARY:Choir\nLOCATION:Parish hall\nDTSTART:{tomorrow}\nRRULE:FREQ=WEEKLY;COUNT=3")
    )
    sign_in(page, carer)
    page.goto(reverse("ingestion:imports", args=[patient.id]))
    assert_accessible(page)
    screenshot(page, "imports-empty")
    page.route("**/parts/", lambda route: route.abort(), times=1)
    page.set_input_files("[data-folder]", folder)
    expect(page.get_by_text("The connection was lost")).to_be_visible()
    expect(page.locator("#report[data-state=waiting]")).to_be_visible(timeout=20_000)
    screenshot(page, "import-waiting")
    files.settle(patient)
    expect(page.get_by_text("1 file needs a look")).to_be_visible()
    assert (Import.objects.get().name, track_count(patient)) == ("From Dad’s phone", 3)
    assert_accessible(page)
    screenshot(page, "import-report")
    report = page.url
    for name in ("calendars", "imports"):
        page.goto(reverse(f"ingestion:{name}", args=[patient.id]))
        assert_accessible(page)
        screenshot(page, name)
    page.goto(report)
    page.get_by_role("button", name="Take this back").click()
    page.get_by_role("dialog").get_by_role("button", name="Take this back").click()
    expect(page.locator("#report[data-state=taking_back]")).to_be_visible()
    files.settle(patient)
    expect(page.get_by_text("This was taken back")).to_be_visible()
    assert track_count(patient) == 0


@pytest.mark.browser
def test_a_file_dropped_anywhere_on_the_page_is_sent(page, sign_in, carer, patient):
    sign_in(page, carer)
    page.goto(reverse("ingestion:imports", args=[patient.id]))
    make = "text => { const drop = new DataTransfer(); drop.items.add(new File([text], 'walk.gpx')); return drop }"
    page.dispatch_event("h1", "drop", {"dataTransfer": page.evaluate_handle(make, files.gpx())})
    expect(page.get_by_role("heading", name="walk.gpx")).to_be_visible()
    files.settle(patient)
    assert track_count(patient) == 3
