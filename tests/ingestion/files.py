"""Small files of each format, made on the spot. Each holds the same three fixes unless told otherwise."""

import io
import json
import zipfile
from datetime import UTC, datetime
from functools import partial

from django.core.files.base import ContentFile

from apps.core.fixes import Fixes
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.registry import entry_read
from apps.ingestion.readers.walk import unpack
from apps.ingestion.uploads import import_create
from workers.runner import run_until_idle

T0 = int(datetime(2024, 5, 29, 18, 40, tzinfo=UTC).timestamp())
POINTS = [(T0, 38.7101, -9.1402), (T0 + 60, 38.7103, -9.1404), (T0 + 120, 38.7105, -9.1406)]


def iso(time_s):
    return datetime.fromtimestamp(time_s, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def e7(degrees):
    return round(degrees * 1e7)


def gpx(points=POINTS):
    body = "".join(f'<trkpt lat="{a}" lon="{o}"><ele>3</ele><time>{iso(t)}</time></trkpt>' for t, a, o in points)
    return f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{body}</trkseg></trk></gpx>'


def csv(points=POINTS):
    return "time,lat,lon\n" + "".join(f"{iso(t)},{a},{o}\n" for t, a, o in points)


def records(points=POINTS, **more):
    rows = [{"latitudeE7": e7(a), "longitudeE7": e7(o), "timestamp": iso(t), **more} for t, a, o in points]
    return json.dumps({"locations": rows})


def semantic(points=POINTS):
    path = [{"latE7": e7(a), "lngE7": e7(o), "timestampMs": str(t * 1000)} for t, a, o in points]
    place = {"latitudeE7": e7(38.72), "longitudeE7": e7(-9.15), "name": "Café Central", "address": "Rua A\nLisboa"}
    visit = {"location": place, "duration": {"startTimestamp": iso(T0 + 600), "endTimestamp": iso(T0 + 4200)}}
    return json.dumps(
        {"timelineObjects": [{"activitySegment": {"simplifiedRawPath": {"points": path}}}, {"placeVisit": visit}]}
    )


def android():
    *on_path, (time_s, lat, lon) = POINTS
    path = [{"point": f"{a}°, {o}°", "time": iso(t)} for t, a, o in on_path]
    place = {"semanticType": "INFERRED_HOME", "placeLocation": {"latLng": "38.72°, -9.15°"}}
    visit = {"startTime": iso(T0), "endTime": iso(T0 + 600), "visit": {"topCandidate": place}}
    signals = [{"wifiScan": {}}, {"position": {"LatLng": f"{lat}, {lon}", "timestamp": iso(time_s)}}]
    return json.dumps({"rawSignals": signals, "semanticSegments": [{"timelinePath": path}, visit]})


def ios():
    path = [{"point": f"geo:{a},{o}", "durationMinutesOffsetFromStartTime": str((t - T0) // 60)} for t, a, o in POINTS]
    return json.dumps([{"startTime": "2024-05-29T19:40:00+01:00", "timelinePath": path}])


def edits():
    positions = [
        {"point": {"latE7": e7(a), "lngE7": e7(o)}, "timestamp": iso(t), "accuracyMm": 12000} for t, a, o in POINTS
    ]
    return json.dumps({"timelineEdits": [{"rawSignal": {"signal": {"position": one}}} for one in positions]})


def kml():
    times = "".join(f"<when>{iso(t)}</when>" for t, _, _ in POINTS)
    coords = "".join(f"<gx:coord>{o} {a} 0</gx:coord>" for _, a, o in POINTS)
    return f'<kml xmlns:gx="http://www.google.com/kml/ext/2.2"><Placemark><gx:Track>{times}{coords}</gx:Track></Placemark></kml>'


def features():
    return [
        {"geometry": {"type": "Point", "coordinates": [str(o), a]}, "properties": {"time": t}} for t, a, o in POINTS
    ]


def geojson_line():
    line = {"type": "LineString", "coordinates": [[o, a] for _, a, o in POINTS]}
    return json.dumps({"geometry": line, "properties": {"coordTimes": [iso(t) for t, _, _ in POINTS]}})


def owntracks():
    return [{"_type": "location", "tst": t, "lat": a, "lon": o} for t, a, o in POINTS]


def plt():
    rows = "".join(f"{a},{o},0,-777,1.5,{iso(t)[:10]},{iso(t)[11:19]}\r\n" for t, a, o in POINTS)
    return (
        "Geolife trajectory\r\nWGS 84\r\nAltitude is in Feet\r\nReserved 3\r\n0,2,255,My Track,0,0,2,8\r\n0\r\n" + rows
    )


TRACKS = [
    ("gpx", gpx()),
    ("csv", csv()),
    ("kml", kml()),
    ("google-records", records()),
    ("google-semantic", semantic()),
    ("google-timeline-android", android()),
    ("google-timeline-ios", ios()),
    ("google-timeline-edits", edits()),
    ("geojson", json.dumps({"type": "FeatureCollection", "features": features()})),
    ("geojson", json.dumps({"locations": features()})),
    ("geojson", "\n".join(map(json.dumps, features()))),
    ("geojson", geojson_line()),
    ("owntracks-rec", "".join(f"2020-01-01T00:00:00Z\t*   \t{json.dumps(one)}\n" for one in owntracks())),
    ("owntracks-json", json.dumps(owntracks())),
    ("geolife-plt", plt()),
]


def ics(*events, header=""):
    body = "".join(f"BEGIN:VEVENT\n{event.strip()}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{header}{body}END:VCALENDAR\n".replace("\n", "\r\n")


def as_bytes(content):
    return (
        content.encode() if isinstance(content, str) else content if isinstance(content, bytes) else content.getvalue()
    )


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, as_bytes(content))
    return file.getvalue()


def entry_of(content, name="a file"):
    data = as_bytes(content)
    return Entry(name, partial(io.BytesIO, data), len(data))


def read(content):
    """The reading of the one file in `content`, and its fixes in order."""
    parts = []
    (reading,) = (entry_read(entry, lambda device, fixes: parts.append(fixes)) for entry in unpack(entry_of(content)))
    return reading, Fixes.join(parts).tidy()


def points_of(fixes):
    return [
        (t, round(a, 6), round(o, 6))
        for t, a, o in zip(*(column.tolist() for column in fixes.columns[:3]), strict=True)
    ]


LATER_STAGES = ["wellbeing.check_outings", "events.name_places", "routines.find", "questions.ask", "media.prepare"]


def settle(patient):
    run_until_idle(patient.id, leave=LATER_STAGES)


def imported(patient, files):
    origin = import_create(patient=patient, files=[ContentFile(as_bytes(data), name) for name, data in files.items()])
    settle(patient)
    origin.refresh_from_db()
    return origin
