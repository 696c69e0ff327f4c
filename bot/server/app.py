"""Joins the routes, and holds what is true of every response."""

import logging
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.admin.app import create_admin
from bot.answering.live_base import LiveBase
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.routes import routes as telegram_routes
from bot.channels.web import chat
from bot.channels.whatsapp.channel import WhatsAppChannel
from bot.channels.whatsapp.routes import routes as whatsapp_routes
from bot.server import health
from bot.server.headers import SafeHeaders
from knowledge_base.storage.database import DatabaseUnavailable

logger = logging.getLogger(__name__)


def create_app(live_base: LiveBase, telegram: TelegramChannel, whatsapp: WhatsAppChannel) -> FastAPI:
    """Makes the web application: the chat, the health checks, the webhooks and the admin site."""
    app = FastAPI(openapi_url=None)
    app.include_router(chat.routes(live_base, telegram.settings))
    app.include_router(health.routes(live_base, telegram.store))
    if telegram.settings.telegram and telegram.settings.telegram_webhook_url:
        app.include_router(telegram_routes(telegram))
    if telegram.settings.whatsapp:
        app.include_router(whatsapp_routes(whatsapp))
    app.mount("/admin", create_admin(live_base, telegram.settings))
    app.mount("/static", StaticFiles(directory=Path(chat.__file__).with_name("static")))
    app.add_middleware(_limit_questions)
    app.add_middleware(SafeHeaders)

    @app.get("/admin")
    async def admin() -> RedirectResponse:
        """Redirects by path alone. The router's own redirect names a scheme and host, which a proxy may have hidden."""
        return RedirectResponse("/admin/")

    @app.exception_handler(HTTPException)
    async def refuse(_request: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    async def misread(_request: Request, _error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"error": 'Send a JSON object such as {"text": "your question"}.'}, 400)

    @app.exception_handler(DatabaseUnavailable)
    async def unavailable(_request: Request, error: DatabaseUnavailable) -> JSONResponse:
        logger.warning("A request was turned away. %s", error)
        return JSONResponse({"error": "The database is unavailable. Try again shortly."}, 503)

    return app


def _limit_questions(app: ASGIApp) -> ASGIApp:
    """Limits the size of requests to the API. The admin site and the webhooks have limits of their own."""
    limited = RequestBodyLimitMiddleware(app, chat.MAX_BYTES)

    async def choose(scope: Scope, receive: Receive, send: Send) -> None:
        await (limited if scope.get("path", "").startswith("/api/") else app)(scope, receive, send)

    return choose
