import io
from pathlib import Path

import pytest
from django.urls import reverse
from PIL import Image

from apps.events.claims import claim_add
from apps.events.edits import visibility_set
from apps.events.models import ClaimKind
from apps.media.models import Media
from tests.factories import by_carer, make_event, make_patient
from tests.media.samples import photo, recording, red_corner
from tests.media.test_storing import TOKYO, store
from workers.runner import run_until_idle


def url(media, size):
    return reverse("media:file", args=[media.patient_id, media.id, size])


def test_a_thumbnail_is_made_on_demand_and_follows_a_turn(as_carer, patient):
    media = store(patient)
    tag = as_carer.get(url(media, "thumb"))["ETag"]
    assert as_carer.get(url(media, "thumb"), headers={"If-None-Match": tag}).status_code == 304
    claim_add(by=by_carer(patient), subject=media, kind=ClaimKind.ROTATE, degrees=90)
    turned = as_carer.get(url(media, "thumb"), headers={"If-None-Match": tag})
    assert red_corner(Image.open(io.BytesIO(turned.getvalue()))) == ["top right"]


def test_a_file_cannot_run_as_a_page(as_carer, patient):
    media = store(patient, io.BytesIO(photo().read() + b"<script>alert(1)</script>"), "a.html")
    response = as_carer.get(url(media, "original"))
    assert response["Content-Type"] == "image/jpeg"
    assert response["Content-Disposition"] == 'attachment; filename="a.jpg"'
    assert "sandbox" in response["Content-Security-Policy"]
    assert b"script" in response.getvalue()


def test_family_and_screens_get_only_what_is_visible_and_never_a_position(client, as_screen, patient, relative_link):
    media = store(patient, photo(position=TOKYO))
    doors = [
        lambda size: client.get(reverse("media:relative_file", args=[relative_link.token, media.id, size])),
        lambda size: as_screen.get(reverse("media:screen_file", args=[media.id, size])),
    ]
    assert [get("large").status_code for get in doors] == [404, 404]
    make_event(patient, media=[media], confirmed=True, shared=True)
    for get in doors:
        assert not Image.open(io.BytesIO(get("large").getvalue())).getexif()
        assert get("original").status_code == 404
    visibility_set(by=by_carer(patient), subject=media, level="never")
    assert [get("large").status_code for get in doors] == [404, 404]


def test_another_patients_file_is_not_found(as_carer, patient):
    other = store(make_patient())
    assert as_carer.get(reverse("media:file", args=[patient.id, other.id, "thumb"])).status_code == 404


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("bytes=10-19", 206, slice(10, 20)),
        ("bytes=10-", 206, slice(10, None)),
        ("bytes=-5", 206, slice(-5, None)),
        ("bytes=0-99999999", 206, slice(None)),
        ("bytes=99999999-", 416, slice(0)),
        ("bytes=0-1,4-5", 200, slice(None)),
    ],
)
def test_ranges(as_carer, patient, asked, status, part):
    file = photo()
    response = as_carer.get(url(store(patient, file), "original"), headers={"Range": asked})
    assert (response.status_code, response.getvalue()) == (status, file.getvalue()[part])


def test_a_long_video_is_left_to_the_job(as_carer, patient):
    media = store(patient, recording())
    Media.objects.update(duration_s=600)
    assert as_carer.get(url(media, "play")).status_code == 503
    run_until_idle(patient.id)
    assert as_carer.get(url(media, "play"))["Content-Type"] == "video/mp4"


def test_a_recording_that_cannot_be_converted_says_so(as_carer, patient):
    media = store(patient, recording())
    Media.objects.update(duration_s=600)
    Path(media.file.path).write_bytes(b"rotted")
    page = reverse("dashboard:photo", args=[patient.id, media.id])
    assert "being made ready" in as_carer.get(page).text
    run_until_idle(patient.id)
    assert "could not be converted" in as_carer.get(page).text
