import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from apps.core.models import Site
from apps.patients.links import screen_link_create
from apps.patients.models import Link
from tests.browser import assert_accessible
from tests.factories import make_place
from tests.media.samples import photo

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def tile_server():
    tile, referrers = photo().read(), []

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            referrers.append(self.headers["Referer"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(tile)

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}", referrers
        server.shutdown()


def test_a_question_comes_before_what_cannot_be_undone(page, sign_in, carer, patient):
    screen_link_create(patient=patient)
    sign_in(page, carer)
    page.goto(reverse("patients:screens", args=[patient.id]))
    unpair, dialog = page.locator("form[data-confirm] button"), page.get_by_role("dialog")
    unpair.click()
    assert_accessible(page)
    dialog.get_by_role("button", name="Cancel").click()
    assert Link.objects.get().revoked_at is None
    unpair.click()
    dialog.locator(".primary").click()
    expect(unpair).to_have_count(0)
    assert Link.objects.get().revoked_at is not None


def test_a_tile_server_never_learns_whose_page_it_is(page, sign_in, carer, patient, tile_server, live_server):
    address, referrers = tile_server
    Site.objects.create(tiles_url=address + "/{z}/{x}/{y}.jpg", tiles_attribution="<b>Town</b> maps")
    sign_in(page, carer)
    page.goto(reverse("dashboard:place", args=[patient.id, make_place(patient).id]))
    expect(page.locator(".leaflet-tile-loaded").first).to_be_attached()
    expect(page.locator(".leaflet-control-attribution")).to_have_text("<b>Town</b> maps")
    assert set(referrers) == {live_server.url + "/"}
