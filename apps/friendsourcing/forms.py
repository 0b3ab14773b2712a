from django import forms
from django.conf import settings
from django.db import transaction
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from apps.core.forms import LongSelect, WhenField
from apps.core.jobs import job_enqueue
from apps.core.zones import zone_names
from apps.friendsourcing.answers import MOST_CHARACTERS
from apps.patients.models import Person
from apps.questions.models import Preferences

HOURS = [(hour, f"{hour:02}:00") for hour in range(24)]


def _zones() -> list[tuple[str, str]]:
    places = [(zone, zone.replace("_", " ")) for zone in sorted(zone_names()) if "/" in zone or zone == "UTC"]
    return [("", str(_("The same as the diary’s"))), *places]


class PreferencesForm(forms.ModelForm):
    """The same choices for the relative and for a carer who sets them on their behalf."""

    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)
    lives_nearby = forms.TypedChoiceField(
        label=_("Lives"),
        choices=[(True, _("Nearby")), (False, _("Far away"))],
        coerce=lambda chosen: chosen == "True",
        help_text=_("Someone far away is asked about the past, and not about last week."),
        widget=forms.RadioSelect,
    )
    email = forms.EmailField(label=_("E-mail address"), required=False)
    weekly_budget = forms.IntegerField(label=_("Questions a week, at most"), min_value=1, max_value=20)
    quiet_from_hour = forms.TypedChoiceField(label=_("No messages from"), choices=HOURS, coerce=int)
    quiet_until_hour = forms.TypedChoiceField(label=_("Until"), choices=HOURS, coerce=int)
    timezone = forms.ChoiceField(label=_("Time zone"), choices=_zones, required=False, widget=LongSelect)

    class Meta:
        model = Preferences
        fields = ["weekly_budget", "quiet_from_hour", "quiet_until_hour", "timezone", "wants_email", "wants_digest"]
        labels = {"wants_email": _("Send questions by e-mail"), "wants_digest": _("Send a weekly digest by e-mail")}

    def __init__(self, data: QueryDict | None, *, person: Person) -> None:
        theirs = {"email": person.email, "language": person.language or person.patient.language}
        super().__init__(data, instance=Preferences.of(person), initial=theirs | {"lives_nearby": person.lives_nearby})

    @transaction.atomic
    def store(self) -> None:
        person, entered = self.save().person, self.cleaned_data
        person.email, person.language = entered["email"], entered["language"]
        person.lives_nearby = entered["lives_nearby"]
        person.save(update_fields=["email", "language", "lives_nearby"])
        job_enqueue("questions.ask", patient_id=person.patient_id, key="all")


class MemoryForm(forms.Form):
    title = forms.CharField(label=_("What happened?"), max_length=200)
    when = WhenField(label=_("When"))
    story = forms.CharField(label=_("The story"), required=False, max_length=MOST_CHARACTERS, widget=forms.Textarea)


class PicturesForm(forms.Form):
    caption = forms.CharField(label=_("What do they show?"), required=False, max_length=200)
    when = WhenField(label=_("When"))


class LinkForm(forms.Form):
    url = forms.URLField(label=_("Address of the song or video"), max_length=500, assume_scheme="https")
    text = forms.CharField(label=_("What is it, and why this one?"), required=False, max_length=500)


class NoticesForm(forms.Form):
    email = forms.EmailField(label=_("Your e-mail address"), required=False)
    by_email = forms.BooleanField(label=_("Send me notices by e-mail"), required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("by_email") and self.cleaned_data.get("email") == "":
            self.add_error("email", _("Enter the address to send them to."))
