"""Draws a message as the fewest requests to the Cloud API that can show it."""

from dataclasses import dataclass, replace
from typing import Any

from bot.channels.delivery.cutting import button_texts, utf16_length
from bot.channels.whatsapp.formatting import clipped, pages, whatsapp_text
from bot.channels.whatsapp.packing import VOTES
from bot.office.texts import Texts
from knowledge_base.delivery.messages import Button, Message, Verb
from knowledge_base.markup import Span

Request = dict[str, Any]

# Meta's limits. The lengths are in characters.
_TEXT = 4096
_BODY = 1024  # of a caption, or of a message with buttons or a list
_FOOTER = 60
_BUTTONS, _BUTTON_TITLE = 3, 20
_ROWS, _ROW_TITLE, _ROW_DESCRIPTION = 10, 24, 72
_ID_BYTES = 200
_FEEDBACK = (*VOTES, Verb.NONE_FIT)  # never worth a message of its own
# These may differ only in their last word, which a list still shows.
_NAMES = (Verb.CHOOSE, Verb.SHOW, Verb.MENU, Verb.UNIT)


@dataclass(frozen=True)
class UploadedMedia:
    """A file that Meta holds for sending."""

    kind: str  # image, document, audio or video
    id: str
    name: str

    def drawn(self, caption: str = "") -> Request:
        file = {"id": self.id} | ({"filename": self.name} if self.kind == "document" else {})
        return {"type": self.kind, self.kind: file | ({"caption": caption} if caption else {})}


def draw(message: Message, file: UploadedMedia | None, texts: Texts) -> list[Request]:
    """Lists the requests for a message. Feedback, and then suggestions, are left out if that saves a request."""
    text, buttons = _text(message), [button for button in message.all_buttons if button.tap]
    leading_on = [button for button in buttons if _verb(button) not in _FEEDBACK]
    own = [button for button in buttons if not button.is_suggestion]
    ways = (buttons, leading_on, own, [button for button in own if button in leading_on])
    fitting = [kept for kept in ways if len(kept) <= _ROWS] or [_most_needed(ways[-1])]
    # Nothing greets a student on WhatsApp, so the footer says what this is. Notices of help are not logged.
    footer = "" if message.urgent or message.heading else clipped(texts.whatsapp_footer, _FOOTER)
    return min((_requests(text, kept, file, texts.button_list, footer) for kept in fitting), key=len)


def _text(message: Message) -> str:
    """Writes a message's text under its heading. One that `pack` joined has the heading in its text already."""
    is_headed = Span(message.heading) in message.spans or not message.heading
    return whatsapp_text(message.spans if is_headed else (Span(message.heading), *message.spans))


def _most_needed(buttons: list[Button]) -> list[Button]:
    """Keeps as many as a list holds, and among them the way to staff."""
    staff = [button for button in buttons if _verb(button) is Verb.ASK_STAFF]
    return [button for button in buttons if button not in staff][: _ROWS - len(staff)] + staff


def _requests(
    text: str, buttons: list[Button], file: UploadedMedia | None, list_label: str, footer: str
) -> list[Request]:
    """Lays a text out as requests.

    A long text goes first, in plain messages. Its end carries the buttons and, where it can, the file.
    """
    *start, end = pages(text, _TEXT) or [""]
    if buttons and utf16_length(end) > _BODY:
        *rest, end = pages(end.rstrip(), _BODY)
        start.append("".join(rest))
    requests, end = [_plain(page) for page in start if page.strip()], end.strip()
    if not buttons:
        if file and file.kind != "audio" and utf16_length(end) <= _BODY:
            return [*requests, file.drawn(end)]
        return [*requests, *([_plain(end)] if end else []), *([file.drawn()] if file else [])]
    interactive: Request = {"body": {"text": end or list_label}} | ({"footer": {"text": footer}} if footer else {})
    if not _fit_as_buttons(buttons, may_cut=file is not None):  # a list takes no file
        interactive |= {"type": "list", "action": _list(buttons, list_label)}
        return [*requests, {"type": "interactive", "interactive": interactive}, *([file.drawn()] if file else [])]
    interactive |= {"type": "button", "action": {"buttons": _reply_buttons(buttons)}}
    return [*requests, {"type": "interactive", "interactive": interactive | ({"header": file.drawn()} if file else {})}]


def _plain(text: str) -> Request:
    return {"type": "text", "text": {"body": text.strip(), "preview_url": False}}


def _fit_as_buttons(buttons: list[Button], *, may_cut: bool) -> bool:
    titles = set(_titles(buttons, _BUTTON_TITLE))
    is_cut = any(_verb(button) in _NAMES and utf16_length(_label(button)) > _BUTTON_TITLE for button in buttons)
    return len(titles) == len(buttons) <= _BUTTONS and (may_cut or not is_cut)


def _titles(buttons: list[Button], room: int) -> list[str]:
    texts = button_texts(buttons, room)
    return [clipped(texts[button], room) for button in buttons]


def _reply_buttons(buttons: list[Button]) -> list[Request]:
    titled = zip(buttons, _titles(buttons, _BUTTON_TITLE), strict=True)
    return [{"type": "reply", "reply": {"id": _id(button), "title": title}} for button, title in titled]


def _list(buttons: list[Button], label: str) -> Request:
    """Draws buttons as a list. A row whose title cannot hold its whole label has that as its description."""
    descriptions = _titles([replace(button, number=None) for button in buttons], _ROW_DESCRIPTION)
    rows = [
        {"id": _id(button), "title": title} | ({} if title.endswith(description) else {"description": description})
        for button, title, description in zip(buttons, _titles(buttons, _ROW_TITLE), descriptions, strict=True)
    ]
    return {"button": clipped(label, _BUTTON_TITLE), "sections": [{"rows": rows}]}


def _label(button: Button) -> str:
    return f"{button.number}. {button.label}" if button.number else button.label


def _verb(button: Button) -> Verb | None:
    return button.tap.verb if button.tap else None


def _id(button: Button) -> str:
    return button.tap.written(_ID_BYTES).strip() if button.tap else ""
