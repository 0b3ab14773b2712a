import pytest
from django.apps import apps
from django.urls import reverse

from apps.archive import schedule
from apps.core.dates import When
from apps.events import edits
from apps.events.claims import Author, claims_add
from apps.friendsourcing.models import Message
from apps.friendsourcing.undelivered import message_give_up
from apps.media.storing import media_store
from apps.patients.models import Patient, PatientRow, Person
from tests.archive.contents import every_file, every_row
from tests.factories import by_carer, make_event, make_patient, make_user
from tests.media.samples import photo
from tests.world import plant


@pytest.fixture
def erase(as_carer, django_capture_on_commit_callbacks):
    def post(route, *ids, name):
        with django_capture_on_commit_callbacks(execute=True):
            return as_carer.post(reverse(route, args=ids), {"name": name})

    return post


def test_every_kind_of_row_is_planted_so_that_these_tests_cover_it(patient):
    plant(patient)
    models = [model for model in apps.get_models() if issubclass(model, PatientRow)]
    assert [model._meta.label for model in models if not model.objects.exists()] == []


def test_erasing_a_patient_leaves_no_row_or_file_and_says_what_remains(patient, erase):
    plant(other := make_patient("Other", carer=make_user()))
    files = every_file()
    plant(patient)
    schedule.backup_make("daily")
    assert b"nothing was erased" in erase("archive:erase", patient.id, name="Arnold").content
    assert b"Automatic backups that hold it: 1" in erase("archive:erase", patient.id, name="artur").content
    rows = every_row()
    del rows["core.Job"]
    assert [label for label, values in rows.items() if str(patient.id) in str(values)] == []
    assert (every_file(), list(Patient.objects.all())) == (files, [other])


def test_erasing_a_contributor_removes_their_words_and_pictures_only(patient, relative, erase):
    event = make_event(patient)
    picture, _ = media_store(patient=patient, file=photo(), name="hers.jpg", contributor=relative)
    hers = Author(person=relative)
    claims_add(by=hers, statements=edits.describe(event, media=[picture], story="Her secret story"))
    edits.event_add(by=hers, patient=patient, when=When(), title="Her offered event")
    claims_add(by=by_carer(patient), statements=edits.describe(event, title="Lunch", people=[relative]))
    edits.visibility_set(by=by_carer(patient), subject=picture, level="company")
    lost = Message.objects.create(patient=patient, person=relative, channel="email", purpose="question", key="lost")
    message_give_up(message=lost, was=lost.state, state=Message.State.FAILED)
    page = erase("archive:person_erase", patient.id, relative.id, name="Maria")
    assert f'href="{reverse("dashboard:people", args=[patient.id])}"' in page.text
    event.refresh_from_db()
    assert (event.title, event.people.count(), event.media.count(), every_file()) == ("Lunch", 0, 0, {})
    rows = str(every_row())
    assert [trace for trace in ("Her secret", "Her offered", "Maria") if trace in rows] == []
    # Only the audit trail's line about the erasure itself.
    assert [label for label, values in every_row().items() if str(relative.id) in str(values)] == [
        "patients.AuditEntry"
    ]


def test_any_planted_person_can_be_erased(patient, erase):
    plant(patient)
    for person in Person.objects.filter(patient=patient):
        assert erase("archive:person_erase", patient.id, person.id, name=person.name).status_code == 200
    assert not Person.objects.filter(patient=patient).exists()
