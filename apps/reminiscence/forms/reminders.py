from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from apps.core.forms import DateInput, time_field
from apps.patients.models import Patient
from apps.patients.visibility import Audience, Role
from apps.reminiscence.models import Activity, Reminder, Trigger
from apps.reminiscence.reminders import TEXT_LENGTH
from apps.routines.selectors import routines_for

MOST_STEPS = 6


def not_past(day: date) -> None:
    if day < timezone.localdate():
        raise forms.ValidationError(_("That day has passed."))


class RoutineField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.name}, {obj.when_text}"


class ReminderForm(forms.ModelForm):
    trigger = forms.ChoiceField(label=_("When should it show?"), choices=Trigger, widget=forms.RadioSelect)
    start = time_field(_("From"))
    end = time_field(_("Until"))
    day = forms.DateField(label=_("Only on this date"), required=False, widget=DateInput, validators=[not_past])
    weekdays = forms.TypedMultipleChoiceField(
        label=_("On which days?"),
        help_text=_("With none ticked and no date, it is every day."),
        choices=list(WEEKDAYS.items()),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    routine = RoutineField(
        None,
        label=_("Which outing?"),
        required=False,
        help_text=_("It shows for the 45 minutes before. Only confirmed routines are listed."),
    )

    class Meta:
        model = Reminder
        fields = ["text", "trigger", "start", "end", "day", "weekdays", "routine", "important"]
        labels = {"text": _("What should it say?"), "important": _("Show it ahead of any other")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        outings = routines_for(Audience(self.instance.patient, Role.PERSON)).exclude(kind="returning")
        self.fields["routine"].queryset = outings  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("trigger") == Trigger.BEFORE_OUTING:
            if not data.get("routine"):
                self.add_error("routine", _("Choose the outing."))
            return data | {"day": None, "weekdays": [], "start": None, "end": None}
        if data.get("trigger") == Trigger.AT_TIME and not data.get("start"):
            self.add_error("start", _("Say at what time."))
        if data.get("day") and data.get("weekdays"):
            self.add_error("day", _("Choose either a date or weekdays."))
        return data | {"routine": None}


class StepForm(forms.Form):
    text = forms.CharField(label=_("What to do"), max_length=TEXT_LENGTH, required=False)
    picture = forms.FileField(label=_("Picture"), required=False, widget=forms.FileInput({"accept": "image/*"}))

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("picture") and not self.cleaned_data.get("text"):
            self.add_error("text", _("Add a few words to go with the picture."))
        return self.cleaned_data


class WishForm(forms.Form):
    text = forms.CharField(label=_("What should it say?"), max_length=TEXT_LENGTH)
    day = forms.DateField(label=_("Day"), widget=DateInput, validators=[not_past], initial=timezone.localdate)
    at = time_field(_("Time"), required=True)

    def clean(self) -> dict[str, Any]:
        data, now = self.cleaned_data, timezone.localtime().replace(second=0, microsecond=0)
        if data.get("day") == now.date() and data.get("at") and data["at"] < now.time():
            self.add_error("at", _("That time has passed. It is %(time)s there now.") % {"time": f"{now:%H:%M}"})
        return data


class PushForm(forms.Form):
    enabled = forms.BooleanField(label=_("Send reminders as notifications"), required=False)
    contact = forms.EmailField(
        label=_("Contact address"),
        required=False,
        help_text=_("An e-mail address, which push services require so that they can write if something goes wrong."),
    )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("enabled") and self.cleaned_data.get("contact") == "":
            self.add_error("contact", _("Give an email address."))
        return self.cleaned_data


class ActivityForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What is planned?"), choices=Activity.Kind, widget=forms.RadioSelect, initial="visit"
    )
    title = forms.CharField(
        label=_("In a few words"),
        max_length=TEXT_LENGTH,
        required=False,
        help_text=_("Everyone ticked, and their families, may read this. Leave out other residents’ names."),
    )
    visitor = forms.CharField(
        label=_("Who is coming?"), max_length=100, required=False, widget=forms.TextInput({"list": "known-people"})
    )
    place_name = forms.CharField(label=_("Where?"), max_length=200, required=False)
    day = forms.DateField(label=_("Day"), widget=DateInput, initial=timezone.localdate)
    time = time_field(_("Time"))
    weekly = forms.BooleanField(label=_("Every week from then on"), required=False)
    residents = forms.ModelMultipleChoiceField(
        Patient.objects.none(), label=_("For whom?"), widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, *, residents: Any = None) -> None:
        """Without `residents`, it is the form of one person's own page."""
        super().__init__(data)
        if residents is None:
            del self.fields["residents"]
            self.fields["title"].help_text = ""
        else:
            self.fields["residents"].queryset = residents  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not (data.get("title") or data.get("visitor")):
            self.add_error("title", _("Say what it is, or who is coming."))
        if data.get("day") and abs(data["day"].year - timezone.localdate().year) > 5:
            self.add_error("day", _("Please check the year."))
        return data
