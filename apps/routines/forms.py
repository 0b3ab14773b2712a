from datetime import date
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError
from apps.core.forms import DateInput
from apps.events.models import Place
from apps.ontology import place_types
from apps.patients.models import Patient, Person
from apps.routines.edits import REPEATS, Plan, repeat_of, schedule_from
from apps.routines.knowledge import ASKS, PERIODS
from apps.routines.models import Kind, Routine


class RoutineForm(forms.Form):
    title = forms.CharField(label=_("Name"), max_length=100, required=False)
    where = forms.ChoiceField(label=_("Where"))
    repeat = forms.ChoiceField(label=_("How often"), choices=REPEATS.items())
    weekdays = forms.TypedMultipleChoiceField(
        label=_("On"), choices=WEEKDAYS.items(), coerce=int, widget=forms.CheckboxSelectMultiple, required=False
    )
    on = forms.DateField(
        label=_("One date on which it happens"),
        widget=DateInput,
        required=False,
        help_text=_("The rest follow from it."),
    )
    start = forms.TimeField(label=_("Usually starts at"), widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    length_min = forms.IntegerField(label=_("Minutes it lasts"), min_value=0, max_value=1440, initial=60)
    people = forms.ModelMultipleChoiceField(
        Person.objects.none(), label=_("Usually with"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, data: Any, patient: Patient, routine: Routine | None = None) -> None:
        super().__init__(data, initial=_initial(routine, patient) if routine else None)
        places = Place.objects.filter(patient=patient, merged_into=None).exclude(type=place_types.HOME)
        places = places.filter(Q(name__gt="") | Q(id=routine.place_id if routine else None)).order_by("name")
        self.places = {f"place:{place.id}": place for place in places}
        kinds = sorted((place_types.label(key), key) for key in place_types.PLACE_TYPES if key != place_types.HOME)
        self.fields["where"].choices = [  # type: ignore[attr-defined]
            ("", _("Choose…")),
            (_("Places"), [(value, place.name or _("Unnamed place")) for value, place in self.places.items()]),
            (_("Home"), [("leaving:", _("Leaving home")), ("returning:", _("Coming home"))]),
            (_("Elsewhere"), [("place:", _("A place that is not in the diary"))]),
            (_("Any place of one kind"), [(f"type:{key}", text) for text, key in kinds]),
        ]
        self.fields["people"].queryset = Person.objects.filter(patient=patient, is_listed=True)  # type: ignore[attr-defined]

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        kind, _colon, key = given["where"].partition(":")
        if given["where"] == "place:" and not given["title"]:
            self.add_error("title", _("Give it a name, since it has no place to be called after."))
        try:
            schedule = schedule_from(given["repeat"], given["weekdays"], given["on"])
        except AppError as error:
            self.add_error("weekdays" if given["repeat"] == "weekly" else "on", str(error))
            return
        place, place_type = self.places.get(given["where"]), key if kind == Kind.TYPE else ""
        self.plan = Plan(kind, schedule, given["start"], given["length_min"], place, place_type, given["people"])


def _initial(routine: Routine, patient: Patient) -> dict[str, Any]:
    today = timezone.localdate(timezone=patient.zone).toordinal()
    coming = (date.fromordinal(day) for day in range(today, today + 100))
    return {
        "title": routine.title,
        "where": f"{routine.kind}:{routine.place_id or routine.place_type}",
        "repeat": repeat_of(routine.schedule),
        "weekdays": routine.weekdays,
        "on": next(filter(routine.is_due, coming), None),
        "start": routine.start,
        "length_min": min(round(routine.length_min), 1440),
        "people": [person.id for person in routine.people.all()],
    }


class QuestionForm(forms.Form):
    ask = forms.ChoiceField(label=_("Show"), choices=ASKS.items())
    place_type = forms.ChoiceField(label=_("At"), required=False)
    person = forms.ModelChoiceField(Person.objects.none(), label=_("With"), required=False, empty_label=_("anyone"))
    period = forms.ChoiceField(label=_("When"), choices=PERIODS.items())

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data)
        self.fields["place_type"].choices = [("", _("any place")), *place_types.choices()]  # type: ignore[attr-defined]
        self.fields["person"].queryset = Person.objects.filter(patient=patient, is_listed=True)  # type: ignore[attr-defined]
