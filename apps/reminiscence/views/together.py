"""Before and after a session: the choices, the briefing and the note."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.patients.access import Request, carer_view
from apps.patients.links import SCREEN_COOKIE, screen_pair
from apps.patients.models import Patient
from apps.patients.visibility import Audience, Role
from apps.reminiscence.briefing import briefing_for
from apps.reminiscence.choices import choices_for, covers_add
from apps.reminiscence.forms.story import NoteForm
from apps.reminiscence.models import Session
from apps.reminiscence.sessions import rest_end
from apps.reminiscence.shared_tablet import is_resident, tablet_hand_over


@carer_view
def together(request: Request, patient: Patient) -> HttpResponseBase:
    audience = Audience(patient, Role.COMPANY)
    choices = choices_for(audience, most_people=12, most_places=8)
    covers_add(choices[:1], audience)
    headings = {
        "person": _("A person"),
        "place": _("A place"),
        "chapter": _("A chapter"),
        "theme": _("General prompts"),
    }
    context = {
        "mix": choices[0],
        "timely": [one for one in choices[1:] if one.kind not in headings],
        "groups": [(heading, [one for one in choices if one.kind == kind]) for kind, heading in headings.items()],
        "briefing": briefing_for(patient),
        "sessions": Session.objects.filter(patient=patient, took_place=True).select_related("user")[:5],
    }
    return render(request, "reminiscence/together.html", context)


@carer_view
def session_note(request: Request, patient: Patient, session_id: UUID | None = None) -> HttpResponseBase:
    """With no session, it notes time spent together away from the screen."""
    spent = Session(patient=patient, user=request.user, with_company=True)
    session = get_object_or_404(Session, patient=patient, id=session_id) if session_id else spent
    form = NoteForm(request.POST or None, instance=session)
    if form.is_valid():
        session.took_place = True
        form.save()
        messages.success(request, _("Noted."))
        if is_resident(patient):
            return redirect("reminiscence:care_home")
        return redirect("reminiscence:together", patient.id)
    return render(request, "reminiscence/note.html", {"form": form})


@carer_view
@require_POST
def wake(request: Request, patient: Patient) -> HttpResponseBase:
    rest_end(patient=patient, card=request.POST.get("card", ""))
    return redirect("reminiscence:together", patient.id)


@carer_view
@require_POST
def hand_over(request: Request, patient: Patient) -> HttpResponseBase:
    """Pairs this browser and signs the carer out, so that only someone who signs in again can change resident."""
    link = tablet_hand_over(patient=patient, held_token=request.COOKIES.get(SCREEN_COOKIE, ""))
    response = redirect("reminiscence:screen_home")
    screen_pair(response, link)
    response["Clear-Site-Data"] = '"storage"'
    # The whole of `logout` would also forget the user, whom the audit trail has yet to name.
    request.session.flush()
    return response
