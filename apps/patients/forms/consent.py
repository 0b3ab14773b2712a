from datetime import date

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.core.forms import DateInput
from apps.patients.models import Consent, Purpose

WHAT_IT_ALLOWS = {
    Purpose.LOCATION: _("Positions from a phone, a file or a photo are kept, and become the diary."),
    Purpose.FAMILY: _("People you invite see the events that are shared, and are asked about them. Never a position."),
    Purpose.PUBLIC: _("A question can go on a public Facebook Page, after you approve its exact words and picture."),
    Purpose.CONTACTS: _("The time of calls and messages with listed people is kept. Never what was said."),
    Purpose.ROUTES: _("Carers hear when a walk goes far from the familiar ways."),
    Purpose.ACTIVITY: _("Movement recordings become minutes of walking and resting."),
    Purpose.GROUP: _("In a care home: a photo of several residents reaches their families only if all agree."),
    Purpose.FALLS: _("Carers hear of a hard knock followed by stillness. This is not an alarm."),
}


class ConsentForm(forms.Form):
    decided_by = forms.CharField(label=_("Who decided"), max_length=100)
    basis = forms.ChoiceField(label=_("On what basis"), choices=Consent.Basis.choices, widget=forms.RadioSelect)
    review_on = forms.DateField(label=_("Look at this again on"), widget=DateInput)

    def clean_review_on(self) -> date:
        if self.cleaned_data["review_on"] < timezone.localdate():
            raise forms.ValidationError(_("Choose a day that is still to come."))
        return self.cleaned_data["review_on"]
