"""SMS Backup & Restore's XML. Only the time and the other party are taken; no body is ever looked at."""

import re
from collections.abc import Iterator

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Exchange
from apps.ingestion.readers.streams import XmlStream, local_name
from apps.ingestion.readers.values import instant, number, text

_REFERENCE = re.compile(rb"&#(\d{1,7}|x[0-9a-fA-F]{1,6});")
_RECEIVED_OR_SENT = (1, 2)


def recognises(entry: Entry) -> bool:
    return entry.xml_root in ("smses", "calls")


def read(entry: Entry, reading: Reading) -> None:
    for record in XmlStream(entry, _without_forbidden_references).elements(("sms", "mms", "call"), "start"):
        is_call = local_name(record) == "call"
        direction = number(record.get("msg_box") or record.get("type"))
        time_s = instant(record.get("date"))
        if direction not in _RECEIVED_OR_SENT or (is_call and number(record.get("duration")) == 0):
            reading.skip(messages.NO_CONVERSATION)
        elif reading.accepts_time(time_s):
            address, name = text(record.get("number") or record.get("address")), text(record.get("contact_name"))
            reading.exchanges.append(Exchange(time_s, "call" if is_call else "message", address, name))


def _without_forbidden_references(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The app writes an emoji as two halves, which XML forbids."""

    def allowed(reference: re.Match[bytes]) -> bytes:
        code = int(reference[1][1:], 16) if reference[1].startswith(b"x") else int(reference[1])
        return reference[0] if 0x20 <= code < 0xD800 else b" "

    held = b""
    for chunk in chunks:
        data = held + chunk
        split = data.rfind(b"&", -10)  # A reference may straddle two chunks.
        data, held = (data, b"") if split < 0 else (data[:split], data[split:])
        yield _REFERENCE.sub(allowed, data)
    yield held
