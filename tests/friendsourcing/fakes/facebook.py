"""The Graph API for one Page: versions, token proofs, error codes and cursor paging."""

import hashlib
import hmac
import itertools
import re

from tests.friendsourcing.fakes.server import FakeService

APP_ID, APP_SECRET, PAGE_ID = "1001", "made-up-app-secret", "2002"
USER_TOKEN, LONG_TOKEN, PAGE_TOKEN = "short-user-token", "long-user-token", "made-up-page-token"
PAGE_SIZE = 2


def refusal(code, subcode=None, status=400):
    return status, {
        "error": {"message": f"Error {code}", "type": "OAuthException", "code": code, "error_subcode": subcode}
    }


def sign(content):
    return hmac.new(APP_SECRET.encode(), content, hashlib.sha256).hexdigest()


class FakeFacebook(FakeService):
    def __init__(self):
        super().__init__()
        self.tokens = {USER_TOKEN, LONG_TOKEN, PAGE_TOKEN}
        self.posts, self.comments, self.pictures = {}, {}, {}
        self.subscribed = False
        self.ids = itertools.count(500)

    def handle(self, request):
        if request.path in self.pictures:
            return 200, self.pictures[request.path]
        version, _, path = request.path[1:].partition("/")
        params = request.params
        if not re.fullmatch(r"v2[2-7]\.0", version):
            return refusal(2635)
        token = params.get("fb_exchange_token") or params.get("access_token", "")
        if token not in self.tokens:
            return refusal(190, 463)
        if params.get("appsecret_proof") != sign(token.encode()):
            return refusal(100)
        node, _, edge = path.partition("/")
        if path == "oauth/access_token":
            return 200, {"access_token": LONG_TOKEN}
        if path == "me/accounts":
            return self._page([{"id": PAGE_ID, "name": "Old photographs", "access_token": PAGE_TOKEN}], params)
        if token != PAGE_TOKEN:
            return refusal(200)
        if node == PAGE_ID:
            return self._page_edge(request, edge)
        if node not in self.posts:
            return refusal(100, 33)
        if request.method == "DELETE":
            del self.posts[node]
            return 200, {"success": True}
        return self._page(self.comments[node], params)

    def _page_edge(self, request, edge):
        if not edge:
            return 200, {"id": PAGE_ID, "name": "Old photographs"}
        if edge == "subscribed_apps":
            self.subscribed = True
            return 200, {"success": True}
        if request.method == "GET":
            return self._page(
                [{"id": id, "message": post["message"]} for id, post in self.posts.items()], request.params
            )
        post_id = f"{PAGE_ID}_{next(self.ids)}"
        message = request.params.get("message") or request.params["caption"]
        self.posts[post_id], self.comments[post_id] = {"message": message, "photo": request.files.get("source")}, []
        return 200, {"id": "77", "post_id": post_id} if edge == "photos" else {"id": post_id}

    def _page(self, rows, params):
        start = int(params.get("after", 0))
        reply = {"data": rows[start : start + PAGE_SIZE]}
        if reply["data"]:
            reply["paging"] = {"cursors": {"after": str(start + PAGE_SIZE)}}
        if start + PAGE_SIZE < len(rows):
            reply["paging"]["next"] = f"{self.url}/next-page-without-a-token"
        return 200, reply

    def comment(self, post_id, message="", *, author=None, photo=None, tags=()):
        comment = {"id": f"c{next(self.ids)}", "message": message, "created_time": "2026-01-02T03:04:05+0000"}
        if author:
            comment["from"] = author
        if photo:
            self.pictures[f"/{comment['id']}.jpg"] = photo
            comment["attachment"] = {"type": "photo", "media": {"image": {"src": f"{self.url}/{comment['id']}.jpg"}}}
        if tags:
            comment["message_tags"] = [{**tag, "type": "user", "offset": 0, "length": len(tag["name"])} for tag in tags]
        self.comments[post_id].append(comment)
        return comment
