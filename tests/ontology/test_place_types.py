import pytest

from apps.ontology import place_types


def test_the_tree_has_six_branches_and_enough_leaves():
    assert set(place_types.BRANCHES) == {
        "amusement",
        "establishment",
        "worship",
        "private",
        "public_service",
        "transit",
    }
    assert len(place_types.LEAVES) >= 65
    assert place_types.lineage("cafe") == ("establishment", "store", "food", "cafe")


@pytest.mark.parametrize(
    ("first", "second", "edges"),
    [("university", "library", 2), ("university", "bus_station", 5), ("cafe", "cafe", 0), ("cafe", "food", 1)],
)
def test_edge_distance(first, second, edges):
    assert place_types.edge_distance(first, second) == place_types.edge_distance(second, first) == edges


def test_sensitivity_covers_whole_subtrees():
    assert all(map(place_types.is_sensitive, ["hospital", "dentist", "cemetery", "police"]))
    assert not any(map(place_types.is_sensitive, ["cafe", "establishment", ""]))


def test_choices_offer_every_type_once():
    assert sorted(key for _, group in place_types.choices() for key, _ in group) == sorted(place_types.PLACE_TYPES)
