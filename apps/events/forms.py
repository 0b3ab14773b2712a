from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.templatetags.ui import duration

SHORTEST_MINUTES = (3, 5, 10, 15, 30, 60)


class DetectionForm(forms.Form):
    shortest_s = forms.TypedChoiceField(
        label=_("The shortest stop that counts"),
        help_text=_("A longer one leaves out waits for the bus, and quick errands too."),
        coerce=int,
        choices=lambda: [(minutes * 60, duration(minutes * 60)) for minutes in SHORTEST_MINUTES],
        widget=forms.RadioSelect,
    )
    eagerness = forms.TypedChoiceField(
        label=_("When it is not clear"),
        coerce=float,
        choices=[(-1.0, _("Only clear visits")), (0.0, _("Balanced")), (1.0, _("Anything likely"))],
        widget=forms.RadioSelect,
    )
    learns = forms.BooleanField(label=_("Learn from what carers confirm, delete, add, merge and split"), required=False)
