import gzip
import json
from functools import partial
from io import BytesIO, StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from apps.core.errors import AppError
from apps.ingestion.readers.entry import Entry
from apps.wellbeing.readers.lines import entry_lines
from apps.wellbeing.readers.recording import recording_read
from tests.wellbeing.signals import FLAT, bno055_packets, dump, fall, still, table, walking

ACCEL = walking(4)
CLEAN = table(ACCEL)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(b",", b";").replace(b".", b","),
        b"Belt sensor\r\n\r\n" + table(ACCEL, header="Timestamp (s),Acc X,Acc Y,Acc Z").replace(b"\n", b"\r\n"),
        table(ACCEL / 9.80665),
        table(ACCEL / 9.80665 * 1000),
    ],
    ids=["decimal commas", "title and other headings", "in g", "in mg"],
)
def test_a_table_as_people_save_it_reads_the_same(data):
    found = recording_read(data).motion
    assert found.accel == pytest.approx(ACCEL, abs=0.01)
    assert found.time_s[-1] == pytest.approx(3.98)


@pytest.mark.parametrize(
    ("stamp", "clock", "written"),
    [
        (lambda n: 20 * n, "elapsed", "20"),
        (lambda n: 1_750_000_000_000 + 20 * n, "unix", "1750000000020"),
        (lambda n: f"2025-06-17T12:00:{n / 50:06.3f}+01:00", "zoned", "2025-06-17T11:00:00.020+00:00"),
        (lambda n: f"2025-06-17 12:00:{n / 50:06.3f}", "local", "2025-06-17T12:00:00.020"),
    ],
)
def test_times_keep_the_files_own_base(stamp, clock, written):
    recording = recording_read(("time,ax,ay,az\n" + "".join(f"{stamp(n)},0.1,0.2,9.8\n" for n in range(99))).encode())
    assert (recording.clock, recording.time_text(recording.motion.time_s[1])) == (clock, written)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (table(ACCEL - still(4)), "gravity"),
        (table(0.55 * (ACCEL - still(4))), "gravity"),
        (b"time,ax,ay,az\n" + b"".join(b"%d,0,0,9.8\n" % n for n in range(50)), "fits no rate"),
        (b"time,lat,lon\n1,2,3\n", "no column named"),
        (b"time,ax,ay,az\n", "too few rows"),
        (("\uff11," * 18 + "1\n").encode() * 3, "no column named"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(data, cause):
    with pytest.raises(AppError, match=cause):
        recording_read(data)


@pytest.mark.parametrize(("between", "after"), [(" ", "\n"), (", ", ", "), ("\n", "\n"), ("\t", "\r\n")])
def test_a_dump_counts_lost_packets_across_the_wrap(between, after):
    packets = np.delete(bno055_packets(ACCEL, first=100), [27, 28, 29, 156], axis=0)
    recording = recording_read(dump(packets, between, after))
    assert (recording.lost_packets, recording.motion.time_s[-1]) == (4, pytest.approx(3.99))
    assert recording.motion.accel[:20:2] == pytest.approx(ACCEL[:10], abs=0.006)


def test_a_dump_may_start_and_end_in_mid_packet_but_not_slip():
    stream = bno055_packets(ACCEL).ravel()
    assert recording_read(dump([stream[7:-5]])).motion.accel[1] == pytest.approx(ACCEL[1], abs=0.006)
    with pytest.raises(AppError, match="near packet 201"):
        recording_read(dump([np.delete(stream, 19 * 200 + 3)]))


def test_the_command_prints_the_good_files_and_fails_for_the_bad(tmp_path):
    good, bad, output = tmp_path / "good.csv.gz", tmp_path / "cut.csv.gz", StringIO()
    good.write_bytes(gzip.compress(table(fall(rest_s=10), start_s=500)))
    bad.write_bytes(gzip.compress(table(still(30, FLAT)))[:900])
    with pytest.raises(CommandError, match=r"cut\.csv\.gz: .*damaged"):
        call_command("activity", "--worn", "wrist", str(bad), str(good), stdout=output)
    header, *rows = output.getvalue().splitlines()
    assert header == "file,start,end,activity"
    assert f"{good},510.00,512.00,fall" in rows


def lines_in(text):
    return [line.tolist() for line in entry_lines(Entry("route", partial(BytesIO, text.encode()), len(text)))]


@pytest.mark.parametrize(
    "text",
    [
        '<gpx xmlns="g"><wpt lat="5" lon="5"/><rte><rtept lat="1" lon="2"/><rtept lat="1.01" lon="2"/></rte></gpx>',
        '<gpx><trk><trkseg/><trkseg><trkpt lat="1" lon="2"/><trkpt lat="1.01" lon="2"/></trkseg></trk></gpx>',
        "<kml><LineString><coordinates>2,1,0\n2, 1.01, 0</coordinates></LineString></kml>",
        json.dumps({"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[2, 1], [2, 1.01, 7]]}}),
        "Longitude;Latitude\n2,0;1,0\n\n2,0;1,01\n",
    ],
)
def test_a_route_is_read_from_any_format(text):
    assert lines_in(text) == [[[1, 2], [1.01, 2]]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("<gpx><rte>", "cut off"), ("<gpx/>", "two different points"), ("lat,lon\n1,2\n40,2", "200 km"), (" ", "empty")],
)
def test_a_bad_route_is_refused_with_its_cause(text, cause):
    with pytest.raises(AppError, match=cause):
        lines_in(text)
