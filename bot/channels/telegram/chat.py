"""Saying something in a chat, which means putting requests in the outbox."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from bot.channels.telegram.formatting import as_messages
from knowledge_base.delivery.outbox import Outgoing, enqueue
from knowledge_base.markup import Span, shorten
from knowledge_base.storage.database import Transaction

ANSWER_TAP = "answerCallbackQuery"
SEND_ATTACHMENT = "attachment"  # not a method of Telegram's: the sender loads the file, and then picks one
_LABEL_LENGTH = 60


@dataclass(frozen=True)
class Button:
    label: str
    data: str = ""
    url: str = ""


Keyboard = Sequence[Sequence[Button]]


@dataclass(frozen=True)
class Chat:
    transaction: Transaction
    id: int
    topic: int | None = None
    student: str | None = None  # whose words or answers these are
    ticket: int | None = None  # set where a failed delivery must be reported

    def say(
        self, spans: Iterable[Span], keyboard: Keyboard = (), *, quoting: int | None = None, heading: str = ""
    ) -> None:
        """The buttons, and the quotation that they may need, go on the last message."""
        messages = [_text(html) for html in as_messages(spans, heading=heading)]
        if messages:
            messages[-1] |= _markup(keyboard)
            if quoting:
                messages[-1]["reply_parameters"] = {"message_id": quoting, "allow_sending_without_reply": True}
        for message in messages:
            self._send("sendMessage", message)

    def rewrite(self, message: int, spans: Iterable[Span], keyboard: Keyboard) -> None:
        for html in as_messages(spans)[:1]:
            self._enqueue("editMessageText", {"message_id": message, **_text(html), **_markup(keyboard)})

    def attach(self, attachment: str) -> None:
        self._send(SEND_ATTACHMENT, {"attachment": attachment})

    def pass_on(self, kind: str, file: str, caption: str) -> None:
        """Sends a file that Telegram already has."""
        self._send(f"send{kind.title()}", {kind: file, "caption": caption})

    def _send(self, method: str, content: dict[str, Any]) -> None:
        self._enqueue(method, content | ({"message_thread_id": self.topic} if self.topic else {}))

    def _enqueue(self, method: str, content: dict[str, Any]) -> None:
        enqueue(self.transaction, [Outgoing(str(self.id), method, content, self.student, self.ticket)])


def answer_tap(transaction: Transaction, tap: str, text: str = "") -> None:
    """Stops the button's spinner. It has a lane of its own, since it is no message and must not wait behind any."""
    content = {"callback_query_id": tap} | ({"text": shorten(text, 200)} if text else {})
    enqueue(transaction, [Outgoing(f"tap:{tap}", ANSWER_TAP, content)])


def _text(html: str) -> dict[str, Any]:
    return {"text": html, "parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}


def _markup(keyboard: Keyboard) -> dict[str, Any]:
    rows = [[_button(button) for button in row] for row in keyboard if row]
    return {"reply_markup": {"inline_keyboard": rows}} if rows else {}


def _button(button: Button) -> dict[str, str]:
    action = {"url": button.url} if button.url else {"callback_data": button.data}
    return {"text": shorten(button.label, _LABEL_LENGTH) or "…", **action}
