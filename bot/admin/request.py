"""Wraps a request to the admin site with its form, its account, and the ways to respond.

A route states the least role that it needs by the type of one parameter: `Viewer`, `Editor` or `Admin`, or `Anyone`
for the pages that log in. That also checks the CSRF token of whatever is posted, and makes it act once (`sent_forms`).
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
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData

from bot.admin.rendering import render
from bot.admin.sent_forms import KEY_FIELD, SentForm
from bot.answering.live_base import LiveBase
from bot.channels.web.limits import network_of
from bot.office.clock import now
from bot.office.hours import Office
from bot.quality.review.clustering import Clusterer
from bot.settings import Settings
from bot.tickets.staff_side import Staff
from knowledge_base.accounts.accounts import Account, AccountRole
from knowledge_base.cleaning import storable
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
class AdminSite:
    """The live base, settings and other parts that every request to the admin site shares."""

    live_base: LiveBase
    settings: Settings

    @cached_property
    def clusterer(self) -> Clusterer:
        """The clusterer that the whole site shares, so that a question is read once."""
        return Clusterer(self.live_base.builder.runtime.models)


@dataclass(frozen=True)
class AdminRequest:
    """A request from somebody who may not have logged in."""

    http: Request
    form: FormData  # empty unless something was posted

    @property
    def site(self) -> AdminSite:
        site: AdminSite = self.http.app.state.site
        return site

    @property
    def live_base(self) -> LiveBase:
        return self.site.live_base

    @property
    def database(self) -> Database:
        return self.live_base.database

    @property
    def office(self) -> Office:
        return self.live_base.cascade.office

    @property
    def address(self) -> str:
        return network_of(self.http)

    @property
    def origin(self) -> str:
        """The page on which the posted form was first opened, or else this one."""
        url = self.http.url
        return own_path(self.text("asal"), "") if self.http.method == "POST" else f"{url.path}?{url.query}".rstrip("?")

    def text(self, name: str) -> str:
        """Reads a posted field, trimmed and with plain line breaks. A missing field is empty."""
        return next(iter(self.texts(name)), "")

    def texts(self, name: str) -> list[str]:
        values = (value for value in self.form.getlist(name) if isinstance(value, str))
        return [storable(value).replace("\r\n", "\n").strip() for value in values]

    def posted_fields(self) -> list[tuple[str, str]]:
        """Lists the posted names and values, but for those that every form gets afresh."""
        return [(name, value) for name in self.form if name not in ("csrf", "asal") for value in self.texts(name)]

    def page(self, template: str, /, *, status: int = 200, **context: object) -> Response:
        """Draws a page. One that ends a form's work passes `accepted=form_keys`, and the browser drops the draft."""
        cookies = self.http.cookies
        flash = _read_flash(cookies.get(_FLASH_COOKIE, "")) if self.http.method == "GET" else None
        token = cookies.get(SESSION_COOKIE) or secrets.token_urlsafe(32)  # the log-in form needs a CSRF token too
        common = {
            "request": self.http,
            "account": self.http.state.account,
            "office": self.office,
            "now": now(),
            "csrf": csrf_token(token),
            "origin": self.origin,
            "flash": flash,
            "posted_keys": self.form_keys,
            "posted_fields": self.posted_fields,
            "accepted": flash["accepted"] if flash else "",
        }
        response = HTMLResponse(render(template, common | context), status)
        if token != cookies.get(SESSION_COOKIE):
            self.set_cookie(response, SESSION_COOKIE, token)
        if flash:
            response.delete_cookie(_FLASH_COOKIE, path="/admin")
        return response

    def redirect(self, path: str, message: str = "", *, kind: str = "good", undo: int | None = None) -> Response:
        """Leads to a page that shows the message, with a button that undoes the revision `undo`.

        The kinds "good" and "info" accept the posted form. After "warn" or "bad" the browser keeps what was typed.
        """
        response = RedirectResponse(path, 303)
        accepted = self.form_keys if kind in ("good", "info") else ""
        if message or accepted:
            flash = {"message": message[:400], "kind": kind, "undo": undo, "accepted": accepted}
            self.set_cookie(response, _FLASH_COOKIE, quote(json.dumps(flash, ensure_ascii=False), safe=""))
        return response

    def set_cookie(self, response: Response, name: str, value: str) -> None:
        secure = self.http.url.scheme == "https"
        response.set_cookie(name, value, path="/admin", httponly=True, samesite="lax", secure=secure)

    @property
    def form_keys(self) -> str:
        """The posted form's key. A page that asks first passes on the key of the form before it, too."""
        return " ".join(self.texts(KEY_FIELD))[:200]


@dataclass(frozen=True)
class StaffRequest(AdminRequest):
    """A request from somebody who has logged in."""

    account: Account

    @property
    def staff(self) -> Staff:
        return Staff(self.account.staff_key, self.account.name)

    def editing(self, summary: str) -> AbstractContextManager[Edit]:
        return editing(self.database, author=self.account.author, summary=summary)


@dataclass(frozen=True)
class RequiresRole:
    """Lets a request through to its route if it has the role, and is no forgery and no copy."""

    role: AccountRole | None

    async def __call__(self, http: Request) -> AsyncIterator[AdminRequest]:
        account: Account | None = http.state.account
        async with http.form(max_files=100, max_fields=10_000, max_part_size=10 * MEGABYTE) as form:
            http.state.form = form
            request = StaffRequest(http, form, account) if account else AdminRequest(http, form)
            sent = None
            if KEY_FIELD in form and _is_from_here(http):
                sent = await run_in_threadpool(SentForm.of, request.database, http, form)
            if refusal := self._refusal(request, account):
                if sent:  # its first copy may be what ended the session, by logging in or changing the password
                    await sent.repeat_redirect()
                raise refusal
            if sent:
                await sent.begin(http)
            yield request

    def _refusal(self, request: AdminRequest, account: Account | None) -> Refusal | None:
        if self.role and not (account and account.may(self.role)):
            return Refusal(status=403 if account else 401)
        if request.http.method not in ("GET", "HEAD") and not _has_csrf_token(request):
            return Refusal("Formulir ini sudah kedaluwarsa. Buka lagi halamannya, lalu kirim ulang.", 403)
        return None


Anyone = Annotated[AdminRequest, Depends(RequiresRole(None))]
Viewer = Annotated[StaffRequest, Depends(RequiresRole(AccountRole.VIEWER))]
Editor = Annotated[StaffRequest, Depends(RequiresRole(AccountRole.EDITOR))]
Admin = Annotated[StaffRequest, Depends(RequiresRole(AccountRole.ADMIN))]


def csrf_token(session: str) -> str:
    """Derives the token that every form must post from the session cookie."""
    return hashlib.sha256(f"csrf:{session}".encode()).hexdigest()


def own_path(path: str, otherwise: str = "/admin/") -> str:
    """Returns a path that a form or link named, provided that it is on this site."""
    return path if path.startswith("/admin/") and path.isprintable() else otherwise


def _is_from_here(http: Request) -> bool:
    """Whether one of this site's pages sent the request. A neighbouring subdomain could plant a cookie."""
    is_foreign = http.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return bool(http.cookies.get(SESSION_COOKIE)) and not is_foreign


def _has_csrf_token(request: AdminRequest) -> bool:
    expected = csrf_token(request.http.cookies.get(SESSION_COOKIE, ""))
    return _is_from_here(request.http) and hmac.compare_digest(request.text("csrf").encode(), expected.encode())


def _read_flash(cookie: str) -> dict[str, object] | None:
    with suppress(ValueError, TypeError, KeyError):
        flash = json.loads(unquote(cookie))
        return {name: flash[name] for name in ("message", "kind", "accepted")} | {"undo": int(flash["undo"] or 0)}
    return None
