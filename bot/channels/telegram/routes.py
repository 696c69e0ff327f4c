"""The route that Telegram posts updates to."""

import hmac
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from starlette.requests import ClientDisconnect

from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.webhook import MAX_BYTES, PATH, SECRET_HEADER, read_update


def routes(channel: TelegramChannel) -> APIRouter:
    """Makes the webhook's route."""
    router = APIRouter()

    @router.post(PATH, max_body_size=MAX_BYTES)
    async def receive(request: Request) -> Response:
        """Stores an update, and answers 200 only once it is committed. Telegram repeats whatever gets no 200."""
        token, given = channel.token, request.headers.get(SECRET_HEADER, "")
        if not token or not hmac.compare_digest(given.encode(), channel.webhook_secret(token).encode()):
            return Response(status_code=403)
        update = None
        with suppress(ClientDisconnect):
            update = read_update(await request.body())
        if update is None:
            return Response(status_code=400)
        await channel.receive(token, update)
        return Response()

    return router
