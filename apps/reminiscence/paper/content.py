"""What goes on paper, as plain data. Pictures are JPEG bytes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Entry:
    title: str
    caption: str = ""
    pictures: Sequence[bytes] = ()
    # Each is the text and who told it.
    stories: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    entries: Iterable[Entry]


@dataclass(frozen=True, slots=True)
class Face:
    name: str
    caption: str
    picture: bytes | None


@dataclass(frozen=True, slots=True)
class Masthead:
    title: str
    subtitle: str
    language: str
    footer: str = ""
    picture: bytes | None = None


@dataclass(frozen=True, slots=True)
class Section:
    """With no text it is printed with lines to write on."""

    title: str
    text: str


@dataclass(frozen=True, slots=True)
class FactSheet:
    masthead: Masthead
    # Boxed, above the rest.
    lead: Section | None
    sections: Sequence[Section]

    @property
    def text(self) -> str:
        parts = [f"{one.title} {one.text}" for one in (self.lead, *self.sections) if one]
        return " ".join([self.masthead.title, self.masthead.subtitle, *parts])
