import io
import random
import struct
import zlib
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from PIL.ExifTags import GPS, Base
from PIL.TiffImagePlugin import IFDRational

from apps.core.errors import AppError
from apps.media.algorithms.facts import Hints, read_facts
from apps.media.algorithms.formats import sniff
from tests.media.samples import photo, recording

TOKYO = (35.68, 139.76)


def taken(file, name="photo.jpg", hints=None):
    moment = read_facts(file, name, hints).moment("Europe/London")
    return moment and (moment.at.isoformat() if moment.precision == "exact" else f"{moment.at.date()}")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "WEBP", "TIFF", "AVIF"])
def test_time_and_position_are_read_whatever_the_name(kind):
    facts = read_facts(photo("2021:04:11 15:47:53", "-03:00", (-34.6, -58.4), kind=kind), "notes.txt")
    assert (facts.lat, facts.lon) == pytest.approx((-34.6, -58.4))
    assert facts.moment("UTC").at.isoformat() == "2021-04-11T15:47:53-03:00"
    assert facts.moment("UTC").zone == "America/Argentina/Buenos_Aires"


def test_camera_time_without_offset_is_local_to_the_position_else_to_home():
    assert taken(photo("2024:07:01 09:00:00", position=TOKYO)) == "2024-07-01T09:00:00+09:00"
    assert taken(photo("2024:07:01 09:00:00")) == "2024-07-01T09:00:00+01:00"


@pytest.mark.parametrize("offset", ["-05:00", "+05:30"])
def test_an_offset_alone_keeps_the_local_hour_abroad(offset):
    assert taken(photo("2024:07:01 23:00:00", offset)) == f"2024-07-01T23:00:00{offset}"


@pytest.mark.parametrize(("gps_day", "hour"), [("2024:07:01", 17), ("2024-07-01", 17), ("2024:07:03", 9)])
def test_gps_time_corrects_a_camera_left_on_home_time_unless_the_clocks_are_far_apart(gps_day, hour):
    gps = {GPS.GPSDateStamp: gps_day, GPS.GPSTimeStamp: (7.0, 59.0, 56.0)}
    assert taken(photo("2024:07:01 09:00:00", position=TOKYO, gps=gps)) == f"2024-07-01T{hour:02}:00:00+09:00"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-01-02 03:04:05", "2024-01-02T03:04:05+00:00"),
        ("2024/1/2 3:04 PM", "2024-01-02T15:04:00+00:00"),
        ("2024:01:02 03:04:05\0\0", "2024-01-02T03:04:05+00:00"),
        ("2024:01:02 24:04:05", "2024-01-02T00:04:05+00:00"),
        ("2024:01:02T03:04:05.120Z", "2024-01-02T03:04:05+00:00"),
        ("2024:01:02   :  :  ", "2024-01-02"),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("2023:02:30 10:00:00", None),
        ("1970:01:01 00:00:07", None),
        ("2000:01:01 00:13:00", None),
        ("2999:01:02 10:00:00", None),
        ("01/02/2024 10:00", None),
        ("22/01/2024 10:00", "2024-01-22T10:00:00+00:00"),
        ("1.22.2024 10:00", "2024-01-22T10:00:00+00:00"),
    ],
)
def test_odd_dates_are_repaired_only_if_certain(written, expected):
    assert taken(photo(written)) == expected


def test_the_last_edit_is_not_the_capture_time():
    assert taken(photo(tags={Base.DateTime: "2024:01:02 03:04:05"})) is None


@pytest.mark.parametrize("value", [(0.0, 0.0, 0.0), (IFDRational(0, 0),) * 3, (200.0, 0.0, 0.0)])
def test_zeroed_gps_is_no_position(value):
    facts = read_facts(photo(gps={GPS.GPSLatitude: value, GPS.GPSLongitude: value}), "a.jpg")
    assert (facts.lat, facts.lon) == (None, None)


@pytest.mark.parametrize(
    ("name", "expected", "origin"),
    [
        ("PXL_20240702_030405678.NIGHT.jpg", "2024-07-02T04:04:05+01:00", "camera"),
        ("Camera/IMG_20240702_030405.jpg", "2024-07-02T03:04:05+01:00", "camera"),
        ("00001_BURST20240702030405.jpg", "2024-07-02T03:04:05+01:00", "camera"),
        ("IMG-20240702-WA0007.jpg", "2024-07-02", "received"),
        ("WhatsApp Image 2024-07-02 at 3.04.05 PM.jpeg", "2024-07-02T15:04:05+01:00", "received"),
        ("WhatsApp Bild 2024-07-02 um 03.04.05.jpg", "2024-07-02T03:04:05+01:00", "received"),
        ("signal-2024-07-02-030405.jpg", "2024-07-02T03:04:05+01:00", "received"),
        ("Screenshot_2024-07-02-03-04-05-678_app.jpg", "2024-07-02T03:04:05+01:00", "screenshot"),
        ("Wedding 1968-06-15.jpg", "1968-06-15", "unknown"),
        ("Scandinavia 2011-06-15.jpg", "2011-06-15", "unknown"),
        ("Scan_20240702.jpg", None, "scan"),
        ("2020-01-05/IMG_1234.jpg", None, "unknown"),
        ("20110615-1234-4abc-8def-0123456789ab.jpg", None, "unknown"),
        ("01-02-2024.jpg", None, "unknown"),
    ],
)
def test_names(name, expected, origin):
    assert (taken(photo(), name), read_facts(photo(), name).origin) == (expected, origin)


@pytest.mark.parametrize("tags", [{Base.Model: "CanoScan LiDE 300"}, {Base.Software: "Google PhotoScan"}])
def test_a_scan_has_neither_the_day_nor_the_place_of_scanning(tags):
    facts = read_facts(photo("2024:07:01 09:00:00", position=TOKYO, tags=tags), "a.jpg")
    assert (facts.origin, facts.clock, facts.lat) == ("scan", None, None)
    assert taken(photo("1975:07:01 09:00:00", tags=tags)) == "1975-07-01T09:00:00+01:00"


def test_a_sidecar_fills_gaps_and_corrects_but_yields_to_a_camera_offset():
    hints = Hints(datetime(2024, 7, 1, 3, tzinfo=UTC), *TOKYO)
    assert taken(photo("2024:07:01 09:00:00"), hints=hints) == "2024-07-01T12:00:00+09:00"
    assert taken(photo("2024:07:01 09:00:00", "+09:00"), hints=hints) == "2024-07-01T09:00:00+09:00"
    assert taken(photo("2011:07:01 09:00:00", "+09:00"), hints=hints) == "2024-07-01T12:00:00+09:00"
    assert read_facts(photo(position=TOKYO), "a.jpg", Hints(lat=0, lon=0)).lat == pytest.approx(TOKYO[0])


def test_a_video_tells_its_time_place_length_and_upright_size():
    tags = {"creation_time": "2024-07-01T03:00:00Z", "location": "+35.6800+139.7600/"}
    facts = read_facts(recording(tags=tags, rotation=-90), "clip")
    assert (facts.format.kind, facts.width, facts.height, facts.lat, facts.lon) == ("video", 64, 96, *TOKYO)
    assert facts.moment("UTC").at.isoformat() == "2024-07-01T12:00:00+09:00"
    assert facts.duration_s == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("text", ["time,lat".encode("utf-16"), b"<svg onload='x'/>", b"BMW trip,1,2", b"#EXTM3U\n"])
def test_text_is_not_media(text):
    assert sniff(text) is None


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF"])
def test_a_cut_off_picture_is_refused(kind):
    with pytest.raises(AppError, match="cut off"):
        read_facts(io.BytesIO(photo(kind=kind).read()[:-40]), "a")


def test_a_motion_photo_with_a_video_after_the_picture_is_whole():
    assert read_facts(io.BytesIO(photo().read() + recording().read()), "a.jpg").width == 96


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("side", [12_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = photo(kind="PNG").read()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(AppError, match="megapixels"):
        read_facts(io.BytesIO(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]), "a.png")


@pytest.mark.filterwarnings("ignore")
def test_damage_never_crashes_the_reader():
    chance, read = random.Random(1), 0
    originals = [photo("2024:07:01 09:00:00", "+09:00", TOKYO, kind=k).read() for k in ("JPEG", "PNG", "TIFF")]
    for original in originals * 100:
        data = bytearray(original)
        for _ in range(4):
            data[chance.randrange(min(300, len(data)))] = chance.randrange(256)
        with suppress(AppError):
            read += bool(read_facts(io.BytesIO(data), "a").moment("UTC"))
    assert read > 20
