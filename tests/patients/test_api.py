from apps.patients.consent import has_consent
from apps.patients.models import Patient
from tests.factories import api_of, make_patient


def test_the_list_holds_only_ones_own_patients(api, patient):
    make_patient("Other")
    assert [one["id"] for one in api.get("/api/v1/patients/").json()["results"]] == [str(patient.id)]


def test_only_an_admin_adds_a_patient(api, admin):
    new = {"name": "Rosa", "timezone": "europe/lisbon", "consent_by": "Rosa"}
    assert api.post("/api/v1/patients/", new).status_code == 403
    assert api_of(admin).post("/api/v1/patients/", new).json()["timezone"] == "Europe/Lisbon"
    assert has_consent(admin.patients.get(), "location")


def test_a_bad_change_is_refused_whole(api, patient):
    url = f"/api/v1/patients/{patient.id}/"
    for bad in ({"timezone": "Mars"}, {"home_lat": 38.7}, {"home_lat": 0, "home_lon": 0}):
        assert api.patch(url, {"name": "Changed", **bad}).status_code == 400
    assert Patient.objects.get().name == "Artur"
    assert api.patch(url, {"birth_year": 1944}).json()["birth_year"] == 1944
