import gzip
import io
import json
import tarfile

import numpy as np
import pytest

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages, streams
from apps.ingestion.readers.collection import Collection
from apps.ingestion.readers.records import Sidecar
from apps.ingestion.readers.sidecars import Sidecars
from apps.ingestion.readers.tracks import path_track
from tests.ingestion import files
from tests.ingestion.files import POINTS, T0, TRACKS, entry_of, iso, points_of, read, zipped

each_format = pytest.mark.parametrize(("name", "content"), TRACKS, ids=[name for name, _ in TRACKS])


@each_format
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_is_known_by_its_content_alone(name, content, encoding):
    reading, fixes = read(content.encode(encoding))
    assert (reading.format, reading.problem, points_of(fixes)) == (name, "", POINTS)


@each_format
def test_a_file_cut_anywhere_yields_no_wrong_fix(name, content):
    # A table that ends within its last cell looks whole.
    for length in range(0, len(content), 7) if name != "csv" else (20, 40, 60, 80):
        assert set(points_of(read(content[:length])[1])) <= set(POINTS)


@pytest.mark.parametrize(
    "content", [files.gpx()[:-40], files.records()[:-20], files.kml()[:-50], files.csv()[:-12], files.plt()[:-9]]
)
def test_a_file_cut_off_in_mid_record_says_so_and_keeps_the_rest(content):
    reading, fixes = read(content)
    assert (reading.problem, points_of(fixes)) == (messages.CUT_OFF, POINTS[:2])


def test_gpx_with_empty_segments_untimed_points_and_an_undeclared_prefix():
    odd = '<trkseg/><trkseg><trkpt lat="1" lon="1"><x:hr>3</x:hr></trkpt><trkpt lat="0" lon="0"/></trkseg><trkseg>'
    reading, fixes = read('\n<?xml version="1.0"?>' + files.gpx().replace("<trkseg>", odd))
    assert (reading.problem, points_of(fixes)) == ("", POINTS)
    assert reading.skipped == {messages.NO_TIME: 1, messages.NO_POSITION: 1}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ('<gpx><trk><trkseg><trkpt lat="1" lon="1"/></trkseg></trk></gpx>', messages.UNTIMED),
        ('<gpx><rte><rtept lat="1" lon="1"/></rte></gpx>', messages.ONLY_WAYPOINTS),
        (
            "<kml><Placemark><LineString><coordinates>1,1 2,2</coordinates></LineString></Placemark></kml>",
            messages.ONLY_WAYPOINTS,
        ),
        (files.gpx([(0, 1, 1)]), messages.ONLY_BAD_TIMES),
        (files.csv([(T0, 0, 0), (T0, 91, 1)]), messages.ONLY_BAD_POSITIONS),
        ('<!DOCTYPE gpx [<!ENTITY a "b">]><gpx>&a;</gpx>', messages.ENTITIES),
        ("  \n", messages.EMPTY),
        ("Dear diary", messages.UNKNOWN),
        (zipped({"a.gpx": files.gpx()})[:-30], messages.BROKEN_ARCHIVE),
    ],
)
def test_a_useless_file_is_told_why(content, problem):
    assert read(content)[0].problem == problem


def test_records_with_overflow_milliseconds_and_gaps():
    rows = [{"latitudeE7": 4189967296, "longitudeE7": 10, "timestampMs": f"{T0}500", "accuracy": -1}, {}, 7]
    reading, fixes = read(json.dumps({"locations": rows}))
    assert points_of(fixes) == [(T0 + 0.5, -10.5, 0.000001)]
    assert np.isnan(fixes.accuracy_m[0])
    assert reading.skipped.total() == 2


def test_visits_come_with_their_names_and_labels():
    (named,), (home,) = read(files.semantic())[0].visits, read(files.android())[0].visits
    assert (named.name, named.address, named.end_s - named.start_s) == ("Café Central", "Rua A, Lisboa", 3600)
    assert (home.label, home.lat, home.lon) == ("home", 38.72, -9.15)
    assert set(read(files.edits())[1].accuracy_m) == {12}


def test_a_kml_point_with_a_span_is_a_visit_under_its_own_name():
    span = f"<TimeSpan><begin>{iso(T0)}</begin><end>{iso(T0 + 900)}</end></TimeSpan>"
    point = "<Point><coordinates>-9.1,38.7,0</coordinates></Point>"
    kmz = zipped(
        {"doc.kml": f"<kml><name>Folder</name><Placemark>{span}{point}</Placemark></kml>", "files/pin.png": ""}
    )
    (visit,) = read(kmz)[0].visits
    assert (visit.name, visit.lat, visit.end_s) == ("", 38.7, T0 + 900)


@each_format
def test_records_may_straddle_chunks(name, content, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 13)
    assert points_of(read(content)[1]) == POINTS


@pytest.mark.parametrize("chunk_bytes", [300, 1000, 5000])
def test_a_long_gpx_is_read_alike_in_any_chunks(chunk_bytes, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", chunk_bytes)
    points = [(T0 + n, 1 + n / 1000, 2.0) for n in range(200)]
    content = (
        files.gpx(points).replace(f"<time>{iso(T0 + 70)}</time>", "").replace(iso(T0 + 90), "2024-05-29T19:41:30+01:00")
    )
    content = content.replace('<trkpt lat="1.15"', '</trkseg></trk><wpt/><trk><trkseg/><trkseg><trkpt lat="1.15"')
    reading, fixes = read(content)
    assert points_of(fixes) == [(t, round(lat, 6), lon) for t, lat, lon in points if t != T0 + 70]
    assert (reading.fixes, reading.skipped) == (199, {messages.NO_TIME: 1, messages.NOT_A_TRACK: 1})


def test_archives_within_archives_and_clutter():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("./Historique des positions/données")
        member.size = len(data := files.records().encode())
        archive.addfile(member, io.BytesIO(data))
    for content in (
        packed,
        gzip.compress(data),
        zipped({"a.zip": zipped({"b": data}), "__MACOSX/a": "x", "d/._b": "x"}),
    ):
        assert points_of(read(content)[1]) == POINTS


@pytest.mark.parametrize(
    ("limit", "content", "words"),
    [
        ({"MAX_ENTRIES": 2}, zipped(dict.fromkeys("abc", "x")), "more than 2 files"),
        ({"RATIO_FREE_BYTES": 10}, zipped({"a": " " * 2_000_000}), "times its own size"),
        ({"RATIO_FREE_BYTES": 10}, gzip.compress(b'{"locations":[' + b"     " * 400_000), "times its own size"),
        ({"MAX_LISTING_BYTES": 100}, zipped(dict.fromkeys("abc", "x")), "more than 200,000 files"),
        ({"MAX_FILE_BYTES": 10}, files.gpx(), "larger than"),
        ({"MAX_TABLE_BYTES": 10}, zipped({"xl/workbook.xml": ""}), "at most"),
        ({"MAX_RECORD_BYTES": 100_000}, '{"locations":[{"a":"' + "x" * 400_000, "One record"),
        ({"MAX_RECORD_BYTES": 100_000}, "<gpx>" + "<a/>" * 100_000, "One record"),
        ({}, zipped({"a": zipped({"b": zipped({"c": zipped({"d": "x"})})})}), "nested more than 3"),
        ({}, '{"locations":' + "[" * 100_000, "nested more than 500"),
    ],
    ids=range(10),
)
def test_limits_refuse_by_name(limit, content, words, monkeypatch):
    for name, value in limit.items():
        monkeypatch.setattr(limits, name, value)
    assert words in read(content)[0].problem


def test_a_tablet_and_a_phone_in_one_export_give_one_track(tmp_path):
    phone = [(T0 + 60 * n, 38.7 + 0.001 * min(n, 10), -9.1) for n in range(60)]
    tablet = [(T0 + 60 * n + 30, 38.7, -9.1) for n in range(59)]
    rows = [json.loads(files.records(points, deviceTag=tag))["locations"] for tag, points in enumerate([phone, tablet])]
    (tmp_path / "export").write_text(json.dumps({"locations": rows[0] + rows[1]}))
    assert set(path_track(tmp_path).fixes.between(T0 + 600, T0 + 4000).lat) == {38.71}
    with pytest.raises(AppError, match="No such file"):
        path_track(tmp_path / "absent")


LONG = "a very long name that Google will not keep whole.jpg"


@pytest.mark.parametrize(
    ("picture", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.supple.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supple(1).json"),
        ("b(1).jpg", "b(1).jpg.json"),
        ("a-modifie\u0301.jpg", "a.jpg.json"),
        ("a-edited(1).jpg", "a.jpg(1).json"),
        ("c.jpg", "c.json"),
        ("d.MP4", "d.HEIC.json"),
        (LONG, LONG[:46] + ".json"),
    ],
)
def test_a_picture_finds_its_own_sidecar(picture, sidecar):
    sidecars = Sidecars()
    for name in ("a.jpg(2).json", "ab.jpg.json", "a.png.json", sidecar):
        sidecars.add_beside(f"Takeout 2/Photos from 2020/{name}", Sidecar(title=name))
    assert sidecars.find(f"Takeout/Photos from 2020/{picture}").title == sidecar
    assert sidecars.find(f"Takeout/Photos from 2021/{picture}") is None


def test_facebook_in_html_is_told_to_choose_json():
    collection = Collection([entry_of(zipped({"posts/your_posts_1.html": "<html></html>"}))])
    assert [reading.problem for reading in collection.readings(lambda entry: None)] == [messages.FACEBOOK_HTML]
