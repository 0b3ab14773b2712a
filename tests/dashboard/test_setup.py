import io
import re

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.dashboard.setup.forms import PositionField
from apps.dashboard.setup.residents import residents_import
from apps.patients.consent import consents
from apps.patients.models import Patient, Person
from apps.reminiscence.telling import called
from tests.media.samples import photo

PROFILE = {"name": "Rosa", "timezone": "Europe/Lisbon", "language": "pt", "auto_share": "False", "stage": "early"}
RESIDENTS = [("Zé Brandão", 1941, "Rose", "pt"), ("Ann Lee", None, "Elm", "en-gb")]


def test_a_sole_admin_becomes_the_carer_without_being_asked(as_admin, admin):
    form = PROFILE | {"basis": "own", "purposes": ["family"], "home": "38,711 N, 9,142 W", "preferred_name": "Mãe"}
    assert b"one of their carers" not in as_admin.get(reverse("dashboard:patient_add")).content
    as_admin.post(reverse("dashboard:patient_add"), form | {"photo": SimpleUploadedFile("face.jpg", photo().read())})
    patient = admin.patients.get()
    assert (patient.home_lat, patient.home_lon, bool(patient.photo_id)) == (38.711, -9.142, True)
    assert list(consents(patient).values_list("purpose", "decided_by")) == [("family", "Rosa")]
    assert called(patient) == "Mãe"


def test_a_carer_cannot_open_the_diary_to_a_unit(as_carer, patient):
    as_carer.post(reverse("dashboard:profile", args=[patient.id]), PROFILE | {"unit": "Rose"})
    assert Patient.objects.values_list("name", "unit").get() == ("Rosa", "")


def test_a_bad_face_costs_nothing_else(as_carer, patient):
    form = {"name": "Rui", "photo": SimpleUploadedFile("face.jpg", b"not a picture")}
    page = as_carer.post(reverse("dashboard:person_add", args=[patient.id]), form, follow=True)
    assert b"The photo was not kept" in page.content
    assert Person.objects.get().name == "Rui"


@pytest.mark.parametrize("typed", ["-33.86, 151.2", "33.86°S 151.2°E", "https://maps.example/@-33.86,151.2,17z"])
def test_home_is_read_as_map_apps_give_it(typed):
    assert PositionField().clean(typed) == (-33.86, 151.2)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "name,birth year,unit,language\nZé Brandão,1941,Rose,pt\nAnn Lee,,Elm,\n".encode(),
        "Residents\n\nFirst Name;SURNAME;DOB;Wing;Language\n"
        "Zé;Brandão;03/04/41;Rose;Português\n;;;;\nAnn;Lee;;Elm;Polish\n".encode("utf-16"),
        workbook([["Name", "Born", "Unit", "Language"], ["Zé Brandão", 1941, "Rose", "PT"], ["Ann Lee", None, "Elm"]]),
        "```\nname,born,unit,language\nZé Brandão,15059,Rose.,pt\nAnn Lee,,Elm,\n```\n".encode(),
    ],
    ids=["clean", "as saved", "workbook", "pasted"],
)
def test_residents_come_from_a_spreadsheet_once_and_without_consent(as_admin, data):
    for _ in range(2):
        form = {"file": SimpleUploadedFile("list", data), "timezone": "UTC"}
        as_admin.post(reverse("dashboard:residents_import"), form)
    assert list(Patient.objects.order_by("-name").values_list("name", "birth_year", "unit", "language")) == RESIDENTS
    assert not consents(Patient.objects.first()).exists()


def test_every_bad_row_is_named_and_nobody_is_added(as_admin):
    form = {"file": SimpleUploadedFile("list", b"name,born\nAnn,1940\nBob,3/4/29\nCy,soon\n"), "timezone": "UTC"}
    page = as_admin.post(reverse("dashboard:residents_import"), form).content
    assert re.findall(rb"Row \d", page) == [b"Row 3", b"Row 4"]
    assert not Patient.objects.exists()


def test_commands_fail_with_one_clear_line(db):
    with pytest.raises(CommandError, match="not a time zone"):
        call_command("add_patient", "Rosa", timezone="Mars", consent_by="Rosa")
    with pytest.raises(CommandError, match="No patient has the id"):
        call_command("add_screen", patient="nonsense")


def test_a_surname_is_never_dropped_and_an_empty_room_is_nobody(db):
    data = b"Name,Surname\nAli,Li\nMartin,Martin\nAnn Lee,Lee\nVacant,\n"
    added = residents_import(data=data, timezone="UTC", carer=None).added
    assert [one.name for one in added] == ["Ali Li", "Martin Martin", "Ann Lee"]
