import io
import re
import struct
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from PIL import Image, PngImagePlugin

from apps.core.dates import Precision, When
from apps.core.errors import AppError
from apps.events.claims import claims_add
from apps.events.edits import describe
from apps.media.algorithms.facts import Hints, read_facts
from apps.media.copies import copy_ensure
from apps.media.models import Copy, Media
from apps.media.rezoning import media_rezone
from apps.media.storing import media_delete, media_store
from apps.patients.consent import consent_withdraw
from apps.patients.models import Pause
from tests.factories import by_carer, make_patient
from tests.media.samples import photo, recording, scene
from workers.runner import run_until_idle

TOKYO = (35.68, 139.76)
SIDECAR = Hints(datetime(2024, 7, 1, 3, tzinfo=UTC), *TOKYO)


def store(patient, file=None, name="a.jpg", **more):
    return media_store(patient=patient, file=file or photo("2024:07:01 09:00:00"), name=name, **more)[0]


def test_the_original_is_kept_once_for_each_patient(patient):
    original = photo(position=TOKYO).read()
    results = [media_store(patient=patient, file=io.BytesIO(original), name=name) for name in ("../a\0.jpg", "b.png")]
    assert [(media.name, is_new) for media, is_new in results] == [("a.jpg", True), ("a.jpg", False)]
    assert results[0][0].file.read() == original
    assert store(make_patient(), io.BytesIO(original)) != results[0][0]


def test_a_bad_file_leaves_nothing(patient, settings):
    with pytest.raises(AppError, match="not a photo"):
        store(patient, io.BytesIO(b"<html>"))
    assert not Media.objects.exists()
    assert not settings.MEDIA_ROOT.exists()


@pytest.mark.parametrize("order", [1, -1])
def test_a_sidecar_counts_whichever_copy_comes_first(patient, order):
    for more in [{}, {"hints": SIDECAR, "caption": "Tokyo"}][::order]:
        media = store(patient, **more)
    assert (media.start, media.zone, media.lat, media.title) == (SIDECAR.taken_at, "Asia/Tokyo", TOKYO[0], "Tokyo")


def test_better_facts_never_overwrite_a_carers_date(patient):
    when = When.period(Precision.YEAR, 1968, zone=UTC)
    claims_add(by=by_carer(patient), statements=describe(store(patient), when=when))
    media = store(patient, hints=SIDECAR)
    assert (media.when, media.detected_start) == (when, SIDECAR.taken_at)


def test_a_messengers_date_is_a_whole_day_and_no_date_stays_unknown(patient):
    assert store(patient, photo(), "IMG-20240702-WA0007.jpg").when == When.period(
        Precision.DAY, 2024, 7, 2, zone=patient.zone
    )
    assert store(patient, photo(kind="PNG")).when == When()


def test_a_photo_taken_in_a_pause_gives_no_position(patient):
    Pause.objects.create(patient=patient, start=datetime(2024, 6, 1, tzinfo=UTC), end=timezone.now())
    assert store(patient, photo("2024:07:01 09:00:00", position=TOKYO)).lat is None
    assert store(patient, photo("2024:05:01 09:00:00", position=TOKYO)).lat == pytest.approx(TOKYO[0])


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "WEBP", "AVIF", "TIFF"])
def test_the_original_from_a_pause_keeps_its_picture_and_date_but_not_its_position(patient, kind):
    Pause.objects.create(patient=patient, start=datetime(2024, 6, 1, tzinfo=UTC))
    given = photo("2024:07:01 09:00:00", position=TOKYO, orientation=6, kind=kind).read()
    kept = store(patient, io.BytesIO(given)).file.read()
    before, after = (read_facts(io.BytesIO(data), "a") for data in (given, kept))
    assert before.lat
    assert after == replace(before, lat=None, lon=None)
    assert Image.open(io.BytesIO(kept)).tobytes() == Image.open(io.BytesIO(given)).tobytes()
    for minutes in (degrees * 60 for degrees in TOKYO):
        written = [struct.pack(f"{order}II", round(minutes * 5), 5) for order in "<>"]
        assert [any(one in data for one in written) for data in (given, kept)] == [True, False]
    assert not media_store(patient=patient, file=io.BytesIO(given), name="again")[1]


def test_a_clip_or_xmp_from_a_pause_loses_its_position_too(patient):
    Pause.objects.create(patient=patient, start=datetime(2024, 6, 1, tzinfo=UTC))
    clip = recording(tags={"creation_time": "2024-07-01T09:00:00Z", "location": "+35.6800+139.7600/"})
    scene().save(edited := io.BytesIO(), "JPEG", xmp=b'<a exif:GPSLatitude="35.6800N"><b:City>Tokyo</b:City></a>')
    for file in (clip, io.BytesIO(edited.getvalue())):
        kept = store(patient, file, "IMG_20240701_090000").file.read()
        assert read_facts(io.BytesIO(kept), "a").lat is None
        assert not re.search(b"35.68|Tokyo", kept)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP"])
def test_without_consent_an_original_with_no_coordinates_is_kept_byte_for_byte(patient, kind):
    consent_withdraw(patient=patient, purpose="location")
    typed, text = '<a photoshop:City="Évora"/>', PngImagePlugin.PngInfo()
    text.add_text("Description", "Our wedding")
    text.add_itxt("XML:com.adobe.xmp", typed)
    # Dark greys have the same bytes as digits and signs.
    dark = Image.frombytes("L", (16, 16), b"+35.6800+139.760" * 16)
    dark.save(scan := io.BytesIO(), kind, xmp=typed.encode(), pnginfo=text)
    assert store(patient, io.BytesIO(scan.getvalue())).file.read() == scan.getvalue()


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_png_from_a_pause_keeps_its_caption(patient, is_packed):
    Pause.objects.create(patient=patient, start=datetime(2024, 6, 1, tzinfo=UTC))
    text = PngImagePlugin.PngInfo()
    text.add_text("Description", "Our wedding")
    text.add_text("exif:GPSLatitude", "35/1, 68/1")
    text.add_itxt("XML:com.adobe.xmp", '<a exif:GPSLatitude="35.68N" b:City="Tokyo"/>', zip=is_packed)
    scene().save(given := io.BytesIO(), "PNG", pnginfo=text)
    kept = Image.open(store(patient, io.BytesIO(given.getvalue()), "IMG_20240701_090000").file).text
    assert kept["Description"] == "Our wedding"
    assert not re.search("35|Tokyo", str(kept))


def test_carers_hear_before_they_add_photos_that_the_places_will_be_lost(patient, as_carer):
    library, warning = reverse("dashboard:library", args=[patient.id]), "without the place"
    assert warning not in as_carer.get(library).text
    consent_withdraw(patient=patient, purpose="location")
    assert warning in as_carer.get(library).text


def test_a_track_gives_the_camera_its_zone_and_takes_it_back(patient):
    media, in_tokyo = store(patient), datetime(2024, 7, 1, tzinfo=UTC)
    at_home = media.start

    def track(at):
        return TOKYO if abs(at - in_tokyo) < timedelta(hours=2) else None

    for position_at, expected in ((track, in_tokyo), (lambda at: None, at_home)):
        assert expected in media_rezone(patient=patient, start=in_tokyo, end=in_tokyo, position_at=position_at)
        media.refresh_from_db()
        assert media.start == expected


def test_the_job_prepares_everything_past_a_broken_file(patient):
    default_storage.delete(store(patient).file.name)
    store(patient, photo()), store(patient, recording())
    run_until_idle(patient.id)
    made = {("photo", "thumb"), ("video", "thumb"), ("video", "large"), ("video", "play")}
    assert set(Copy.objects.values_list("media__kind", "size")) == made


def test_deleting_removes_every_file(patient, settings, django_capture_on_commit_callbacks):
    media = store(patient)
    copy_ensure(media, "thumb")
    with django_capture_on_commit_callbacks(execute=True):
        media_delete(media=[media])
    assert list(settings.MEDIA_ROOT.rglob("*.jpg")) == []
