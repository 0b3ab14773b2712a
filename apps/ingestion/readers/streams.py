"""JSON records and XML elements, one at a time, in bounded memory."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from typing import Any

import numpy as np

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry

CHUNK_BYTES = 1 << 16
_DEPTH_STEP = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_HUGE_RECORD = f"One record in the file is larger than {limits.MAX_RECORD_BYTES >> 20} MB."


def chunks_of(entry: Entry) -> Iterator[bytes]:
    with entry.open() as stream:
        yield from iter(lambda: stream.read(CHUNK_BYTES), b"")


def json_items(entry: Entry, *prefixes: str) -> Iterator[tuple[str, Any]]:
    """The values at each ijson prefix. Raises AppError after the last whole one if the file is damaged."""
    import ijson  # Kept out of the start-up of commands that read no JSON.

    found = {prefix: ijson.sendable_list() for prefix in prefixes}
    parsers = [ijson.items_coro(found[prefix], prefix, use_float=True, multiple_values=True) for prefix in prefixes]

    def finished() -> Iterator[tuple[str, Any]]:
        for prefix, values in found.items():
            yield from zip(repeat(prefix), values)
            values.clear()

    depth = record_bytes = 0
    try:
        for text in codecs.iterdecode(chunks_of(entry), entry.encoding, "replace"):
            chunk = text.encode()
            depths = depth + np.frombuffer(chunk.translate(_DEPTH_STEP, _NOT_BRACKETS), np.int8).cumsum()
            if depths.max(initial=depth) > limits.MAX_JSON_DEPTH:
                raise AppError(f"The file is nested more than {limits.MAX_JSON_DEPTH} levels deep.")
            # No reader's records lie deeper than this, so coming back up to it ends one.
            record_bytes = 0 if depths.min(initial=99) <= 2 else record_bytes + len(chunk)
            if record_bytes > limits.MAX_RECORD_BYTES:
                raise AppError(_HUGE_RECORD)
            depth = depths[-1] if len(depths) else depth
            for parser in parsers:
                parser.send(chunk)
            yield from finished()
        for parser in parsers:
            parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        yield from finished()
        raise AppError(messages.CUT_OFF) from error
    finally:
        for parser in parsers:
            with suppress(ijson.JSONError, UnicodeError):
                parser.close()
    yield from finished()


class XmlStream:
    """Parses a chunk at a time. The reader must call `forget` as it goes, which keeps the tree small."""

    def __init__(self, entry: Entry, repair: Callable[[Iterator[bytes]], Iterator[bytes]] = iter) -> None:
        if "<!ENTITY" in entry.head_text:
            raise AppError(messages.ENTITIES)
        self._chunks = repair(chunks_of(entry))
        self._held_bytes = 0

    def batches(self, names: Iterable[str], events: tuple[str, ...]) -> Iterator[list[tuple[str, Any]]]:
        """For each chunk, the starts or ends of elements with these local names."""
        from lxml import etree  # Kept out of the start-up of commands that read no XML.

        parser = etree.XMLPullParser(
            events,
            tag=[f"{{*}}{name}" for name in names],
            resolve_entities=False,
            huge_tree=True,  # Message backups hold whole videos in one attribute.
            remove_comments=True,
            remove_blank_text=True,
            collect_ids=False,
        )
        is_fed = False
        try:
            for index, chunk in enumerate(self._chunks):
                self._held_bytes += len(chunk)
                if self._held_bytes > limits.MAX_RECORD_BYTES:
                    raise AppError(_HUGE_RECORD)
                parser.feed(chunk if index else chunk.lstrip())
                yield list(parser.read_events())
            is_fed = True
            parser.close()
        except etree.XMLSyntaxError as error:
            if not is_fed:  # What closing ends is a half-written element.
                yield list(parser.read_events())
            # Trackers often use a prefix for their extensions without declaring it, which harms nothing.
            if {problem.domain_name for problem in parser.feed_error_log} != {"NAMESPACE"}:
                raise AppError(messages.CUT_OFF) from error

    def elements(self, names: Iterable[str], event: str = "end") -> Iterator[Any]:
        """One by one, forgetting each. At its start, an element has its attributes but no children."""
        for batch in self.batches(names, (event,)):
            yield from (element for _, element in batch)
            if batch:
                self.forget(before=batch[-1][1])

    def forget(self, *, before: Any) -> None:
        self._held_bytes = 0
        while (parent := before.getparent()) is not None:
            del parent[: parent.index(before)]
            before = parent


def local_name(element: Any) -> str:
    tag = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""
