import re
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.forms import DateInput, LongSelect
from apps.core.geo import is_position
from apps.core.zones import zone_names
from apps.patients.models import Consent, Patient, Person, Purpose

POSITION = re.compile(r"(-?\d{1,2}[.,]\d+)°?\s*([NS])?[,;/\s]+(-?\d{1,3}[.,]\d+)°?\s*([EW])?", re.IGNORECASE)
FIRST_BIRTH_YEAR = 1880


class PositionField(forms.CharField):
    """Latitude and longitude as a map app copies them, alone or inside a link."""

    def clean(self, value: Any) -> tuple[float | None, float | None]:
        text = super().clean(value)
        if not text:
            return None, None
        if found := POSITION.search(text.replace("%2C", ",")):
            lat, lon = (
                float(number.replace(",", ".")) * (-1 if (side or "").upper() in ("S", "W") else 1)
                for number, side in (found.group(1, 2), found.group(3, 4))
            )
            if is_position(lat, lon):
                return lat, lon
        raise forms.ValidationError(_("Give two numbers, such as 38.7110, -9.1420. A map app can copy them for you."))


class YearField(forms.IntegerField):
    def validate(self, value: int | None) -> None:
        if value is not None and not FIRST_BIRTH_YEAR <= value <= timezone.now().year:
            raise forms.ValidationError(_("Give a year in full, such as 1946."))


def _photo() -> forms.FileField:
    return forms.FileField(
        label=_("A photo of their face"), required=False, widget=forms.FileInput({"accept": "image/*,.heic"})
    )


def zone_field() -> forms.ChoiceField:
    def zones() -> list[tuple[str, str]]:
        return [("", ""), *((zone, zone.replace("_", " ")) for zone in sorted(zone_names()))]

    return forms.ChoiceField(label=_("Time zone"), choices=zones, widget=LongSelect({"data-own-zone": True}))


class SharingField(forms.TypedChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Questions for the family"),
            help_text=_("Either way, a place that is named or mapped as a clinic or the like waits for you."),
            choices=[(False, _("I approve each outing first")), (True, _("Send them automatically"))],
            coerce=lambda value: value == "True",
            widget=forms.RadioSelect,
            initial=False,
        )


class ProfileForm(forms.ModelForm):
    preferred_name = forms.CharField(
        label=_("What they like to be called"),
        help_text=_("Their own screens greet them by it."),
        max_length=100,
        required=False,
    )
    photo = _photo()
    birth_year = YearField(label=_("Year of birth"), required=False, help_text=_("It tells us when they were young."))
    timezone = zone_field()
    home = PositionField(
        label=_("Where home is"),
        required=False,
        max_length=500,
        help_text=_("Left empty, it is worked out from where the nights are spent."),
        widget=forms.TextInput({"placeholder": "38.7110, -9.1420"}),
    )
    auto_share = SharingField()

    class Meta:
        model = Patient
        fields = ["name", "photo", "birth_year", "timezone", "home", "language", "stage", "auto_share", "unit"]
        labels = {
            "name": _("Their name"),
            "language": _("The language of their screens"),
            "stage": _("What describes them best these days"),
            "unit": _("Unit or floor, in a care home"),
        }
        help_texts = {"name": _("First name and surname, as the printouts should have it.")}
        widgets = {"stage": forms.RadioSelect}

    def details(self) -> dict[str, Any]:
        details = {name: self.cleaned_data[name] for name in self.fields if hasattr(Patient, name)}
        details["home_lat"], details["home_lon"] = self.cleaned_data["home"]
        return details


class NewPatientForm(ProfileForm):
    purposes = forms.MultipleChoiceField(
        label=_("What they have agreed to"),
        help_text=_(
            "Neither is needed for a life story, though without the first, photos are stored without the place where "
            "they were taken. You can record or withdraw consent at any time."
        ),
        choices=[(purpose.value, purpose.label) for purpose in (Purpose.LOCATION, Purpose.FAMILY)],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    basis = forms.ChoiceField(label=_("On what basis"), choices=Consent.Basis.choices)
    consent_by = forms.CharField(
        label=_("Who decided"),
        help_text=_("Left empty: they did, or, if it was decided for them, you."),
        max_length=100,
        required=False,
    )
    is_mine = forms.BooleanField(label=_("I am one of their carers"), required=False, initial=True)

    class Meta(ProfileForm.Meta):
        fields = ["name", "photo", "birth_year", "timezone", "home", "language", "auto_share", "unit"]


class PersonForm(forms.ModelForm):
    photo = _photo()
    known_since_year = YearField(
        label=_("Has known them since"),
        required=False,
        help_text=_("A year. Old pictures go to those who knew the time."),
    )

    class Meta:
        model = Person
        fields = ["name", "relationship", "photo", "lives_nearby", "known_since_year", "birthday", "email", "phone"]
        fields += ["language", "has_died", "agreed_words"]
        labels = {
            "name": _("Name"),
            "relationship": _("They are their"),
            "lives_nearby": _("Lives nearby, so may know about recent days"),
            "birthday": _("Date of birth"),
            "email": _("E-mail"),
            "phone": _("Phone number"),
            "language": _("Language, if it differs"),
            "has_died": _("They have died"),
            "agreed_words": _("What the family has agreed to say"),
        }
        help_texts = {
            "relationship": _("Such as daughter, neighbour or old friend."),
            "has_died": _("Their pictures stay. Birthdays, visits and questions stop, and nothing announces it."),
            "agreed_words": _("Only carers see this."),
        }
        widgets = {"birthday": DateInput, "agreed_words": forms.Textarea({"rows": 2})}


class ResidentsForm(forms.Form):
    file = forms.FileField(label=_("A CSV or Excel file"), widget=forms.FileInput({"accept": ".csv,.xlsx,.txt"}))
    timezone = zone_field()
    is_mine = forms.BooleanField(label=_("I am one of their carers"), required=False, initial=True)
