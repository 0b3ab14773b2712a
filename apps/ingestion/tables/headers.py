"""Finding the header row, and the wanted columns in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from apps.core.text import plain

HEADER_SEARCH_ROWS = 60
_UNIT = re.compile(r"[(\[].*?[)\]]")


def _key(heading: str) -> str:
    """A heading without case, accents, spacing or bracketed units: "Précision (m)" is "precision"."""
    return "".join(filter(str.isalnum, _UNIT.sub("", plain(heading[:200]))))


@dataclass(frozen=True)
class Header:
    row: int  # counted from 0
    cells: list[str]
    positions: dict[str, int]


@dataclass(frozen=True)
class Wanted:
    columns: Mapping[str, Sequence[str]]  # name: the headings that it goes by, best first
    required: Sequence[str]

    def header_in(self, rows: Iterable[list[str]]) -> Header | None:
        """The first row that names every required column."""
        aliases = {name: [_key(alias) for alias in (*others, name)] for name, others in self.columns.items()}
        for number, cells in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
            headings = [_key(cell) for cell in cells]
            positions = {
                name: headings.index(found[0])
                for name in aliases
                if (found := [alias for alias in aliases[name] if alias in headings])
            }
            if positions and all(name in positions for name in self.required):
                return Header(number, cells, positions)
        return None
