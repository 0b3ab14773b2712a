from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from apps.events.edits import event_delete
from apps.events.models import Event
from apps.media.models import Media
from apps.patients.consent import consent_record, consent_withdraw
from apps.patients.models import AuditEntry, Link
from apps.patients.visibility import Audience, Role, visible
from apps.reminiscence.models import Activity, Profile, Session
from tests.factories import by_carer, make_patient, make_person, make_user, signed_in
from tests.reminiscence.album import alone, days_ago, titles, upload, url


@pytest.fixture
def residents(db):
    return [make_patient(name, unit="Garden") for name in ("Alda", "Bento", "=Célia")]


@pytest.fixture
def staff(db):
    return signed_in(make_user("Sam", units=["Garden"]))


def sing(staff, residents, **noted):
    """Plans yesterday's singing for everyone, and notes who came."""
    form = {"kind": "activity", "title": "Singing", "day": days_ago(residents[0], 1).date(), "weekly": "on"}
    address = staff.post(url("plan_several"), {**form, "residents": [one.id for one in residents]}).url
    staff.post(address, {"came": [one.id for one in residents], **noted})
    return address


def families_see(resident):
    return visible(Media.objects.all(), Audience(resident, Role.FAMILY)).exists()


def test_whoever_has_waited_longest_comes_first(residents, staff):
    alda, bento, celia = residents
    make_patient("Elsewhere", unit="Sea")
    Session.objects.create(
        patient=bento, with_company=True, took_place=True, created_at=timezone.now() - timedelta(days=9)
    )
    staff.post(url("note", alda), {"engagement": "talked", "mood": "happy"})
    staff.post(url("note", celia), {"engagement": "declined"})
    assert list(staff.get(url("care_home")).context["residents"]) == [celia, bento, alda]
    rows = staff.get(url("report"), {"csv": ""}).content.decode().splitlines()
    assert {row[: row.rindex(",")] for row in rows[1:]} == {
        "'=Célia,Garden,0,0,1,0,0,0,0,0,0",
        "Alda,Garden,1,0,0,1,0,0,0,0,0",
        "Bento,Garden,1,0,0,0,0,0,0,0,0",
    }


def test_the_briefing_names_what_to_avoid(residents, staff):
    Profile.objects.create(patient=residents[0], avoid="The flood")
    make_person(residents[0], "Nuno", has_died=True, agreed_words="Ask about his boat.")
    make_person(residents[0], "Olga", visibility="never")
    page = staff.get(url("together", residents[0])).content.decode()
    assert all(words in page for words in ("The flood", "Ask about his boat.", "Olga"))


def test_one_entry_reaches_each_diary_once_and_can_be_corrected(residents, staff):
    address = sing(staff, residents)
    staff.post(address, {"came": [one.id for one in residents[:2]]})
    assert sorted(Event.objects.listed().values_list("patient__name", "title")) == [
        ("Alda", "Singing"),
        ("Bento", "Singing"),
    ]


@pytest.mark.parametrize(("asked", "next_week"), [({}, 2), ({"regulars": "on"}, 3)])
def test_someone_unexpected_joins_for_that_day_or_for_good(residents, staff, asked, next_week):
    address = sing(staff, residents[:2])
    for _ in range(2):
        staff.post(address, {"came": [one.id for one in residents[1:]], **asked})
    assert sorted(Event.objects.listed().values_list("patient__name", flat=True)) == ["=Célia", "Bento"]
    week = staff.get(url("care_home")).context
    assert [(one.planned, one.came) for one in week["earlier"] + week["coming"]] == [(3, 2), (next_week, 0)]


def test_photos_with_nobody_ticked_lose_no_ticks(residents, staff):
    sing(staff, residents, photos=upload())
    assert (Event.objects.listed().count(), Media.objects.count()) == (3, 0)


def test_an_entry_deleted_from_a_diary_is_unticked_and_can_be_ticked_again(residents, staff):
    address, alda = sing(staff, residents), residents[0]
    event_delete(by=by_carer(alda), event=Event.objects.get(patient=alda))
    assert str(alda.id) not in staff.get(address).context["came"]
    staff.post(address, {"came": [alda.id]})
    assert Event.objects.listed().get().patient == alda


def test_the_chosen_unit_is_kept_until_another_is_chosen(residents):
    make_patient("Elsewhere", unit="Sea")
    staff = signed_in(make_user("Sam", units=["Garden", "Sea"]))
    shown = [len(staff.get(url("care_home") + query).context["residents"]) for query in ("?unit=Sea", "", "?unit=")]
    assert shown == [1, 1, 4]


def test_a_family_carer_sees_and_changes_nothing_of_other_residents(residents, staff):
    address, daughter = sing(staff, residents), make_user("Daughter")
    residents[0].carers.add(daughter)
    client = signed_in(daughter)
    pages = [address, url("care_home"), url("plan_several"), url("report"), url("reminders", residents[0])]
    assert not any(b"Bento" in client.get(page).content for page in pages)
    client.post(address, {"cancel": ""})
    assert Activity.objects.count() == 2
    assert signed_in(make_user("Outsider")).get(address).status_code == 404


def test_a_group_photo_is_shared_only_while_everyone_in_it_consents(residents, staff):
    alda, bento, celia = residents
    consent_record(patient=alda, purpose="group", decided_by="Alda")
    sing(staff, residents, pictured=[alda.id, bento.id], photos=upload(), share="on")
    assert sorted(Media.objects.values_list("patient__name", flat=True)) == ["Alda", "Bento"]
    assert not families_see(alda)
    consent_record(patient=bento, purpose="group", decided_by="Bento")
    assert [families_see(one) for one in (alda, bento, celia)] == [True, True, False]
    consent_withdraw(patient=bento, purpose="group")
    assert not families_see(alda)


def test_without_consent_a_group_photo_stays_out_of_a_diary_that_a_relative_keeps(residents, staff):
    residents[0].carers.add(make_user("Daughter"))
    sing(staff, residents, pictured=[one.id for one in residents[:2]], photos=upload())
    assert Media.objects.get().patient == residents[1]


def test_a_shared_tablet_changes_resident_only_for_signed_in_staff(residents):
    alda, bento, _ = residents
    user = make_user("Sam", units=["Garden"])
    tablet = signed_in(user)
    sing(tablet, [alda])
    tablet.post(url("hand_over", alda))
    assert titles(alone(tablet, "week")) == ["Singing"]
    assert tablet.post(url("hand_over", bento)).url.startswith(reverse("patients:sign_in"))
    tablet.force_login(user)
    tablet.post(url("hand_over", bento))
    assert titles(alone(tablet, "week")) == []
    assert Link.objects.get(revoked_at=None).patient == bento
    assert AuditEntry.objects.filter(route="reminiscence:hand_over", user=user).count() == 2


def test_a_list_with_nobody_ticked_is_not_asked_for_again(residents, staff):
    address = sing(staff, residents, came=[])
    page = staff.get(url("care_home"))
    assert (page.context["unnoted_count"], "Who came?" in page.text, "Nobody came" in page.text) == (0, False, True)
    assert staff.get(address).context["came"] == set()
    staff.post(address, {"came": [residents[0].id]})
    assert "1 came" in staff.get(url("care_home")).text
