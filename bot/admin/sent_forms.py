"""Makes a form act once, however often a double click or a reload sends it.

Every form that is drawn gets a random key. Two requests with the same address and the same fields, that key among
them, are copies. The first runs, and the others wait for its response and repeat it.

A response may hold a session or an invitation link, so it is stored encrypted. Its key is a digest of the request,
which is never stored.
"""

import hashlib
import json
import logging
import zlib
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import anyio
from cryptography.fernet import Fernet
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.office.clock import now
from knowledge_base.accounts import submissions
from knowledge_base.accounts.submissions import Submission
from knowledge_base.storage.database import Database, DatabaseUnavailable

logger = logging.getLogger(__name__)

KEY_FIELD = "kunci"
_PATIENCE = timedelta(minutes=2)  # after this long, the process that took the first copy is presumed dead
_POLL_SECONDS = 0.1
_FAILED = b""  # the outcome of a submission that broke off, and may or may not have acted


class Repeated(Exception):
    """Ends the request of a form that was sent twice with the first one's response, or None if that is unknown."""

    def __init__(self, response: Response | None) -> None:
        super().__init__()
        self.response = response


@dataclass(frozen=True)
class SentForm:
    """One posted form, known by a digest that all its copies share."""

    database: Database
    digest: bytes

    @classmethod
    def of(cls, database: Database, request: Request, form: FormData) -> Self:
        digest = hashlib.sha256(f"{request.url.path}?{request.url.query}".encode())
        for name, value in form.multi_items():
            if isinstance(value, str):
                digest.update(json.dumps([name, value]).encode())
            else:
                content = hashlib.sha256(value.file.read()).hexdigest()
                value.file.seek(0)
                digest.update(json.dumps([name, value.filename, content]).encode())
        return cls(database, digest.digest())

    @property
    def id(self) -> str:
        return hashlib.sha256(self.digest).hexdigest()

    async def begin(self, request: Request) -> None:
        """Lets this copy of the form act if it is the first, and otherwise raises `Repeated`."""
        while not await run_in_threadpool(self._take):
            if earlier := await self._wait():
                raise Repeated(self._response(earlier))
        request.state.sent_form = self

    async def repeat_redirect(self) -> None:
        """Raises `Repeated` if an earlier copy ended in a redirect, which shows no page to one who may not see it."""
        if (earlier := await self._wait()) and (response := self._response(earlier)) and response.status_code == 303:
            raise Repeated(response)

    def finish(self, messages: list[Message]) -> None:
        """Stores the response. A refused form did nothing, so it may be sent again."""
        status = messages[0]["status"] if messages else 500
        try:
            with self.database.write() as transaction:
                if 400 <= status < 500:
                    submissions.forget_submission(transaction, self.id)
                else:
                    submissions.finish_submission(
                        transaction, self.id, self._seal(messages) if status < 400 else _FAILED
                    )
        except DatabaseUnavailable as error:
            logger.warning("A form's outcome was not recorded. %s", error)

    def _take(self) -> bool:
        with self.database.write() as transaction:
            return submissions.begin_submission(transaction, self.id)

    def _find(self) -> Submission | None:
        with self.database.read() as transaction:
            return submissions.find_submission(transaction, self.id)

    async def _wait(self) -> Submission | None:
        while True:
            earlier = await run_in_threadpool(self._find)
            if earlier is None or earlier.outcome is not None or now() - earlier.at > _PATIENCE:
                return earlier
            await anyio.sleep(_POLL_SECONDS)

    def _seal(self, messages: list[Message]) -> bytes:
        start, *parts = messages
        headers = [[text.decode("latin-1") for text in header] for header in start["headers"]]
        head, body = json.dumps([start["status"], headers]).encode(), b"".join(part["body"] for part in parts)
        return Fernet(urlsafe_b64encode(self.digest)).encrypt(zlib.compress(head + b"\n" + body))

    def _response(self, earlier: Submission) -> Response | None:
        if not earlier.outcome:
            return None
        opened = zlib.decompress(Fernet(urlsafe_b64encode(self.digest)).decrypt(earlier.outcome))
        head, _, body = opened.partition(b"\n")
        status, headers = json.loads(head)
        response = Response(body, status)
        response.raw_headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        return response


@dataclass(frozen=True)
class RecordOutcomes:
    """Holds back the response to a form until it is stored for the form's copies."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self.app(scope, receive, send)
        state, messages = Request(scope).state, []
        state.sent_form = None

        async def hold(message: Message) -> None:
            messages.append(message)

        try:
            await self.app(scope, receive, hold)
        finally:
            if state.sent_form:
                await run_in_threadpool(state.sent_form.finish, messages)
        for message in messages:
            await send(message)
        return None
