import pytest
from django.urls import reverse

from apps.events.edits import event_delete
from tests.factories import by_carer, make_patient, make_person, make_place
from tests.reminiscence.album import remember, tell


@pytest.fixture
def find(patient, as_carer):
    joao, cafe = make_person(patient, "João", relationship="brother"), make_place(patient, "Café São Bento", "cafe")
    tell(remember(patient, "Wedding", "summer 1968", media=[], people=[joao]), joao, "The band played till dawn.")
    remember(patient, "Coffee", "1990", media=[], people=[joao], place=cafe)
    event_delete(by=by_carer(patient), event=remember(patient, "Wedding", media=[], story="The band was late."))
    remember(make_patient("Other"), "Wedding", media=[], story="Another band")
    return lambda query: as_carer.get(reverse("dashboard:search", args=[patient.id]), {"q": query}).context


def test_events_are_found_by_any_of_their_words(find):
    expected = {
        "WEDD": ["Wedding"],
        "joao": ["Coffee", "Wedding"],
        "brother sao": ["Coffee"],
        "joão 1968": ["Wedding"],
        "dawn": ["Wedding"],
        "% _ '": [],
    }
    assert {query: [event.title for event in find(query)["page"]] for query in expected} == expected


def test_people_places_and_stories_are_found_themselves(find):
    assert [person.name for person in find("JOAO")["found"].people] == ["João"]
    assert [place.name for place in find("bento cafe")["found"].places] == ["Café São Bento"]
    assert [story.value["text"] for story in find("band")["found"].stories] == ["The band played till dawn."]
    assert find("  ")["found"] is None
