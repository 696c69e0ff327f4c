"""The template that tells a student of a reply which came after their 24 hours.

Meta must approve its exact words, so they are here and not among the texts that an office can reword.
"""

from typing import Any

LANGUAGE = "id"
PAYLOAD = "read-reply"
# Vague wording counts as marketing, and a variable may be neither first nor last.
TEXT = "Petugas sudah membalas pertanyaan Anda di tiket nomor {{1}}. Ketuk tombol di bawah untuk membaca balasannya."
BUTTON = "Baca balasan"


def definition(name: str) -> dict[str, Any]:
    """Describes the template, for Meta to approve."""
    body = {"type": "BODY", "text": TEXT, "example": {"body_text": [["12"]]}}
    buttons = {"type": "BUTTONS", "buttons": [{"type": "QUICK_REPLY", "text": BUTTON}]}
    return {"name": name, "language": LANGUAGE, "category": "UTILITY", "components": [body, buttons]}


def notification(name: str, ticket: int) -> dict[str, Any]:
    """Makes the message for one ticket."""
    body = {"type": "body", "parameters": [{"type": "text", "text": str(ticket)}]}
    payload = {"type": "payload", "payload": PAYLOAD}
    button = {"type": "button", "sub_type": "quick_reply", "index": "0", "parameters": [payload]}
    language = {"policy": "deterministic", "code": LANGUAGE}
    return {"type": "template", "template": {"name": name, "language": language, "components": [body, button]}}
