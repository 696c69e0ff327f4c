"""What the Bot API accepts, for the methods that Loket uses. A test holds the tables to the published spec."""

import json
import re
from html import unescape

_SENT = {"chat_id": "Integer!", "message_thread_id": "Integer", "reply_parameters": "ReplyParameters"}
_TEXT = {"text": "String!", "parse_mode": "String", "link_preview_options": "LinkPreviewOptions"}
_KEYBOARD = {"reply_markup": "InlineKeyboardMarkup"}
FILE_KINDS = ("photo", "document", "voice", "audio", "video", "animation")

# Field -> type, with "!" after a required one.
METHODS = {
    "getMe": {},
    "getUpdates": {"offset": "Integer", "limit": "Integer", "timeout": "Integer", "allowed_updates": "Array of String"},
    "setWebhook": {"url": "String!", "secret_token": "String", "allowed_updates": "Array of String"},
    "deleteWebhook": {},
    "getWebhookInfo": {},
    "getFile": {"file_id": "String!"},
    "setMyCommands": {"commands": "Array of BotCommand!"},
    "sendMessage": _SENT | _TEXT | _KEYBOARD,
    "editMessageText": {"chat_id": "Integer!", "message_id": "Integer!"} | _TEXT | _KEYBOARD,
    "answerCallbackQuery": {"callback_query_id": "String!", "text": "String"},
    **{f"send{kind.title()}": _SENT | {kind: "String!", "caption": "String"} for kind in FILE_KINDS},
}
TYPES = {
    "ReplyParameters": {"message_id": "Integer!", "allow_sending_without_reply": "Boolean"},
    "LinkPreviewOptions": {"is_disabled": "Boolean"},
    "InlineKeyboardMarkup": {"inline_keyboard": "Array of Array of InlineKeyboardButton!"},
    "InlineKeyboardButton": {"text": "String!", "callback_data": "String", "url": "String"},
    "BotCommand": {"command": "String!", "description": "String!"},
}
_PLAIN = {"Integer": int, "String": str, "Boolean": bool}
_PIECE = re.compile(r'<(b)>|<(a) href="https?://[^"<>]+">|</([ab])>|&(?:lt|gt|amp|quot|#\d+|#x[\da-f]+);|[^<>&]+')


class Broken(Exception):
    """The request breaks a rule of the API."""


def require(condition, fault):
    if not condition:
        raise Broken(fault)


def checked(method, form):
    """The request's parameters, decoded."""
    require(method in METHODS, f"unknown method {method}")
    fields = METHODS[method]
    values = {
        name: text if fields.get(name, "String").startswith("String") else json.loads(text)
        for name, text in form.items()
    }
    _check_fields(values, fields)
    if method in ("sendMessage", "editMessageText"):
        require(len(values["text"].encode()) <= 32768, "text is too long")
        shown = visible(values["text"]) if values.get("parse_mode") == "HTML" else values["text"]
        require(shown.strip() and len(shown.encode("utf-16-le")) <= 2 * 4096, "message is empty or too long")
    require(len(values.get("caption", "")) <= 1024, "caption is too long")
    require(method != "answerCallbackQuery" or len(values.get("text", "")) <= 200, "answer is too long")
    require(re.fullmatch(r"[\w-]{1,256}", values.get("secret_token", "-"), re.ASCII), "bad secret")
    require(values.get("url", "https://").startswith("https://"), "an HTTPS URL must be provided")
    for command in values.get("commands", []):
        require(re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]), "bad command")
        require(1 <= len(command["description"]) <= 256, "bad description")
    for row in values.get("reply_markup", {}).get("inline_keyboard", []):
        for button in row:
            require(button["text"] and len(button) == 2, "a button needs a text and one action")
            require(1 <= len(button.get("callback_data", "-").encode()) <= 64, "BUTTON_DATA_INVALID")
    return values


def visible(html):
    """The text that a reader sees."""
    shown, opened, place, entities = "", [], 0, 0
    while place < len(html):
        piece = _PIECE.match(html, place)
        require(piece, f"can't parse entities at {html[place : place + 20]!r}")
        if piece[1] or piece[2]:
            opened.append(piece[1] or piece[2])
            entities += 1
        elif piece[3]:
            require(opened and opened.pop() == piece[3], "unmatched end tag")
        else:
            shown += unescape(piece[0])
        place = piece.end()
    require(not opened and entities <= 100, "unclosed tag, or too many entities")
    return shown


def _check_fields(values, fields):
    require(values.keys() <= fields.keys(), f"unknown fields {values.keys() - fields.keys()}")
    for name, kind in fields.items():
        require(name in values or not kind.endswith("!"), f"{name} is missing")
        if name in values:
            _check_value(values[name], kind.rstrip("!"))


def _check_value(value, kind):
    if kind.startswith("Array of "):
        require(type(value) is list, f"{value!r} is no {kind}")
        for item in value:
            _check_value(item, kind.removeprefix("Array of "))
    else:
        require(type(value) is _PLAIN.get(kind, dict), f"{value!r} is no {kind}")
        if kind in TYPES:
            _check_fields(value, TYPES[kind])
