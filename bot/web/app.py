"""Joins the routes, and holds what is true of every response."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from bot.desk import Desk
from bot.telegram.channel import Channel
from bot.web import chat, telegram
from bot.web.admin.app import create_admin
from bot.web.headers import SafeHeaders
from knowledge_base.database import DatabaseUnavailable


def create_app(desk: Desk, channel: Channel) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.include_router(chat.routes(desk))
    if channel.settings.telegram_webhook_url:
        app.include_router(telegram.routes(channel))
    app.mount("/admin", create_admin(desk, channel.settings))
    app.add_middleware(SafeHeaders)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.exception_handler(RequestValidationError)
    async def refuse(_request: Request, _error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"error": 'Send a JSON object such as {"text": "your question"}.'}, 400)

    @app.exception_handler(DatabaseUnavailable)
    async def unavailable(_request: Request, _error: DatabaseUnavailable) -> JSONResponse:
        return JSONResponse({"error": "The database is unavailable. Try again shortly."}, 503)

    return app
