"""Students who write to the bot through the stand-in for WhatsApp."""

import itertools
import time

from tests.support.server import wait_until

_ids = itertools.count(81_200_000_001)


class Student:
    """Meta names them by a business-scoped id and a phone number, or by only one of the two."""

    def __init__(self, meta, name="Sari", *, has_phone=True, has_id=True):
        number = next(_ids)
        self.meta, self.name, self._read = meta, name, 0
        self.phone, self.user_id = f"62{number}" if has_phone else None, f"ID.{number * 7919}" if has_id else None
        self.chat = self.user_id or f"+{self.phone}"

    def value(self, kind, content, *, reply_to=None, hours_ago=0):
        """Makes a message as the webhook would get it, and opens the window as Meta would."""
        at = int(time.time() - hours_ago * 3600)
        self.meta.written[self.chat] = max(at, self.meta.written.get(self.chat, 0))
        message = {"from": self.phone, "from_user_id": self.user_id, "id": self.meta.new_id(self.phone)}
        message |= {"timestamp": str(at), "type": kind, kind: content, "context": reply_to and {"id": reply_to.id}}
        profile = {"name": self.name} | ({} if self.phone else {"username": self.name.lower()})
        contact = {"profile": profile, "wa_id": self.phone, "user_id": self.user_id}
        return {"contacts": [_present(contact)], "messages": [_present(message)]}

    def send(self, kind, content, **options):
        self.meta.push(value := self.value(kind, content, **options))
        return value

    def write(self, text, **options):
        return self.send("text", {"body": text}, **options)

    def send_file(self, kind, media_type, content, **fields):
        id = str(next(self.meta.numbers))
        self.meta.media[id] = media_type, content
        self.send(kind, {"id": id, "mime_type": media_type, "sha256": id, **fields})
        return id

    def tap(self, sent, label=""):
        if sent.kind == "template":
            (payload,) = sent.request["template"]["components"][1]["parameters"]
            return self.send("button", {"payload": payload["payload"], "text": "Baca balasan"}, reply_to=sent)
        option = next(option for text, option in sent.buttons.items() if label in text)
        return self.send("interactive", {"type": f"{sent.kind}_reply", f"{sent.kind}_reply": option}, reply_to=sent)

    def change_number(self):
        """Gives the same student on their new number."""
        new = Student(self.meta, self.name)
        news = {"type": "user_changed_user_id", "previous_user_id": self.user_id, "user_id": new.user_id, "body": "-"}
        message = {"from": self.phone, "id": self.meta.new_id(), "timestamp": str(int(time.time())), "type": "system"}
        self.meta.push({"messages": [message | {"system": news | {"wa_id": new.phone}}]})
        return new

    def read(self):
        sent = wait_until(lambda: self.unread, seconds=20)[0]
        self._read += 1
        return sent

    def ask(self, text, **options):
        self.write(text, **options)
        return self.read()

    @property
    def unread(self):
        return self.meta.sent[self.chat][self._read :]


def _present(fields):
    return {name: value for name, value in fields.items() if value is not None}
