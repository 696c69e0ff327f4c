"""Hands a student what staff have written to them. It waits in the outbox, so any replica can do so."""

import json
from typing import Annotated

from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel, Field

from bot.answering.live_base import LiveBase
from bot.channels.immediate import text_of
from bot.channels.web.channel import SwitchedOff, is_open
from bot.channels.web.drawing import Json, bubble
from bot.channels.web.keys import CHANNEL, Key, address_of
from bot.settings import Settings
from knowledge_base.chats.originals import key_of
from knowledge_base.delivery import outbox
from knowledge_base.delivery.outbox import Queued
from knowledge_base.tickets import threads


class RepliesRequest(BaseModel):
    """The body of `POST /api/replies`."""

    key: Key
    received: list[Annotated[int, Field(ge=1, lt=2**63)]] = Field([], max_length=1000)  # ids of bubbles now kept


def collect(live_base: LiveBase, settings: Settings, asked: RepliesRequest) -> Json:
    """Gives the messages that wait for a key, having dropped those received, and the number of its open ticket."""
    address = address_of(asked.key)
    if asked.received:
        with live_base.database.write() as transaction:
            outbox.collected(transaction, address, asked.received)
    with live_base.database.read() as transaction:
        if not is_open(transaction, settings):
            raise SwitchedOff
        waiting, ticket = outbox.waiting_for(transaction, address), threads.open_ticket_at(transaction, address)
    text = "\n\n".join(text_of(queued.message) for queued in waiting)
    return {"text": text, "bubbles": [_bubble(live_base, queued) for queued in waiting], "ticket": ticket}


def file_behind(live_base: LiveBase, settings: Settings, token: str) -> str | None:
    """Gives the id of the file that a link stands for, until its ticket is erased or the retention period ends."""
    try:
        seconds = int(live_base.cascade.office.retention.total_seconds())
        ticket, file_id = json.loads(_cipher(live_base).decrypt(token.encode(), seconds))
    except InvalidToken:
        return None
    with live_base.database.read() as transaction:
        return file_id if is_open(transaction, settings) and threads.find_ticket(transaction, ticket) else None


def _bubble(live_base: LiveBase, queued: Queued) -> Json:
    """Draws a waiting message.

    A file stays with the service that staff sent it on, and its link holds its sealed id.
    """
    message = queued.message
    drawn = bubble(message, is_picture=message.file_kind == "photo")
    if message.file_id:
        sealed = json.dumps([queued.ticket, message.file_id]).encode()
        token = _cipher(live_base).encrypt_at_time(sealed, int(queued.at.timestamp())).decode()
        drawn["attachment"] = f"/berkas/{token}"
    return drawn | {"id": queued.id, "from_staff": queued.ticket is not None}


def _cipher(live_base: LiveBase) -> Fernet:
    return Fernet(key_of(live_base.secret, CHANNEL, "files"))
