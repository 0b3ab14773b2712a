from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from apps.core.errors import AppError
from apps.ingestion.live.devices import device_add
from apps.ingestion.live.folders import folder_add, folder_scan
from apps.ingestion.live.inbox import inbox_file
from apps.ingestion.models import Change, Device
from apps.media.models import Media
from tests.factories import make_patient
from tests.ingestion.live.test_endpoints import send
from tests.media.samples import photo

TAKEN = "2024:07:01 09:00:00"


@pytest.fixture
def sender(patient):
    return device_add(patient=patient, kind="photos")


def put(sender, content, name="a.jpg"):
    headers = {"Authorization": f"Bearer {sender.secret}"}
    return Client(enforce_csrf_checks=True).put(f"/in/photos/?name={name}", content, "image/jpeg", headers=headers)


def test_a_bare_file_is_stored_once_and_starts_detection(sender):
    for _ in range(2):
        assert put(sender, photo().read(), "IMG_20240701_090000.jpg").json() == {"stored": 1, "refused": []}
    assert Media.objects.get().start == Change.objects.first().start == datetime(2024, 7, 1, 8, tzinfo=UTC)
    assert put(sender, b"junk").status_code == 422


def test_the_share_menu_posts_where_the_manifest_says(sender):
    client = Client(enforce_csrf_checks=True, headers={"Accept": "text/html"})
    target = client.get(reverse("ingestion:photo_manifest", args=[sender.secret])).json()["share_target"]
    files = [SimpleUploadedFile("a.jpg", photo().read()), SimpleUploadedFile("<b>.jpg", b"junk")]
    page = client.post(target["action"], {target["params"]["files"][0]["name"]: files}).text
    assert "It has arrived" in page
    assert "&lt;b&gt;.jpg" in page
    assert sender.patient.name not in page
    assert Media.objects.count() == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_camera_clock_takes_the_tracks_zone_whichever_comes_first(patient, sender, order):
    in_tokyo, phone = datetime(2024, 7, 1, tzinfo=UTC), device_add(patient=patient, kind="owntracks")

    def track():
        send(phone, in_tokyo.timestamp(), lat=35.68, lon=139.76)
        inbox_file(patient=patient)

    for arrive in [track, lambda: put(sender, photo(TAKEN).read())][::order]:
        arrive()
    assert Media.objects.values_list("start", "zone").get() == (in_tokyo, "Asia/Tokyo")


def test_a_watched_folder_takes_whole_new_photos_only(patient, tmp_path, monkeypatch):
    roll, whole = tmp_path / "roll", photo(TAKEN).read()
    (roll / "2024").mkdir(parents=True)
    (roll / "2024" / "a.jpg").write_bytes(whole[:-50])
    (roll / "notes.txt").write_text("milk")
    for path in (roll / ".trashed.jpg", tmp_path / "outside.jpg"):
        path.write_bytes(photo().read())
    (roll / "link.jpg").symlink_to(tmp_path / "outside.jpg")
    device = folder_add(patient=patient, path=f"{roll}")
    folder_scan(device=device)
    assert not device.arrivals.exists()
    monkeypatch.setattr("apps.ingestion.live.folders.SETTLED_S", 0)
    folder_scan(device=device)
    assert not Media.objects.exists()
    (roll / "2024" / "a.jpg").write_bytes(whole)
    folder_scan(device=device)
    assert Media.objects.get().file.read() == whole
    roll.rename(tmp_path / "gone")
    folder_scan(device=device)
    assert Device.objects.get().problem == "no_folder"


def test_a_folder_cannot_reach_other_peoples_photos(patient, as_carer, settings, tmp_path):
    settings.MEDIA_ROOT.mkdir()
    (tmp_path / "theirs").mkdir()
    folder_add(patient=make_patient(), path=f"{tmp_path / 'theirs'}")
    for path in (settings.MEDIA_ROOT, settings.MEDIA_ROOT.parent, tmp_path):
        with pytest.raises(AppError, match="someone else’s"):
            folder_add(patient=patient, path=f"{path}")
    form = {"kind": "folder", "folder": f"{tmp_path}"}
    assert as_carer.post(reverse("ingestion:devices", args=[patient.id]), form).status_code == 403
