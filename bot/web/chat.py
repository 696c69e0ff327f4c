"""The public chat page and `POST /api/ask`."""

import uuid
from pathlib import Path
from typing import Any, Self

from fastapi import APIRouter, Request, Response
from fastapi.templating import Jinja2Templates
from pydantic import BaseModel, Field, model_validator

from bot.desk import Desk
from bot.reply import Reply
from bot.texts import fill

templates = Jinja2Templates(Path(__file__).with_name("templates"))


class Question(BaseModel):
    text: str | None = None
    choice: str | None = None  # the id on a button
    conversation: str | None = Field(None, min_length=16, max_length=100)  # random, and made by the client

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.text is None) == (self.choice is None):
            raise ValueError("give either text or choice")
        return self


def routes(desk: Desk) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    async def page(request: Request) -> Response:
        texts, campus = desk.cascade.wording.texts, desk.cascade.office.campus
        context = {"texts": texts, "campus": campus, "welcome": fill(texts.chat_welcome, campus=campus)}
        return templates.TemplateResponse(request, "chat.html", context)

    @router.post("/api/ask")
    def ask(question: Question) -> dict[str, Any]:
        student = desk.student("web", question.conversation or uuid.uuid4().hex)
        if question.choice is not None:
            reply = desk.logged(student, desk.cascade.chosen(question.choice))
        else:
            reply = desk.converse(student, question.text or "")
        return reply.as_json() | {"bubbles": [_bubble(part) for part in reply.parts]}

    return router


def _bubble(reply: Reply) -> dict[str, Any]:
    buttons = (*reply.choices, *reply.follow_ups)
    return {"spans": [vars(span) for span in reply.body], "buttons": [vars(button) for button in buttons]}
