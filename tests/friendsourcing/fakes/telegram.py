"""The Bot API as documented: its limits, its errors, and updates that repeat until they are confirmed."""

import itertools
import json
import time

from tests.friendsourcing.fakes.server import FakeService

TOKEN = "123456:made-up-bot-token"
GROUP = -1001234567890123


def refusal(code, description, **parameters):
    return code, {"ok": False, "error_code": code, "description": description, "parameters": parameters}


class FakeTelegram(FakeService):
    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.sent, self.pending, self.acknowledged = [], [], []
        self.files, self.moved = {}, {}
        self.ids = itertools.count(100)

    def handle(self, request):
        if request.path.startswith(f"/file/bot{self.token}/"):
            return 200, self.files[request.path.rsplit("/", 1)[1]]
        bot, method = request.path[1:].split("/")
        if bot != f"bot{self.token}":
            return refusal(401, "Unauthorized")
        result = getattr(self, method)(**request.params, **request.files)
        return result if isinstance(result, tuple) else (200, {"ok": True, "result": result})

    def getMe(self):
        return {"id": 123456, "is_bot": True, "username": "diary_bot", "can_read_all_group_messages": False}

    def sendMessage(self, chat_id, text, link_preview_options=None, **more):
        return self._post(int(chat_id), text, 4096, None, **more)

    def sendPhoto(self, chat_id, photo, caption="", **more):
        return self._post(int(chat_id), caption, 1024, photo, **more)

    def _post(self, chat_id, text, limit, photo, reply_markup='{"inline_keyboard": []}', reply_parameters=None):
        if chat_id in self.moved:
            return refusal(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=self.moved[chat_id])
        if len(text.encode("utf-16-le")) > 2 * limit or not (text or photo):
            return refusal(400, "Bad Request: message is too long")
        buttons = {b["text"]: b["callback_data"] for row in json.loads(reply_markup)["inline_keyboard"] for b in row}
        if any(not 1 <= len(data.encode()) <= 64 for data in buttons.values()):
            return refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        message = {"message_id": next(self.ids), "chat": {"id": chat_id}, "text": text}
        self.sent.append({**message, "buttons": buttons, "photo": photo})
        return message

    def deleteMessage(self, chat_id, message_id):
        kept = [message for message in self.sent if message["message_id"] != int(message_id)]
        if len(kept) == len(self.sent):
            return refusal(400, "Bad Request: message can't be deleted")
        self.sent[:] = kept
        return True

    def answerCallbackQuery(self, callback_query_id, text=""):
        if len(text) > 200:
            return refusal(400, "Bad Request: MESSAGE_TOO_LONG")
        self.acknowledged.append(text)
        return True

    def getUpdates(self, offset=None, timeout=0, allowed_updates=None):
        if offset is not None:
            self.pending = [update for update in self.pending if update["update_id"] >= int(offset)]
        if not self.pending and int(timeout):
            time.sleep(0.02)
        return self.pending[:100]

    def getFile(self, file_id):
        if len(self.files[file_id]) > 20 * 1024 * 1024:
            return refusal(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_path": f"files/{file_id}"}

    # What people do in their chats.

    def say(self, user, text=None, *, chat=GROUP, reply_to=None, photo=None, voice=None, **more):
        message = {
            "message_id": next(self.ids),
            "date": int(time.time()),
            "chat": {"id": chat, "type": "supergroup" if chat < 0 else "private", "title": "Family"},
            "from": user,
            **more,
        }
        if text is not None:
            message["caption" if photo or voice else "text"] = text
        if reply_to:
            message["reply_to_message"] = {"message_id": reply_to["message_id"]}
        if photo:
            message["photo"] = [self._file(b"small", width=90, height=60), self._file(photo, width=900, height=600)]
        if voice:
            message["voice"] = self._file(voice, duration=1, mime_type="audio/ogg")
        self.push(message=message)
        return message

    def edit(self, message, text):
        self.push(edited_message={**message, "text": text, "edit_date": int(time.time())})

    def press(self, user, message, label=None, *, data=None):
        stub = {"message_id": message["message_id"], "chat": message["chat"], "date": 0}
        query = {"id": str(next(self.ids)), "from": user, "message": stub, "data": data or message["buttons"][label]}
        self.push(callback_query=query)

    def push(self, **update):
        self.pending.append({"update_id": next(self.ids), **update})

    def _file(self, content, **facts):
        file_id = f"file{next(self.ids)}"
        self.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content), **facts}
