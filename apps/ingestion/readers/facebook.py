"""Posts and albums from Facebook's "download your information", in JSON."""

import re
from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.google_photos import coordinates, names
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Post, Sidecar
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, instant, is_plausible, items, text

_ALBUM_LISTS = ("other_photos_v2", "videos_v2", "photos")
_MENTION = re.compile(r"@\[\d+:\d+:([^\]]*)\]")


def recognises_posts(entry: Entry) -> bool:
    keys = entry.json_keys
    is_list = entry.head_text.startswith("[") or "status_updates_v2" in keys
    has_content = "post" in keys or ("attachments" in keys and bool(keys & {"media", "place"}))
    return is_list and "timestamp" in keys and has_content and "comment" not in keys


def read_posts(entry: Entry, reading: Reading) -> None:
    for _, record in json_items(entry, "item" if entry.head_text.startswith("[") else "status_updates_v2.item"):
        attached = [item for group in items(dig(record, "attachments")) for item in items(dig(group, "data"))]
        pictures = dict(_picture(media) for item in attached if (media := dig(item, "media")))
        pictures.pop("", None)
        place = next(filter(None, (dig(item, "place") for item in attached)), None)
        words = "\n\n".join(filter(None, (_words(dig(item, "post"), 20_000) for item in items(dig(record, "data")))))
        is_shared_link = any(dig(item, "external_context") for item in attached) and not (pictures or place)
        # A post can come long after the day that it shows.
        time_s = min((p.taken_s for p in pictures.values() if p.taken_s), default=instant(dig(record, "timestamp")))
        if is_shared_link or not (words or pictures or place):
            reading.skip(messages.NO_CONTENT)
        elif reading.accepts_time(time_s):
            lat, lon = coordinates(dig(place, "coordinate"))
            people = tuple(_words(name) for name in names(dig(record, "tags")))
            words = words or next(filter(None, (picture.description for picture in pictures.values())), "")
            reading.posts.append(Post(time_s, words, _words(dig(place, "name")), lat, lon, people, tuple(pictures)))
            reading.described |= pictures


def recognises_album(entry: Entry) -> bool:
    keys = entry.json_keys
    return {"uri", "creation_timestamp"} <= keys and bool(keys & set(_ALBUM_LISTS)) and "messages" not in keys


def read_album(entry: Entry, reading: Reading) -> None:
    reading.described |= dict(_picture(media) for _, media in json_items(entry, *(f"{k}.item" for k in _ALBUM_LISTS)))
    reading.described.pop("", None)


def _picture(media: Any) -> tuple[str, Sidecar]:
    exif = [
        item
        for kind in ("photo_metadata", "video_metadata")
        for item in items(dig(media, "media_metadata", kind, "exif_data"))
    ]
    taken_s = next(filter(is_plausible, (instant(dig(item, "taken_timestamp")) for item in exif)), None)
    lat, lon = coordinates(*exif)
    description = _words(dig(media, "description"), 2000)
    return _words(dig(media, "uri"), 1000), Sidecar(taken_s=taken_s, lat=lat, lon=lon, description=description)


def _words(value: Any, limit: int = 200) -> str:
    """Facebook escapes each byte of UTF-8 as if it were a character."""
    try:
        value = value.encode("latin-1").decode()
    except (AttributeError, UnicodeError):
        value = text(value, limit)
    return _MENTION.sub(r"\1", text(value, limit))
