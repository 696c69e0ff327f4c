"""One request to the admin site.

A route states the least role that it needs by the type of one parameter: `Viewer`, `Editor` or `Admin`, or `Anyone`
for the pages that log in. That also checks the CSRF token of whatever is posted.
"""

import hashlib
import hmac
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from bot.admin.rendering import render
from bot.answering.live_base import Desk
from bot.channels.web.limits import sender_of
from bot.office.clock import now
from bot.office.hours import Office
from bot.quality.review.clustering import Clusterer
from bot.settings import Settings
from bot.tickets.answering import Staff
from knowledge_base.accounts.accounts import Account, Role
from knowledge_base.content.editing import Edit, editing
from knowledge_base.formats.limits import MEGABYTE
from knowledge_base.storage.database import Database

SESSION_COOKIE = "loket_session"
_FLASH_COOKIE = "loket_flash"


class Refusal(Exception):
    """Ends a request with an error page. The message is for staff, so it is in Indonesian."""

    def __init__(self, message: str = "", status: int = 400) -> None:
        super().__init__(message)
        self.message, self.status = message, status


@dataclass(frozen=True)
class Site:
    desk: Desk
    settings: Settings

    @cached_property
    def clusterer(self) -> Clusterer:
        """One for the whole site, so that a question is embedded once."""
        return Clusterer(self.desk.builder.runtime.models.encoder)


@dataclass(frozen=True)
class Caller:
    """Somebody who may not have logged in."""

    request: Request
    form: FormData  # empty unless something was posted

    @property
    def site(self) -> Site:
        site: Site = self.request.app.state.site
        return site

    @property
    def desk(self) -> Desk:
        return self.site.desk

    @property
    def database(self) -> Database:
        return self.desk.database

    @property
    def office(self) -> Office:
        return self.desk.cascade.office

    @property
    def address(self) -> str:
        return sender_of(self.request.client.host) if self.request.client else ""

    def text(self, name: str) -> str:
        """A posted field, trimmed, with plain line breaks. Empty if it is missing."""
        return next(iter(self.texts(name)), "")

    def texts(self, name: str) -> list[str]:
        values = (value for value in self.form.getlist(name) if isinstance(value, str))
        return [value.replace("\r\n", "\n").replace("\0", "").strip() for value in values]

    def page(self, template: str, /, *, status: int = 200, **context: object) -> Response:
        """Templates also get `request`, `account`, `office`, `now`, `csrf` and `flash`."""
        cookies = self.request.cookies
        token = cookies.get(SESSION_COOKIE) or secrets.token_urlsafe(32)  # the log-in form needs a CSRF token too
        common = {
            "request": self.request,
            "account": self.request.state.account,
            "office": self.office,
            "now": now(),
            "csrf": csrf_token(token),
            "flash": _read_flash(cookies.get(_FLASH_COOKIE, "")),
        }
        response = HTMLResponse(render(template, common | context), status)
        if token != cookies.get(SESSION_COOKIE):
            self.set_cookie(response, SESSION_COOKIE, token)
        if _FLASH_COOKIE in cookies:
            response.delete_cookie(_FLASH_COOKIE, path="/admin")
        return response

    def redirect(self, path: str, message: str = "", *, kind: str = "good", undo: int | None = None) -> Response:
        """The next page shows the message as "good", "warn" or "bad", with a button that undoes the revision `undo`."""
        response = RedirectResponse(path, 303)
        if message:
            flash = json.dumps({"message": message[:400], "kind": kind, "undo": undo}, ensure_ascii=False)
            self.set_cookie(response, _FLASH_COOKIE, quote(flash, safe=""))
        return response

    def set_cookie(self, response: Response, name: str, value: str) -> None:
        secure = self.request.url.scheme == "https"
        response.set_cookie(name, value, path="/admin", httponly=True, samesite="lax", secure=secure)


@dataclass(frozen=True)
class Visit(Caller):
    account: Account

    @property
    def staff(self) -> Staff:
        return Staff(self.account.staff_key, self.account.name)

    def editing(self, summary: str) -> AbstractContextManager[Edit]:
        return editing(self.database, author=self.account.author, summary=summary)


@dataclass(frozen=True)
class Needs:
    role: Role | None

    async def __call__(self, request: Request) -> AsyncIterator[Caller]:
        account: Account | None = request.state.account
        if self.role and account is None:
            raise Refusal(status=401)
        if self.role and account and not account.may(self.role):
            raise Refusal(status=403)
        async with request.form(max_files=100, max_fields=10_000, max_part_size=10 * MEGABYTE) as form:
            if request.method not in ("GET", "HEAD"):
                _check_csrf(request, form)
            yield Visit(request, form, account) if account else Caller(request, form)


Anyone = Annotated[Caller, Depends(Needs(None))]
Viewer = Annotated[Visit, Depends(Needs(Role.VIEWER))]
Editor = Annotated[Visit, Depends(Needs(Role.EDITOR))]
Admin = Annotated[Visit, Depends(Needs(Role.ADMIN))]


def csrf_token(session: str) -> str:
    return hashlib.sha256(f"csrf:{session}".encode()).hexdigest()


def own_path(path: str, otherwise: str = "/admin/") -> str:
    """A place to return to, as a form or link named it, provided that it is on this site."""
    return path if path.startswith("/admin/") and path.isprintable() else otherwise


def _check_csrf(request: Request, form: FormData) -> None:
    """The browser's own word on the origin also stops a neighbouring subdomain that has planted a cookie."""
    session = request.cookies.get(SESSION_COOKIE)
    given = str(form.get("csrf"))
    is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if is_foreign or not session or not hmac.compare_digest(given.encode(), csrf_token(session).encode()):
        raise Refusal("Formulir ini sudah kedaluwarsa. Kembali, muat ulang halamannya, lalu coba lagi.", 403)


def _read_flash(cookie: str) -> dict[str, object] | None:
    with suppress(ValueError, TypeError, KeyError):
        flash = json.loads(unquote(cookie))
        return {"message": flash["message"], "kind": flash["kind"], "undo": int(flash["undo"] or 0)}
    return None
