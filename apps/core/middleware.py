from collections.abc import Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase
from django.http.request import split_domain_port

from apps.core.addresses import is_own_host
from apps.core.models import Site

Handler = Callable[[HttpRequest], HttpResponseBase]
UNKNOWN_HOST = "RememberMe does not know this address. An admin can add it under “Connect other devices”."


def content_policy(site: Site) -> str:
    tiles = urlsplit(site.tiles_url.replace("{s}", "*"))
    images = f" {tiles.scheme}://{tiles.netloc}" if tiles.netloc else ""
    return (
        f"default-src 'self'; img-src 'self' data: blob:{images}; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )


def protect(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        site = request.site = Site.load()  # type: ignore[assignment]
        if not is_own_host(split_domain_port(request.get_host())[0], site):
            return HttpResponseBadRequest(UNKNOWN_HOST, content_type="text/plain; charset=utf-8")
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", content_policy(site))
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["X-Robots-Tag"] = "noindex, nofollow"
        # One server may answer plain HTTP at home and HTTPS outside, so this cannot be a setting.
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware
