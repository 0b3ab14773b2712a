"""Things that scenes are furnished with. Each stands on its pen's (0, 0)."""

import math

from .pen import (
    BARK,
    BRIGHTS,
    CLAY,
    CREAM,
    GOLD,
    GRASS,
    INK,
    LEAF,
    PINE,
    RED,
    ROSE,
    SKY,
    STONE,
    WHITE,
    WOOD,
    Pen,
    curve,
    mix,
    shade,
    tint,
)


def sky(pen: Pen) -> None:
    pen.wash(0, 700, pen.rng.choice([SKY, "#a6d3e3", "#c4dfd9", "#f3cfae"]), "#fdf1d8")
    x = pen.rng.uniform(120, 1080)
    pen.dot(x, 110, 86, "#fff3c455")
    pen.dot(x, 110, 56, "#fbd980")
    for x in (170, 620, 1040):
        cloud = pen.at(x + pen.rng.uniform(-90, 90), pen.rng.uniform(90, 230), pen.rng.uniform(0.6, 1.1))
        cloud.box(-100, -20, 200, 44, WHITE, 22)
        cloud.dot(-28, -26, 42, WHITE)
        cloud.dot(30, -16, 32, WHITE)
    for _ in range(3):
        bird = pen.at(pen.rng.uniform(100, 1100), pen.rng.uniform(50, 200))
        bird.line([*curve(-11, 0, 12, 9, 220, 340), *curve(11, 0, 12, 9, 200, 320)], 2.6, "#76818f")


def hill(pen: Pen, y: float, height: float, colour: str) -> None:
    phase = pen.rng.uniform(0, 6)
    ridge = [(x, y + height * math.sin(x / 230 + phase)) for x in range(0, 1201, 15)]
    pen.shape([*ridge, (1200, 900), (0, 900)], colour)


def meadow(pen: Pen) -> None:
    sky(pen)
    hill(pen, 470, 45, "#bcd3b4")
    hill(pen, 550, 30, "#a0bf8c")
    hill(pen, 640, 12, GRASS)


def paving(pen: Pen, y: float) -> None:
    pen.box(0, y, 1200, 900 - y, STONE)
    pen.box(0, y, 1200, 10, shade(STONE, 0.12))
    for _ in range(70):
        pen.box(pen.rng.uniform(-20, 1200), pen.rng.uniform(y + 20, 890), 44, 13, shade(STONE, 0.07), 6)


def room(pen: Pen, wall: str) -> None:
    pen.box(0, 0, 1200, 900, wall)
    for x in range(0, 1200, 80):
        pen.box(x, 0, 40, 720, tint(wall, 0.18))
    pen.box(0, 720, 1200, 180, WOOD)
    pen.box(0, 700, 1200, 24, WHITE)
    for y in (760, 810, 870):
        pen.box(0, y, 1200, 3, shade(WOOD))


def tree(pen: Pen, colour: str = LEAF, fruit: str | None = None) -> None:
    pen.oval(0, 0, 90, 12, "#40302c1c")
    pen.shape([(-19, 0), (-10, -230), (10, -230), (19, 0)], BARK)
    for x, y, radius, share in ((-80, -240, 78, 0.14), (80, -245, 82, 0.1), (0, -290, 112, 0), (-42, -345, 68, -1)):
        pen.dot(x, y, radius, shade(colour, share) if share >= 0 else tint(colour, 0.13))
    pen.line([(48, -225), (0, -150), (0, -215), (-28, -255)], 10, BARK)
    for index in range(16):
        reach = 33 * math.sqrt(index + 1)
        pen.dot(
            reach * math.cos(index * 2.4), -290 + reach * 0.7 * math.sin(index * 2.4), 9, fruit or tint(colour, 0.25)
        )


def flowers(pen: Pen, width: float, count: int, height: float = 50) -> None:
    for _ in range(count):
        x, top = pen.rng.uniform(0, width), -height * pen.rng.uniform(0.5, 1.2)
        pen.line([(x, 0), (x, top)], 4, PINE)
        pen.oval(x + 8, top / 2.5, 9, 5, LEAF)
        colour = pen.rng.choice([WHITE, ROSE, RED, WHITE, CLAY])
        for petal in curve(x, top, 9, 9, 0, 360)[:-1:4]:
            pen.dot(*petal, 7, colour)
        pen.dot(x, top, 5.5, GOLD)


def plant(pen: Pen) -> None:
    for x, y in ((-46, -130), (46, -135), (-22, -175), (24, -185), (0, -140)):
        pen.blob([(0, -40), (x - 30, y + 30), (x * 1.2, y - 24), (x + 30, y + 30)], mix(PINE, LEAF, pen.rng.random()))
    pen.shape([(-38, -62), (38, -62), (28, 0), (-28, 0)], CLAY)
    pen.box(-44, -72, 88, 18, shade(CLAY), 5)


def window(pen: Pen, x: float, y: float, width: float, height: float, shutters: str | None = None) -> None:
    if shutters:
        pen.box(x - width * 0.42, y - 4, width * 1.84, height + 8, shutters, 5)
    pen.box(x - 7, y - 7, width + 14, height + 14, WHITE, 4)
    pen.box(x, y, width, height, "#9cc6d2")
    pen.shape([(x, y), (x + width * 0.8, y), (x, y + height * 0.7)], SKY)
    pen.box(x + width / 2 - 3, y, 6, height, WHITE)
    pen.box(x, y + height * 0.42, width, 6, WHITE)


def house(pen: Pen, wall: str, width: float = 420, height: float = 300) -> None:
    half, trim = width / 2, pen.rng.choice(BRIGHTS[3:5])
    pen.box(half * 0.45, -height - 130, 42, 110, shade(wall))
    pen.box(-half, -height, width, height, wall)
    pen.box(-half, -height, width, 20, shade(wall, 0.12))
    pen.box(-half, -34, width, 34, tint(trim))
    pen.shape(
        [(-half - 28, -height), (-half + 50, -height - 95), (half - 50, -height - 95), (half + 28, -height)], CLAY
    )
    for x in range(int(-half), int(half), 28):
        pen.line([(x + 8, -height - 6), (x * 0.76 + 8, -height - 88)], 3, shade(CLAY))
    pen.arch(-40, -150, 80, 150, trim)
    pen.dot(24, -70, 5, GOLD)
    for y in range(int(-height + 55), -110, 125):
        for side in (-1, 1):
            window(pen, side * half * 0.6 - 26, y, 52, 72, trim)


def street(pen: Pen) -> None:
    sky(pen)
    for x in range(60, 1300, 290):
        wall = tint(pen.rng.choice([GOLD, ROSE, CREAM, SKY]), 0.4)
        house(pen.at(x, 690, 0.92), wall, 316, pen.rng.choice([330, 430]))
    paving(pen, 690)


def awning(pen: Pen, x: float, y: float, stripes: int, colour: str) -> None:
    pen.box(x + 10, y + 70, stripes * 60 - 20, 62, "#40302c22")
    for index in range(stripes):
        left, stripe = x + index * 60, WHITE if index % 2 else colour
        inset = (stripes / 2 - index) * 4
        pen.shape([(left + inset, y), (left + 56 + inset, y), (left + 60, y + 80), (left, y + 80)], stripe)
        pen.shape(curve(left + 30, y + 80, 30, 30, 0, 180), shade(stripe, 0.08))


def bunting(pen: Pen, y: float) -> None:
    for left in (0, 600):
        string = [(left + step * 60, y + 70 * math.sin(step * math.pi / 10)) for step in range(11)]
        pen.line(string, 3, BARK)
        for index in range(10):
            (x1, y1), (x2, y2) = string[index : index + 2]
            pen.shape([(x1 + 5, y1), (x2 - 5, y2), (x1 + 30, (y1 + y2) / 2 + 56)], BRIGHTS[index % 5])


def cup(pen: Pen) -> None:
    pen.line(curve(24, -24, 11, 10, -90, 90), 5, WHITE)
    pen.shape(curve(0, -38, 26, 36, 0, 180), WHITE)
    pen.oval(0, -2, 34, 5, WHITE)
    pen.oval(0, -38, 24, 5, BARK)
    pen.line([(5 * math.sin(step), -52 - step * 6) for step in range(7)], 4, WHITE)


def loaf(pen: Pen) -> None:
    crust = mix(WOOD, GOLD, pen.rng.uniform(0.1, 0.7))
    pen.shape(curve(0, 0, 50, 46, 180, 360), crust)
    for x in (-22, 0, 22):
        pen.line([(x - 5, -18), (x + 4, -33)], 5, CREAM)


def table(pen: Pen, width: float, cloth: str) -> None:
    """The pen is at the middle of the table's far edge; the cloth hangs past the bottom of the picture."""
    pen.box(-width / 2, 0, width, 400, cloth, 26)
    for x in range(int(-width / 2 + 26), int(width / 2 - 40), 64):
        pen.box(x, 0, 32, 400, "#fffaf040")
    for y in range(20, 400, 64):
        pen.box(-width / 2, y, width, 32, "#fffaf040")
    pen.box(-width / 2, 96, width, 300, "#40302c1c")


def dog(pen: Pen) -> None:
    pen.line([(50, -70), (78, -108)], 12, WOOD)
    for x in (-38, -18, 28, 48):
        pen.line([(x, -50), (x, -6)], 15, WOOD)
    pen.box(-52, -88, 112, 52, WOOD, 25)
    pen.dot(-52, -102, 30, WOOD)
    pen.oval(-80, -93, 22, 15, CREAM)
    pen.oval(-36, -98, 12, 25, BARK)
    pen.dot(-99, -98, 6, INK)
    pen.dot(-62, -111, 4, INK)
