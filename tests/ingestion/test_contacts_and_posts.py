import json
from pathlib import Path

from django.core import serializers

from apps.events.edits import events_confirm
from apps.events.models import Event
from apps.ingestion.changes import moment
from apps.ingestion.models import Exchange, Import
from apps.ingestion.observations import posts_between, spoke_with
from apps.ingestion.readers import messages, streams
from apps.ingestion.take_back import import_take_back
from apps.media.models import Media
from apps.patients.consent import consent_record, consent_withdraw
from apps.patients.models import Pause, Person
from tests.factories import by_carer, make_person
from tests.ingestion.files import T0, imported, settle, zipped
from tests.media.samples import photo

MESSAGES = f"""<?xml version='1.0' encoding='UTF-8'?><smses>
<sms address="912 345 678" date="{T0}000" type="1" body="a secret &#55357;&#56832;" contact_name="(Unknown)"/>
<sms address="+351912345678" date="{T0}000" type="3" body="a draft"/>
<sms address="+351219999999" date="{T0}000" type="2" body="a secret" contact_name="Maria"/>
<mms address="+351912345678~+351210000000" date="{T0 + 5}000" msg_box="2"><parts><part text="a secret"/></parts></mms>
</smses>"""
CALLS = f"""<calls><call number="-2" date="{T0}000" type="1" duration="9" contact_name="(Unknown)"/>
<call number="+351912345678" date="{T0 + 9}000" type="3" duration="0"/>
<call number="+44 7700 900123" date="{T0 + 60}000" type="2" duration="300" contact_name="Jo&#227;o"/></calls>"""


def test_only_the_time_and_a_listed_person_are_kept(patient, settings, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 11)
    consent_record(patient=patient, purpose="contacts", decided_by="Artur")
    maria, joao = make_person(patient, "Maria", phone="+351 912 345 678"), make_person(patient, "João")
    make_person(patient, "Stranger", phone="+351219999999", is_listed=False)
    report = imported(patient, {"sms.xml": MESSAGES, "calls.xml": CALLS}).report
    assert (report["kept"], report["skipped"]) == (
        {"exchanges": 3},
        {messages.NOT_LISTED: 2, messages.NO_CONVERSATION: 2},
    )
    assert imported(patient, {"again": CALLS}).report["duplicate"] == {"exchanges": 1}
    day = spoke_with(patient, moment(T0), moment(T0 + 3600))
    assert [(one.person, one.calls, one.messages) for one in day] == [(maria, 0, 2), (joao, 1, 0)]
    assert "secret" not in serializers.serialize("json", [*Exchange.objects.all(), *Import.objects.all()])
    assert not [path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()]
    consent_withdraw(patient=patient, purpose="contacts")
    assert spoke_with(patient, moment(T0), moment(T0 + 3600)) == []


def test_calls_need_their_own_consent(patient):
    make_person(patient, "João")
    assert imported(patient, {"calls": CALLS}).report["problems"][0]["message"] == messages.NO_CONTACTS_CONSENT
    assert not Exchange.objects.exists()


def test_a_post_from_a_pause_keeps_its_words_but_not_its_check_in(patient):
    Pause.objects.create(patient=patient, start=moment(T0 - 60), end=moment(T0 + 60))
    check_in = {"attachments": [{"data": [{"place": {"name": "The clinic"}}]}]}
    posts = [{"timestamp": T0, "data": [{"post": "A long morning"}], **check_in}, {"timestamp": T0 + 1, **check_in}]
    assert imported(patient, {"posts.json": json.dumps(posts)}).report["skipped"] == {messages.PAUSED: 1}
    assert [(post.text, post.place_name) for post in posts_between(patient)] == [("A long morning", "")]


def test_a_facebook_archive_gives_past_events_and_leaves_private_pictures_out(patient):
    def garbled(words):
        return words.encode().decode("latin-1")

    maria, root = make_person(patient, "Maria"), "your_facebook_activity"
    taken = {"photo_metadata": {"exif_data": [{"taken_timestamp": T0}]}}
    place = {"name": garbled("Café São Jorge"), "coordinate": {"latitude": 38.71, "longitude": -9.13}}
    attached = [{"media": {"uri": f"{root}/posts/media/1.jpg", "media_metadata": taken}}, {"place": place}]
    posts = [
        {
            "timestamp": T0 + 900_000,
            "data": [{"post": garbled("Almoço com @[1:2048:Maria]")}],
            "attachments": [{"data": attached}],
            "tags": [{"name": "Maria"}, {"name": garbled("Zé")}, {"name": "Artur"}],
        },
        {"timestamp": T0, "data": [{"update_timestamp": T0}]},
    ]
    archive = zipped(
        {
            f"{root}/posts/media/1.jpg": photo(),
            f"{root}/posts/your_posts__check_ins__photos_and_videos_1.json": json.dumps(posts),
            f"{root}/messages/inbox/rita/photos/2.jpg": photo(colour=(1, 2, 3)),
        }
    )
    assert imported(patient, {"fb.zip": archive}).report["skipped"] == {messages.NO_CONTENT: 1, messages.NOT_A_POST: 1}
    assert imported(patient, {"fb.zip": archive}).report["duplicate"] == {"media": 1, "posts": 1}
    (post,) = posts_between(patient)
    assert (post.at, post.text, post.place_name, post.lat) == (moment(T0), "Almoço com Maria", "Café São Jorge", 38.71)
    assert [(person.name, person.is_listed) for person in post.people.all()] == [("Maria", True), ("Zé", False)]
    event = Event.objects.active().get()
    assert "Almoço" in event.title
    assert maria in event.people.all()
    assert list(event.media.all()) == [Media.objects.get()]
    events_confirm(by=by_carer(patient), events=[event])
    for origin in Import.objects.all():
        assert Person.objects.filter(name="Zé").exists()
        import_take_back(origin=origin)
        settle(patient)
    assert (posts_between(patient), list(Person.objects.filter(name__in=["Zé", "Maria"]))) == ([], [maria])
    assert Event.objects.active().get().is_confirmed
