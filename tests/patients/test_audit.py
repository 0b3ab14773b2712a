from django.urls import reverse

from apps.ingestion.models import Calendar
from apps.patients.audit_words import DEEDS, PAGES
from apps.patients.models import AuditEntry
from tests.factories import make_event
from tests.world import ROUTES

ABOUT_A_PATIENT = ("carer", "settings", "relative", "screen", "api-carer")


def lines(client, patient, **filters):
    page = client.get(reverse("patients:audit", args=[patient.id]), {"changes": "yes", **filters})
    return [(line.entry.actor, line.words, line.about) for line in reversed(page.context["lines"])]


def test_every_route_that_reaches_a_patient_has_words():
    named = {key.partition("/")[0] for key in (*PAGES, *DEEDS)}
    # Care-home pages write the trail of several residents themselves.
    audited = [
        one for one in ROUTES if one.access in ABOUT_A_PATIENT or (one.access == "user" and "reminiscence:" in one.name)
    ]
    assert {route.name for route in audited} - {*PAGES, *DEEDS} == set(), "Add them to patients/audit_words.py"
    assert named - {route.name for route in ROUTES} == set()


def test_the_audit_trail_has_who_saw_and_who_changed_but_no_secret(patient, as_carer, client, relative_link):
    for _ in range(3):
        as_carer.get(reverse("patients:consent", args=[patient.id]))
    as_carer.post(reverse("patients:pause", args=[patient.id]))
    client.get(f"/r/{relative_link.token}/")
    entries = AuditEntry.objects.order_by("created_at")
    assert [(entry.actor, entry.changed) for entry in entries] == [("Clara", False), ("Clara", True), ("Maria", False)]
    assert relative_link.token not in str(list(entries.values()))
    assert b"Maria" in as_carer.get(reverse("patients:audit", args=[patient.id])).content


def test_it_says_what_was_done_to_what_and_leaves_out_what_was_refused(patient, as_carer, as_admin):
    event, consent = make_event(patient, detected_title="Picnic"), reverse("patients:consent", args=[patient.id])
    as_carer.post(reverse("dashboard:event_delete", args=[patient.id, event.id]))
    as_carer.post(f"{consent}family/", {"decided_by": ""})
    as_carer.post(f"{consent}family/", {"action": "withdraw"})
    as_carer.post(reverse("questions:sending", args=[patient.id]), {"automatic": "yes"}, HTTP_REFERER=consent)
    withdrawal = ("Clara", "Withdrew consent", "Sharing with family and friends")
    assert lines(as_carer, patient) == [("Clara", "Deleted an event", "Picnic"), withdrawal]
    assert lines(as_admin, patient) == [("Clara", "Deleted an event", ""), withdrawal]
    assert lines(as_carer, patient, who="Maria") == []


def test_a_deed_that_only_asks_for_a_job_is_a_change(patient, as_carer):
    calendar = Calendar.objects.create(patient=patient, name="Family", url="https://calendar.invalid/a.ics")
    as_carer.post(reverse("ingestion:calendar_refresh", args=[patient.id, calendar.id]))
    assert lines(as_carer, patient) == [("Clara", "Refreshed a calendar", "")]


def test_an_admin_who_lets_themselves_into_a_diary_is_in_its_trail(patient, as_carer, admin, as_admin):
    page, unchanged = reverse("patients:staff_edit", args=[admin.id]), {"name": admin.name, "is_admin": "on"}
    as_admin.post(page, {"action": "save", "patients": [patient.id], **unchanged})
    as_admin.post(page, {"action": "save", **unchanged})
    assert lines(as_carer, patient) == [(admin.name, deed, admin.name) for deed in ("Added a carer", "Removed a carer")]
    as_admin.post(reverse("patients:staff_edit", args=[patient.carers.get().id]), {"action": "reset"})
    assert lines(as_carer, patient)[-1] == (admin.name, "Made a link that sets a carer’s password", "Clara")
