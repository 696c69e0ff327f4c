"""People who write to the bot through the stand-in."""

import itertools
import re
import time

from tests.support.server import wait_until
from tests.support.telegram import chat_of

_ids = itertools.count(5_000_000_001)  # past 32 bits, as real ones are


class Person:
    """Writes in a private chat, or in `group`. Reads only what arrives after joining."""

    def __init__(self, telegram, name="Sari", group=None, topic=None):
        self.telegram = telegram
        self.user = {"id": next(_ids), "is_bot": False, "first_name": name}
        self.chat = group or self.user["id"]
        self._place = {"message_thread_id": topic, "is_topic_message": True} if topic else {}
        self._read = len(telegram.sent[self.chat])
        self._written = {}

    def write(self, text=None, reply_to=None, quoted=True, **fields):
        message = {"message_id": next(self.telegram.numbers), "date": int(time.time()), "chat": chat_of(self.chat)}
        message |= {"from": self.user, **self._place, **fields}
        if text is not None:
            message["text"] = text
            if command := re.match(r"/[\w@]+", text):
                message["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        if reply_to and reply_to.message["chat"]["id"] == self.chat:
            message["reply_to_message"] = reply_to.message
        elif reply_to:  # it is in another chat, as one from before the group became a supergroup is
            origin = {"type": "user", "date": reply_to.message["date"], "sender_user": reply_to.message["from"]}
            message |= {"external_reply": {"origin": origin}}
            message |= {"quote": {"text": reply_to.text[:1024], "position": 0}} if quoted else {}
        self._written[message["message_id"]] = message
        self.telegram.push("message", message)
        return message

    def edit(self, message, text):
        self.telegram.push("edited_message", message | {"text": text, "edit_date": int(time.time())})

    def react(self, message):
        """Telegram may report a reaction as an edit that changes nothing."""
        self.telegram.push("edited_message", message | {"edit_date": int(time.time())})

    def tap(self, sent, label=None, data=None):
        """Taps the button whose label holds `label`, and returns the toast."""
        data = data or next(value for text, value in sent.buttons.items() if label in text)
        quoted = self._written.get(sent.request.get("reply_parameters", {}).get("message_id"))
        message = sent.message | ({"reply_to_message": quoted} if quoted else {})
        id = str(next(self.telegram.numbers))
        tap = {"id": id, "from": self.user, "chat_instance": "1", "message": message, "data": data}
        self.telegram.push("callback_query", tap)
        wait_until(lambda: id in self.telegram.tap_answers)
        return self.telegram.tap_answers[id]

    def read(self, holding=""):
        """The next message, or the next that holds a text."""
        while True:
            wait_until(lambda: self.unread, seconds=20)
            sent = self.unread[0]
            self._read += 1
            if holding in sent.text:
                return sent

    def ask(self, text=None, **fields):
        self.write(text, **fields)
        return self.read()

    @property
    def unread(self):
        return self.telegram.sent[self.chat][self._read :]
