"""Finds the session before any page runs, and limits how much the request may send."""

from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.admin.errors import error_page, unavailable
from bot.admin.request import SESSION_COOKIE
from knowledge_base.accounts.accounts import Account, AccountRole, TokenKind, holder_of
from knowledge_base.formats.limits import FILE_BYTES, MEGABYTE
from knowledge_base.storage.database import Database, DatabaseUnavailable

_FORM_BYTES = MEGABYTE


@dataclass(frozen=True)
class Gate:
    """Finds who is asking, and limits the size of what they send."""

    app: ASGIApp
    database: Database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        request.state.account, request.state.form = None, FormData()
        respond: ASGIApp
        try:
            if (token := request.cookies.get(SESSION_COOKIE)) and not scope["path"].startswith("/admin/static/"):
                request.state.account = await run_in_threadpool(self._holder, token)
        except DatabaseUnavailable as error:
            respond = unavailable(request, error)
        else:
            respond = self._limited(request)
        return await respond(scope, receive, send)

    def _holder(self, token: str) -> Account | None:
        with self.database.read() as transaction:
            return holder_of(transaction, token, TokenKind.SESSION)

    def _limited(self, request: Request) -> ASGIApp:
        account, length = request.state.account, request.headers.get("content-length", "")
        limit = _FORM_BYTES + (FILE_BYTES if account and account.may(AccountRole.EDITOR) else 0)
        if length.isdecimal() and int(length) > limit:
            return error_page(request, 413 if account else 401)
        return RequestBodyLimitMiddleware(self.app, limit)
