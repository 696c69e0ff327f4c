"""Draws a message as the calls of the Bot API that show it."""

from dataclasses import dataclass
from typing import Any

from bot.channels.delivery.cutting import button_texts
from bot.channels.telegram.formatting import as_messages
from knowledge_base.delivery.messages import Address, Button, Message
from knowledge_base.markup import plain_text, shorten

_LABEL_LENGTH = 60
_TOAST_LENGTH = 200
_DATA_BYTES = 64


@dataclass(frozen=True)
class Call:
    """One request to the Bot API."""

    method: str
    parameters: dict[str, Any]


def draw(address: Address, message: Message) -> list[Call]:
    """Lists the calls for a message, but for its attachment. Buttons and a quotation go on the last piece of text."""
    if message.acknowledging:
        toast = shorten(plain_text(message.spans), _TOAST_LENGTH)
        parameters = {"callback_query_id": message.acknowledging} | ({"text": toast} if toast else {})
        return [Call("answerCallbackQuery", parameters)]
    if message.file_kind:
        file = {message.file_kind: message.file_id, "caption": message.heading + plain_text(message.spans)}
        return [Call(f"send{message.file_kind.title()}", destination(address) | file)]
    # Choices are written out, since a phone shows only the start of a long button.
    pieces = [_text(html) for html in as_messages(message.spans_with_choices, heading=message.heading)]
    if message.replacing:
        place = {"chat_id": int(address.chat), "message_id": int(message.replacing)}
        return [Call("editMessageText", place | piece | _keyboard(message)) for piece in pieces[:1]]
    for last in pieces[-1:]:
        last |= _keyboard(message)
        if message.quoting:
            last["reply_parameters"] = {"message_id": int(message.quoting), "allow_sending_without_reply": True}
    return [Call("sendMessage", destination(address) | piece) for piece in pieces]


def destination(address: Address) -> dict[str, Any]:
    """Gives the parameters that send a message to a chat, or to a topic in one."""
    return {"chat_id": int(address.chat)} | ({"message_thread_id": address.topic} if address.topic else {})


def labels_of(message: Message) -> dict[Button, str]:
    """Gives the words that Telegram is to show on each of a message's buttons."""
    texts = button_texts(message.all_buttons, _LABEL_LENGTH)
    return {button: shorten(text, _LABEL_LENGTH) or "…" for button, text in texts.items()}


def _text(html: str) -> dict[str, Any]:
    return {"text": html, "parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}


def _keyboard(message: Message) -> dict[str, Any]:
    labels = labels_of(message)
    rows = [[_button(button, labels[button]) for button in row] for row in message.buttons if row]
    return {"reply_markup": {"inline_keyboard": rows}} if rows else {}


def _button(button: Button, label: str) -> dict[str, str]:
    action = {"callback_data": button.tap.written(_DATA_BYTES)} if button.tap else {"url": button.url}
    return {"text": label, **action}
