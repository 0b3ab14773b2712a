import io
import shutil
from datetime import datetime, time, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import owlready2
import pytest
import rdflib
from hypothesis import example, given, settings
from hypothesis import strategies as st

from apps.ontology import names
from apps.ontology.knowledge_base import KnowledgeBase
from apps.ontology.records import EventRecord, MediaRecord, PersonRecord, PlaceRecord, Records, RoutineRecord

RM = rdflib.Namespace(names.VOCABULARY)
MARIA = uuid4()
SUNDAY = datetime(2025, 6, 1, 0, 30, tzinfo=ZoneInfo("Europe/Helsinki"))
HOUR = timedelta(hours=1)

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def diary():
    return Records(
        people=[PersonRecord(str(MARIA), "Maria", "daughter", 0.9, [MediaRecord("face", "photo")])],
        places=[PlaceRecord("church", "St Anne’s", "church", 60.1, 24.9), PlaceRecord("somewhere")],
        events=[
            EventRecord("mass", SUNDAY, SUNDAY + HOUR, place_id="church", person_ids=[str(MARIA)], confirmed=True),
            EventRecord("walk", SUNDAY + 2 * HOUR, place_id="somewhere", media=[MediaRecord("note", "text", "Sun")]),
            EventRecord("fifties", SUNDAY.replace(year=1950), SUNDAY.replace(year=1959), approximate=True),
            EventRecord("undated"),
        ],
        routines=[
            RoutineRecord("first", "Mass", "weekly", [6], time(9, 30), "church", event_ids=["mass"], next_ids=["then"]),
            RoutineRecord("then", "A café", "daily", place_type="cafe"),
        ],
    )


@pytest.fixture(scope="module")
def knowledge():
    with KnowledgeBase(diary()) as base:
        yield base


def test_a_branch_finds_events_at_its_leaves(knowledge):
    query = "SELECT ?e { ?e a rm:Event ; rm:hasPerson ??1 ; rm:hasPlace ?p . ?p a/rdfs:subClassOf* ??2 }"
    assert knowledge.select(query, MARIA, knowledge.place_class("worship")) == [("mass",)]
    assert knowledge.select(query, MARIA, knowledge.place_class("transit")) == []
    assert knowledge.select(query, uuid4(), knowledge.place_class("worship")) == []


def test_a_gap_is_a_query(knowledge):
    query = (
        "SELECT ?e { ?e a rm:Event ; rm:confirmed false FILTER NOT EXISTS { ?e rm:hasPlace ?p . ?p rm:hasName ?n } }"
    )
    assert sorted(knowledge.select(query)) == [("fifties",), ("undated",), ("walk",)]


def test_calendar_parts_are_local_and_never_invented(knowledge):
    query = "SELECT ?day ?month ?hour { ?t rm:hasWeekday ?day ; rm:hasMonth ?month ; rm:hour ?hour } ORDER BY ?hour"
    assert knowledge.select(query) == [("Sunday", "June", 0), ("Sunday", "June", 2)]
    assert knowledge.select("SELECT DISTINCT ?year { ?t rm:year ?year }") == [(2025,)]


def test_times_compare_across_zones(knowledge):
    query = "SELECT ?e { ?e rm:hasTime ?t . ?t rm:begin ?begin FILTER(?begin > ??1) }"
    assert knowledge.select(query, (SUNDAY + HOUR).astimezone(ZoneInfo("Asia/Tokyo"))) == [("walk",)]


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]), min_size=1))
@example('"} . <a> & \\u0041 \\ ]]> \\é 😀\n\t\u2028')
def test_text_stays_text_in_queries_and_in_the_download(name):
    with KnowledgeBase(Records(people=[PersonRecord("one", name), PersonRecord("other", name + "!")])) as base:
        assert base.select("SELECT ?p { ?p rm:hasName ??1 }", name) == [("one",)]
        graph = rdflib.Graph().parse(data=base.owl(), format="xml")
    assert {str(value) for value in graph.objects(None, RM.hasName)} == {name, name + "!"}


def test_control_characters_do_not_break_the_download():
    with KnowledgeBase(Records(people=[PersonRecord("one", "A\x00n\x1bn")])) as base:
        graph = rdflib.Graph().parse(data=base.owl(), format="xml")
    assert [str(value) for value in graph.objects(None, RM.hasName)] == ["Ann"]


def reason(document):
    world = owlready2.World()
    world.get_ontology("urn:test").load(fileobj=io.BytesIO(document))
    owlready2.sync_reasoner_hermit(world, debug=0)
    return list(world.inconsistent_classes())


@needs_java
def test_the_download_is_consistent(knowledge):
    assert reason(knowledge.owl()) == []


@needs_java
def test_the_vocabulary_can_tell_nonsense():
    person_as_place = Records(people=[PersonRecord("maria", "Maria")], events=[EventRecord("e", place_id="maria")])
    with KnowledgeBase(person_as_place) as base, pytest.raises(owlready2.OwlReadyInconsistentOntologyError):
        reason(base.owl())
