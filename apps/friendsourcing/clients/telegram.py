"""The few Telegram Bot API calls that the product makes."""

import json
from collections.abc import Sequence
from typing import Any

import requests

from apps.friendsourcing.clients.errors import (
    ChannelError,
    DisconnectedError,
    TryLaterError,
    UnsureError,
    network_error,
)

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024
RECONNECT = "Telegram no longer accepts the bot's token. Ask @BotFather for a new one with /token and enter it here."


class ChatMovedError(ChannelError):
    def __init__(self, chat_id: int) -> None:
        super().__init__("The group has a new id.")
        self.chat_id = chat_id


def _cut(text: str, limit: int) -> str:
    # Telegram counts UTF-16 units.
    return text.encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")


class TelegramClient:
    def __init__(self, token: str, *, base_url: str, timeout_s: float) -> None:
        self.token, self.base_url, self.timeout_s = token, base_url.rstrip("/"), timeout_s

    def call(self, method: str, *, files: dict[str, Any] | None = None, wait_s: int = 0, **params: Any) -> Any:
        fields = {k: v if isinstance(v, str) else json.dumps(v) for k, v in params.items() if v is not None}
        url = f"{self.base_url}/bot{self.token}/{method}"
        try:
            reply = requests.post(url, data=fields, files=files, timeout=self.timeout_s + wait_s).json()
        except requests.RequestException as error:
            # The cause quotes the address, which holds the token.
            raise network_error("Telegram", error) from None
        if not reply.get("ok"):
            raise _refusal(reply)
        return reply["result"]

    def send(
        self,
        chat_id: int,
        text: str,
        *,
        buttons: Sequence[tuple[str, str]] = (),
        picture: bytes | None = None,
        reply_to: int | None = None,
    ) -> int:
        """Post plain text, with (label, data) buttons one to a row, and return the message's id."""
        rows = [[{"text": label, "callback_data": data}] for label, data in buttons]
        shared: dict[str, Any] = {
            "chat_id": chat_id,
            "reply_markup": {"inline_keyboard": rows} if rows else None,
            "reply_parameters": {"message_id": reply_to, "allow_sending_without_reply": True} if reply_to else None,
        }
        if picture:
            files = {"photo": ("picture.jpg", picture)}
            return self.call("sendPhoto", files=files, caption=_cut(text, MAX_CAPTION), **shared)["message_id"]
        # A preview would make Telegram's servers open the links in the text.
        no_preview = {"is_disabled": True}
        sent = self.call("sendMessage", text=_cut(text, MAX_TEXT), link_preview_options=no_preview, **shared)
        return sent["message_id"]

    def updates(self, offset: int | None, *, wait_s: int) -> list[dict[str, Any]]:
        """Passing `offset` makes Telegram forget every earlier update, so store those first."""
        wanted = ["message", "edited_message", "callback_query"]
        return self.call("getUpdates", wait_s=wait_s, offset=offset, timeout=wait_s, allowed_updates=wanted)

    def download(self, file_id: str) -> bytes:
        path = self.call("getFile", file_id=file_id)["file_path"]
        try:
            response = requests.get(f"{self.base_url}/file/bot{self.token}/{path}", timeout=self.timeout_s)
            response.raise_for_status()
        except requests.RequestException:
            raise TryLaterError("A file could not be fetched from Telegram.") from None
        return response.content


def _refusal(reply: dict[str, Any]) -> ChannelError:
    code, extra = reply.get("error_code", 500), reply.get("parameters", {})
    if "migrate_to_chat_id" in extra:
        return ChatMovedError(extra["migrate_to_chat_id"])
    if code == 429:
        return TryLaterError("Telegram asked for a pause.", extra.get("retry_after", 60))
    if code in (401, 404):
        return DisconnectedError(RECONNECT)
    if code == 403:
        return ChannelError("The bot was removed from the chat or blocked. Pair the chat again.")
    if code == 409:
        return TryLaterError("Another program is reading this bot's messages. Give RememberMe a bot of its own.")
    if code >= 500:
        return UnsureError("Telegram had a fault.")
    return ChannelError(f"Telegram refused: {reply.get('description', code)}")
