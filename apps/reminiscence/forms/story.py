import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.dates import When
from apps.core.forms import WhenField
from apps.events.edits import TITLE_LENGTH
from apps.events.models import Event
from apps.patients.models import Patient, Person
from apps.patients.services import NAME_LENGTH, person_ensure
from apps.reminiscence.life_story import STORY_LENGTH
from apps.reminiscence.models import Chapter, Profile, Session, Song

NAMED = re.compile(r"([^,;()]+)(?:\(([^()]*)\)?)?")
# A Portuguese "e" may be part of a surname, so it counts only after a bracket or a comma.
AND = re.compile(r"(?:^|\s)(?:and|&)\s|^\se\s", re.IGNORECASE)


class MemoryForm(forms.Form):
    title = forms.CharField(label=_("What is it?"), max_length=TITLE_LENGTH, required=False)
    when = WhenField(label=_("When?"))
    chapter = forms.ChoiceField(label=_("Chapter"), choices=[("", "—"), *Chapter.choices], required=False)
    people = forms.MultipleChoiceField(label=_("Who was there?"), widget=forms.CheckboxSelectMultiple, required=False)
    new_people = forms.CharField(
        label=_("Anyone else?"),
        required=False,
        max_length=500,
        help_text=_("Such as: Ana (daughter), Rui (brother)"),
    )
    favourite = forms.BooleanField(label=_("A favourite"), required=False)
    story = forms.CharField(
        label=_("Add a story"), max_length=STORY_LENGTH, required=False, widget=forms.Textarea({"rows": 3})
    )
    own_telling = forms.BooleanField(label=_("These are their own words"), required=False)

    def __init__(
        self, data: Any, *, event: Event | None, known: list[Person], suggested: When | None = None, **options: Any
    ) -> None:
        self.known = {str(person.id): person for person in known}
        self.saved_when = event.when.text(event.zone) if event else ""
        memory = getattr(event, "memory", None)
        initial = (
            {
                "title": event.title,
                "when": self.saved_when or (suggested or When()).text(event.zone),
                "people": [str(person.id) for person in event.people.all()],
                "chapter": memory and memory.chapter,
                "favourite": memory and memory.favourite,
            }
            if event
            else {}
        )
        super().__init__(data, initial=initial, **options)
        self.fields["people"].choices = [(key, person.name) for key, person in self.known.items()]  # type: ignore[attr-defined]
        if not known:
            del self.fields["people"]
            self.fields["new_people"].label = _("Who was there?")

    def clean_new_people(self) -> list[tuple[str, str]]:
        people = []
        for names, relationship in NAMED.findall(self.cleaned_data["new_people"]):
            *others, last = [name.strip() for name in AND.split(names)]
            people += [(name, "") for name in others if name] + [(last, relationship.strip())] * bool(last)
        if any(len(name) > NAME_LENGTH or len(relationship) > 60 for name, relationship in people):
            raise forms.ValidationError(_("That is too long for a name. Put a comma between people."))
        return people

    def details(self, patient: Patient) -> dict[str, Any]:
        """The arguments of `memory_describe`. It adds the new people."""
        data = dict(self.cleaned_data)
        data["people"] = [self.known[key] for key in data.get("people", [])]
        for name, relationship in data.pop("new_people"):
            data["people"].append(person := person_ensure(patient=patient, name=name))
            if relationship and not person.relationship:
                person.relationship = relationship
                person.save(update_fields=["relationship"])
        # The words for a date leave out its hour, so unchanged words must not replace it.
        if (self["when"].data or "").strip() == self.saved_when:
            data["when"] = None
        return data


class SongForm(forms.ModelForm):
    file = forms.FileField(
        label=_("A recording to play"), required=False, widget=forms.FileInput({"accept": "audio/*"})
    )

    class Meta:
        model = Song
        fields = ["title", "artist", "note"]


class NoteForm(forms.ModelForm):
    engagement = forms.ChoiceField(
        label=_("How did it go?"), choices=Session.Engagement, widget=forms.RadioSelect, required=False
    )
    mood = forms.ChoiceField(
        label=_("How did they seem afterwards?"), choices=Session.Mood, widget=forms.RadioSelect, required=False
    )

    class Meta:
        model = Session
        fields = ["engagement", "mood", "note"]
        labels = {"note": _("Anything for next time")}
        widgets = {"note": forms.Textarea({"rows": 2})}


ABOUT = ["preferred_name", "background", "enjoys", "habits", "worries", "calms", "communication", "avoid"]
IF_MISSING = ["description", "health", "address", "former_addresses", "travel", "found_before"]


class AboutForm(forms.ModelForm):
    class Meta:
        model = Profile
        fields = ABOUT
        widgets = {name: forms.Textarea({"rows": 3}) for name in ABOUT[1:]}


class MissingForm(forms.ModelForm):
    class Meta:
        model = Profile
        fields = IF_MISSING
        widgets = {name: forms.Textarea({"rows": 3}) for name in IF_MISSING}
