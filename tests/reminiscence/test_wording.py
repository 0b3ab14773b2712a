import gettext
import re
from pathlib import Path

import pytest
from django.utils import translation

import apps.reminiscence
from apps.reminiscence.invitations import INVITATIONS, invitation, subject_of
from apps.reminiscence.themes import PROMPTS, THEME_NAMES
from tests.reminiscence.album import alone, remember, url

APP = Path(apps.reminiscence.__file__).parent
QUIZ = {
    "en-gb": r"remember|recall|recogni[sz]e|forg[eo]t|guess|do you know|can you (name|tell)|___|\bscore"
    r"|\b(who|where|when) (is|was|were|are|did)\b"
    r"|\bwhat (was|were|did|year|is (this|that|his|her))|\bdid you\b|how (old|many)",
    "pt": r"lembra|record[ao]|reconhece|esquec|adivinh|\bsabe\b"
    r"|quem (é|era|foi)|onde (é|era|foi|estava)|quando foi|em que ano|como se chama",
}
UNKIND = r"sufferer|demented|victim|burden|wandering"


def all_prompts():
    invitations = [one for stages in INVITATIONS.values() for options in stages for one in options]
    return [
        str(text)
        for text in (
            *invitations,
            *THEME_NAMES.values(),
            *(text for one in PROMPTS.values() for text in (one.title, one.telling)),
        )
    ]


@pytest.mark.parametrize(
    ("language", "quiz"), [("en-gb", "Do you remember who this is?"), ("pt", "Lembra-se deste dia?")]
)
def test_no_prompt_is_a_quiz(language, quiz):
    with translation.override(language):
        assert [text for text in (*all_prompts(), quiz) if re.search(QUIZ[language], text, re.I)] == [quiz]


def test_no_screen_quizzes_and_no_page_uses_an_unkind_word(settings):
    templates = Path(settings.ASSET_DIR) / "templates" / "reminiscence"
    assert [
        path.name for path in (templates / "screen").glob("*.html") if re.search(QUIZ["en-gb"], path.read_text(), re.I)
    ] == []
    assert [
        path.name
        for path in (*templates.rglob("*.html"), *APP.rglob("*.py"))
        if re.search(UNKIND, path.read_text(), re.I)
    ] == []


def test_the_late_stage_is_asked_nothing():
    assert [str(text) for stages in INVITATIONS.values() for text in stages[2] if "?" in str(text)] == []


def test_the_invitation_fits_the_place_and_the_stage():
    subject = subject_of(title="", place_type="bakery", chapter="", has_people=True, has_picture=True)
    assert subject == "food"
    assert invitation(subject, "middle", turn=0).startswith("Do you prefer")
    assert len({invitation(subject, "early", turn=7, repeat=n, has_picture=True) for n in range(5)}) == 5


def test_every_prompt_has_a_picture_and_a_translation(settings):
    with (APP / "locale/pt/LC_MESSAGES/django.mo").open("rb") as compiled:
        catalogue = gettext.GNUTranslations(compiled)
    assert [text for text in all_prompts() if catalogue.gettext(text) == text] == []
    assert all((settings.ASSET_DIR / f"static/img/themes/{one.picture}.webp").exists() for one in PROMPTS.values())


def test_the_persons_pages_are_in_their_language(patient, relative, as_screen):
    patient.language = "pt"
    patient.save()
    remember(patient, "Casamento", "summer 1968", people=[relative])
    session = alone(as_screen, "story").content.decode()
    assert all(words in session for words in ("Com Maria (a sua filha)", "Verão de 1968", "Seguinte"))
    assert "Sábado de manhã" in as_screen.get(url("screen_today")).content.decode()


def test_the_picture_on_the_today_screen_does_not_give_a_second_date_bare(patient, as_screen):
    remember(patient, "Wedding", "15 June 1968")
    assert "A picture from Saturday 15 June 1968." in as_screen.get(url("screen_today")).text
