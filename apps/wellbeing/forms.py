from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from apps.core.errors import AppError
from apps.wellbeing.models import Worn
from apps.wellbeing.readers.lines import lines_checked


class StartField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1})


class WornForm(forms.Form):
    worn = forms.ChoiceField(label=_("Where was it worn?"), choices=Worn, initial=Worn.WAIST, widget=forms.RadioSelect)


class StartForm(forms.Form):
    start = StartField(label=_("When did it start?"))


class BatchOptions(forms.Form):
    worn = forms.ChoiceField(choices=Worn, required=False)
    start = StartField(required=False)


class GoalForm(forms.Form):
    minutes_a_day = forms.IntegerField(
        label=_("Active minutes a day"),
        help_text=_("Choose what suits them now. Leave it empty for no goal."),
        min_value=1,
        max_value=600,
        required=False,
    )


class DrawnRouteForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Such as “To the bakery, by the river”."))
    points = forms.JSONField(widget=forms.HiddenInput, required=False)

    def clean(self) -> dict[str, Any]:
        try:
            return {**self.cleaned_data, "lines": lines_checked([self.cleaned_data.get("points") or []])}
        except AppError as error:
            raise ValidationError(str(error)) from error
