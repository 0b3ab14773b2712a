"""The photo library, and one photo's page."""

from datetime import date
from functools import cache, partial
from itertools import groupby
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from apps.core.dates import FIRST_YEAR, Precision, When
from apps.core.errors import AppError
from apps.core.forms import WhenField
from apps.core.paging import uncounted_page
from apps.dashboard.diary import DATED
from apps.dashboard.forms import LAST_YEAR
from apps.dashboard.library import photo_describe, photos_add
from apps.dashboard.views.responses import carer, done, page_url
from apps.events.models import ClaimKind
from apps.media.copies import play_state
from apps.media.models import Media
from apps.patients.access import Request, carer_view, row_for
from apps.patients.models import Level, Patient, Person
from apps.patients.visibility import Audience, Role, visible

PHOTOS_A_PAGE = 90
TILE_FIELDS = ("kind", "name", "title", "start", "end", "precision", "zone", "visibility")
_KEPT = Q(is_removed=False) & ~Q(origin=Media.Origin.PORTRAIT)
SHELVES = {
    "": (gettext_lazy("All"), _KEPT),
    "new": (gettext_lazy("Just added"), _KEPT),
    "undated": (gettext_lazy("No date"), _KEPT & Q(start=None)),
    "recordings": (gettext_lazy("Video and sound"), _KEPT & ~Q(kind=Media.Kind.PHOTO)),
    "hidden": (gettext_lazy("Hidden"), _KEPT & (~Q(visibility=Level.SHOW) | Q(is_held=True))),
    "removed": (gettext_lazy("Removed"), Q(is_removed=True)),
}


class PhotoForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Caption"), required=False)
    when = WhenField(label=gettext_lazy("When was it taken?"))
    people = forms.ModelMultipleChoiceField(
        Person.objects.none(), label=gettext_lazy("Who is in it?"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, media: Media) -> None:
        people = list(media.people.values_list("id", flat=True))
        super().__init__(
            data, initial={"title": " ".join(media.title.split()), "when": media.when_text, "people": people}
        )
        offered = Person.objects.filter(Q(is_listed=True) | Q(id__in=people), patient=media.patient_id)
        self.fields["people"].queryset = offered  # type: ignore[attr-defined]


@carer_view
def library(request: Request, patient: Patient) -> HttpResponse:
    shelf = request.GET.get("show", "") if request.GET.get("show") in SHELVES else ""
    everything = Media.objects.filter(patient=patient)
    rows = _of_year(everything.filter(SHELVES[shelf][1]), request.GET.get("year", ""), patient)
    order: Any = ["-created_at"] if shelf == "new" else [F("start").desc(nulls_last=True), "name", "id"]
    page = uncounted_page(rows.order_by(*order).only(*TILE_FIELDS), PHOTOS_A_PAGE, request.GET.get("page", ""))
    groups = groupby(page, key=lambda one: "" if shelf == "new" else _period(one))
    context = {
        "shelf": shelf,
        "shelves": [(key, label) for key, (label, _rule) in SHELVES.items()],
        "page": page,
        "groups": [(_heading(period), list(members)) for period, members in groups],
        "undated": everything.filter(SHELVES["undated"][1]).count(),
        "preparing": everything.filter(is_prepared=False).count(),
        "is_empty": not page and not everything.filter(_KEPT | Q(is_removed=True)).exists(),
    }
    return render(request, "dashboard/library/library.html", context)


def _of_year(rows: QuerySet[Media], year: str, patient: Patient) -> QuerySet[Media]:
    if not (year.isdecimal() and len(year) == 4 and FIRST_YEAR <= int(year) <= LAST_YEAR):
        return rows
    span = When.period(Precision.YEAR, int(year), zone=patient.zone)
    return rows.filter(start__lte=span.end, end__gte=span.start)


def _heading(period: date | str) -> str:
    return format_date(period, "F Y") if isinstance(period, date) else period


def _period(media: Media) -> date | str:
    """What photos are grouped by: the month, or as much as is known."""
    if media.start and media.precision in DATED:
        return media.start.astimezone(ZoneInfo(media.zone)).date().replace(day=1)
    return media.when_text or _("No date yet")


@carer_view
@require_POST
def add(request: Request, patient: Patient) -> HttpResponse:
    if not (files := request.FILES.getlist("files")):
        raise AppError(_("Choose at least one photo."))
    added, problems = photos_add(by=carer(request), patient=patient, files=files)
    if added:
        text = ngettext("%(count)s photo is in the library.", "%(count)s photos are in the library.", len(set(added)))
        messages.success(request, text % {"count": len(set(added))})
    if problems:
        more = _("%(count)s more could not be added.") % {"count": len(problems) - 3} if len(problems) > 3 else ""
        messages.error(request, " ".join([*problems[:3], more]))
    return redirect(page_url(request, "library") + "?show=new")


@carer_view
def photo(request: Request, patient: Patient, media_id: UUID) -> HttpResponse:
    media = row_for(patient, Media, media_id)
    form = PhotoForm(request.POST or None, media)
    with timezone.override(ZoneInfo(media.zone)):
        if form.is_valid():
            said = form.cleaned_data
            title = said["title"] if "title" in form.changed_data else media.title
            when = said["when"] if "when" in form.changed_data else None
            action_id = photo_describe(by=carer(request), media=media, title=title, when=when, people=said["people"])
            return done(request, _("Saved."), action_id, to=request.path)
        # Called by the template, which does not always need all three.
        seen_by = {role.value: cache(partial(_is_seen, media, Audience(patient, role))) for role in Role}
        context = {
            "media": media,
            "form": form,
            "levels": Level.choices,
            # "Show" is only the default until someone chooses it or the photo's event is shown.
            "chosen_level": media.visibility if media.visibility != Level.SHOW or seen_by["person"]() else "",
            "events": media.events.listed().select_related("place"),
            "stories": media.claims.standing().filter(kind=ClaimKind.STORY).select_related("author", "user"),
            "seen_by": seen_by,
            "play_state": play_state(media),
            **_neighbours(media),
        }
        return render(request, "dashboard/library/photo.html", context)


def _is_seen(media: Media, audience: Audience) -> bool:
    return visible(Media.objects.filter(id=media.id), audience).exists()


def _neighbours(media: Media) -> dict[str, UUID | None]:
    """In the library's order. The undated have only each other, which suits dating a box of scans."""
    kept = Media.objects.filter(_KEPT, patient=media.patient_id).values_list("id", flat=True)
    same_time = kept.filter(start=media.start)
    after = same_time.filter(Q(name__gt=media.name) | Q(name=media.name, id__gt=media.id)).order_by("name", "id")
    before = same_time.filter(Q(name__lt=media.name) | Q(name=media.name, id__lt=media.id)).order_by("-name", "-id")
    older = kept.filter(start__lt=media.start).order_by("-start", "name", "id") if media.start else kept.none()
    newer = kept.filter(start__gt=media.start).order_by("start", "-name", "-id") if media.start else kept.none()
    return {"previous": before.first() or newer.first(), "next": after.first() or older.first()}
