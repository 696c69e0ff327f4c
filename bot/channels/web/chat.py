"""The web chat's routes: asking, collecting staff's replies, and downloading files."""

import logging

from anyio import Semaphore, to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from bot.answering.live_base import LiveBase
from bot.channels.files import FileUnavailable, fetch_file
from bot.channels.web import channel, pages, replies
from bot.channels.web.downloads import attachment_response
from bot.channels.web.limits import QuestionQueue, SharedAddressLimit, network_of
from bot.settings import Settings
from knowledge_base.content.article_files import load_shared_file
from knowledge_base.content.attachments import load_attachment
from knowledge_base.markup import unmarked
from knowledge_base.records import Attachment

logger = logging.getLogger(__name__)

MAX_BYTES = 64_000  # of a request; the longest message that Telegram carries fits, however it is escaped
_FETCHED_AT_ONCE = 4  # of staff's files, each of which may take 20 MB of memory


def routes(live_base: LiveBase, settings: Settings) -> APIRouter:
    """Makes all the web chat's routes: the API, the files and the pages."""
    router = APIRouter()
    for part in (_api, _files, pages.routes):
        router.include_router(part(live_base, settings))
    return router


def _api(live_base: LiveBase, settings: Settings) -> APIRouter:
    router, queue = APIRouter(), QuestionQueue.for_database(live_base.database)
    asking, collecting = SharedAddressLimit.of(settings.web_rate_limit), SharedAddressLimit.of(settings.web_rate_limit)

    @router.post("/api/ask")
    async def ask(request: Request, question: channel.AskRequest) -> Response:
        network = network_of(request)
        try:
            asking.admit(network, question.conversation or question.key or "")
            return JSONResponse(await queue.run(lambda: channel.answer(live_base, settings, question, network)))
        except channel.SwitchedOff:
            raise
        except Exception as error:
            if not (settings.web_chat and (urgent := channel.help_if_urgent(live_base, question))):
                raise
            logger.warning("Told of help in place of an answer: %s", error)
            return JSONResponse(urgent)

    @router.post("/api/replies")
    async def collect(request: Request, pickup: replies.RepliesRequest) -> Response:
        collecting.admit(network_of(request), pickup.key)
        return JSONResponse(await queue.run(lambda: replies.collect(live_base, settings, pickup)))

    return router


def _files(live_base: LiveBase, settings: Settings) -> APIRouter:
    router, limit, fetching = APIRouter(), SharedAddressLimit.of(settings.web_rate_limit), Semaphore(_FETCHED_AT_ONCE)

    def load_public(id: str) -> Attachment | None:
        is_an_entrys = any(entry.attachment == id for entry in live_base.cascade.wording.entries.values())
        with live_base.database.read() as transaction:
            load = load_attachment if is_an_entrys else load_shared_file
            return load(transaction, id) if channel.is_open(transaction, settings) else None

    @router.get("/lampiran/{id}")
    async def attachment(request: Request, id: str) -> Response:
        """Serves the attachment of an entry that may be sent today, or an article's file that staff have shared."""
        limit.admit(network_of(request), id)
        if found := await to_thread.run_sync(load_public, id):
            return attachment_response(found)
        raise HTTPException(404, "There is no such attachment.")

    @router.get("/berkas/{token}")
    async def staff_file(request: Request, token: str) -> Response:
        """Passes on a file that staff sent in a ticket. A student reads the refusal, in a tab of its own."""
        limit.admit(network_of(request), token)
        if file_id := await to_thread.run_sync(replies.file_behind, live_base, settings, token):
            try:
                async with fetching:
                    return attachment_response(await fetch_file(settings, live_base.database, file_id))
            except FileUnavailable as error:
                logger.warning("A student could not get staff's file: %s", error)
        return PlainTextResponse(unmarked(live_base.cascade.wording.texts.chat_file_gone), 502 if file_id else 404)

    return router
