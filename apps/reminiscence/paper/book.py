"""Typesets the life book and the newsletter."""

from collections.abc import Iterable, Sequence

from .content import Chapter, Entry, Face, Masthead
from .sheet import ACCENT, COVER, HEADING, LABEL, LARGE, MARGIN_MM, QUOTE, TITLE, Sheet

GAP_MM = 5


def life_book(masthead: Masthead, chapters: Iterable[Chapter], faces_title: str, faces: Sequence[Face]) -> bytes:
    sheet = Sheet(title=masthead.title, language=masthead.language, footer=masthead.footer)
    _cover(sheet, masthead)
    if faces:
        _open_chapter(sheet, faces_title)
        _faces(sheet, faces)
    for chapter in chapters:
        _open_chapter(sheet, chapter.title)
        for entry in chapter.entries:
            _entry(sheet, entry, picture_mm=104)
    return sheet.finish()


def newsletter(masthead: Masthead, entries: Iterable[Entry]) -> bytes:
    sheet = Sheet(title=masthead.title, language=masthead.language, footer=masthead.footer)
    sheet.add_page()
    sheet.wash(0, 24 + sheet.height_of(masthead.title, TITLE, sheet.epw) + 14)
    sheet.say(masthead.title, TITLE, align="C")
    sheet.say(masthead.subtitle, LARGE, align="C", after_mm=22)
    for entry in entries:
        _entry_beside_picture(sheet, entry)
    return sheet.finish()


def _cover(sheet: Sheet, masthead: Masthead) -> None:
    sheet.add_page()
    sheet.unnumbered.add(sheet.page)
    sheet.wash(0, sheet.h)
    if masthead.picture:
        sheet.portrait(masthead.picture, (sheet.w - 110) / 2, 48, 110)
    sheet.set_y(178 if masthead.picture else 110)
    sheet.say(masthead.title, COVER, align="C", after_mm=7)
    sheet.rule(sheet.w / 2 - 15, 30, ACCENT)
    sheet.y += 7
    sheet.say(masthead.subtitle, QUOTE, align="C")


def _open_chapter(sheet: Sheet, title: str) -> None:
    sheet.add_page()
    sheet.start_section(title)
    sheet.wash(0, 40)
    sheet.say(title, TITLE, align="C")
    sheet.set_y(50)


def _faces(sheet: Sheet, faces: Sequence[Face]) -> None:
    width = sheet.epw / 3
    for first in range(0, len(faces), 3):
        if sheet.will_page_break(72):
            sheet.add_page()
        top = bottom = sheet.y
        row = faces[first : first + 3]
        for column, face in enumerate(row):
            left = MARGIN_MM + (column + (3 - len(row)) / 2) * width
            if face.picture:
                sheet.portrait(face.picture, left + (width - 44) / 2, top, 44)
            sheet.set_xy(left + 2, top + (47 if any(other.picture for other in row) else 0))
            sheet.say(face.name, QUOTE, width=width - 4, align="C", after_mm=0)
            sheet.say(face.caption, LABEL, width=width - 4, align="C")
            bottom = max(bottom, sheet.y)
        sheet.set_y(bottom + 8)


def _words_height(sheet: Sheet, entry: Entry, width: float) -> float:
    stories = sum(sheet.height_of(text, QUOTE, width) + 10 for text, _ in entry.stories)
    return sheet.height_of(entry.title, HEADING, width) + sheet.height_of(entry.caption, LARGE, width) + stories


def _words(sheet: Sheet, entry: Entry, align: str) -> None:
    sheet.say(entry.title, HEADING, align=align)
    sheet.say(entry.caption, LARGE, align=align, after_mm=3)
    for text, teller in entry.stories:
        side = align if len(text) < 240 else "L"
        sheet.say(f"“{text}”", QUOTE, align=side, after_mm=0.5)
        sheet.say(teller, LABEL, align=side, after_mm=3)


def _entry(sheet: Sheet, entry: Entry, *, picture_mm: float) -> None:
    """The picture shrinks a little rather than leave half a page empty, and never parts from its title."""
    words_mm = min(_words_height(sheet, entry, sheet.epw), 90) + GAP_MM
    if sheet.will_page_break(words_mm + (picture_mm * 0.72 if entry.pictures else 0)):
        sheet.add_page()
    if entry.pictures:
        height = min(picture_mm, sheet.page_break_trigger - sheet.y - words_mm)
        sheet.y += sheet.picture(entry.pictures[0], MARGIN_MM, sheet.y, sheet.epw, height) + GAP_MM
    _words(sheet, entry, "C")
    width = (sheet.epw - GAP_MM) / 2
    for first in range(1, len(entry.pictures), 2):
        if sheet.will_page_break(66):
            sheet.add_page()
        row = entry.pictures[first : first + 2]
        left = MARGIN_MM + (2 - len(row)) * (width + GAP_MM) / 2
        sheet.y += GAP_MM + max(
            sheet.picture(jpeg, left + index * (width + GAP_MM), sheet.y, width, 66) for index, jpeg in enumerate(row)
        )
    sheet.y += 10


def _entry_beside_picture(sheet: Sheet, entry: Entry) -> None:
    indent = 88 if entry.pictures else 0
    if sheet.will_page_break(
        min(120, max(62 if entry.pictures else 0, _words_height(sheet, entry, sheet.epw - indent)))
    ):
        sheet.add_page()
    page, bottom = sheet.page, sheet.y
    if entry.pictures:
        bottom += sheet.picture(entry.pictures[0], MARGIN_MM, sheet.y, 82, 62)
    sheet.set_x(MARGIN_MM + indent)
    _words(sheet, entry, "L")
    sheet.set_y((max(bottom, sheet.y) if sheet.page == page else sheet.y) + 9)
