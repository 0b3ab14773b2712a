"""Every format that can be read, in the order in which they are tried."""

from collections.abc import Callable
from typing import NamedTuple

from apps.core.errors import AppError
from apps.ingestion.readers import (
    calendar,
    facebook,
    geojson,
    geolife,
    google_photos,
    google_records,
    google_semantic,
    google_timeline,
    gpx,
    kml,
    messages,
    owntracks,
    phone_backup,
    position_table,
)
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import FixSink, Reading
from apps.ingestion.readers.walk import DAMAGE, is_our_fault


class Format(NamedTuple):
    name: str
    recognises: Callable[[Entry], bool]
    read: Callable[[Entry, Reading], None]


FORMATS = (
    Format("gpx", gpx.recognises, gpx.read),
    Format("kml", kml.recognises, kml.read),
    Format("sms-backup", phone_backup.recognises, phone_backup.read),
    Format("icalendar", calendar.recognises, calendar.read),
    Format("google-semantic", google_semantic.recognises, google_semantic.read),
    Format("google-timeline-android", google_timeline.recognises_android, google_timeline.read_android),
    Format("google-timeline-ios", google_timeline.recognises_ios, google_timeline.read_ios),
    Format("google-timeline-edits", google_records.recognises_edits, google_records.read_edits),
    Format("owntracks-json", owntracks.recognises_json, owntracks.read_json),
    Format("geojson", geojson.recognises, geojson.read),
    Format("google-records", google_records.recognises_records, google_records.read_records),
    Format("google-settings", google_records.recognises_settings, google_records.read_settings),
    Format("google-photos-sidecar", google_photos.recognises, google_photos.read),
    Format("google-photos-album", google_photos.recognises_album, google_photos.read_album),
    Format("facebook-posts", facebook.recognises_posts, facebook.read_posts),
    Format("facebook-album", facebook.recognises_album, facebook.read_album),
    Format("owntracks-rec", owntracks.recognises_rec, owntracks.read_rec),
    Format("geolife-plt", geolife.recognises, geolife.read),
    Format("csv", position_table.recognises, position_table.read),
)

# Why a file gave nothing, by its commonest reason for skipping.
_EXPLANATIONS = {
    messages.NO_TIME: messages.UNTIMED,
    messages.BAD_TIME: messages.ONLY_BAD_TIMES,
    messages.NO_POSITION: messages.ONLY_BAD_POSITIONS,
    messages.NOT_A_TRACK: messages.ONLY_WAYPOINTS,
    messages.OVERFULL_ROW: messages.ONLY_OVERFULL,
}


def entry_read(entry: Entry, sink: FixSink) -> Reading:
    """Reads one file. Whatever is wrong with it ends up in `problem`, beside what could be read."""
    reading = Reading(entry.name, sink, problem=entry.problem)
    if reading.problem:
        return reading
    try:
        if found := next((format for format in FORMATS if format.recognises(entry)), None):
            reading.format = found.name
            found.read(entry, reading)
        else:
            reading.problem = messages.UNKNOWN if entry.head_text else messages.EMPTY
    except AppError as error:
        reading.problem = str(error)
    except DAMAGE as error:
        if is_our_fault(error):
            raise
        reading.problem = messages.CUT_OFF
    reading.flush()
    if reading.skipped and not (reading.usable or reading.problem):
        reading.problem = _EXPLANATIONS.get(reading.skipped.most_common(1)[0][0], "")
    return reading
