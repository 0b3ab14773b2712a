"""Drawn pictures for the demo. The same arguments always give the same picture."""

import random
from collections.abc import Callable, Sequence

from PIL import Image, ImageOps

from . import indoors, outdoors
from .figures import Look, collar, head, random_look
from .pen import BRIGHTS, SUPERSAMPLING, WHITE, Pen, tint

__all__ = ["SCENES", "Look", "draw_face", "draw_scene"]

# Each scene, with the ages of the people in it when the caller names none.
SCENES: dict[str, tuple[Callable[[Pen, Sequence[Look]], None], tuple[int, ...]]] = {
    "cafe": (outdoors.cafe, (81, 78)),
    "park": (outdoors.park, (81, 55, 8)),
    "market": (outdoors.market, (81, 55)),
    "church": (outdoors.church, (81, 76)),
    "seaside": (outdoors.seaside, (55, 81, 8)),
    "garden": (outdoors.garden, (81, 8)),
    "town": (outdoors.town, (81, 52)),
    "dance": (outdoors.dance, (22, 21, 24, 23)),
    "wedding": (outdoors.wedding, (25, 24, 55, 52)),
    "childhood_house": (outdoors.childhood_house, (34, 8, 6, 32)),
    "bakery": (indoors.bakery, (81, 45)),
    "library": (indoors.library, (81, 8)),
    "family_lunch": (indoors.family_lunch, (52, 81, 55, 17)),
    "birthday": (indoors.birthday, (55, 81, 52)),
    "school": (indoors.school, (8, 8, 8)),
    "workshop": (indoors.workshop, (30, 58)),
}
SEPIA_SCENES = frozenset({"wedding", "childhood_house", "school", "workshop", "dance"})


def draw_scene(key: str, seed: int, *, people: Sequence[Look] | None = None, sepia: bool | None = None) -> Image.Image:
    """A picture of 1200 by 900. A sepia one looks like an old print, with a border."""
    paint, ages = SCENES[key]
    rng = random.Random(f"{key} {seed}")
    if people is None:
        styles = (("short", "bald"), ("bob", "long", "bun", "curly"))
        people = [random_look(rng, age, rng.choice(styles[index % 2])) for index, age in enumerate(ages)]
    sheet = Image.new("RGB", (1200 * SUPERSAMPLING, 900 * SUPERSAMPLING), WHITE)
    paint(Pen(sheet, rng), people)
    picture = sheet.reduce(SUPERSAMPLING)
    if rng.random() < 0.5:
        picture = ImageOps.mirror(picture)
    if key in SEPIA_SCENES if sepia is None else sepia:
        toned = ImageOps.colorize(ImageOps.autocontrast(picture.convert("L"), 0.5), "#33221a", "#fbf0d9", "#a3825f")
        picture = ImageOps.expand(ImageOps.crop(toned, 26), 26, "#f7efdd")
    return picture


def draw_face(seed: int, *, age: int = 50, hair: str | None = None, look: Look | None = None) -> Image.Image:
    """A portrait of 600 by 600. `hair` is short, bald, bob, long, bun or curly."""
    rng = random.Random(seed)
    look = look or random_look(rng, age, hair)
    backdrop = rng.choice([colour for colour in BRIGHTS if colour != look.clothes])
    sheet = Image.new("RGB", (600 * SUPERSAMPLING, 600 * SUPERSAMPLING), tint(backdrop, 0.45))
    pen = Pen(sheet, rng).at(300, 280, 2.8)
    pen.dot(0, 4, 96, tint(backdrop, 0.6))
    pen.oval(0, 135, 88, 74, look.clothes)
    collar(pen, look)
    head(pen, look)
    return sheet.reduce(SUPERSAMPLING)
