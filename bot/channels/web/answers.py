"""What the web chat says to a question: the reply, a pause's notice or the way to staff, as JSON."""

import uuid
from dataclasses import replace
from typing import Any, Self

from fastapi import HTTPException
from pydantic import BaseModel, Field, model_validator

from bot.answering.live_base import Desk, Student, log_paused
from bot.answering.reply import Outcome, Reason, Reply
from bot.channels.telegram.status import connected_bot
from bot.channels.web.staff import asks_for_staff, needs_staff, referral, with_link
from bot.conversation.responding import MAX_MESSAGE
from bot.office.pause import Pause, current_pause
from bot.settings import Settings
from knowledge_base.content.shelves import PREFERENCES
from knowledge_base.records import MAX_ID_LENGTH
from knowledge_base.storage.database import Transaction
from nlu.dialogue.utterance import Utterance
from nlu.emergency import is_emergency

WEB_CHAT = "web_chat"  # the preference by which an admin switches the page and the API "off"


class Question(BaseModel):
    text: str | None = None
    choice: str | None = Field(None, max_length=MAX_ID_LENGTH)  # the id on a button
    conversation: str | None = Field(None, min_length=16, max_length=100)  # random, and made by the client

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.text is None) == (self.choice is None):
            raise ValueError("give either text or choice")
        return self


def is_open(transaction: Transaction, settings: Settings) -> bool:
    """Read each time, like a pause, so that the switch acts at once."""
    chosen = PREFERENCES.get(transaction, WEB_CHAT)
    return settings.web_chat and not (chosen and chosen.value == "off")


def answer(desk: Desk, settings: Settings, question: Question) -> dict[str, Any]:
    with desk.database.read() as transaction:
        if not is_open(transaction, settings):
            raise HTTPException(404, "The web chat and the API are switched off.")
        pause = current_pause(transaction)
    student = desk.student("web", question.conversation or uuid.uuid4().hex)
    is_tap = question.choice is not None
    reply = desk.cascade.chosen(question.choice or "") if is_tap else desk.reply_to(student, question.text or "")
    wording, is_request, bot = desk.cascade.wording, asks_for_staff(question.text or ""), None
    if is_request or pause or any(map(needs_staff, reply.parts)):
        with desk.database.read() as transaction:
            bot = connected_bot(transaction)
    if is_request:
        reply = referral(wording, reply, bot)
    if not (is_request and bot) or reply.urgent:  # as on Telegram, a request that is met is no unanswered question
        reply = _held(desk, student, reply, pause) if pause else desk.logged(student, reply)
    return _shown(with_link(reply, wording.texts, bot) if bot else reply)


def help_if_urgent(desk: Desk, question: Question) -> dict[str, Any] | None:
    """Where to get help takes neither a model nor the database, so it can be told whatever else is refused."""
    if not is_emergency(Utterance.read((question.text or "")[:MAX_MESSAGE])):
        return None
    wording = desk.cascade.wording
    return _shown(wording.urgent(wording.unknown(Reason.NO_MATCH)))


def _held(desk: Desk, student: Student, reply: Reply, pause: Pause) -> Reply:
    """Staff's notice in place of the reply. Someone in danger is still told where to get help."""
    wording = desk.cascade.wording
    held = Reply(outcome=Outcome.UNKNOWN, reason=Reason.NO_MATCH, body=pause.spans(wording.texts))
    held = replace(wording.urgent(held), also=(held,)) if reply.urgent else held
    with desk.database.write() as transaction:
        question = " ".join(part.question for part in reply.parts)
        log_paused(transaction, student, question, notice=held.text, revision=reply.revision)
    return held


def _shown(reply: Reply) -> dict[str, Any]:
    return reply.as_json() | {"bubbles": [_bubble(part) for part in reply.parts]}


def _bubble(reply: Reply) -> dict[str, Any]:
    return {
        "spans": [vars(span) for span in reply.body],
        "buttons": [vars(button) for button in (*reply.choices, *reply.follow_ups)],
        "attachment": reply.attachment and f"/lampiran/{reply.attachment}",
        "urgent": reply.urgent,
    }
