import pytest

from apps.questions.algorithms import matching

PLACES = ["Café Central", "Jardim da Estrela", "Pastelaria Estrela", "St Mary's Church", "Pier 39"]
PEOPLE = {1: "Maria Silva", 2: "João Costa", 3: "Ana Costa", 4: "Ana Reis", 5: "Margaret", 6: "Paula"}


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("2", 1),
        ("#3.", 2),
        ("Opção 1", 0),
        ("CAFE CENTRAL", 0),
        ("it was the cafe centarl!", 0),
        ("foi no jardim", 1),
        ("st marys", 3),
        ("pier 39", 4),
        ("Estrela", None),
        ("9", None),
        ("not Café Central", None),
        ("Café Central?", None),
        ("Café Nicola", None),
        ("the bakery next to Café Central", None),
        ("we had 2 coffees", None),
        ("", None),
    ],
)
def test_a_choice_is_matched_only_when_clear(text, index):
    assert matching.match_choice(text, PLACES) == index


@pytest.mark.parametrize(
    ("text", "people", "is_complete"),
    [
        ("joao and MARIA", (2, 1), True),
        ("Magraret, Ana Reis", (5, 4), True),
        ("eu e o João", (9, 2), True),
        ("I was there", (9,), True),
        ("I think Maria", (1,), True),
        ("Ana", (), False),
        ("Mário", (), False),
        ("Paulo", (), False),
        ("Maria and the postman", (1,), False),
        ("Maria wasn't there", (), False),
        ("Maria's neighbour", (), False),
        ("a vizinha da Maria", (), False),
    ],
)
def test_people_are_matched_despite_case_accents_and_slips(text, people, is_complete):
    assert matching.match_people(text, PEOPLE, author=9) == matching.PeopleMatch(people, is_complete)


def test_short_replies():
    assert all(map(matching.says_dont_know, ["Sorry, I don’t know", "não sei", "No idea!"]))
    assert not matching.says_dont_know("I don't know the name, but it was by the river")
    assert matching.says_alone("Foi sozinho.")
    assert [matching.match_yes_no(text) for text in ["Yes!", "não", "👍🏽", "no idea"]] == [True, False, True, None]
