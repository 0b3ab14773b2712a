"""The buttons that change the chosen photos."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import WhenField
from apps.dashboard.library import photos_date, photos_erase, photos_shift
from apps.dashboard.views.responses import carer, cleaned, done, page_url
from apps.events.claims import claims_add
from apps.events.models import ClaimKind
from apps.media.models import Media
from apps.patients.access import Request, carer_view
from apps.patients.consent import consent_require
from apps.patients.models import Level, Patient, Purpose

_KEEP = (ClaimKind.HAPPENED, {"yes": True})
# A button -> what it says of each photo, and what the carer is told.
BUTTONS: dict[str, tuple[list[tuple[ClaimKind, dict[str, Any]]], Any]] = {
    "left": ([(ClaimKind.ROTATE, {"degrees": 270})], gettext_lazy("Turned left.")),
    "right": ([(ClaimKind.ROTATE, {"degrees": 90})], gettext_lazy("Turned right.")),
    "show": ([_KEEP, (ClaimKind.VISIBILITY, {"level": Level.SHOW})], gettext_lazy("May now be shown.")),
    "company": ([_KEEP, (ClaimKind.VISIBILITY, {"level": Level.COMPANY})], gettext_lazy("Shown only with company.")),
    "never": ([(ClaimKind.VISIBILITY, {"level": Level.NEVER})], gettext_lazy("Never shown, on any screen.")),
    "share": ([(ClaimKind.SHARE, {"on": True})], gettext_lazy("Shared with the family.")),
    "unshare": ([(ClaimKind.SHARE, {"on": False})], gettext_lazy("Kept from the family.")),
    "remove": ([(ClaimKind.HAPPENED, {"yes": False})], gettext_lazy("Moved to Removed.")),
    "restore": ([_KEEP], gettext_lazy("Back in the library.")),
}


class ChosenForm(forms.Form):
    photos = forms.ModelMultipleChoiceField(
        Media.objects.none(),
        label=gettext_lazy("Photos"),
        error_messages={"required": gettext_lazy("Tick at least one first.")},
    )

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data)
        self.fields["photos"].queryset = Media.objects.filter(patient=patient)  # type: ignore[attr-defined]


class DateForm(forms.Form):
    when = WhenField(label=gettext_lazy("Date"), required=True)


class ShiftForm(forms.Form):
    hours = forms.FloatField(label=gettext_lazy("Hours"), min_value=-9000, max_value=9000)


@carer_view
@require_POST
def change(request: Request, patient: Patient) -> HttpResponse:
    media, by = list(cleaned(ChosenForm(request.POST, patient))["photos"]), carer(request)
    button = request.POST.get("do", "")
    if button == "date":
        when = cleaned(DateForm(request.POST))["when"]
        action_id = photos_date(by=by, media=media, words=request.POST["when"])
        return done(request, _("Dated: %(when)s.") % {"when": when.text(patient.timezone) or _("unknown")}, action_id)
    if button == "shift":
        by_time = timedelta(hours=cleaned(ShiftForm(request.POST))["hours"])
        return done(request, _("The times have been moved."), photos_shift(by=by, media=media, by_time=by_time))
    if button == "erase":
        photos_erase(patient=patient, media=media)
        messages.success(request, _("Deleted for good."))
        return redirect(page_url(request, "library") + "?show=removed")
    if button not in BUTTONS:
        raise AppError(_("Choose what to do with these photos."))
    if button == "share":
        consent_require(patient, Purpose.FAMILY)
    says, text = BUTTONS[button]
    return done(request, text, claims_add(by=by, statements=[(one, *said) for one in media for said in says]))
