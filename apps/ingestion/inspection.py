"""What a file holds, without storing any of it."""

import io
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.calendar import occurrences
from apps.ingestion.readers.collection import Collection, Picture
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.walk import path_entries
from apps.ingestion.report import Report
from apps.media.algorithms.facts import read_facts


def path_inspect(path: str, zone: str) -> dict[str, Any]:
    """`zone` is for camera clocks in photos that have no position. Repeats are counted."""
    report, photos = Report(), []
    collection = Collection(list(path_entries(Path(path), path)))
    for reading in collection.readings(lambda entry: lambda device, fixes: None):
        _count(reading, report)
    for picture in collection.pictures():
        try:
            if picture.unwanted:
                report.skipped[picture.unwanted] += 1
            else:
                photos.append(_photo(picture, zone, report))
        except AppError as error:
            report.skipped[messages.BAD_PICTURE] += 1
            report.problem(picture.entry.name, str(error))
    if not (report.formats or report.problems):
        report.problem(path, messages.NOTHING_FOUND)
    has_history = report.kept["fixes"] or report.kept["visits"]
    return {
        "file": path,
        "format": "+".join(sorted(report.formats)) or None,
        **{kind: report.kept[kind] for kind in ("fixes", "visits", "plans", "posts", "exchanges")},
        "photos": photos,
        "skipped": report.skipped.total(),
        "skipped_because": dict(+report.skipped),
        "first": _iso(report.first_s),
        "last": _iso(report.last_s),
        "remarks": sorted(report.remarks),
        "problems": [one for one in report.problems if not (has_history and one["message"] == messages.NO_HISTORY)],
    }


def _count(reading: Reading, report: Report) -> None:
    report.skipped += reading.skipped
    report.kept += Counter(
        fixes=reading.fixes, visits=len(reading.visits), posts=len(reading.posts), exchanges=len(reading.exchanges)
    )
    report.cover(reading.first_s, reading.last_s)
    report.remarks |= {reading.remark} - {""}
    try:
        for plan in occurrences(reading.calendar, UTC, report.skipped) if reading.calendar else ():
            report.skipped[messages.CANCELLED] += plan.cancelled
            report.kept["plans"] += not plan.cancelled
            report.cover(plan.start.timestamp())
    except AppError as error:
        reading.problem = str(error)
    if reading.format:
        report.formats[reading.format] += 1
    if reading.problem:
        report.problem(reading.name, reading.problem)
    elif not reading.format:
        report.skipped[messages.OTHER_FILE] += 1


def _photo(picture: Picture, zone: str, report: Report) -> dict[str, Any]:
    with picture.opened() as stream:
        # Seeking backwards inside an archive unpacks the file afresh.
        small = io.BytesIO(stream.read()) if picture.entry.inner_path and picture.entry.size < 64 * limits.MB else None
        facts = read_facts(small or stream, picture.name, picture.hints)
    moment = facts.moment(zone)
    report.formats[facts.format.name] += 1
    report.cover(moment.at.timestamp() if moment else None)
    return {
        "name": picture.name,
        "taken_at": moment.at.isoformat() if moment else None,
        "precision": moment.precision if moment else None,
        "lat": facts.lat,
        "lon": facts.lon,
    }


def _iso(time_s: float | None) -> str | None:
    return None if time_s is None else datetime.fromtimestamp(time_s, UTC).isoformat()
