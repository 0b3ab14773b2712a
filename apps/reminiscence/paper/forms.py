"""Typesets the sheets that are read in a hurry: the one-page profile and the missing-person sheet."""

from collections.abc import Sequence
from dataclasses import replace

from .content import Masthead, Section
from .sheet import ACCENT, BODY, LABEL, LARGE, MARGIN_MM, TITLE, Sheet, Style

GUTTER_MM = 9
BLANK_MM = 14
PHOTO_MM = 52


def fact_sheet(masthead: Masthead, lead: Section | None, sections: Sequence[Section]) -> bytes:
    """Type shrinks until all fits on one page. Past the smallest size it runs on to more pages: nothing is cut."""
    sheet = Sheet(title=masthead.title, language=masthead.language, footer=masthead.footer)
    sheet.add_page()
    _head(sheet, masthead)
    if lead:
        _boxed(sheet, lead)
    width, top = (sheet.epw - GUTTER_MM) / 2, sheet.y
    for size_pt in (13, 12, 11, 10, 9, 8):
        style = replace(BODY, size_pt=size_pt)
        heights = [11 + (sheet.height_of(one.text, style, width) or BLANK_MM) for one in sections]
        split = min(range(len(sections) + 1), key=lambda at: max(sum(heights[:at]), sum(heights[at:])))
        if top + max(sum(heights[:split]), sum(heights[split:])) <= sheet.page_break_trigger:
            for left, column in ((MARGIN_MM, sections[:split]), (MARGIN_MM + width + GUTTER_MM, sections[split:])):
                sheet.set_xy(left, top)
                _column(sheet, column, style, width)
            break
    else:
        _column(sheet, sections, BODY, sheet.epw)
    return sheet.finish()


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
        for _ in range(0 if section.text else 2):
            sheet.y += BLANK_MM / 2
            sheet.rule(sheet.x, width)
        sheet.y += 4
