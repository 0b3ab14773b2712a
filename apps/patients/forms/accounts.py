from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from apps.patients.accounts import username_of
from apps.patients.models import Patient, User

NAME_INPUT = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}


def _password(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=500, strip=False, widget=widget, **options)


def _new_password(label: Any) -> forms.CharField:
    hint = _("At least 10 characters. Three or four unrelated words work well.")
    return _password(label, "new-password", validators=[validate_password], help_text=hint)


class SignInForm(forms.Form):
    username = forms.CharField(label=_("E-mail or user name"), max_length=254, widget=forms.TextInput(NAME_INPUT))
    password = _password(_("Password"), "current-password")


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Six-digit code"),
        max_length=10,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code"}),
    )


class NewPasswordForm(forms.Form):
    password = _new_password(_("New password"))


class NewAccountForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=100, widget=forms.TextInput({"autocomplete": "name"}))
    username = forms.CharField(
        label=_("E-mail or user name"),
        help_text=_("You will sign in with this."),
        max_length=254,
        widget=forms.TextInput(NAME_INPUT),
    )
    password = _new_password(_("Password"))

    def clean_username(self) -> str:
        username = username_of(self.cleaned_data["username"])
        if User.objects.filter(username=username).exists():
            raise forms.ValidationError(_("Someone already signs in with that. Please choose another."))
        return username


class ConfirmPasswordForm(forms.Form):
    current = _password(_("Your present password"), "current-password")


class PasswordChangeForm(ConfirmPasswordForm, NewPasswordForm):
    field_order = ["current", "password"]


class DetailsForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["name"]
        labels = {"name": _("Your name")}


class TokenForm(forms.Form):
    label = forms.CharField(label=_("What the token is for"), max_length=100)


class StaffForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    units = forms.MultipleChoiceField(
        label=_("Cares for everyone in"), required=False, widget=forms.CheckboxSelectMultiple
    )
    patients = forms.ModelMultipleChoiceField(
        Patient.objects.all(), label=_("Cares for"), required=False, widget=forms.CheckboxSelectMultiple
    )
    is_admin = forms.BooleanField(
        label=_("Is an admin"),
        help_text=_("Admins add people, invite carers and change the site’s settings."),
        required=False,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        units = Patient.objects.exclude(unit="").order_by("unit").values_list("unit", flat=True).distinct()
        self.fields["units"].choices = [(unit, unit) for unit in units]  # type: ignore[attr-defined]
        if not units:
            del self.fields["units"]
