"""Who and what the demo is about. Everyone here is made up."""

from dataclasses import dataclass, replace

from apps.dashboard.demo.life import Habit
from apps.dashboard.demo.life.habits import EVERY_DAY
from apps.dashboard.demo.pictures import Look
from apps.dashboard.demo.pictures.pen import BLUE, CLAY, GOLD, NAVY, PLUM, ROSE, TEAL


@dataclass(frozen=True)
class Relative:
    name: str
    relationship: str
    look: Look
    known_since_year: int
    lives_nearby: bool = True


@dataclass(frozen=True)
class OldPicture:
    scene: str
    title: str
    when: str
    chapter: str
    looks: tuple[Look, ...]
    people: tuple[str, ...] = ()
    telling: str = ""


ARTHUR = Look(age=81, hair="bald", glasses=True, moustache=True, clothes=TEAL)
RELATIVES = {
    "daughter": Relative("Helen", "daughter", Look(age=55, hair="bob", clothes=CLAY), 1971),
    "son": Relative("Tom", "son", Look(age=52, hair="short", clothes=NAVY), 1974, lives_nearby=False),
    "grandchild": Relative("Poppy", "granddaughter", Look(age=9, hair="long", clothes=GOLD), 2017),
    "friend": Relative("Stan", "old friend", Look(age=80, hair="short", clothes=BLUE), 1952),
    "wife": Relative("June", "wife", Look(age=79, hair="bun", glasses=True, clothes=PLUM), 1965),
}
ANSWERING = ("son", "friend", "daughter")
HABITS = [
    Habit(("cafe",), "daily", EVERY_DAY[:5], 9 * 60, 35),
    Habit(("club",), "weekdays", (1, 3), 13 * 60 + 30, 100, company=("friend",)),
    Habit(("bakery",), "weekly", (2,), 11 * 60, 15),
    Habit(("park",), "weekly", (2,), 11 * 60 + 30, 45, company=("wife",), after="bakery"),
    Habit(("allotment",), "weekly", (4,), 14 * 60, 80, company=("grandchild",)),
    Habit(("market",), "weekly", (5,), 9 * 60 + 30, 50, company=("daughter",)),
    Habit(("church",), "weekly", (6,), 10 * 60, 65, company=("wife",)),
    Habit(("family",), "fortnightly", (6,), 13 * 60, 150, company=("daughter", "grandchild")),
]
# Spot, days ago, hour, minutes, company.
OUTINGS = [
    ("beach", 2, 15.5, 110, ("daughter", "grandchild")),
    ("library", 4, 16.5, 45, ("grandchild",)),
    ("clinic", 6, 16, 40, ("daughter",)),
    ("restaurant", 9, 18, 100, ("daughter", "son")),
]
SCENE_AT = {
    "cafe": "cafe",
    "park": "park",
    "market": "market",
    "church": "church",
    "beach": "seaside",
    "allotment": "garden",
    "bakery": "bakery",
    "library": "library",
    "family": "family_lunch",
    "restaurant": "birthday",
}
# The carer has not named these, so the family is asked.
UNNAMED = {"library", "museum", "cinema", "garden_centre", "beach"}
STORIES = {
    "beach": "It was blowing a gale and Dad still wanted an ice cream. He showed Poppy how to skim stones.",
    "restaurant": "Helen’s birthday, and I flew over. Dad gave a little speech and then ate half of her cake.",
}
OFFERED = ("The tree house", "summer 1982", "Dad built it in one weekend. It had a proper door, with a letterbox.")


def _aged(look: Look, age: int) -> Look:
    hair = "short" if look.hair == "bald" else "long" if look.hair == "bun" else look.hair
    return replace(look, age=age, hair=hair, glasses=False, moustache=False)


_JUNE, _STAN = RELATIVES["wife"].look, RELATIVES["friend"].look
_MOTHER, _FATHER = Look(age=34, hair="curly", clothes=ROSE), Look(age=38, moustache=True, clothes=NAVY)
OLD_PICTURES = [
    OldPicture(
        "childhood_house",
        "The house in Mill Lane",
        "summer 1952",
        "childhood",
        (_FATHER, _aged(ARTHUR, 7), _MOTHER),
        telling="We had a pear tree by the door, and I was never allowed up it. I was up it every day.",
    ),
    OldPicture(
        "school", "At school with Stan", "the 1950s", "childhood", (_aged(ARTHUR, 8), _aged(_STAN, 8)), ("friend",)
    ),
    OldPicture(
        "workshop",
        "Learning joinery",
        "1962",
        "work",
        (_aged(ARTHUR, 18), replace(_FATHER, age=58)),
        telling="Measure twice, cut once. The whole place smelled of glue and pine.",
    ),
    OldPicture(
        "dance", "Saturday night at the dance hall", "1965", "youth", (_aged(ARTHUR, 20), _aged(_JUNE, 19)), ("wife",)
    ),
    OldPicture("wedding", "Marrying June", "15 June 1968", "family", (_aged(ARTHUR, 23), _aged(_JUNE, 22)), ("wife",)),
    OldPicture("seaside", "A day at the sea", "", "family", (_aged(_JUNE, 33), _aged(ARTHUR, 34))),
]
PROFILE = {
    "background": "Grew up in Mill Lane and was a joiner for forty years. Married June in 1968.",
    "enjoys": "His allotment, brass bands, and being asked how things are made.",
    "calms": "A cup of tea and something to do with his hands.",
    "description": "Tall and a little stooped, with a moustache and glasses. This person is made up.",
}
