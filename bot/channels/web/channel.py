"""The web chat as a channel: a posted question becomes an event, and the response is drawn as JSON."""

import uuid
from typing import Any, Self

from fastapi import HTTPException
from pydantic import BaseModel, Field, model_validator

from bot.answering.live_base import LiveBase
from bot.channels.immediate import button_id, conversation_on, is_answer_button, links_of, tapped, text_of
from bot.conversation.events import Written
from bot.conversation.responding import read
from bot.conversation.speaker import Response
from bot.conversation.turn import take_turn
from bot.settings import Settings
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.delivery.messages import Message
from knowledge_base.markup import Span
from knowledge_base.records import MAX_ID_LENGTH
from knowledge_base.storage.database import Transaction
from nlu.dialogue.emergency import is_emergency

WEB_CHAT = "web_chat"  # the preference by which an admin switches the page and the API "off"


class SwitchedOff(HTTPException):
    """An admin or the operator has closed the web chat."""


class Question(BaseModel):
    """The body of `POST /api/ask`."""

    text: str | None = None
    choice: str | None = Field(None, max_length=MAX_ID_LENGTH)  # the id on a button
    conversation: str | None = Field(None, min_length=16, max_length=100)  # random, and made by the client

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.text is None) == (self.choice is None):
            raise ValueError("give either text or choice")
        return self


def is_open(transaction: Transaction, settings: Settings) -> bool:
    """Whether the chat is switched on. It is read for each question, so that the switch acts at once."""
    chosen = PREFERENCES.get(transaction, WEB_CHAT)
    return settings.web_chat and not (chosen and chosen.value == "off")


def answer(live_base: LiveBase, settings: Settings, question: Question) -> dict[str, Any]:
    with live_base.database.read() as transaction:
        if not is_open(transaction, settings):
            raise SwitchedOff(404, "The web chat and the API are switched off.")
        conversation = conversation_on(transaction, "web", question.conversation or uuid.uuid4().hex, takes_votes=True)
    event = Written.typed(question.text or "") if question.choice is None else tapped(question.choice)
    return _drawn(take_turn(live_base, conversation, event))


def help_if_urgent(live_base: LiveBase, question: Question) -> dict[str, Any] | None:
    """Tells someone in danger where to get help. That needs no model and no database, so it passes every limit."""
    if not is_emergency(read(question.text or "")):
        return None
    response = Response()
    response.open_with_help(live_base.cascade.wording.texts)
    return _drawn(response)


def _drawn(response: Response) -> dict[str, Any]:
    messages = response.messages or [Message((Span(response.toast or ""),))]
    text = "\n\n".join(map(text_of, messages))
    return response.reply.as_json() | {"text": text, "bubbles": [_bubble(message) for message in messages]}


def _bubble(message: Message) -> dict[str, Any]:
    """`buttons` lead to answers. `actions` are the others, such as votes and the menu's pages."""
    tappable = [(button.tap, button.label) for button in message.all_buttons if button.tap]
    return {
        "spans": [vars(span) for span in (*message.spans, *links_of(message))],
        "buttons": [{"id": button_id(tap), "label": label} for tap, label in tappable if is_answer_button(tap)],
        "actions": [{"id": button_id(tap), "label": label} for tap, label in tappable if not is_answer_button(tap)],
        "attachment": message.attachment and f"/lampiran/{message.attachment}",
        "urgent": message.urgent,
    }
