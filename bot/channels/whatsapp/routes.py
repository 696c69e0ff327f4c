"""The webhook: Meta verifies it once with a GET, and then posts to it."""

import hmac
import json
import logging
from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.requests import ClientDisconnect

from bot.channels.whatsapp.account import verify_token
from bot.channels.whatsapp.channel import WhatsAppChannel
from bot.channels.whatsapp.payloads import Delivery

logger = logging.getLogger(__name__)

PATH = "/whatsapp/webhook"
SIGNATURE_HEADER = "X-Hub-Signature-256"
MAX_BYTES = 4_000_000  # Meta posts up to 3 MB


def routes(channel: WhatsAppChannel) -> APIRouter:
    """Makes the webhook's two routes."""
    router = APIRouter()

    @router.get(PATH)
    async def verify(request: Request) -> Response:
        """Echoes Meta's challenge, if it comes with the verify token."""
        query = request.query_params
        expected = await channel.store.read(partial(verify_token, settings=channel.settings))
        is_right = hmac.compare_digest(query.get("hub.verify_token", "").encode(), expected.encode())
        if not (is_right and query.get("hub.mode") == "subscribe"):
            return Response(status_code=403)
        return PlainTextResponse(query.get("hub.challenge", ""))

    @router.post(PATH, max_body_size=MAX_BYTES)
    async def receive(request: Request) -> Response:
        """Stores a signed delivery. Meta repeats whatever gets no 200, for up to a week."""
        given = request.headers.get(SIGNATURE_HEADER)
        if not given or not (account := await channel.account()):
            return Response(status_code=403)
        try:
            body = await request.body()
            if not hmac.compare_digest(given.encode(), f"sha256={account.signed(body)}".encode()):
                logger.warning(
                    "WhatsApp: a post with a wrong signature was refused. If none arrive, run `loket check`."
                )
                return Response(status_code=403)
            delivery = Delivery.model_validate(json.loads(body))
        except (ClientDisconnect, RecursionError, ValueError):
            return Response(status_code=400)
        await channel.receive(account, delivery)
        return Response()

    return router
