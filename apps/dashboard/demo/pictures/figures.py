"""People: how each one looks, their head, and their whole figure."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from .pen import BARK, BRIGHTS, INK, NAVY, WHITE, Pen, curve, mix, shade, tint

SKINS = ("#f5cfae", "#ecbb94", "#dba377", "#b97d55", "#8f5b3d")
HAIR_COLOURS = ("#45302a", "#6b4430", "#96592f", "#c9954e")
HAIR_STYLES = ("short", "bald", "bob", "long", "bun", "curly")


@dataclass(frozen=True)
class Look:
    """Pass the same look, with another age if need be, to have one person appear in many pictures."""

    age: int
    hair: str = "short"
    skin: str = SKINS[1]
    hair_colour: str = HAIR_COLOURS[1]
    clothes: str = BRIGHTS[3]
    glasses: bool = False
    moustache: bool = False

    @property
    def wears_dress(self) -> bool:
        return self.hair not in ("short", "bald")


def random_look(rng: random.Random, age: int, hair: str | None = None) -> Look:
    hair = hair or rng.choice([style for style in HAIR_STYLES if style != "bald" or age > 55])
    return Look(
        age=age,
        hair=hair,
        skin=rng.choice(SKINS[:3]),
        hair_colour=rng.choice(HAIR_COLOURS[:3]),
        clothes=rng.choice(BRIGHTS),
        glasses=rng.random() < age / 130,
        moustache=hair in ("short", "bald") and rng.random() < 0.4,
    )


def head(pen: Pen, look: Look) -> None:
    """A head about 100 wide, centred on the pen."""
    hair = mix(look.hair_colour, "#e6e1dc", min(1, max(0, (look.age - 52) / 22)))
    style = "short" if look.hair == "bald" and look.age < 50 else look.hair
    crease = shade(look.skin, 0.2)
    if style in ("bob", "long"):
        pen.arch(-60, -66, 120, 90, shade(hair, 0.1))
        pen.box(-60, -10, 120, 64, shade(hair, 0.1), 22)
        for side in (-1, 1) if style == "long" else ():
            pen.blob(
                [(side * 60, -30), (side * 70, 70), (side * 48, 118), (side * 26, 60), (side * 20, 0)], shade(hair, 0.1)
            )
    elif style == "bun":
        pen.dot(0, -68, 25, shade(hair, 0.12))
    elif style == "curly":
        for x, y in curve(0, -6, 50, 50, 140, 400)[::2]:
            pen.dot(x, y, 20, shade(hair, 0.08))
    pen.box(-15, 35, 30, 45, shade(look.skin, 0.1), 14)
    for side in (-1, 1):
        if style == "bald":
            pen.oval(side * 44, -14, 13, 23, hair)
        pen.dot(side * 48, 8, 10, shade(look.skin, 0.06))
    pen.oval(0, 0, 48, 54, look.skin)
    if style == "short":
        pen.blob(
            [
                (-52, 12),
                (-60, -44),
                (-22, -68),
                (34, -70),
                (60, -40),
                (52, 12),
                (42, -12),
                (34, -40),
                (4, -26),
                (-38, -34),
                (-43, -10),
            ],
            hair,
        )
    elif style == "curly":
        for x, y in curve(0, -8, 42, 40, 195, 345)[::4]:
            pen.dot(x, y, 16, hair)
    elif style != "bald":
        pen.shape(
            [*curve(0, -4, 54, 58, 170, 370), *curve(52, -44, 42, 46, 92, 180), *curve(-52, -44, 62, 44, 0, 88)], hair
        )
    for side in (-1, 1):
        pen.oval(side * 29, 21, 10, 7, mix(look.skin, "#e2604f", 0.3))
        pen.oval(side * 18, 3, 4, 5, INK)
        pen.dot(side * 18 + 1.3, 1, 1.3, WHITE)
        pen.line(curve(side * 19, -7, 9, 6, 215, 325), 2.6, shade(hair, 0.25))
        if look.age > 62:
            pen.line(curve(side * 19, 6, 8, 6, 50, 130), 1.1, crease)
        if look.glasses and look.age > 35:
            pen.line(curve(side * 19, 3, 14, 13, 0, 360), 2, BARK)
            pen.line([(0, 0), (side * 5, 1)], 2, BARK)
            pen.line([(side * 33, 1), (side * 47, -2)], 2, BARK)
    pen.line(curve(0, 13, 5.5, 5, 20, 160), 2.2, crease)
    pen.shape(curve(0, 28, 14, 13, 0, 180), "#9c4038")
    pen.shape(curve(0, 28, 12, 5, 0, 180), WHITE)
    if look.moustache and look.age > 22:
        for side in (-1, 1):
            pen.blob([(-side, 19), (side * 14, 18), (side * 24, 32), (-side, 28)], shade(hair, 0.08))


def collar(pen: Pen, look: Look) -> None:
    """Drawn around the head's centre, under the neck."""
    for side in (-1, 1):
        if look.wears_dress:
            pen.oval(side * 16, 76, 19, 13, WHITE)
        else:
            pen.shape([(0, 80), (side * 16, 56), (side * 30, 68), (side * 18, 94)], WHITE)
    for y in (102, 124, 146):
        pen.dot(0, y, 3.5, tint(look.clothes, 0.6))


def figure(pen: Pen, look: Look, *, waving: bool = False) -> None:
    """Someone standing with their feet at the pen; an adult is about 440 tall."""
    child = look.age < 13
    pen = pen.at(0, 0, 0.76 if child else 0.96 if look.wears_dress else 1)
    hip = -110 if child else -160
    top = hip - (125 if child else 155)
    trousers = shade(BARK if look.clothes == NAVY else NAVY, 0.2)
    pen.oval(0, 2, 78, 13, "#40302c26")
    for side in (-1, 1):
        leg_width, leg_colour = (21, look.skin) if look.wears_dress else (38, trousers)
        pen.line([(side * 23, hip), (side * 23, -24)], leg_width, leg_colour)
        pen.oval(side * 28, -8, 25, 12, INK)
        raised = waving and side == 1
        elbow, hand = ((92, top + 40), (108, top - 28)) if raised else ((side * 66, top + 85), (side * 68, hip - 8))
        pen.dot(hand[0], hand[1] + (-19 if raised else 19), 15, look.skin)
        pen.line([(side * 42, top + 24), elbow, hand], 27, shade(look.clothes, 0.12))
    pen.box(-50, top, 100, hip - top + 14, look.clothes, 28)
    if look.wears_dress:
        hem = -18 if look.clothes == WHITE else hip * 0.48
        pen.shape([(-48, top + 90), (48, top + 90), *curve(0, hem, 76, 12, 0, 180)], look.clothes)
        pen.box(-50, top + 96, 100, 11, shade(look.clothes, 0.25), 4)
    face = pen.at(0, top - 56, 0.95)
    collar(face, look)
    head(face, look)


def group(pen: Pen, looks: Sequence[Look], *, gap: float = 165, width: float = 900) -> None:
    gap = min(gap, width / max(1, len(looks)))
    for index, look in enumerate(looks):
        waving = index == len(looks) - 1 and pen.rng.random() < 0.6
        figure(pen.at((index - (len(looks) - 1) / 2) * gap, pen.rng.uniform(-5, 5)), look, waving=waving)
