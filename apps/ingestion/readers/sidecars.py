"""Finding what an export says about each of its pictures."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator

from apps.ingestion.readers.records import Sidecar

_NAME_LIMIT = 46  # Google cuts a sidecar's name to this length, before the counter and ".json".
_LONG_SUFFIX = ".supplemental-metadata"
_COUNTER = re.compile(r"(.*)(\(\d+\))")
_EDITED = re.compile(
    "-(edited|effects|bearbeitet|modifié|bewerkt|modificato|edytowane|ha editado|editado|editada|editat|redigert"
    "|redigerad|redigeret|muokattu|編集済み)$"
)


def _normal(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()


def _split_counter(name: str) -> tuple[str, str]:
    match = _COUNTER.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


class Sidecars:
    def __init__(self) -> None:
        self._beside: dict[tuple[str, str], Sidecar] = {}
        self._by_path: dict[str, Sidecar] = {}

    def add_beside(self, path: str, sidecar: Sidecar) -> None:
        """A Google Photos sidecar at this path."""
        folder, name = posixpath.split(_normal(path).removesuffix(".json"))
        self._beside[folder, name] = sidecar
        # The parts of one export unpack side by side, as "Takeout" and "Takeout 2".
        self._beside.setdefault((f"*/{posixpath.basename(folder)}", name), sidecar)

    def add_described(self, described: dict[str, Sidecar]) -> None:
        """Pictures that a Facebook file names by their path from the archive's root."""
        self._by_path |= described

    def described_path(self, path: str) -> str | None:
        parts = path.split("/")
        return next((tail for n in range(len(parts)) if (tail := "/".join(parts[n:])) in self._by_path), None)

    def find(self, path: str) -> Sidecar | None:
        if described := self.described_path(path):
            return self._by_path[described]
        folder, name = posixpath.split(_normal(path))
        for place in (folder, f"*/{posixpath.basename(folder)}") if self._beside else ():
            for candidate in _sidecar_names(name):
                if sidecar := self._beside.get((place, candidate)):
                    return sidecar
        return None


def _sidecar_names(picture: str) -> Iterator[str]:
    """The names, without ".json", that a picture's sidecar may have, likeliest first."""
    written, extension = posixpath.splitext(picture)
    stem, counter = _split_counter(written)
    original, original_counter = _split_counter(_EDITED.sub("", stem))
    stems = [(written, ""), (stem, counter), (_EDITED.sub("", written), ""), (original, counter or original_counter)]
    # The video half of a Live Photo has no sidecar of its own.
    extensions = [extension, ".heic", ".jpg", ".jpeg"] if extension in (".mp4", ".mov") else [extension]
    for ending in extensions:
        for base, count in dict.fromkeys(stems):
            full = base + ending + _LONG_SUFFIX
            yield from (full[:length] + count for length in range(len(full), len(base + ending) - 1, -1))
            yield full[:_NAME_LIMIT] + count
            yield base + count
            yield (base + _LONG_SUFFIX)[:_NAME_LIMIT] + count
