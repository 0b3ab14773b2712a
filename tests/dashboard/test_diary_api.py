import pytest

from apps.events.models import Claim, Event
from apps.patients.models import Person
from tests.dashboard.diaries import make_day
from tests.factories import make_event, make_patient, make_person


@pytest.fixture
def root(patient):
    return f"/api/v1/patients/{patient.id}/"


def ids(response):
    return [row["id"] for row in response.json()["results"]]


def test_events_are_paged_newest_first_without_time_at_home(api, patient, root):
    day = make_day(patient)
    page = api.get(f"{root}events/?page_size=1")
    assert (page.json()["count"], ids(page)) == (2, [str(day.errand.id)])
    [event] = api.get(page.json()["next"]).json()["results"]
    assert (event["start"], event["place"]["name"]) == ("2025-06-17T12:00:00+01:00", "Café Central")


def test_filters(api, patient, root):
    day = make_day(patient)
    for query in (f"person={day.rui.id}", f"place={day.cafe.id}", "confirmed=true", "until=2025-06-17T13:00"):
        assert ids(api.get(f"{root}events/?{query}")) == [str(day.coffee.id)]
    assert len(ids(api.get(f"{root}events/?home=true"))) == 4
    assert api.get(f"{root}events/?since=soon").status_code == 400


def test_add_change_delete_and_undo(api, relative, root):
    new = {"title": "Wedding", "roughly": "summer 1968", "place_name": "St Anne’s", "people": [str(relative.id)]}
    event = api.post(f"{root}events/", new).json()
    assert (event["precision"], event["place"]["name"], event["people"]) == ("season", "St Anne’s", new["people"])
    address = f"{root}events/{event['id']}/"
    changed = api.patch(address, {"people": [], "visibility": "company"}).json()
    assert (changed["title"], changed["people"], changed["visibility"]) == ("Wedding", [], "company")
    action_id = api.delete(address).headers["Action-Id"]
    assert api.get(address).status_code == 404
    api.delete(f"{root}actions/{action_id}/")
    assert api.get(address).json() == changed


def test_split_merge_and_confirm(api, patient, root):
    day = make_day(patient)
    later = api.post(f"{root}events/{day.coffee.id}/split/", {"at": "2025-06-17T12:30"}).json()
    assert later["start"] == "2025-06-17T12:30:00+01:00"
    merged = api.post(f"{root}events/{day.coffee.id}/merge/", {"events": [later["id"]]}).json()
    assert merged["end"] == "2025-06-17T13:00:00+01:00"
    api.post(f"{root}events/confirm/", {"events": [str(day.errand.id)]})
    assert Event.objects.get(id=day.errand.id).is_confirmed


def test_places_are_named_and_merged(api, patient, root):
    day = make_day(patient)
    assert api.patch(f"{root}places/{day.stop.id}/", {"name": "Bank", "type": "bank"}).json()["name"] == "Bank"
    api.post(f"{root}places/{day.stop.id}/merge/", {"into": str(day.cafe.id)})
    assert set(ids(api.get(f"{root}places/"))) == {str(day.home.id), str(day.cafe.id)}


def test_hiding_a_person_is_a_claim(api, root):
    person = api.post(f"{root}people/", {"name": "Inês", "visibility": "never"}).json()
    assert (person["visibility"], Claim.objects.get().kind) == ("never", "visibility")
    api.patch(f"{root}people/{person['id']}/", {"relationship": "niece", "trust": 1})
    assert list(Person.objects.values_list("relationship", "trust", "visibility")) == [("niece", 0.7, "never")]


def test_a_refused_event_leaves_nothing(api, carer, root):
    other = make_patient("Olga", carer)
    for body in (
        {"place_name": "Somewhere", "people": [str(make_person(other).id)]},
        {"start": "2025-06-17T12:00", "end": "2025-06-17T11:00"},
        {"start": "2025-06-17T12:00"},
        {"roughly": "whenever"},
    ):
        assert api.post(f"{root}events/", body).status_code == 400
    assert api.post(f"{root}events/confirm/", {"events": [str(make_event(other).id)]}).status_code == 400
    assert not Claim.objects.exists()
