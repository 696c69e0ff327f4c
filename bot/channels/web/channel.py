"""The web chat as a channel: a posted question becomes an event, and the response is drawn as JSON."""

from dataclasses import replace
from typing import Self

from fastapi import HTTPException
from pydantic import BaseModel, Field, model_validator

from bot.answering.live_base import LiveBase
from bot.channels.immediate import tapped
from bot.channels.telegram.status import staff_link
from bot.channels.web.drawing import Json, drawn
from bot.channels.web.keys import CHANNEL, Key, address_of, new_key
from bot.conversation.context import read
from bot.conversation.events import Conversation, Event, Tapped, Written
from bot.conversation.speaker import Response
from bot.conversation.turn import take_turn
from bot.settings import Settings
from bot.tickets.student_side import Allowance
from knowledge_base.chats.chat_log import pseudonym
from knowledge_base.content.attachments import pictures_among
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.delivery.messages import Verb
from knowledge_base.records import MAX_ID_LENGTH
from knowledge_base.storage.database import Transaction
from nlu.care.needs import harms_in

WEB_CHAT = "web_chat"  # the preference by which an admin switches the page and the API "off"


class SwitchedOff(HTTPException):
    """An admin or the operator has closed the web chat."""

    def __init__(self) -> None:
        super().__init__(404, "The web chat and the API are switched off.")


class AskRequest(BaseModel):
    """The body of `POST /api/ask`."""

    text: str | None = None
    choice: str | None = Field(None, max_length=MAX_ID_LENGTH)  # the id on a button
    conversation: str | None = Field(None, min_length=16, max_length=100)  # random, and made by the client
    key: Key | None = None  # where staff's replies wait; with no `conversation`, it also names the student
    ticket: int | None = Field(None, ge=1, lt=2**31)  # the one that `text` replies to

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.text is None) == (self.choice is None):
            raise ValueError("give either text or choice")
        return self

    @property
    def is_known_by_key(self) -> bool:
        """Whether the student is known by a secret key, and not by an id that could be guessed."""
        return bool(self.key and not self.conversation)

    def as_event(self) -> Event:
        if self.choice is not None:
            return tapped(self.choice)
        written = Written.typed(self.text or "")
        return replace(written, ticket=self.ticket) if self.is_known_by_key and self.ticket else written


def is_open(transaction: Transaction, settings: Settings) -> bool:
    """Whether the chat is switched on. It is read for each question, so that the switch acts at once."""
    chosen = PREFERENCES.get(transaction, WEB_CHAT)
    return settings.web_chat and not (chosen and chosen.value == "off")


def answer(live_base: LiveBase, settings: Settings, question: AskRequest, network: str) -> Json:
    """Takes a turn for a question that came from a network address."""
    event, key = question.as_event(), question.key or new_key()
    # A caller that is not known by its key may be a guesser, and may never collect a reply. So it is offered no ticket,
    # and opens one only by command, with words that it has just sent.
    collects = question.is_known_by_key or _is_question_for_staff(event)
    with live_base.database.read() as transaction:
        if not is_open(transaction, settings):
            raise SwitchedOff
        link = "" if collects else staff_link(transaction)
    address = address_of(key)
    allowance = Allowance(pseudonym(live_base.secret, CHANNEL, f"from {network}"), settings.web_ticket_limit)
    user, continues = question.conversation or address.chat, bool(question.conversation or question.key)
    conversation = Conversation(
        address, user, has_outbox=collects, staff_link=link, continues=continues, allowance=allowance
    )
    response = take_turn(live_base, conversation, event)
    return drawn(response, _pictures(live_base, response)) | {"key": key, "erased": _has_erased(event, response)}


def help_if_urgent(live_base: LiveBase, question: AskRequest) -> Json | None:
    """Tells someone in danger where to get help. That needs no model and no database, so it passes every limit."""
    if not (harms := harms_in(read(question.text or ""))):
        return None
    response = Response()
    response.open_with_help(live_base.cascade, harms)
    return drawn(response)


def _is_question_for_staff(event: Event) -> bool:
    return isinstance(event, Written) and event.command == "petugas" and bool(event.content)


def _has_erased(event: Event, response: Response) -> bool:
    return isinstance(event, Tapped) and bool(event.tap and event.tap.verb is Verb.ERASE and response.messages)


def _pictures(live_base: LiveBase, response: Response) -> set[str]:
    if not (attached := [message.attachment for message in response.messages if message.attachment]):
        return set()
    with live_base.database.read() as transaction:
        return pictures_among(transaction, attached)
