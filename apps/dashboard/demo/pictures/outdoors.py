"""Scenes in the open air, on a sheet of 1200 by 900."""

from collections.abc import Sequence
from dataclasses import replace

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
    NAVY,
    PINE,
    PLUM,
    RED,
    ROSE,
    SAND,
    SKY,
    STONE,
    TEAL,
    WHITE,
    WOOD,
    Pen,
    curve,
    shade,
    tint,
)


def park(pen: Pen, people: Sequence[Look]) -> None:
    props.meadow(pen)
    pen.blob([(560, 630), (660, 630), (700, 740), (1000, 960), (150, 960), (520, 740)], SAND)
    pen.oval(1010, 735, 230, 52, tint(BLUE))
    for x in (930, 1040):
        duck = pen.at(x, 730 + pen.rng.uniform(-12, 16))
        duck.shape(curve(0, -12, 30, 24, -10, 180), WHITE)
        duck.shape([(-30, -32), (-48, -25), (-30, -20)], CLAY)
        duck.dot(-22, -27, 13, WHITE)
        duck.dot(-26, -30, 2, INK)
    for x, y, size in ((340, 630, 0.6), (870, 630, 0.7), (110, 730, 1.4), (1110, 660, 1.15)):
        props.tree(pen.at(x, y, size), pen.rng.choice([LEAF, PINE, LEAF, "#d9a04a"]))
    group(pen.at(590, 830, 1.1), people, width=520)
    props.dog(pen.at(250, 850))
    props.flowers(pen.at(900, 895), 300, 10)


def garden(pen: Pen, people: Sequence[Look]) -> None:
    props.meadow(pen)
    props.house(pen.at(930, 640), CREAM)
    pen.box(0, 620, 1200, 12, CREAM)
    for x in range(0, 1200, 44):
        pen.arch(x, 580, 26, 110, WHITE)
    props.tree(pen.at(170, 740, 1.45), LEAF, pen.rng.choice([GOLD, CLAY]))
    group(pen.at(580, 830, 1.1), people, width=560)
    props.plant(pen.at(1040, 810))
    for y in (870, 905):
        props.flowers(pen.at(0, y), 340, 12, 90)
        props.flowers(pen.at(850, y), 350, 12, 70)


def seaside(pen: Pen, people: Sequence[Look]) -> None:
    props.sky(pen)
    pen.wash(430, 720, "#4f9fb0", "#a3d8d2")
    pen.blob([(880, 460), (1000, 370), (1300, 340), (1300, 470)], "#8aa77f")
    pen.shape([(1070, 385), (1082, 230), (1118, 230), (1130, 385)], WHITE)
    pen.shape([(1074, 335), (1077, 295), (1123, 295), (1126, 335)], RED)
    pen.box(1085, 203, 30, 27, GOLD)
    pen.shape([(1074, 205), (1100, 178), (1126, 205)], RED)
    for _ in range(26):
        pen.box(pen.rng.uniform(0, 1200), pen.rng.uniform(470, 640), 60, 5, "#ffffff66", 2)
    boat = pen.at(pen.rng.uniform(120, 330), 465)
    boat.shape([(-60, 0), (60, 0), (40, 24), (-44, 24)], RED)
    boat.shape([(0, -6), (0, -130), (58, -6)], WHITE)
    boat.shape([(-7, -6), (-7, -100), (-52, -6)], CREAM)
    props.hill(pen, 660, 14, WHITE)
    props.hill(pen, 690, 10, "#f3dcae")
    pen.line([(200, 840), (200, 560)], 8, BARK)
    for radius, colour in ((165, RED), (110, WHITE), (45, RED)):
        pen.shape(curve(200, 620, radius, 105, 180, 360), colour)
    pen.shape([(90, 825), (320, 825), (350, 875), (50, 875)], TEAL)
    pen.line(curve(1030, 800, 28, 36, 180, 360), 4, BARK)
    pen.shape([(996, 800), (1064, 800), (1054, 860), (1006, 860)], CLAY)
    group(pen.at(660, 840, 1.1), people, width=600)


def cafe(pen: Pen, people: Sequence[Look]) -> None:
    props.street(pen)
    colour = pen.rng.choice([TEAL, RED, PINE])
    pen.box(170, 60, 860, 630, "#f4d9a4")
    pen.box(390, 85, 420, 92, shade(colour), 18)
    for x in (500, 600, 700):
        props.cup(pen.at(x, 162, 0.8))
    for x in (225, 490, 755):
        props.window(pen, x, 300, 220, 300)
    props.awning(pen, 150, 195, 15, colour)
    group(pen.at(600, 985, 1.35), people, gap=190, width=600)
    pen.box(585, 760, 30, 140, INK)
    pen.box(215, 735, 770, 170, tint(colour, 0.15), 30)
    pen.oval(600, 752, 400, 48, tint(colour, 0.45))
    for x in (400, 800):
        props.cup(pen.at(x, 765, 1.2))
    pen.oval(600, 765, 90, 15, WHITE)
    for x in (565, 635):
        props.loaf(pen.at(x, 764, 0.62))
    for x in (100, 1100):
        props.plant(pen.at(x, 800, 1.3))


def market(pen: Pen, people: Sequence[Look]) -> None:
    props.street(pen)
    props.bunting(pen, 30)
    for left, colour in ((10, RED), (770, TEAL)):
        for x in (left + 24, left + 396):
            pen.line([(x, 400), (x, 780)], 12, BARK)
        props.awning(pen, left, 330, 7, colour)
        for index, fruit in enumerate(pen.rng.sample([RED, GOLD, LEAF, PLUM, "#ec8a3a"], 3)):
            crate = pen.at(left + 26 + index * 126, 650)
            for row in range(3):
                for column in range(4 - row):
                    crate.dot(15 + column * 29 + row * 14.5, -10 - row * 23, 16, shade(fruit, pen.rng.uniform(0, 0.15)))
            crate.box(0, -4, 118, 46, tint(WOOD), 4)
            crate.box(39, 8, 40, 22, WHITE, 3)
        pen.box(left + 10, 690, 400, 100, WOOD, 6)
        pen.box(left + 10, 735, 400, 4, shade(WOOD))
    group(pen.at(600, 865, 1.12), people, width=520)


def chapel(pen: Pen) -> None:
    props.meadow(pen)
    props.paving(pen, 700)
    for x in (110, 1090):
        props.tree(pen.at(x, 720, 1.1), PINE)
    pen.shape([(330, 700), (330, 330), (600, 160), (870, 330), (870, 700)], WHITE)
    pen.line([(320, 335), (600, 160), (880, 335)], 22, CLAY)
    pen.box(790, 190, 160, 510, CREAM)
    pen.shape([(775, 190), (870, 70), (965, 190)], CLAY)
    pen.arch(835, 225, 70, 110, NAVY)
    pen.arch(851, 262, 38, 44, GOLD)
    pen.line([(600, 150), (600, 80)], 9, BARK)
    pen.line([(578, 104), (622, 104)], 9, BARK)
    pen.dot(600, 285, 48, SAND)
    pen.dot(600, 285, 36, BLUE)
    for petal in curve(600, 285, 21, 21, 0, 360)[:-1:4]:
        pen.dot(*petal, 8, GOLD)
    pen.arch(505, 400, 190, 300, SAND)
    pen.arch(525, 420, 150, 280, BARK)
    for x in (385, 842):
        pen.arch(x, 420, 56, 140, BLUE)
    pen.box(310, 685, 660, 24, shade(STONE, 0.1), 4)


def church(pen: Pen, people: Sequence[Look]) -> None:
    chapel(pen)
    group(pen.at(pen.rng.choice([420, 760]), 860), people, width=600)


def wedding(pen: Pen, people: Sequence[Look]) -> None:
    chapel(pen)
    couple = [replace(look, clothes=WHITE if look.wears_dress else shade(NAVY, 0.5)) for look in people[:2]]
    for index, look in enumerate(couple):
        if look.wears_dress:
            veil = pen.at(600 + (index - (len(couple) - 1) / 2) * 175, 870, 1.25)
            veil.blob([(-55, -450), (55, -450), (125, -120), (-125, -120)], CREAM)
    group(pen.at(600, 870, 1.25), couple, gap=140)
    props.flowers(pen.at(565, 690), 70, 9, 50)
    group(pen.at(230, 840), people[2::2], width=340)
    group(pen.at(980, 840), people[3::2], width=340)
    for _ in range(90):
        pen.oval(pen.rng.uniform(0, 1200), pen.rng.uniform(0, 330), 6, 4, pen.rng.choice([WHITE, ROSE]))


def childhood_house(pen: Pen, people: Sequence[Look]) -> None:
    props.meadow(pen)
    pen.shape([(590, 690), (710, 690), (900, 900), (330, 900)], SAND)
    props.house(pen.at(650, 695, 1.35), WHITE, 480, 300)
    props.tree(pen.at(130, 740, 1.35), PINE, GOLD)
    props.flowers(pen.at(800, 720), 380, 18)
    group(pen.at(560, 860), people, width=640)
    props.dog(pen.at(1020, 850))


def town(pen: Pen, people: Sequence[Look]) -> None:
    props.street(pen)
    pen.line([(0, 250), (1200, 230)], 3, INK)
    tram = pen.at(830, 750)
    tram.line([(0, -350), (110, -512)], 5, INK)
    for x in (-160, 160):
        tram.dot(x, -22, 34, INK)
    tram.box(-270, -335, 540, 305, GOLD, 26)
    tram.box(-282, -358, 564, 40, WHITE, 18)
    tram.box(-270, -150, 540, 16, WHITE)
    for x in range(-240, 240, 98):
        tram.arch(x, -298, 82, 130, shade(SKY, 0.1))
    tram.dot(-235, -90, 15, WHITE)
    pen.box(0, 760, 1200, 6, BARK)
    group(pen.at(350, 865, 1.1), people, width=520)


def dance(pen: Pen, people: Sequence[Look]) -> None:
    props.street(pen)
    pen.box(0, 0, 1200, 900, "#2c356699")
    for y in (20, 150):
        props.bunting(pen, y)
    for x in range(100, 1200, 200):
        pen.dot(x, 320, 52, "#ffd98033")
        pen.line([(x, 200), (x, 300)], 2, BARK)
        pen.oval(x, 320, 26, 31, tint(pen.rng.choice(BRIGHTS[:3])))
    pen.oval(600, 840, 470, 70, "#ffd98055")
    group(pen.at(600, 850, 1.1), people)
