from uuid import UUID

from django.http import HttpResponseBase
from django.views.decorators.http import require_safe

from apps.media.serving import media_response
from apps.patients.access import Request, carer_view, relative_view, screen_view
from apps.patients.models import Link, Patient
from apps.patients.visibility import Audience, Role


@carer_view
@require_safe
def file(request: Request, patient: Patient, media_id: UUID, size: str) -> HttpResponseBase:
    return media_response(request, audience=Audience(patient, Role.CARER), media_id=media_id, size=size)


@require_safe
def _link_file(request: Request, link: Link, media_id: UUID, size: str) -> HttpResponseBase:
    return media_response(request, audience=Audience.of_link(link), media_id=media_id, size=size)


relative_file = relative_view(_link_file)
screen_file = screen_view(_link_file)
