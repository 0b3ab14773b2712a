from django.http import HttpResponse
from django.shortcuts import redirect, render

from apps.patients.access import Request, public_view
from apps.patients.links import link_open, screen_pair


@public_view
def screen_pair_view(request: Request, token: str) -> HttpResponse:
    link = link_open(token, screen=True)
    if link is None:
        return render(request, "patients/link_closed.html", status=404)
    response = redirect("reminiscence:screen_home")
    screen_pair(response, link)
    return response
