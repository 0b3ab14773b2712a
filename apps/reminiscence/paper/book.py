"""Typesets the life book and the newsletter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .content import Chapter, Entry, Face, Masthead
from .sheet import ACCENT, COVER, HEADING, LABEL, LARGE, MARGIN_MM, QUOTE, TITLE, Sheet, Style, fitted

GAP_MM, FACE_MM, SMALL_MM = 5, 52, 54

# Of an entry's title, caption and stories.
Styles = tuple[Style, Style, Style]
BOOK: Styles = (TITLE, replace(LARGE, size_pt=16), replace(QUOTE, size_pt=16))
NEWS: Styles = (HEADING, LARGE, QUOTE)


def life_book(masthead: Masthead, chapters: Iterable[Chapter], faces_title: str, faces: Sequence[Face]) -> bytes:
    sheet = Sheet(title=masthead.title, language=masthead.language, footer=masthead.footer)
    _cover(sheet, masthead)
    if faces:
        _open_chapter(sheet, faces_title)
        _faces(sheet, faces)
    for chapter in chapters:
        _chapter(sheet, chapter)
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
    width = sheet.epw / 2
    for first in range(0, len(faces), 2):
        row = faces[first : first + 2]
        face_mm = FACE_MM + 2 if any(face.picture for face in row) else 0
        if sheet.will_page_break(face_mm + 18):
            sheet.add_page()
        top = bottom = sheet.y
        for column, face in enumerate(row):
            left = MARGIN_MM + (column + (2 - len(row)) / 2) * width
            if face.picture:
                sheet.portrait(face.picture, left + (width - FACE_MM) / 2, top, FACE_MM)
            sheet.set_xy(left + 2, top + face_mm)
            sheet.say(face.name, HEADING, width=width - 4, align="C", after_mm=0)
            sheet.say(face.caption, LARGE, width=width - 4, align="C", after_mm=0)
            bottom = max(bottom, sheet.y)
        sheet.set_y(bottom + GAP_MM)


def _words_height(sheet: Sheet, entry: Entry, width: float, styles: Styles) -> float:
    title, caption, quote = styles
    stories = sum(sheet.height_of(text, quote, width) + 10 for text, _ in entry.stories)
    return sheet.height_of(entry.title, title, width) + sheet.height_of(entry.caption, caption, width) + stories


def _words(sheet: Sheet, entry: Entry, align: str, styles: Styles) -> None:
    title, caption, quote = styles
    sheet.say(entry.title, title, align=align)
    sheet.say(entry.caption, caption, align=align, after_mm=4)
    for text, teller in entry.stories:
        side = align if len(text) < 240 else "L"
        sheet.say(f"“{text}”", quote, align=side, after_mm=0.5)
        sheet.say(teller, LABEL, align=side, after_mm=3)


def _chapter(sheet: Sheet, chapter: Chapter) -> None:
    """A memory with a picture has a page to itself, so that there is one thing to look at."""
    _open_chapter(sheet, chapter.title)
    after_picture = False
    for index, entry in enumerate(chapter.entries):
        words_mm = _words_height(sheet, entry, sheet.epw, BOOK)
        if index and (entry.pictures or after_picture or sheet.will_page_break(min(words_mm, 60))):
            sheet.add_page()
        if entry.pictures:
            _pictured(sheet, entry, words_mm)
        else:
            _words(sheet, entry, "C", BOOK)
            sheet.y += 8
        after_picture = bool(entry.pictures)


def _pictured(sheet: Sheet, entry: Entry, words_mm: float) -> None:
    main, *others = entry.pictures
    room = sheet.page_break_trigger - sheet.y
    below = words_mm + 2 * GAP_MM + (SMALL_MM + GAP_MM) * ((len(others) + 1) // 2)
    height = fitted(main, sheet.epw, max(room - below, room * 0.4))[1]
    sheet.y += max(0, room - below - height) * 0.35
    sheet.y += sheet.picture(main, MARGIN_MM, sheet.y, sheet.epw, height) + 1.5 * GAP_MM
    _words(sheet, entry, "C", BOOK)
    width = (sheet.epw - GAP_MM) / 2
    for first in range(0, len(others), 2):
        if sheet.will_page_break(SMALL_MM):
            sheet.add_page()
        row = others[first : first + 2]
        left = MARGIN_MM + (2 - len(row)) * (width + GAP_MM) / 2
        heights = [
            sheet.picture(jpeg, left + at * (width + GAP_MM), sheet.y, width, SMALL_MM) for at, jpeg in enumerate(row)
        ]
        sheet.y += max(heights) + GAP_MM


def _entry_beside_picture(sheet: Sheet, entry: Entry) -> None:
    indent = 88 if entry.pictures else 0
    if sheet.will_page_break(
        min(120, max(62 if entry.pictures else 0, _words_height(sheet, entry, sheet.epw - indent, NEWS)))
    ):
        sheet.add_page()
    page, bottom = sheet.page, sheet.y
    if entry.pictures:
        bottom += sheet.picture(entry.pictures[0], MARGIN_MM, sheet.y, 82, 62)
    sheet.set_x(MARGIN_MM + indent)
    _words(sheet, entry, "L", NEWS)
    sheet.set_y((max(bottom, sheet.y) if sheet.page == page else sheet.y) + 9)
