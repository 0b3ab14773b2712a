from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.dates import FIRST_YEAR, Precision, When
from apps.core.forms import DateInput, LongSelect, WhenField, time_field
from apps.dashboard.diary import DATED, DAY, today
from apps.events.edits import TITLE_LENGTH
from apps.events.labels import local
from apps.events.models import Event
from apps.ontology import place_types
from apps.patients.models import Patient, Person

WHEN_FIELDS = {"day", "last_day", "start", "end", "roughly"}
STORY_LENGTH = 10_000
LAST_YEAR = 2200


class EventForm(forms.Form):
    title = forms.CharField(label=_("What happened?"), max_length=TITLE_LENGTH, required=False)
    day = forms.DateField(label=_("Day"), required=False, widget=DateInput)
    start = time_field(_("From"))
    end = time_field(_("Until"))
    last_day = forms.DateField(label=_("Last day, if it lasted longer"), required=False, widget=DateInput)
    roughly = WhenField(label=_("Roughly when, if the day is not known"))
    place = forms.CharField(
        label=_("Where?"), max_length=TITLE_LENGTH, required=False, widget=forms.TextInput({"list": "known-places"})
    )
    people = forms.ModelMultipleChoiceField(
        Person.objects.none(), label=_("Who was there?"), required=False, widget=forms.CheckboxSelectMultiple
    )
    story = forms.CharField(label=_("A few words"), max_length=STORY_LENGTH, required=False, widget=forms.Textarea)

    def __init__(self, data: Any, *, patient: Patient, event: Event | None = None, day: str | None = None) -> None:
        super().__init__(data, initial=_initial(event) if event else {"day": day})
        self.patient, self.event = patient, event
        self.zone = ZoneInfo(event.zone) if event else patient.zone
        offered = Q(is_listed=True) | Q(id__in=[person.id for person in self.initial.get("people", [])])
        self.fields["people"].queryset = Person.objects.filter(offered, patient=patient)  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if not self.event and not (data["title"] or data["place"]):
            self.add_error("title", _("Say what happened, or where."))
        # The form shows whole minutes, so an untouched time must not be claimed again.
        data["when"] = self._when() if not self.event or WHEN_FIELDS & set(self.changed_data) else None
        return data

    def _when(self) -> When:
        data = self.cleaned_data
        day, start, end = data["day"], data["start"], data["end"]
        if data["roughly"].start and (not day or "roughly" in self.changed_data):
            return data["roughly"]
        if not day:
            if start or end or data["last_day"]:
                self.add_error("day", _("Choose the day too."))
            return When()
        last_day = data["last_day"] or day
        if not all(date(FIRST_YEAR, 1, 1) <= one <= today(self.patient) + DAY for one in (day, last_day)):
            raise forms.ValidationError(_("Check the year: the diary holds days that have already come."))
        if end and not start:
            self.add_error("start", _("Give the time when it began too."))
        begins = datetime.combine(day, start or time.min, self.zone)
        ends = datetime.combine(last_day, end or start or time.min, self.zone)
        if ends < begins:
            self.add_error("end", _("The end comes before the start. If it ran past midnight, give its last day."))
        if start:
            return When(begins, ends, Precision.TIME)
        return When(begins, ends + DAY - timedelta(seconds=1), Precision.DAY)


def _initial(event: Event) -> dict[str, Any]:
    initial = {"title": event.title, "place": event.place and event.place.name, "people": list(event.people.all())}
    if event.precision not in DATED or not (event.start and event.end):
        return initial | {"roughly": event.when.text(event.zone)}
    start, end = (local(event, moment).replace(second=0, microsecond=0) for moment in (event.start, event.end))
    days = {"day": start.date(), "last_day": end.date() if end.date() != start.date() else None}
    return initial | days | ({"start": start.time(), "end": end.time()} if event.precision == Precision.TIME else {})


class SplitForm(forms.Form):
    at = forms.DateTimeField(
        label=_("The second part begins"), widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )


class OutingForm(forms.Form):
    start = time_field(_("From"), required=True)
    end = time_field(_("Until"), required=True)


def type_choices() -> list[Any]:
    return [("", _("Not sure")), *place_types.choices()]


class PlaceForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=TITLE_LENGTH)
    type = forms.ChoiceField(label=_("Kind of place"), choices=type_choices, required=False, widget=LongSelect)


class HomeForm(forms.Form):
    since = forms.DateField(label=_("Living here since"), widget=DateInput)

    def clean_since(self) -> date:
        since = self.cleaned_data["since"]
        if not date(FIRST_YEAR, 1, 1) <= since <= timezone.localdate():
            raise forms.ValidationError(_("Choose a day that has already come."))
        return since
