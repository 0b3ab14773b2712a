import bz2
from datetime import datetime

import pytest

from apps.core.errors import AppError
from apps.events.gazetteer.extract import read_extract
from apps.events.gazetteer.features import Cell, Feature
from apps.events.gazetteer.opening_hours import is_open
from apps.events.gazetteer.ranking import Evidence, Visit, rank
from apps.events.gazetteer.tags import TYPES_BY_TAG, place_type_of
from apps.ontology.place_types import PLACE_TYPES
from tests.events.gazetteer.fakes import TOWN, at, town_extract

FEATURES = [f for n, (tags, points) in enumerate(TOWN) if (f := Feature.from_osm(f"node/{n}", tags, [points]))]


def best(east, north, hour=10, minutes=45, **evidence):
    guesses = rank(FEATURES, Evidence(*at(east, north), [Visit(datetime(2026, 3, 2, hour), minutes)], **evidence))
    assert sum(guess.probability for guess in guesses) < 1
    return guesses[0].feature.name if guesses else None


def test_neighbours_are_told_apart_by_the_hour():
    assert (best(6, 0, hour=10), best(6, 0, hour=19)) == ("Corner Café", "The Plough")


@pytest.mark.parametrize("entry", ["Dentist 10:00", "check-up at hill dental"])
def test_the_calendar_outweighs_a_few_metres(entry):
    assert best(0, 0, mentions=[entry]) == "Hill Dental"


def test_earlier_answers_tip_a_close_call():
    assert best(-12, 8) == "Corner Café"
    assert best(-12, 8, confirmed_types={"dentist": 2}, confirmed_names=frozenset({"hill dental"})) == "Hill Dental"


def test_an_outline_counts_far_from_its_centre_and_nothing_is_guessed_from_afar():
    assert (best(680, 380), best(-2000, 0)) == ("Mill Park", None)


def test_every_tag_leads_to_a_type_of_the_ontology():
    assert {kind for types in TYPES_BY_TAG.values() for kind in types.values()} - {""} <= PLACE_TYPES.keys()
    assert place_type_of({"amenity": "place_of_worship", "religion": "muslim"}) == "mosque"
    assert (place_type_of({"shop": "kites"}), place_type_of({"shop": "vacant"})) == ("store", "")


@pytest.mark.parametrize(
    ("hours", "expected"),
    [("Sa-Mo 22:00-02:00", True), ("24/7", True), ("Mo-Su 00:00-24:00; Mo off", False), ("Tu-Fr 00:00-18:00", False)],
)
def test_opening_hours_early_on_a_monday(hours, expected):
    assert is_open(hours, datetime(2026, 3, 2, 1)) is expected
    assert is_open("Jun-Aug sunrise-sunset", datetime(2026, 3, 2, 1)) is None


def test_a_place_near_the_edge_is_in_both_cells():
    feature = Feature("node/1", "Café", "cafe", 51.5199, -0.11)
    assert set(feature.cells()) == {Cell.at(51.519, -0.11), Cell.at(51.521, -0.11)}


@pytest.mark.parametrize("pack", [bytes, bz2.compress])
def test_an_extract_is_read_by_content(pack, tmp_path):
    (tmp_path / "upload").write_bytes(pack(town_extract()))
    areas = {feature.name: feature.area_m2 for feature in read_extract(tmp_path / "upload")}
    assert areas.keys() == {feature.name for feature in FEATURES}
    assert areas["Mill Park"] == pytest.approx(600 * 600, rel=0.01)


@pytest.mark.parametrize(("content", "cause"), [(b"hello", "not an OpenStreetMap"), (town_extract()[:300], "cut off")])
def test_a_bad_extract_names_the_cause(content, cause, tmp_path):
    (tmp_path / "upload").write_bytes(content)
    with pytest.raises(AppError, match=cause):
        list(read_extract(tmp_path / "upload"))
