"""The page, type and colours that all printouts share."""

import io
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from fpdf import FPDF, XPos, YPos
from PIL import Image, ImageOps

FONTS = Path(__file__).parent / "fonts"
INK, SOFT, ACCENT, WASH, RULE = (46, 36, 31), (92, 78, 69), (150, 62, 32), (250, 243, 231), (222, 208, 188)
MARGIN_MM = 18
MM_PER_POINT = 25.4 / 72


@dataclass(frozen=True, slots=True)
class Style:
    font: str
    size_pt: float
    colour: tuple[int, int, int] = INK
    leading: float = 1.4

    @property
    def line_mm(self) -> float:
        return self.size_pt * self.leading * MM_PER_POINT


COVER = Style("serif", 40, leading=1.2)
TITLE = Style("serif", 26, leading=1.25)
HEADING = Style("serif", 19, leading=1.25)
LABEL = Style("strong", 11, ACCENT)
LARGE = Style("sans", 14)
QUOTE = Style("italic", 14)
BODY = Style("sans", 10.5)
SMALL = Style("sans", 9, SOFT)


class Sheet(FPDF):
    def __init__(self, *, title: str, language: str, footer: str = "") -> None:
        super().__init__(format="A4")
        self.footer_text = footer
        self.add_font("serif", fname=FONTS / "Lora_400Regular.ttf")
        self.add_font("italic", fname=FONTS / "Lora_400Regular_Italic.ttf")
        self.add_font("sans", fname=FONTS / "NotoSans_400Regular.ttf")
        self.add_font("strong", fname=FONTS / "NotoSans_600SemiBold.ttf")
        self.set_fallback_fonts(["sans"], exact_match=False)
        self.set_margins(MARGIN_MM, MARGIN_MM)
        self.set_auto_page_break(True, MARGIN_MM + 2)
        self.c_margin = 0
        self.set_title(title)
        self.set_lang(language)
        self.unnumbered: set[int] = set()

    def footer(self) -> None:
        if self.page in self.unnumbered:
            return
        self.set_y(-14)
        self.use(SMALL)
        self.cell(self.epw - 12, 5, self.printable(self.footer_text))
        self.cell(12, 5, str(self.page) if self.page > 1 else "", align="R")

    def lacking(self, text: str) -> set[str]:
        shapes = self.fonts["sans"].cmap  # type: ignore[union-attr]
        return {char for char in _without_emoji(text) if ord(char) not in shapes and char != "\n"}

    def printable(self, text: str) -> str:
        """A letter that no font has leaves a mark, where it would otherwise vanish."""
        return _without_emoji(text).translate(dict.fromkeys(map(ord, self.lacking(text)), "\ufffd"))

    def use(self, style: Style) -> None:
        self.set_font(style.font, size=style.size_pt)
        self.set_text_color(*style.colour)

    def say(self, text: str, style: Style, *, width: float = 0, align: str = "L", after_mm: float = 1.5) -> None:
        """A paragraph at the cursor; the cursor ends below it, at the same left edge."""
        if text:
            self.use(style)
            self.multi_cell(width, style.line_mm, self.printable(text), align=align, new_x=XPos.LEFT, new_y=YPos.NEXT)
            self.y += after_mm

    def height_of(self, text: str, style: Style, width: float) -> float:
        """Close enough to plan a page with, and far cheaper than setting the text twice."""
        self.use(style)
        widths = (self.get_string_width(line) for line in self.printable(text).splitlines())
        return sum(int(line / (width * 0.92)) + 1 for line in widths) * style.line_mm + (1.5 if text else 0)

    def picture(self, jpeg: bytes, x: float, y: float, width: float, height: float) -> float:
        """The whole picture, centred at the top of the box. Returns the height that it took."""
        wide, high = fitted(jpeg, width, height)
        self.image(jpeg, x + (width - wide) / 2, y, wide, high)
        return high

    def portrait(self, jpeg: bytes, x: float, y: float, size: float) -> None:
        square = io.BytesIO()
        ImageOps.fit(Image.open(io.BytesIO(jpeg)), (500, 500), centering=(0.5, 0.35)).save(square, "JPEG", quality=88)
        with self.elliptic_clip(x, y, size, size):
            self.image(square, x, y, size, size)

    def wash(self, y: float, height: float) -> None:
        self.set_fill_color(*WASH)
        self.rect(0, y, self.w, height, "F")

    def rule(self, x: float, width: float, colour: tuple[int, int, int] = RULE) -> None:
        self.set_draw_color(*colour)
        self.set_line_width(0.3)
        self.line(x, self.y, x + width, self.y)

    def finish(self) -> bytes:
        return bytes(self.output())


def fitted(jpeg: bytes, width: float, height: float) -> tuple[float, float]:
    pixels_wide, pixels_high = Image.open(io.BytesIO(jpeg)).size
    scale = min(width / pixels_wide, height / pixels_high)
    return pixels_wide * scale, pixels_high * scale


def _without_emoji(text: str) -> str:
    """Accents joined to their letters, and no emoji, for which the fonts have no shapes."""
    joined = unicodedata.normalize("NFC", text).replace("\r", "").replace("\t", " ")
    return "".join(
        char
        for char in joined
        if char < "\u2000" or (unicodedata.category(char) not in ("So", "Sk", "Cf") and char != "\ufe0f")
    )
