import pytest
import rdflib
from django.urls import reverse

from apps.dashboard.demo.life import Habit
from apps.events.models import Event
from apps.ontology.names import VOCABULARY
from apps.patients.models import Person
from apps.routines.models import Routine
from tests.factories import make_patient, make_place
from tests.ontology.test_knowledge_base import needs_java, reason
from tests.routines.diaries import BAKERY, MARKET, PARK, diary_store, life_until_yesterday

RM = rdflib.Namespace(VOCABULARY)
CHURCH = Habit(("church",), "weekly", (6,), 630, 60, company=("son",))
NEW = {"title": "Choir", "where": "place:", "repeat": "weekly", "weekdays": [1, 3], "start": "18:30", "length_min": 90}


def url(name, patient, *args):
    return reverse(f"routines:{name}", args=[patient.id, *args])


@pytest.fixture
def diary(patient, time_machine):
    time_machine.move_to("2025-01-15 12:00Z")
    return diary_store(patient, life_until_yesterday([MARKET, BAKERY, PARK, CHURCH], days=42))


@pytest.mark.parametrize(
    ("name", "text"), [("week", "No routines yet"), ("trends", "No trends yet"), ("explore", "0 visits")]
)
def test_empty_pages_explain_themselves(patient, as_carer, name, text):
    assert text in as_carer.get(url(name, patient)).text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "Tuesdays and Thursdays around 18:30"),
        ({"repeat": "fortnightly", "on": "2025-06-10"}, "Every other Tuesday"),
        ({"repeat": "nth_weekday", "on": "2025-06-10"}, "The second Tuesday of the month"),
        (
            {"repeat": "month_day", "on": "2025-06-10", "where": "type:cafe", "start": "00:30"},
            "Day 10 of the month around 00:30",
        ),
    ],
)
def test_adding_a_routine(patient, as_carer, change, words):
    assert words in as_carer.post(url("add", patient), NEW | change, follow=True).text
    assert words in as_carer.get(url("week", patient)).text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"weekdays": []}, "at least one day"),
        ({"repeat": "fortnightly"}, "Give one date"),
        ({"title": ""}, "Give it a name"),
    ],
)
def test_an_incomplete_routine_is_explained(patient, as_carer, change, words):
    assert words in as_carer.post(url("add", patient), NEW | change).text
    assert not Routine.objects.exists()


def test_another_patients_place_cannot_be_chosen(patient, as_carer, api):
    theirs = make_place(make_patient("Other"), "Theirs")
    as_carer.post(url("add", patient), NEW | {"where": f"place:{theirs.id}"})
    response = api.post(
        reverse("api:routines", args=[patient.id]), {"place": theirs.id, "weekdays": [1], "start": "09:00"}
    )
    assert response.status_code == 404 and not Routine.objects.exists()


def test_renaming_alone_leaves_it_following_the_diary(patient, diary, as_carer):
    routine = Routine.objects.get(place=diary["market"])
    shown = as_carer.get(url("edit", patient, routine.id)).context["form"].initial
    shown["start"] = f"{shown['start']:%H:%M}"
    for change, fixed in (({"title": "Fish"}, False), ({"title": "Fish", "start": "11:00"}, True)):
        as_carer.post(url("edit", patient, routine.id), shown | change)
        routine.refresh_from_db()
        assert (routine.title, routine.is_set_by_carer) == ("Fish", fixed)


def test_ready_made_questions(patient, diary, as_carer):
    def ask(**question):
        return as_carer.get(url("explore", patient), question).context

    rui = Person.objects.get(name="Rui")
    last_year = Event.objects.filter(place=diary["church"], people=rui, start__year=2024).order_by("-start")
    answer = ask(ask="visits", place_type="worship", person=rui.id, period="last_year")
    assert answer["asked"] == "Place of worship: visits with Rui last year"
    assert answer["events"] == list(last_year) != []
    assert [
        (person.name, times) for person, times in ask(ask="company", place_type="worship", period="ever")["counted"]
    ] == [("Rui", rui.events.count())]
    assert ask(ask="weekdays", place_type="food", period="ever")["counted"] == [("Tuesday", 6), ("Saturday", 6)]
    assert ask(ask="places", place_type="amusement", period="recent")["counted"] == [(diary["park"], 6)]
    assert as_carer.get(url("place_type", patient, "establishment")).context["page"].paginator.count == 12


@needs_java
def test_the_download_holds_the_routines_and_is_consistent(patient, diary, as_carer):
    document = as_carer.get(url("owl", patient)).content
    graph = rdflib.Graph().parse(data=document, format="xml")
    [(first, then)] = graph.subject_objects(RM.isBefore)
    assert (str(graph.value(first, RM.hasName)), graph.value(then, RM.isAfter)) == ("Miller’s Bakery", first)
    assert len(set(graph.subjects(rdflib.RDF.type, RM.Event))) == 24
    assert reason(document) == []


def test_the_api(patient, diary, api):
    def get(name, *args):
        return api.get(reverse(f"api:{name}", args=[patient.id, *args])).json()

    listed = {row["name"]: row for row in get("routines")["results"]}
    bakery = listed["Miller’s Bakery"]
    assert (bakery["period"], bakery["is_before"]) == ("weekly", [listed["Linden Park"]["id"]])
    path = reverse("api:routine", args=[patient.id, bakery["id"]])
    changed = api.patch(path, {"title": "Bread", "verdict": "confirmed"}).json()
    assert (changed["name"], changed["verdict"], changed["history"][0]["outcome"]) == ("Bread", "confirmed", "kept")
    assert get("alike", changed["history"][0]["event"])[0]["likeness"] > 0.9
    week = get("trends")["results"][1]
    assert (week["watched_days"], week["places"]) == (7, 4)
    assert 200 < week["out_min"] < 400
    added = api.post(
        reverse("api:routines", args=[patient.id]), {"place_type": "cafe", "weekdays": [0], "start": "09:00"}
    )
    assert (added.status_code, added.json()["when"]) == (201, "Mondays around 09:00")
