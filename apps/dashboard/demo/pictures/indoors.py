"""Scenes indoors, on a sheet of 1200 by 900."""

from collections.abc import Sequence

from . import props
from .figures import Look, group
from .pen import (
    BARK,
    BLUE,
    BRIGHTS,
    CLAY,
    CREAM,
    GOLD,
    INK,
    LEAF,
    PINE,
    RED,
    ROSE,
    SAND,
    SKY,
    TEAL,
    WHITE,
    WOOD,
    Pen,
    curve,
    shade,
    tint,
)


def _parlour(pen: Pen) -> None:
    props.room(pen, tint(pen.rng.choice([GOLD, ROSE, LEAF]), 0.55))
    props.window(pen, 470, 110, 260, 290)
    for x in (420, 710):
        pen.box(x, 85, 70, 350, CLAY, 18)
    pen.line([(400, 85), (800, 85)], 10, BARK)
    for x, y in ((120, 170), (930, 150)):
        pen.box(x, y, 160, 130, BARK, 6)
        pen.box(x + 10, y + 10, 140, 110, SKY)
        pen.dot(x + 112, y + 42, 14, GOLD)
        pen.shape([(x + 10, y + 120), (x + 56, y + 50), (x + 95, y + 98), (x + 120, y + 76), (x + 150, y + 120)], LEAF)


def family_lunch(pen: Pen, people: Sequence[Look]) -> None:
    _parlour(pen)
    group(pen.at(600, 900, 1.3), people, gap=190, width=780)
    props.table(pen.at(600, 690), 1100, pen.rng.choice([RED, BLUE]))
    for x in (200, 400, 800, 1000):
        pen.oval(x, 742, 72, 24, WHITE)
        pen.oval(x, 739, 42, 13, GOLD)
        pen.oval(x + 16, 735, 16, 8, LEAF)
    pen.shape(curve(600, 695, 88, 72, 0, 180), TEAL)
    pen.oval(600, 695, 88, 18, tint(TEAL))
    pen.oval(600, 696, 74, 12, CLAY)
    props.loaf(pen.at(300, 715, 0.8))
    props.cup(pen.at(900, 720))


def birthday(pen: Pen, people: Sequence[Look]) -> None:
    _parlour(pen)
    props.bunting(pen, 10)
    for x, y in ((70, 400), (150, 350), (1060, 370), (1140, 420)):
        pen.line([(x, y), (100 if x < 600 else 1100, 720)], 2, BARK)
        pen.oval(x, y, 48, 58, pen.rng.choice(BRIGHTS[:5]))
        pen.oval(x - 18, y - 22, 8, 13, "#ffffff77")
    group(pen.at(600, 900, 1.3), people, gap=190, width=680)
    props.table(pen.at(600, 720), 1100, TEAL)
    pen.oval(600, 785, 160, 22, WHITE)
    pen.box(480, 680, 240, 105, ROSE, 18)
    pen.box(480, 742, 240, 12, RED)
    for x in range(500, 701, 40):
        pen.oval(x, 694, 22, 24, WHITE)
        pen.box(x - 4, 630, 8, 46, pen.rng.choice(BRIGHTS[3:6]))
        pen.oval(x, 617, 7, 12, GOLD)
    for x in (250, 950):
        props.cup(pen.at(x, 780, 1.1))


def library(pen: Pen, people: Sequence[Look]) -> None:
    props.room(pen, tint(TEAL, 0.6))
    pen.arch(480, 70, 240, 420, WHITE)
    pen.arch(495, 85, 210, 390, SKY)
    pen.box(596, 85, 8, 390, WHITE)
    for left in (30, 790):
        pen.box(left, 70, 380, 660, BARK, 10)
        for y in range(200, 720, 126):
            pen.box(left + 14, y - 112, 352, 112, shade(BARK, 0.5))
            x = left + 18
            while x < left + 335:
                width, height = pen.rng.randint(18, 30), pen.rng.randint(72, 104)
                pen.box(x, y - height, width, height, tint(pen.rng.choice(BRIGHTS), 0.15), 3)
                pen.box(x + 4, y - height + 14, width - 8, 5, CREAM)
                x += width + 2
    pen.oval(600, 830, 400, 52, RED)
    pen.line(curve(600, 830, 360, 38, 0, 360), 4, GOLD)
    group(pen.at(600, 835, 1.15), people, width=560)


def bakery(pen: Pen, people: Sequence[Look]) -> None:
    props.room(pen, tint(ROSE, 0.5))
    for y in (270, 400, 530):
        for left in (40, 820):
            pen.box(left, y, 340, 16, BARK, 4)
            for x in (60, 170, 280):
                props.loaf(pen.at(left + x, y))
    props.awning(pen, 0, 0, 20, CLAY)
    pen.dot(600, 230, 62, BARK)
    pen.dot(600, 230, 52, WHITE)
    pen.line([(600, 192), (600, 230), (572, 240)], 5, INK)
    group(pen.at(600, 920, 1.3), people, gap=180, width=520)
    pen.box(60, 730, 1080, 170, TEAL)
    for x in range(90, 1100, 208):
        pen.box(x, 770, 188, 150, shade(TEAL), 8)
    pen.box(40, 712, 1120, 30, WOOD, 10)
    for x in (150, 260, 940, 1050):
        props.loaf(pen.at(x, 712, 1.05))


def school(pen: Pen, people: Sequence[Look]) -> None:
    props.room(pen, CREAM)
    pen.box(270, 90, 660, 340, WOOD, 8)
    pen.box(288, 108, 624, 304, shade(PINE, 0.45))
    pen.line([(350, 270), (410, 160), (470, 270), (350, 270)], 4, WHITE)
    pen.line(curve(600, 215, 55, 55, 0, 360), 4, WHITE)
    pen.line([(740, 165), (845, 165), (845, 270), (740, 270), (740, 165)], 4, WHITE)
    for x in (50, 1010):
        props.window(pen, x, 130, 140, 300)
    group(pen.at(600, 860, 1.55), people, width=700)
    for x in (60, 430, 800):
        pen.box(x + 14, 750, 312, 150, BARK)
        pen.box(x, 725, 340, 36, WOOD, 8)
        pen.shape([(x + 95, 730), (x + 110, 700), (x + 170, 710), (x + 230, 700), (x + 245, 730)], WHITE)


def workshop(pen: Pen, people: Sequence[Look]) -> None:
    props.room(pen, SAND)
    props.window(pen, 850, 120, 270, 300)
    pen.box(60, 110, 420, 290, WOOD, 8)
    for x in (120, 200):
        pen.line([(x, 170), (x, 330)], 14, BARK)
        pen.box(x - 30, 150, 60, 32, INK, 6)
    pen.shape([(270, 200), (330, 200), (305, 370), (270, 370)], WHITE)
    pen.box(264, 145, 72, 60, BARK, 16)
    pen.line([(380, 150), (380, 340), (450, 340)], 16, CREAM)
    pen.line([(640, 0), (640, 130)], 4, INK)
    pen.dot(640, 186, 20, WHITE)
    pen.shape(curve(640, 185, 70, 60, 180, 360), PINE)
    group(pen.at(620, 900, 1.35), people, width=560)
    pen.box(90, 700, 1020, 50, BARK, 8)
    for x in (140, 1010):
        pen.box(x, 750, 50, 150, shade(BARK))
    pen.box(190, 750, 820, 150, shade(BARK, 0.4))
    pen.box(330, 676, 560, 24, CREAM, 3)
    for x in (170, 260):
        pen.line([(x, 700), (x, 590 if x > 200 else 470)], 14, WOOD)
    pen.line([(170, 590), (265, 590)], 16, WOOD)
    for x in (930, 975, 1030):
        pen.line(curve(x, 686, 13, 12, 0, 300), 4, CREAM)
