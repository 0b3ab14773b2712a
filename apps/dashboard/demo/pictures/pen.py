"""Flat shapes with smooth edges, and the palette that all demo pictures share."""

import math
import random
from collections.abc import Sequence

from PIL import Image, ImageColor, ImageDraw

Point = tuple[float, float]

INK, WHITE, CREAM, SAND = "#40302c", "#fffaf0", "#f8ead0", "#ecd3a5"
CLAY, RED, ROSE, GOLD = "#cf6f4a", "#bf4640", "#eba596", "#eeb545"
LEAF, PINE, GRASS, TEAL = "#79a061", "#47765a", "#abc47b", "#3b8587"
SKY, BLUE, NAVY, PLUM = "#b5dce4", "#6a9fc4", "#39527a", "#87587c"
WOOD, BARK, STONE = "#bf8a58", "#7d5640", "#ddd0bb"
BRIGHTS = (CLAY, RED, GOLD, TEAL, BLUE, PLUM, NAVY, ROSE)

# Pillow does not smooth edges, so everything is drawn this much larger and then reduced.
SUPERSAMPLING = 2


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def shade(colour: str, share: float = 0.16) -> str:
    return mix(colour, INK, share)


def tint(colour: str, share: float = 0.35) -> str:
    return mix(colour, WHITE, share)


class Pen:
    """Draws in its own frame; `at` gives a moved and scaled pen, so that each thing is drawn around (0, 0)."""

    def __init__(
        self, image: Image.Image, rng: random.Random, origin: Point = (0, 0), scale: float = SUPERSAMPLING
    ) -> None:
        self.image, self.rng, self.origin, self.scale = image, rng, origin, scale
        self.draw = ImageDraw.Draw(image, "RGBA")

    def at(self, x: float, y: float, scale: float = 1) -> "Pen":
        return Pen(self.image, self.rng, self._pixel(x, y), self.scale * scale)

    def _pixel(self, x: float, y: float) -> Point:
        return self.origin[0] + x * self.scale, self.origin[1] + y * self.scale

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        corners = [round(value) for value in (*self._pixel(x, y), *self._pixel(x + width, y + height))]
        self.draw.rounded_rectangle(corners, int(min(radius, width / 2 - 1, height / 2 - 1) * self.scale), colour)

    def oval(self, x: float, y: float, rx: float, ry: float, colour: str) -> None:
        self.draw.ellipse([self._pixel(x - rx, y - ry), self._pixel(x + rx, y + ry)], colour)

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self.oval(x, y, radius, radius, colour)

    def shape(self, points: Sequence[Point], colour: str) -> None:
        self.draw.polygon([self._pixel(*point) for point in points], colour)

    def blob(self, points: Sequence[Point], colour: str) -> None:
        """A shape with its corners cut until they are round (Chaikin's algorithm)."""
        for _ in range(3):
            points = [
                (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)
                for a, b in zip(points, [*points[1:], points[0]], strict=True)
                for share in (0.25, 0.75)
            ]
        self.shape(points, colour)

    def line(self, points: Sequence[Point], width: float, colour: str) -> None:
        self.draw.line([self._pixel(*point) for point in points], colour, max(1, round(width * self.scale)))
        for x, y in points:
            self.dot(x, y, width / 2.1, colour)

    def arch(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        radius = width / 2
        self.shape(
            [(x, y + height), *curve(x + radius, y + radius, radius, radius, 180, 360), (x + width, y + height)], colour
        )

    def wash(self, top: float, bottom: float, first: str, last: str) -> None:
        for step in range(48):
            self.box(0, top + (bottom - top) * step / 48, 1200, (bottom - top) / 48 + 2, mix(first, last, step / 47))


def curve(x: float, y: float, rx: float, ry: float, start_deg: float, end_deg: float) -> list[Point]:
    angles = (math.radians(start_deg + (end_deg - start_deg) * step / 20) for step in range(21))
    return [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]
