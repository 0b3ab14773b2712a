"""The admin's channels, each carer's choice of where notices go, and Facebook's webhook."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from apps.core.addresses import absolute_url, base_url, reach_of
from apps.core.errors import AppError
from apps.core.forms import posted
from apps.core.jobs import job_enqueue
from apps.core.tokens import token_for
from apps.friendsourcing.channels import TRANSPORTS
from apps.friendsourcing.clients.facebook import signature
from apps.friendsourcing.connections import channel_connect, channel_disconnect, channel_test
from apps.friendsourcing.forms import NoticesForm
from apps.friendsourcing.models import CarerDelivery, Channel
from apps.friendsourcing.views.pairing import render_with_pairing
from apps.patients.access import Request, admin_view, device_view, user_view


@admin_view
def channels(request: Request) -> HttpResponse:
    connected = Channel.objects.in_bulk(field_name="name")
    rows = [({"name": name, **_described(name)}, connected.get(name)) for name in TRANSPORTS]
    return render(request, "friendsourcing/channels.html", {"rows": rows})


def _described(name: str) -> dict[str, object]:
    return {field: getattr(TRANSPORTS[name], field) for field in ("label", "icon", "summary", "reveals", "steps")}


@admin_view
def channel(request: Request, channel_name: str) -> HttpResponse:
    if channel_name not in TRANSPORTS:
        raise Http404
    row = Channel.objects.filter(name=channel_name).first()
    form = TRANSPORTS[channel_name].form(posted(request, "connect"), initial=row.options if row else None)
    if form.is_valid():
        try:
            channel_connect(name=channel_name, entered=form.cleaned_data)
        except AppError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Connected."))
            return redirect(request.path)
    if row and posted(request, "test"):
        messages.success(request, channel_test(channel=row, admin=request.user))
        return redirect(request.path)
    if row and posted(request, "disconnect"):
        channel_disconnect(channel=row, leave_posts=row.needs_reconnect)
        messages.success(request, _("Turned off. Its secrets have been deleted."))
        return redirect(request.path)
    context = {"transport": _described(channel_name), "channel": row, "form": form, "reach": reach_of(base_url())}
    if row and row.name == "facebook":
        context["webhook"] = {"url": absolute_url(reverse("friendsourcing:webhook")), "token": _verify_token(row)}
    return render(request, "friendsourcing/channel.html", {"name": channel_name, **context})


@user_view
def notices(request: Request) -> HttpResponse:
    user = request.user
    initial = {"email": user.email, "by_email": CarerDelivery.objects.filter(user=user, by_email=True).exists()}
    form = NoticesForm(posted(request, "save"), initial=initial)
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        CarerDelivery.objects.update_or_create(user=user, defaults={"by_email": form.cleaned_data["by_email"]})
        messages.success(request, _("Saved."))
        return redirect(request.path)
    return render_with_pairing(request, "friendsourcing/notices.html", {"form": form}, user=user)


def _verify_token(channel: Channel) -> str:
    return token_for("facebook-webhook", channel.id)


@csrf_exempt
@device_view
def webhook(request: HttpRequest) -> HttpResponse:
    """A signed call only prompts a reading of the comments, so a replayed or reordered one can change nothing."""
    page = Channel.objects.filter(name="facebook").first()
    if page and request.method == "POST":
        expected = f"sha256={signature(page.app_secret, request.body)}"
        if constant_time_compare(request.headers.get("X-Hub-Signature-256", ""), expected):
            job_enqueue("friendsourcing.collect")
            return HttpResponse()
    elif page and constant_time_compare(request.GET.get("hub.verify_token", ""), _verify_token(page)):
        return HttpResponse(request.GET.get("hub.challenge", ""), content_type="text/plain")
    return HttpResponseForbidden()
