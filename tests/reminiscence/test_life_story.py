from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from apps.core.dates import When
from apps.events.claims import Author, claim_add
from apps.events.edits import event_add
from apps.events.models import Claim, Event
from apps.media.models import Media
from apps.patients.models import Person
from apps.patients.visibility import Audience, Role, visible
from apps.reminiscence.models import Memory, Song
from tests.media.samples import recording
from tests.reminiscence.album import alone, days_ago, hide, picture, remember, titles, together, upload, url


def voice():
    return SimpleUploadedFile("voice.webm", recording("webm", video=None, audio="libopus").read())


def add(client, patient, *files):
    return client.post(url("story_pictures", patient), {"pictures": files}, follow=True)


def test_photos_can_be_looked_at_before_anything_is_said_about_them(patient, as_carer, as_screen):
    add(as_carer, patient, upload(), upload())
    assert titles(alone(as_screen, "story")) == ["From your album"] * 2


def test_one_form_describes_the_photos_and_adds_the_people(patient, as_carer, as_screen):
    first, second = (memory.id for memory, _ in add(as_carer, patient, upload(), upload()).context["rows"])
    answers = {"title": "Wedding", "when": "Summer 1968", "chapter": "family", "new_people": "Rosa (wife), Zé"}
    form = {"memory": [first, second], **{f"{first}-{name}": value for name, value in answers.items()}}
    as_carer.post(url("story_describe", patient), form)
    assert alone(as_screen, "chapter:family").context["cards"][0].lines == [
        "With Rosa (your wife) and Zé.",
        "Summer 1968.",
    ]
    assert Memory.objects.get(id=first).event.media.get().when_text == "summer 1968"
    assert Memory.objects.get(id=second).event.start is None


def test_people_are_read_as_they_are_typed(patient, as_carer):
    first, second = (memory.id for memory, _ in add(as_carer, patient, upload(), upload()).context["rows"])
    typed = ["Rosa & Ana (daughter) and Rui (son, the eldest)", "rosa (wife) e Zé Sá e Costa"]
    form = {f"{one}-new_people": text for one, text in zip((first, second), typed, strict=True)}
    as_carer.post(url("story_describe", patient), {"memory": [first, second], **form})
    people = dict(Person.objects.values_list("name", "relationship"))
    assert people == {"Rosa": "wife", "Ana": "daughter", "Rui": "son, the eldest", "Zé Sá e Costa": ""}


def test_an_unreadable_date_loses_nothing_that_was_typed(patient, as_carer):
    [(memory, _)] = add(as_carer, patient, upload()).context["rows"]
    form = {"memory": memory.id, f"{memory.id}-title": "Wedding", f"{memory.id}-when": "ages ago", "share": "on"}
    page = as_carer.post(url("story_describe", patient), form).content.decode()
    assert "not a date that we can read" in page
    assert 'value="Wedding"' in page
    assert 'name="share" checked' in page


def test_a_snap_of_a_print_is_not_dated_today_and_an_older_date_is_only_offered(patient, as_carer):
    files = upload(taken=f"{timezone.now():%Y:%m:%d} 00:00:01"), upload(taken="2009:07:01 09:00:00")
    offered = [form["when"].value() for _, form in add(as_carer, patient, *files).context["rows"]]
    assert offered == ["", "Wednesday 1 July 2009"]
    assert [event.start for event in Event.objects.all()] == [None, None]


def test_a_bad_file_is_named_and_a_repeat_adds_nothing(patient, as_carer):
    data = upload().read()
    files = [
        SimpleUploadedFile(name, content)
        for name, content in (("a.jpg", data), ("notes.jpg", b"hello"), ("b.jpg", data))
    ]
    assert "notes.jpg: " in add(as_carer, patient, *files).content.decode()
    assert Memory.objects.count() == 1


def test_saving_unchanged_words_keeps_the_hour_and_claims_nothing(patient, as_carer):
    start = days_ago(patient, 3)
    event = remember(patient, "Lunch", When(start, start, "time"))
    before = Claim.objects.count()
    as_carer.post(
        url("memory", patient, event), {"title": "Lunch", "when": event.when.text(event.zone), "favourite": "on"}
    )
    assert Claim.objects.count() == before
    assert Memory.objects.get().favourite


def test_their_own_telling_is_kept_as_told_with_their_voice(patient, as_carer, as_screen):
    event = remember(patient, "School")
    session = together(as_carer, patient, "story").context["session"]
    told = "we was <b>never</b> late\nnot once"
    as_carer.post(url("tell", patient, session), {"card": f"event:{event.id}", "text": told, "files": voice()})
    page = alone(as_screen, "story")
    [story] = page.context["cards"][0].stories
    assert (story.text, story.is_own) == (told, True)
    assert b"<b>" not in page.content
    assert as_screen.get(f"/s/media/{story.voice.id}/play/").status_code == 200


def test_what_a_general_prompt_brings_out_becomes_a_private_memory(patient, as_carer):
    patient.auto_share = True
    patient.save()
    session = together(as_carer, patient, "theme:food").context["session"]
    as_carer.post(url("tell", patient, session), {"card": "theme:bread", "text": "My mother baked on Fridays."})
    assert Memory.objects.get().event.title == "Fresh bread"
    assert not visible(Event.objects.all(), Audience(patient, Role.FAMILY))


def test_a_song_plays_for_the_person_and_a_picture_is_refused_as_one(patient, as_carer, as_screen):
    assert as_carer.post(url("song_add", patient), {"title": "Fado", "file": upload()}).status_code == 400
    assert not Media.objects.exists()
    as_carer.post(url("song_add", patient), {"title": "Fado", "file": voice()})
    assert alone(as_screen, "music").context["cards"][0].sound == Song.objects.get().recording is not None


def test_what_the_family_sent_joins_the_story_and_stays_as_private_as_it_was(patient, relative, as_carer, as_screen):
    by = Author(person=relative)
    event_add(by=by, patient=patient, when=When(), title="The picnic")
    for title, level in (("The boat", "show"), ("The funeral", "never")):
        photo = picture(patient, contributor=relative, caption=title)
        claim_add(by=by, subject=photo, kind="happened", yes=True)
        hide(photo, level)
    assert {"The picnic", "The boat"} <= set(titles(alone(as_screen)))
    assert as_carer.get(url("story", patient)).context["offers"] == 3
    assert as_carer.post(url("story_offers", patient), follow=True).context["offers"] == 0
    assert sorted(titles(alone(as_screen, "story"))) == ["The boat", "The picnic"]
