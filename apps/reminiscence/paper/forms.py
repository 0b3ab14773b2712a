"""Typesets the sheets that are read in a hurry: the one-page profile and the missing-person sheet."""

from collections.abc import Sequence
from dataclasses import replace

from .content import FactSheet, Masthead, Section
from .sheet import ACCENT, BODY, LABEL, LARGE, MARGIN_MM, TITLE, Sheet, Style

GUTTER_MM = 9
BLANK_LINE_MM = 7
PHOTO_MM = 52


def fact_sheet(facts: FactSheet) -> bytes | None:
    """Type shrinks until all fits on one page. Past the smallest size it runs on to more pages: nothing is cut.

    None if the fonts lack any of its letters: these sheets must not lose a name.
    """
    masthead, lead, sections = facts.masthead, facts.lead, facts.sections
    sheet = Sheet(title=masthead.title, language=masthead.language, footer=masthead.footer)
    if sheet.lacking(facts.text):
        return None
    sheet.add_page()
    _head(sheet, masthead)
    if lead:
        _boxed(sheet, lead)
    width, top = (sheet.epw - GUTTER_MM) / 2, sheet.y
    for size_pt in (13, 12, 11, 10, 9, 8):
        style = replace(BODY, size_pt=size_pt)
        columns, height = _shared_out(sheet, sections, style, width)
        if top + height <= sheet.page_break_trigger:
            for left, column in zip((MARGIN_MM, MARGIN_MM + width + GUTTER_MM), columns, strict=True):
                sheet.set_xy(left, top)
                _column(sheet, column, style, width)
            break
    else:
        for section in sections:
            if sheet.will_page_break(25):
                sheet.add_page()
            _column(sheet, [section], BODY, sheet.epw)
    return sheet.finish()


def _blank_lines(style: Style) -> int:
    return 2 if style.size_pt > 10 else 1


def _shared_out(
    sheet: Sheet, sections: Sequence[Section], style: Style, width: float
) -> tuple[list[list[Section]], float]:
    """Each section goes to the shorter column. Also returns the taller one's height."""
    columns: list[list[Section]] = [[], []]
    heights = [0.0, 0.0]
    for section in sections:
        shorter = heights.index(min(heights))
        columns[shorter].append(section)
        text_mm = sheet.height_of(section.text, style, width) or BLANK_LINE_MM * _blank_lines(style)
        heights[shorter] += sheet.height_of(section.title, LABEL, width) + text_mm + 3.5
    return columns, max(heights) - 4


def _head(sheet: Sheet, masthead: Masthead) -> None:
    indent = PHOTO_MM + 8 if masthead.picture else 0
    words_mm = sheet.height_of(masthead.title, TITLE, sheet.epw - indent) + sheet.height_of(
        masthead.subtitle, LARGE, sheet.epw - indent
    )
    height = max(words_mm, PHOTO_MM if masthead.picture else 0)
    sheet.wash(0, height + 22)
    if masthead.picture:
        sheet.picture(masthead.picture, MARGIN_MM, 13, PHOTO_MM, PHOTO_MM)
    sheet.set_xy(MARGIN_MM + indent, 13 + (height - words_mm) / 2)
    sheet.say(masthead.title, TITLE)
    sheet.say(masthead.subtitle, LARGE)
    sheet.set_y(height + 29)


def _boxed(sheet: Sheet, section: Section) -> None:
    top = sheet.y
    sheet.set_xy(MARGIN_MM + 5, top + 3.5)
    sheet.say(section.title, LABEL, after_mm=0.5)
    sheet.say(section.text, replace(BODY, size_pt=12), width=sheet.epw - 10, after_mm=3.5)
    sheet.set_draw_color(*ACCENT)
    sheet.set_line_width(0.6)
    sheet.rect(MARGIN_MM, top, sheet.epw, sheet.y - top, round_corners=True, corner_radius=2)
    sheet.set_y(sheet.y + 6)


def _column(sheet: Sheet, sections: Sequence[Section], style: Style, width: float) -> None:
    for section in sections:
        sheet.say(section.title, LABEL, width=width, after_mm=1)
        sheet.say(section.text, style, width=width)
        for _ in range(0 if section.text else _blank_lines(style)):
            sheet.y += BLANK_LINE_MM
            sheet.rule(sheet.x, width)
        sheet.y += 4
