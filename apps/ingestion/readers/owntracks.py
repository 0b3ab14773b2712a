"""OwnTracks Recorder's .rec files, and its messages as JSON."""

import io
import json
import re
from typing import Any

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, instant, text

_REC_LINE = re.compile(r"^\d{4}-\d\d-\d\dT\S+[ \t]+\S+[ \t]+\{", re.MULTILINE)


def recognises_rec(entry: Entry) -> bool:
    return '"_type"' in entry.head_text and bool(_REC_LINE.search(entry.head_text))


def read_rec(entry: Entry, reading: Reading) -> None:
    with io.TextIOWrapper(entry.open(), entry.encoding, "replace") as lines:
        for line in iter(lambda: lines.readline(limits.MB), ""):
            if not line.strip():
                continue
            try:
                _read_message(json.loads(line[line.index("{") :]), reading)
            except (ValueError, RecursionError) as error:
                reading.skip(messages.UNREADABLE)
                if not line.endswith("\n"):
                    raise AppError(messages.CUT_OFF) from error


def recognises_json(entry: Entry) -> bool:
    return {"_type", "tst"} <= entry.json_keys and "geometry" not in entry.json_keys


def read_json(entry: Entry, reading: Reading) -> None:
    wrapper = next((f"{key}.item" for key in ("locations", "data") if key in entry.json_keys), "")
    for _, message in json_items(entry, "item" if entry.head_text.startswith("[") else wrapper):
        _read_message(message, reading)


def _read_message(message: Any, reading: Reading) -> None:
    if dig(message, "_type") != "location":
        reading.skip(messages.NOT_A_POSITION)
        return
    get = message.get
    reading.add_point(instant(get("tst")), get("lat"), get("lon"), get("acc"), text(get("tid"), 60))
