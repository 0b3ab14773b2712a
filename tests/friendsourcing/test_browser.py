import io

import pytest
from django.urls import reverse

from apps.dashboard.demo.pictures import draw_scene
from apps.friendsourcing.answers import answer_give
from apps.friendsourcing.models import Channel
from apps.media.storing import media_store
from apps.patients.consent import consent_record
from apps.patients.links import link_path
from apps.questions.kinds import Reply
from tests.browser import assert_accessible, screenshot
from tests.factories import make_person, make_place
from tests.media.samples import photo
from tests.questions.diary import fresh, invited, old_picture, outing, question_of

pytestmark = pytest.mark.browser

# A tone stands in for the microphone; the recorder is the browser's own.
MICROPHONE = """navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext(), tone = context.createOscillator(), out = context.createMediaStreamDestination();
  tone.connect(out); tone.start(); return out.stream;
}"""


def drawn(scene):
    file = io.BytesIO()
    draw_scene(scene, 1).save(file, "JPEG")
    file.seek(0)
    return file


def look(page, name):
    assert_accessible(page)
    screenshot(page, f"family-{name}")


def test_a_relative_answers_each_kind_on_a_phone(patient, relative, relative_link, phone):
    rui = make_person(patient, "Rui")
    lunch = outing(patient, media=[media_store(patient=patient, file=drawn("cafe"), name="a.jpg")[0]])
    walk, picture = outing(patient, days=4), old_picture(patient, drawn("wedding"))
    phone.add_init_script(MICROPHONE)

    def open_question(subject, kind):
        phone.goto(reverse("friendsourcing:question", args=[relative_link.token, question_of(subject, kind).id]))

    def press(name):
        phone.get_by_role("button", name=name).first.click()
        phone.get_by_text("It is in the diary now").wait_for()

    question_of(lunch, "where")
    phone.goto(link_path(relative_link))
    look(phone, "home")
    press("Café Central")
    open_question(lunch, "who")
    phone.get_by_label("Maria (me)").check()
    press("Send")
    open_question(walk, "happened")
    press("Yes, it happened")
    open_question(walk, "photo")
    phone.set_input_files("[type=file]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo().read()})
    press("Send")
    open_question(lunch, "story")
    phone.get_by_label("Or write it down").fill("He ordered two custard tarts.")
    phone.get_by_role("button", name="Record a voice note").click()
    phone.get_by_role("button", name="Stop recording").wait_for()
    look(phone, "story")
    phone.wait_for_timeout(600)
    press("Send")
    open_question(picture, "when")
    screenshot(phone, "family-when")
    press("1960s")
    open_question(picture, "pictured")
    phone.get_by_label("Rui").check()
    press("Send")

    assert (fresh(lunch).place.name, list(lunch.people.all())) == ("Café Central", [relative])
    assert sorted(lunch.media.values_list("kind", flat=True)) == ["audio", "photo"]
    assert (fresh(walk).is_confirmed, walk.media.count()) == (True, 1)
    assert (fresh(picture).start.year, list(picture.people.all())) == (1960, [rui])
    phone.get_by_role("link", name="Diary", exact=True).click()
    phone.get_by_text("Write a comment").first.click()
    phone.get_by_label("Your comment").first.fill("Next time I am coming too")
    phone.keyboard.press("Enter")
    phone.get_by_role("button", name="Remove your comment").wait_for()
    look(phone, "feed")
    phone.get_by_role("link", name="Add a memory").click()
    look(phone, "offer")
    phone.get_by_role("link", name="Your settings").click()
    look(phone, "settings")


def test_a_carer_approves_settles_and_invites(patient, carer, page, sign_in):
    carer.is_admin = True
    carer.save()
    maria, picture = invited(patient, "Maria", relationship="daughter"), old_picture(patient, drawn("dance"))
    event = outing(patient)
    outing(patient, days=3, shared=False)
    outing(patient, 5, make_place(patient, guess_type="hospital"), shared=False)
    where, when = question_of(event, "where"), question_of(picture, "when")
    for question, author, text in [
        (where, maria, "Café Central"),
        (where, invited(patient, "Rui"), "The library"),
        (when, make_person(patient, "Tó Zé", is_listed=False), "1966"),
    ]:
        answer_give(question=question, author=author, reply=Reply(text=text, is_literal=True))
    answer_give(question=when, author=maria, reply=Reply(text="That is the hall by the station!"))
    Channel.objects.create(name="facebook", options={"page": "Old photographs"})
    consent_record(patient=patient, purpose="public", decided_by="Artur")
    sign_in(page, carer)

    page.goto(reverse("questions:queue", args=[patient.id]))
    look(page, "queue")
    page.get_by_role("link", name="Answers").click()
    look(page, "answers")
    page.get_by_role("button", name="This is right").first.click()
    page.get_by_text("Earlier answers").wait_for()
    assert fresh(event).place.name == "Café Central"
    page.get_by_role("link", name="Relatives").click()
    look(page, "relatives")
    page.get_by_label("Invite someone by name").fill("Inês")
    page.keyboard.press("Enter")
    page.get_by_text("Hello Inês!").wait_for()
    look(page, "relative")
    for name, arguments in [
        ("public_post", [patient.id, when.id]),
        ("channels", []),
        ("channel", ["telegram"]),
        ("notices", []),
    ]:
        page.goto(reverse(f"friendsourcing:{name}", args=arguments))
        look(page, name)
