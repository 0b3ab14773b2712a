import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core import serializers
from django.test import Client
from django.urls import reverse

from apps.core.models import Site
from apps.friendsourcing.models import Answer, Message
from apps.friendsourcing.parting import relative_revoke
from apps.media.storing import media_store
from apps.patients.links import relative_link_ensure
from apps.patients.models import Notice, Patient
from apps.patients.notices import notice_raise
from apps.questions.models import Ask, Preferences
from tests.factories import make_place, make_user, signed_in
from tests.media.samples import photo
from tests.questions.diary import fresh, invited, outing


@pytest.fixture
def maria(patient, afternoon):
    return invited(patient, "Maria", email="maria@example.org")


def links_in(letter):
    return [urlsplit(url)._replace(scheme="", netloc="").geturl() for url in re.findall(r"http\S+", text_of(letter))]


def text_of(letter):
    return letter.get_body(["plain"]).get_content()


def test_round_trip_in_which_a_scanner_answers_nothing(patient, maria, mail, work, client):
    picture, _ = media_store(patient=patient, file=photo(position=(38.71, -9.14)), name="a.jpg")
    event = outing(patient, media=[picture])
    work("questions.ask")
    work("questions.ask")
    (letter,) = mail.messages
    (image,) = [part.get_content() for part in letter.walk() if part.get_content_maintype() == "image"]
    assert (letter["To"], b"Exif" in image) == ("maria@example.org", False)
    assert [client.get(link).status_code for link in links_in(letter)] == [200] * len(links_in(letter))
    assert not (Answer.objects.exists() or Ask.objects.exclude(knew=None).exists() or Preferences.objects.exists())

    link = next(link for link in links_in(letter) if "Central" in link)
    assert "Send “Café Central”" in client.get(link).text
    client.post(link, {"choice": "Café Central"})
    assert fresh(event).place.name == "Café Central"
    assert maria.links.get().token not in serializers.serialize("json", Message.objects.all())


def test_a_new_link_is_not_mailed_to_an_address_that_the_old_one_could_set(patient, maria, mail, work):
    relative_revoke(person=maria)
    relative_link_ensure(person=maria)
    outing(patient)
    work("questions.ask")
    assert (Ask.objects.exists(), mail.messages) == (True, [])


def test_quiet_hours_are_the_readers_own(patient, maria, mail, work, afternoon):
    Preferences.objects.create(patient=patient, person=maria, timezone="Asia/Tokyo")
    outing(patient)
    work("questions.ask")
    assert mail.messages == []
    afternoon.shift(timedelta(hours=11))
    work("friendsourcing.flush")
    assert len(mail.messages) == 1


def test_the_digest_is_weekly_until_one_click_unsubscribes(patient, maria, mail, work, afternoon):
    for _ in range(2):
        afternoon.shift(timedelta(days=7, seconds=1))
        outing(patient, place=make_place(patient, "The club"), confirmed=True)
        outing(patient, place=make_place(patient, "Not shared"), confirmed=True, shared=False)
        Preferences.objects.update_or_create(patient=patient, person=maria, defaults={"wants_email": False})
        work("friendsourcing.send")
        work("friendsourcing.send")
        (digest,) = mail.messages
        assert ("The club" in text_of(digest), "Not shared" in text_of(digest)) == (True, False)
        stop = urlsplit(digest["List-Unsubscribe"].strip("<> ")).path
        assert Client(enforce_csrf_checks=True).post(stop, {"List-Unsubscribe": "One-Click"}).status_code == 200


@pytest.mark.parametrize(
    ("reply", "state", "arrived"), [("451 Later", "sent", 1), ("drop", "unsure", 1), ("550 No", "failed", 0)]
)
def test_only_a_clear_not_now_is_tried_again(patient, maria, mail, work, afternoon, reply, state, arrived):
    mail.replies.append(reply)
    outing(patient)
    work("questions.ask")
    afternoon.shift(timedelta(minutes=10))
    work("friendsourcing.flush")
    assert (Message.objects.get().state, len(mail.messages)) == (state, arrived)
    told = [(one.title, one.path.split("/")[-2]) for one in Notice.objects.all()]
    assert told == ([] if state == "sent" else [("A question may not have reached Maria", str(maria.id))])


def test_nothing_goes_out_after_a_restore_or_in_memorial_mode(patient, maria, mail, work, afternoon):
    mail.replies.append("451 Later")
    outing(patient)
    work("questions.ask")
    afternoon.shift(timedelta(minutes=10))
    Site.objects.update(paused=True)
    work("friendsourcing.flush")
    assert Message.objects.get().state == "waiting"
    Site.objects.update(paused=False)
    Patient.objects.update(memorial=True)
    work("friendsourcing.flush")
    assert (Message.objects.get().state, mail.messages) == ("cancelled", [])


def test_a_notice_goes_once_to_each_of_the_persons_carers_who_chose_it(patient, carer, maria, mail, work):
    for user in (carer, make_user("Olga")):
        choice = {"action": "save", "email": f"{user.name}@example.org", "by_email": "on"}
        signed_in(user).post(reverse("friendsourcing:notices"), choice)
    for _ in range(2):
        notice_raise(patient=patient, kind="quiet", episode="1", title="The phone\nis quiet")
        work()
    assert [(one["To"], one["Subject"]) for one in mail.messages] == [
        ("Clara@example.org", "Artur: The phone is quiet")
    ]


def test_the_admin_tests_it_and_hears_what_is_wrong(admin, as_admin, mail, connect):
    admin.email = "ada@example.org"
    admin.save()
    as_admin.post(reverse("friendsourcing:channel", args=["email"]), {"action": "test"})
    assert mail.messages[0]["To"] == "ada@example.org"
    refused = connect("email", host="127.0.0.1", port=mail.port, security="starttls", sender="diary@example.org")
    assert "does not offer that encryption" in refused.text
