import json
import math
from base64 import b64decode
from urllib.parse import parse_qs, parse_qsl, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.ingestion.live.protocols import PROTOCOLS
from apps.ingestion.live.protocols.base import Credential, Message

T = 1_700_000_000
ISO = "2023-11-14T22:13:20Z"
POINT = (T, 10.5, 20.25, 12)


def read(kind, body=b"", query=""):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return PROTOCOLS[kind].read(Message(body, dict(parse_qsl(query)), T + 60))


def feature(**properties):
    return {"geometry": {"coordinates": [20.25, 10.5]}, "properties": {"horizontal_accuracy": 12, **properties}}


COORDS = {"latitude": 10.5, "longitude": 20.25, "accuracy": 12}


@pytest.mark.parametrize(
    ("kind", "body", "query"),
    [
        ("owntracks", {"_type": "location", "lat": 10.5, "lon": 20.25, "tst": T, "acc": 12, "batt": 40}, ""),
        ("overland", {"locations": [feature(timestamp="2023-11-14T15:13:20-0700", battery_level=0.4)]}, ""),
        ("traccar", b"", f"id=1&lat=10.5&lon=20.25&timestamp={T}&accuracy=12&batt=40"),
        ("traccar", b"", "location=10.5,20.25&timestamp=2023-11-14 22:13:20&accuracy=12&batt=40"),
        ("traccar", b"", "lat=10.5&lon=20.25&timestamp=2023-11-15T00:13:20+02:00&accuracy=12&batt=40"),
        ("traccar", f"lat=10.5&lon=20.25&timestamp={T}000&accuracy=12&batt=40".encode(), ""),
        ("traccar", {"location": {"timestamp": ISO, "coords": COORDS, "battery": {"level": 0.4}}}, ""),
        ("traccar", [{"lat": 10.5, "lon": 20.25, "timestamp": T, "accuracy": 12, "batt": 40}], ""),
        ("gpslogger", b"", f"lat=1.05E1&lon=20.25&timestamp={T}&accuracy=12.0&batt=40.0&charge=false"),
    ],
)
def test_every_shape_gives_the_same_fix(kind, body, query):
    report = read(kind, body, query)
    assert (report.points, report.battery_percent, report.charging) == ([POINT], 40, False)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("owntracks", b""),
        ("owntracks", b"[" * 100_000),
        ("owntracks", {"_type": "waypoint", "lat": 10.5, "lon": 20.25, "tst": T}),
        ("owntracks", {"_type": "location", "lat": 0, "lon": 0, "tst": T}),
        ("owntracks", {"_type": "location", "lat": 10.5, "lon": 20.25, "tst": 0}),
        ("owntracks", {"_type": "location", "lat": 10.5, "lon": 20.25, "tst": T * 2}),
        ("overland", {"locations": [{"properties": {"action": "paused", "timestamp": ISO}}]}),
        ("overland", {"locations": [feature(type="trip", timestamp=ISO)]}),
        ("traccar", b"id=1&batt=40"),
        ("traccar", b"lat=10.5&lon=20.25&valid=false"),
        ("traccar", {"location": {"timestamp": ISO}}),
    ],
    ids=range(11),
)
def test_messages_that_are_not_fixes(kind, body):
    assert read(kind, body).points == []


def test_zero_accuracy_is_unknown():
    assert math.isnan(read("gpslogger", query=f"lat=1&lon=2&timestamp={T}&accuracy=0.0").points[0][3])


def test_an_overland_visit_is_timed_by_its_arrival_and_not_by_its_report():
    visit = feature(action="visit", arrival_date=ISO, departure_date=None, timestamp="2023-11-14T22:14:00Z")
    assert read("overland", {"locations": [visit]}).points == [POINT]


def test_the_owntracks_link_survives_url_decoding():
    link = PROTOCOLS["owntracks"].setup_link(Credential("https://a.example/in/?~~~>>>", "name", "secret"))
    configuration = json.loads(b64decode(parse_qs(urlsplit(link).query)["inline"][0], validate=True))
    assert (configuration["mode"], configuration["password"]) == (3, "secret")
    assert configuration["locatorDisplacement"] < 300


KEYS = "_type lat lon tst acc batt bs locations location geometry coordinates properties timestamp coords battery"
LEAVES = (
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4) | st.sampled_from(["location", T])
)
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(JSON | st.binary())
def test_no_body_raises(body):
    for kind in PROTOCOLS:
        assert (abs(read(kind, body).fixes().lat) <= 90).all()
