"""The public chat page and `POST /api/ask`."""

import logging
from pathlib import Path

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.templating import Jinja2Templates

from bot.answering.live_base import LiveBase
from bot.channels.web import channel
from bot.channels.web.downloads import attachment_response
from bot.channels.web.limits import Overloaded, QuestionQueue, RateLimit
from bot.office.texts import fill
from bot.settings import Settings
from knowledge_base.content.article_files import load_shared_file
from knowledge_base.content.attachments import load_attachment
from knowledge_base.markup import parse

logger = logging.getLogger(__name__)

MAX_BYTES = 64_000  # of a request; the longest message that Telegram carries fits, however it is escaped

templates = Jinja2Templates(Path(__file__).with_name("templates"))


def routes(live_base: LiveBase, settings: Settings) -> APIRouter:
    router, limit, queue = APIRouter(), RateLimit(settings.web_rate_limit), QuestionQueue.before(live_base.database)

    async def within_limit(request: Request) -> None:
        if not limit.allows(request.client.host if request.client else ""):
            raise Overloaded(429, "Too many questions from this address. Wait a minute.", seconds=60)

    @router.get("/")
    def page(request: Request) -> Response:
        texts, campus = live_base.cascade.wording.texts, live_base.cascade.office.campus
        with live_base.database.read() as transaction:
            is_open = channel.is_open(transaction, settings)
        welcome = fill(texts.chat_welcome, campus=campus) if is_open else texts.chat_closed
        context = {"texts": texts, "campus": campus, "welcome": parse(welcome), "is_open": is_open}
        return templates.TemplateResponse(request, "chat.html", context, 200 if is_open else 404)

    @router.post("/api/ask")
    async def ask(request: Request, question: channel.Question) -> Response:
        try:
            await within_limit(request)
            return JSONResponse(await queue.run(lambda: channel.answer(live_base, settings, question)))
        except channel.SwitchedOff:
            raise
        except Exception as error:
            if not (settings.web_chat and (urgent := channel.help_if_urgent(live_base, question))):
                raise
            logger.warning("Told of help in place of an answer: %s", error)
            return JSONResponse(urgent)

    @router.get("/lampiran/{id}", dependencies=[Depends(within_limit)])
    def attachment(id: str) -> Response:
        """Serves the attachment of an entry that may be sent today, or an article's file that staff have shared."""
        is_an_entrys = any(entry.attachment == id for entry in live_base.cascade.wording.entries.values())
        with live_base.database.read() as transaction:
            load = load_attachment if is_an_entrys else load_shared_file
            if channel.is_open(transaction, settings) and (found := load(transaction, id)):
                return attachment_response(found)
        raise HTTPException(404, "There is no such attachment.")

    return router
