from datetime import date, timedelta

import pytest
from django.utils import timezone

from apps.core.dates import When
from apps.core.fixes import Fixes
from apps.events.edits import events_share
from apps.ingestion.tracks import track_store
from apps.reminiscence.forms.story import ABOUT
from apps.reminiscence.models import Profile
from apps.routines.models import Routine
from tests.factories import by_carer, make_person, make_place
from tests.reminiscence.album import days_ago, hide, pdf_of, picture, remember, tell, url, words_of


def test_the_book_keeps_every_accent_and_every_word_in_chapter_order(patient, as_carer):
    patient.name = "Zoë Nguyễn-Łącka"
    patient.save()
    friend = make_person(patient, "Ελένη Ольга", relationship="friend")
    wedding = remember(
        patient, "Casamento 😀 em Sa\u0303o Joa\u0303o", "1968", "family", [picture(patient) for _ in range(4)]
    )
    tell(wedding, friend, "A long day. " * 400 + "The very end.")
    remember(patient, "School", "1953", "childhood")
    words = words_of(pdf_of(as_carer.get(url("book_pdf", patient))))
    expected = [patient.name, friend.name, "Childhood", "School", "Casamento em São João", "very end."]
    assert sorted(expected, key=words.index) == expected


def test_the_profile_is_one_page_and_leaves_out_the_topics_to_avoid(patient, relative, as_carer):
    texts = dict.fromkeys(ABOUT, "Likes things done slowly, and with a smile. " * 12) | {
        "preferred_name": "Tuca",
        "avoid": "The war",
    }
    as_carer.post(url("about", patient), texts)
    pdf = pdf_of(as_carer.get(url("profile_pdf", patient)))
    assert len(pdf.pages) == 1
    assert "Maria, daughter" in words_of(pdf)
    assert "The war" not in words_of(pdf)


def test_the_missing_person_sheet_has_the_last_position_its_age_and_hidden_places(patient, as_carer):
    Profile.objects.create(patient=patient, description="Tall, with a stick")
    hide(make_place(patient, "Old workshop", "workplace", lat=38.75))
    market = make_place(patient, "Market", "market")
    Routine.objects.create(patient=patient, place=market, weekdays=[5], minute=570, first_day=date(2025, 1, 4))
    then = timezone.now() - timedelta(hours=3, seconds=20)
    track_store(patient=patient, fixes=Fixes.of([then.timestamp()], [38.7101], [-9.14], [12]), source="test")
    words = words_of(pdf_of(as_carer.get(url("missing_pdf", patient))))
    expected = [
        "38.71010, -9.14000 (± 12 m), near Market",
        "3 hours ago",
        "with a stick",
        "Old workshop",
        "Market: Saturdays",
    ]
    assert [one for one in expected if one not in words] == []


def test_with_no_phone_the_sheet_says_so(patient, as_carer):
    assert "No phone has reported" in words_of(pdf_of(as_carer.get(url("missing_pdf", patient))))


def test_the_familys_newsletter_holds_only_what_was_shared(patient, as_carer):
    events = {
        days: remember(patient, f"Day{days}", When(at := days_ago(patient, days), at, "time"))
        for days in (2, 3, 20, 40)
    }
    address = url("newsletter_pdf", patient)
    assert b"has been shared with the family yet" in as_carer.get(address, {"for": "family"}).content
    events_share(by=by_carer(patient), events=[events[days] for days in (3, 20, 40)])
    words = words_of(pdf_of(as_carer.get(address, {"for": "family", "period": "month"})))
    assert [word for word in words.split() if word.startswith("Day")] == ["Day20", "Day3"]


def test_a_name_that_the_fonts_lack_is_never_lost(patient, as_carer):
    patient.name = "王秀英 محمد"
    patient.save()
    for sheet in ("missing_pdf", "profile_pdf"):
        page = as_carer.get(url(sheet, patient))
        assert f"{patient.name}</h1>" in page.content.decode()
    assert "��� ����" in words_of(pdf_of(as_carer.get(url("book_pdf", patient))))


@pytest.mark.parametrize(("page", "field"), [("missing", "description"), ("about", "background")])
def test_making_a_sheet_saves_what_was_just_typed(patient, as_carer, page, field):
    shown = as_carer.get(url(page, patient)).context["form"]
    typed = {one.name: one.value() or "" for one in shown} | {field: "A green coat", "print": ""}
    assert "A green coat" in words_of(pdf_of(as_carer.post(url(page, patient), typed, follow=True)))
