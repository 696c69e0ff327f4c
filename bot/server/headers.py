"""Sets the headers that make a browser keep every page to this host."""

from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.channels.web.pages import FRAMED_BY

_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


@dataclass(frozen=True)
class SafeHeaders:
    """Adds the safety headers to each response, but for any that the response sets itself.

    No page may be framed, unless its route has named the origins that may.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                framers = " ".join(scope.get("state", {}).get(FRAMED_BY, ())) or "'none'"
                headers.setdefault("Content-Security-Policy", f"{_POLICY}; frame-ancestors {framers}")
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        await self.app(scope, receive, send_safely)
