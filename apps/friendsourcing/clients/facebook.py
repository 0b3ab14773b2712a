"""A Facebook Page through facebook-sdk, which predates current Graph versions and needs some help."""

import hashlib
import hmac
from collections.abc import Callable, Iterator
from typing import Any

import facebook
import requests

from apps.friendsourcing.clients.errors import (
    ChannelError,
    DisconnectedError,
    TryLaterError,
    UnsureError,
    network_error,
)

COMMENT_FIELDS = "id,message,created_time,from,attachment,message_tags,is_hidden"
MAX_PAGES = 50
RATE_LIMIT_CODES = {4, 17, 32, 341, 613, 80001}
RECONNECT = (
    "Facebook does not accept the token. In Meta's Graph API Explorer, make a new user token with "
    "pages_show_list, pages_manage_posts, pages_read_engagement and pages_read_user_content, and enter it here."
)


class GoneError(ChannelError):
    """The post or comment no longer exists."""


def signature(app_secret: str, content: bytes) -> str:
    return hmac.new(app_secret.encode(), content, hashlib.sha256).hexdigest()


class _Session(requests.Session):
    """Sends the SDK's calls to the configured address, and notices the faults that it takes for success."""

    def __init__(self, base_url: str) -> None:
        super().__init__()
        self.base_url = base_url.rstrip("/") + "/"

    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        response = super().request(method, self.base_url + url.removeprefix(facebook.FACEBOOK_GRAPH_URL), **kwargs)
        reply = response.json()
        if not response.ok and "error" not in reply:
            raise UnsureError("Facebook had a fault.")
        response.headers["content-type"] = "application/json"
        return response


class FacebookClient:
    def __init__(self, token: str, *, app_secret: str, version: str, base_url: str, timeout_s: float) -> None:
        session = _Session(base_url)
        session.params = {"appsecret_proof": signature(app_secret, token.encode())}
        self.app_secret = app_secret
        self.graph = facebook.GraphAPI(token, timeout=timeout_s, session=session)
        # The constructor refuses every version after 3.1.
        self.graph.version = version

    def long_lived_token(self, app_id: str) -> str:
        return _call(self.graph.extend_access_token, app_id, self.app_secret)["access_token"]

    def pages(self) -> list[dict[str, Any]]:
        """The Pages that a user token manages, each with its own token."""
        return list(self._all("me", "accounts", fields="id,name,access_token"))

    def page_name(self, page_id: str) -> str:
        return _call(self.graph.get_object, page_id, fields="name")["name"]

    def post(self, page_id: str, text: str, picture: bytes | None = None) -> str:
        if picture:
            return _call(self.graph.put_photo, picture, album_path=f"{page_id}/photos", caption=text)["post_id"]
        return _call(self.graph.put_object, page_id, "feed", message=text)["id"]

    def find_posts(self, page_id: str, text: str, *, since: int) -> list[str]:
        """Graph has no idempotency key: after a write with no reply, the feed tells whether it happened."""
        posts = self._all(page_id, "feed", fields="id,message", since=since)
        return [post["id"] for post in posts if post.get("message", "").split() == text.split()]

    def comments(self, post_id: str) -> list[dict[str, Any]]:
        return list(self._all(post_id, "comments", fields=COMMENT_FIELDS, filter="stream", order="chronological"))

    def delete(self, post_id: str) -> None:
        _call(self.graph.delete_object, post_id)

    def subscribe(self, page_id: str) -> None:
        _call(self.graph.put_object, page_id, "subscribed_apps", subscribed_fields="feed")

    def _all(self, parent: str, edge: str, **params: Any) -> Iterator[dict[str, Any]]:
        # The SDK's own paging fails when the next address lacks a token.
        for _ in range(MAX_PAGES):
            page = _call(self.graph.get_connections, parent, edge, limit=100, **params)
            yield from page.get("data", [])
            if "next" not in page.get("paging", {}):
                return
            params["after"] = page["paging"]["cursors"]["after"]
        raise ChannelError(f"Facebook listed more than {MAX_PAGES} pages of {edge}.")


def _call(method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    # The causes are dropped because they quote the address, which holds the token.
    try:
        return method(*args, **kwargs)
    except requests.RequestException as error:
        raise network_error("Facebook", error) from None
    except facebook.GraphAPIError as error:
        raise _refusal(error.result["error"]) from None


def _refusal(error: dict[str, Any]) -> ChannelError:
    code = error.get("code", 1)
    if code in (102, 190):
        return DisconnectedError(RECONNECT)
    if code == 10 or 200 <= code <= 299:
        return DisconnectedError("A permission is missing. " + RECONNECT)
    if code == 368:
        return DisconnectedError("Facebook has blocked the Page from posting. Check its Page status, then reconnect.")
    if code in RATE_LIMIT_CODES:
        return TryLaterError("Facebook asked for a pause.", 3600)
    if code in (1, 2):
        return UnsureError("Facebook had a fault.")
    if code == 100 and error.get("error_subcode") == 33:
        return GoneError("The post is no longer on Facebook.")
    return ChannelError(f"Facebook refused: {error.get('message', code)}")
