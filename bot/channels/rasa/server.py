"""Serves the action with rasa-sdk's executor.

The SDK's own server is not used: it lets any web page call it, and echoes the whole conversation in an error.
"""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from rasa_sdk.executor import ActionExecutor

from bot.answering.live_base import LiveBase
from bot.channels.rasa.action import NAME, AskLoket


class _Message(BaseModel):
    text: str | None = None
    intent: dict[str, Any] | None = None
    entities: list[dict[str, Any]] = []


class _Tracker(BaseModel):
    sender_id: str
    latest_message: _Message = _Message()


class _Call(BaseModel):
    """The part of Rasa's request that the action reads."""

    next_action: str
    tracker: _Tracker


def create_app(live_base: LiveBase) -> FastAPI:
    """Makes the web application that Rasa calls as its action server."""
    app, executor = FastAPI(openapi_url=None), ActionExecutor()
    executor.register_function(NAME, AskLoket(live_base).run)

    @app.post("/webhook")
    async def webhook(call: _Call) -> JSONResponse:
        if call.next_action != NAME:
            return JSONResponse({"error": f"Loket serves only {NAME}.", "action_name": call.next_action}, 404)
        result = await executor.run({**call.model_dump(), "domain": {}})
        return JSONResponse(result.model_dump() if result else None)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/actions")
    async def actions() -> list[dict[str, str]]:
        return [{"name": NAME}]

    @app.exception_handler(RequestValidationError)
    async def bad_call(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"error": "Expected JSON with next_action and a tracker with sender_id."}, 400)

    return app
