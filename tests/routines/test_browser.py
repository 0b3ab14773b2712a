import pytest
from django.urls import reverse

from apps.dashboard.demo.life import Visit
from apps.events.models import Event
from apps.routines.models import Routine
from tests.browser import assert_accessible, screenshot
from tests.routines.diaries import diary_store, life_until_yesterday

pytestmark = pytest.mark.browser


def look_at(page, name):
    assert_accessible(page)
    screenshot(page, f"routines-{name}")


def test_a_carer_reviews_the_routines(page, sign_in, carer, patient):
    realistic = {
        "seed": 0,
        "skipped_share": 0.15,
        "silent_share": 0.1,
        "outings_per_week": 3,
        "jitter_min": 15,
        "days": 56,
    }
    life = life_until_yesterday(None, **realistic)
    night = Visit("park", life.clock_s(life.days[-1], 150), life.clock_s(life.days[-1], 180))
    diary_store(patient, life_until_yesterday(None, extra=[night], **realistic), with_fixes=True)
    sign_in(page, carer)

    page.goto(reverse("routines:week", args=[patient.id]))
    look_at(page, "week")
    page.get_by_role("button", name="Dismiss: Linden Park").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_text("Put back.").wait_for()
    page.get_by_role("button", name="Confirm all").click()
    page.get_by_text("routines confirmed").wait_for()
    assert set(Routine.objects.current().values_list("verdict", flat=True)) == {"confirmed"}

    page.get_by_role("link", name="Orchard Community Hall").click()
    look_at(page, "routine")
    page.get_by_role("link", name="Rename or change").click()
    look_at(page, "form")
    page.get_by_label("Name").fill("Lunch club")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("heading", name="Lunch club").wait_for()
    assert not Routine.objects.get(title="Lunch club").is_set_by_carer

    page.get_by_role("link", name="Trends").click()
    page.get_by_role("link", name="An outing at night").wait_for()
    look_at(page, "trends")
    page.get_by_role("link", name="Explore").click()
    page.get_by_role("link", name="Who came along").click()
    page.locator("#answer").get_by_role("link", name="Alberto").wait_for()
    look_at(page, "explore")
    page.get_by_role("link", name="Shops and services").last.click()
    look_at(page, "type")

    kept = [
        entry["event_id"] for entry in Routine.objects.get(title="Lunch club").history if entry["outcome"] == "kept"
    ]
    event = Event.objects.filter(id__in=kept, people=None).latest("start")
    page.goto(reverse("dashboard:event", args=[patient.id, event.id]))
    page.get_by_role("heading", name="Times like this one").wait_for()
    screenshot(page, "routines-event")
    page.get_by_role("button", name="It was this time too").click()
    page.get_by_text("Filled in from the routine.").wait_for()
    assert [person.name for person in event.people.all()] == ["Alberto"]
