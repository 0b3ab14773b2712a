"""General prompts, for someone with no pictures of their own. They claim nothing about the person's own life."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

THEME_NAMES = {
    "childhood": _("Growing up"),
    "music": _("Music and dancing"),
    "food": _("Food and shopping"),
    "work": _("Working life"),
    "outing": _("Days out"),
    "home": _("Home and family"),
}


@dataclass(frozen=True, slots=True)
class Prompt:
    key: str
    theme: str
    picture: str  # in static/img/themes
    subject: str  # of the invitation
    title: Promise
    telling: Promise
    decade: int | None = None


PROMPTS = {
    prompt.key: prompt
    for prompt in (
        Prompt(
            "school",
            "childhood",
            "school",
            "childhood",
            _("School days"),
            _("Wooden desks, chalk on the board, and a bell for playtime."),
        ),
        Prompt(
            "games",
            "childhood",
            "childhood_house",
            "childhood",
            _("Playing outside"),
            _("Marbles, skipping ropes and hide-and-seek, until it was time to eat."),
        ),
        Prompt(
            "stories",
            "childhood",
            "library",
            "books",
            _("A good book"),
            _("Shelves full of adventures, and the smell of paper."),
        ),
        Prompt(
            "fair",
            "music",
            "dance",
            "celebration",
            _("The summer dance"),
            _("Lanterns in the street, a band playing, and everyone in their best clothes."),
        ),
        Prompt("bread", "food", "bakery", "food", _("Fresh bread"), _("Warm loaves, straight from the baker’s oven.")),
        Prompt(
            "market",
            "food",
            "market",
            "shops",
            _("Market day"),
            _("Fruit piled high, and sellers calling out their prices."),
        ),
        Prompt(
            "coffee", "food", "cafe", "food", _("At the café"), _("A small table, a hot drink, and the world going by.")
        ),
        Prompt(
            "trade",
            "work",
            "workshop",
            "work",
            _("Learning a trade"),
            _("Good tools, each in its place, and someone to show the way."),
        ),
        Prompt(
            "morning",
            "work",
            "town",
            "work",
            _("Off to work"),
            _("Early mornings, busy streets, and lunch packed for later."),
        ),
        Prompt(
            "seaside",
            "outing",
            "seaside",
            "sea",
            _("A day by the sea"),
            _("Warm sand, salty air, and a picnic in the shade."),
        ),
        Prompt(
            "park",
            "outing",
            "park",
            "nature",
            _("A walk in the park"),
            _("Tall trees, ducks on the pond, and a dog at your heels."),
        ),
        Prompt(
            "garden",
            "home",
            "garden",
            "nature",
            _("In the garden"),
            _("Flowers by the fence, and fruit ripening on the tree."),
        ),
        Prompt(
            "lunch",
            "home",
            "family_lunch",
            "family",
            _("A family lunch"),
            _("A big pot on the table, and everyone talking at once."),
        ),
        Prompt(
            "cake",
            "home",
            "birthday",
            "celebration",
            _("Birthday cake"),
            _("Candles, balloons, and a song that everyone joins in."),
        ),
        Prompt(
            "radio",
            "home",
            "family_lunch",
            "family",
            _("Round the radio"),
            _("In the 1940s, families gathered by the radio for songs and stories."),
            1940,
        ),
        Prompt(
            "bands",
            "music",
            "dance",
            "celebration",
            _("The dance bands"),
            _("In the 1940s, big bands filled the halls with swing."),
            1940,
        ),
        Prompt(
            "ink",
            "childhood",
            "school",
            "childhood",
            _("Pen and ink"),
            _("In the 1950s, many school desks still had an inkwell."),
            1950,
        ),
        Prompt(
            "rock",
            "music",
            "dance",
            "celebration",
            _("Rock and roll"),
            _("In the 1950s, rock and roll arrived, with full skirts and jukeboxes."),
            1950,
        ),
        Prompt(
            "grocer",
            "food",
            "market",
            "shops",
            _("The corner shop"),
            _("In the 1950s, the grocer weighed things out and wrapped them in paper."),
            1950,
        ),
        Prompt(
            "records",
            "music",
            "dance",
            "celebration",
            _("Record players"),
            _("In the 1960s, friends brought their records round, and danced the twist."),
            1960,
        ),
        Prompt(
            "television",
            "home",
            "childhood_house",
            "company",
            _("The first television"),
            _("In the 1960s, neighbours came round to watch in black and white."),
            1960,
        ),
        Prompt(
            "wages",
            "work",
            "workshop",
            "work",
            _("Pay day"),
            _("In the 1960s, wages often came in a small paper envelope."),
            1960,
        ),
        Prompt(
            "car",
            "outing",
            "seaside",
            "outing",
            _("The family car"),
            _("In the 1970s, families packed the car to the roof and set off for the coast."),
            1970,
        ),
        Prompt(
            "disco",
            "music",
            "dance",
            "celebration",
            _("Flares and disco"),
            _("In the 1970s, trousers were wide and dance floors were full."),
            1970,
        ),
        Prompt(
            "tapes",
            "music",
            "birthday",
            "celebration",
            _("Cassette tapes"),
            _("In the 1980s, people taped their favourite songs from the radio."),
            1980,
        ),
        Prompt(
            "snaps",
            "outing",
            "park",
            "outing",
            _("Holiday snaps"),
            _("In the 1980s, a roll of film took a week to come back from the shop."),
            1980,
        ),
        Prompt(
            "videos",
            "home",
            "family_lunch",
            "family",
            _("Film night"),
            _("In the 1990s, a weekend treat was a film from the video shop."),
            1990,
        ),
    )
}


def prompts_for(birth_year: int | None) -> list[Prompt]:
    """The timeless prompts, and those of the decades in which the person was a child or a young adult."""
    return [
        prompt
        for prompt in PROMPTS.values()
        if prompt.decade is None or birth_year is None or birth_year - 4 <= prompt.decade <= birth_year + 30
    ]
