"""What a card says after it has told who, where and when: an invitation to a feeling or an opinion.

Nothing here has a right answer. Early on, invitations are open; in the middle stage they offer a simple choice or a
liking; late, they are remarks that need no reply.
"""

import re

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from apps.ontology import place_types

STAGES = ("early", "middle", "late")

# For each subject: the invitations for the early, the middle and the late stage.
INVITATIONS: dict[str, tuple[tuple[Promise, ...], ...]] = {
    "picture": (
        (
            _("What do you like about this picture?"),
            _("How does this picture make you feel?"),
            _("What catches your eye here?"),
        ),
        (_("Do you like this picture?"), _("Does this look like your kind of day?")),
        (_("Here is a picture to enjoy."), _("We can look at this for as long as you like.")),
    ),
    "outing": (
        (_("What makes a good day out, for you?"), _("Where do you most like to go?")),
        (_("Do you like getting out and about?"), _("Do you prefer a quiet day or a busy one?")),
        (_("It is good to get some fresh air."),),
    ),
    "company": (
        (_("What makes someone good company?"), _("What do you most like doing together?")),
        (_("Do you like a good chat?"), _("Do you prefer a big gathering or a small one?")),
        (_("It is good to have company."),),
    ),
    "person": (
        (_("What do you like about %(name)s?"), _("What would you like to say to %(name)s?")),
        (_("Shall we talk about %(name)s?"),),
        (_("%(name)s is part of your story."),),
    ),
    "departed": (
        (_("Shall we talk about %(name)s?"),),
        (_("%(name)s is part of your story."),),
        (_("%(name)s is part of your story."),),
    ),
    "food": (
        (_("What is your idea of a really good meal?"), _("What do you like to have with a hot drink?")),
        (_("Do you prefer tea or coffee?"), _("Do you prefer something sweet or something savoury?")),
        (_("It is good to sit down to something tasty."),),
    ),
    "nature": (
        (_("What do you enjoy about being outdoors?"), _("Which season suits you best?")),
        (_("Do you prefer the sun or the shade?"), _("Do you like the sound of birds?")),
        (_("Fresh air, and the sun on your face."),),
    ),
    "sea": (
        (_("What do you like about the sea?"),),
        (_("Do you prefer a paddle or sitting on the sand?"),),
        (_("The sound of the waves is so peaceful."),),
    ),
    "shops": (
        (_("What makes a shop worth going back to?"),),
        (_("Do you like having a look round the shops?"),),
        (_("So many good things to look at."),),
    ),
    "worship": (
        (_("What does a place like this mean to you?"),),
        (_("Do you prefer the singing or the quiet?"),),
        (_("A peaceful place to sit."),),
    ),
    "books": (
        (_("What kind of story do you enjoy?"),),
        (_("Do you prefer true stories or made-up ones?"),),
        (_("A good story is good company."),),
    ),
    "celebration": (
        (_("What makes a good celebration?"), _("How do you like to mark a special day?")),
        (_("Do you prefer the music or the food at a party?"),),
        (_("A special day."),),
    ),
    "childhood": (
        (_("What do you think is the best thing about being a child?"), _("What should every child get to do?")),
        (_("Do you think it is more fun to play indoors or outdoors?"),),
        (_("A picture from the early days."),),
    ),
    "work": (
        (_("What makes a job well done?"), _("What advice would you give someone starting out?")),
        (_("Do you like to keep your hands busy?"),),
        (_("Good work is something to be proud of."),),
    ),
    "family": (
        (_("What matters most in a family, do you think?"),),
        (_("Do you like having everyone round the table?"),),
        (_("It is good to be together."),),
    ),
    "places": (
        (_("What makes a place feel like home?"),),
        (_("Do you prefer the town or the country?"),),
        (_("A place that is part of your story."),),
    ),
    "song": (
        (_("What do you like about this song?"),),
        (_("Would you like to hum it together?"),),
        (_("A good tune is good company."),),
    ),
    "music": (
        (_("How does this music make you feel?"),),
        (_("Would you like to sing along?"),),
        (_("Let’s listen together."),),
    ),
}

# A place takes the subject of its own type, or of the nearest type above it that is listed.
PLACE_SUBJECTS = {
    "beach": "sea",
    "park": "nature",
    "garden": "nature",
    "countryside": "nature",
    "allotment": "nature",
    "food": "food",
    "supermarket": "shops",
    "market": "shops",
    "store": "shops",
    "library": "books",
    "worship": "worship",
}
CHAPTER_SUBJECTS = {"childhood": "childhood", "work": "work", "family": "family", "places": "places"}
# Words of a title, in each language of the product, that say more than its chapter does.
TITLE_WORDS = {
    "celebration": "wedding marrying birthday party christmas dance casamento aniversário festa natal baile",
    "sea": "sea seaside beach mar praia",
    "nature": "garden park picnic jardim parque piquenique",
    "food": "lunch dinner almoço jantar",
}


def subject_of(*, title: str, place_type: str, chapter: str, has_people: bool, has_picture: bool) -> str:
    words = set(re.findall(r"\w+", title.casefold()))
    by_title = next((subject for subject, marks in TITLE_WORDS.items() if words & set(marks.split())), None)
    lineage = reversed(place_types.lineage(place_type))
    by_place = next((PLACE_SUBJECTS[key] for key in lineage if key in PLACE_SUBJECTS), None)
    fallback = "company" if has_people else "picture" if has_picture else "outing"
    return by_title or CHAPTER_SUBJECTS.get(chapter) or by_place or fallback


def invitation(
    subject: str, stage: str, *, turn: int, repeat: int = 0, has_picture: bool = False, name: str = ""
) -> str:
    """`turn` picks the words; `repeat` counts the session's earlier cards on this subject, so that they differ."""
    options = INVITATIONS[subject][STAGES.index(stage)]
    if repeat >= len(options) and has_picture:
        options = INVITATIONS["picture"][STAGES.index(stage)]
    return str(options[(turn + repeat) % len(options)]) % {"name": name}
