from datetime import timedelta

import time_machine
from django.utils import timezone

from apps.core.jobs import job_enqueue
from apps.friendsourcing.models import Note
from apps.patients.notices import notice_raise, open_notices
from apps.questions.models import Question
from apps.reminiscence.models import AllowedSender, Reminder
from tests.reminiscence.album import pdf_of, picture, remember, together, upload, url, words_of
from workers.runner import run_until_idle


def enjoy(client, patient, *responses):
    session = together(client, patient, "story").context["session"]
    for response in responses:
        client.post(url("respond", patient, session), {"card": session.cards[0], "response": response})
    with time_machine.travel(timezone.now() + timedelta(minutes=3)):
        run_until_idle(patient.id)


def message(person, text, ref):
    payload = {"person_id": str(person.id), "text": text, "sent_at": timezone.now().isoformat()}
    job_enqueue("reminiscence.reminder_from_message", patient_id=person.patient_id, key=ref, payload=payload)
    run_until_idle(person.patient_id)


def test_a_contributor_hears_that_their_picture_was_enjoyed_unless_it_was_a_slip(patient, relative, as_carer):
    photo = picture(patient, contributor=relative)
    remember(patient, "School", media=[photo])
    enjoy(as_carer, patient, "enjoyed", "")
    assert not Note.objects.exists()
    enjoy(as_carer, patient, "enjoyed")
    assert (Note.objects.get().person, Note.objects.get().media) == (relative, photo)


def test_a_message_sets_one_reminder_and_every_message_gets_a_reply(patient, relative):
    message(relative, "Reminder tomorrow 15:00 tea", "1")
    AllowedSender.objects.create(patient=patient, person=relative)
    for text, ref in (
        ("Reminder at 8 tea", "2"),
        ("Reminder tomorrow 15:00 tea", "3"),
        ("Reminder tomorrow 15:00 tea", "3"),
    ):
        message(relative, text, ref)
    assert Reminder.objects.get().text == "Tea"
    replies = [note.text for note in Note.objects.order_by("created_at")]
    assert all(words in reply for words, reply in zip(("has to allow", "unclear", "is set for"), replies, strict=True))


def test_an_undated_picture_becomes_a_question_that_waits_to_be_shared(patient, relative_link, as_carer):
    page = as_carer.post(url("story_pictures", patient), {"pictures": upload()}, follow=True)
    run_until_idle(patient.id)
    assert Question.objects.get(kind="when").state == "held"
    as_carer.post(url("story_describe", patient), {"memory": page.context["rows"][0][0].id, "share": "on"})
    run_until_idle(patient.id)
    assert Question.objects.get(kind="when").state in ("queued", "sent")


def test_memorial_mode_stops_messages_and_keeps_the_book(patient, relative, as_carer, as_screen):
    remember(patient, "School", media=[picture(patient, contributor=relative)])
    Reminder.objects.create(patient=patient, text="Tea", trigger="at_home")
    notice_raise(patient=patient, kind="quiet", episode="1", title="The phone is quiet")
    as_carer.post(url("memorial", patient), {"memorial": "on"})
    enjoy(as_carer, patient, "enjoyed")
    assert not Note.objects.exists()
    assert not open_notices(patient).exists()
    assert as_screen.get(url("screen_today")).context["today"].reminders == []
    assert "School" in words_of(pdf_of(as_carer.get(url("book_pdf", patient))))
