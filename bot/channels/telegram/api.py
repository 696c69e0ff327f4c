"""Makes calls to Telegram's Bot API."""

import mimetypes
import os
import re
import warnings
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from telegram import Bot
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest
from telegram.warnings import PTBUserWarning

from bot.channels.delivery.files import FileUnavailable, fetched
from bot.channels.logs import describe, keep_secret
from knowledge_base.errors import LoketError
from knowledge_base.records import Attachment

CHANNEL = "telegram"
TIMEOUT_SECONDS = 15.0
_CHECK_SECONDS = 3.0


@dataclass(frozen=True)
class Identity:
    """The bot as Telegram knows it."""

    id: int
    username: str


class TelegramApi(Bot):
    """Calls the Bot API in plain JSON, since the library's typed methods let one odd update spoil its whole batch."""

    def __init__(self, token: str, server: str) -> None:
        keep_secret(token)
        os.environ["PTB_TIMEDELTA"] = "1"  # the library's switch for durations; without it, reading one warns
        warnings.filterwarnings("ignore", "Please use 'Bot", PTBUserWarning)  # it advises those methods
        request = HTTPXRequest(connect_timeout=5, write_timeout=TIMEOUT_SECONDS, media_write_timeout=120)
        super().__init__(token, f"{server}/bot", f"{server}/file/bot", request, request)

    async def call(self, method: str, parameters: dict[str, Any], *, seconds: float = TIMEOUT_SECONDS) -> Any:
        """Calls one method, and returns its result as plain JSON. A refusal raises a `TelegramError`."""
        return await self.do_api_request(method, parameters, read_timeout=seconds, connect_timeout=min(seconds, 5))

    async def identify(self, *, seconds: float = TIMEOUT_SECONDS) -> Identity:
        """Asks Telegram which bot the token belongs to."""
        me = await self.call("getMe", {}, seconds=seconds)
        return Identity(me["id"], me["username"])

    async def disconnect(self) -> None:
        await self.request.shutdown()


async def check_token(token: str, server: str, *, name: str = "the token") -> Identity | None:
    """Asks Telegram whose token this is, and raises if it is wrong. Gives None if Telegram cannot be reached."""
    refusal = LoketError(f"Telegram does not accept {name}. Copy the whole token again from @BotFather.")
    if not re.fullmatch(r"[A-Za-z0-9:_-]+", token):
        raise refusal
    api = TelegramApi(token, server)
    try:
        return await api.identify(seconds=_CHECK_SECONDS)
    except InvalidToken:
        raise refusal from None
    except TelegramError:
        return None
    finally:
        await api.disconnect()


async def download(token: str, server: str, file_id: str) -> Attachment:
    """Fetches a file that someone sent to the bot. Telegram gives a bot none of more than 20 MB."""
    api = TelegramApi(token, server)
    try:
        path = (await api.call("getFile", {"file_id": file_id}))["file_path"]
        content = await api.request.retrieve(f"{api.base_file_url}/{quote(path)}", read_timeout=TIMEOUT_SECONDS)
    except TelegramError as error:
        may_pass = not isinstance(error, BadRequest | InvalidToken)
        raise FileUnavailable(f"Telegram: {describe(error)}", may_pass=may_pass) from None
    finally:
        await api.disconnect()
    return fetched(content, "audio/ogg" if path.endswith(".oga") else mimetypes.guess_type(path)[0] or "")


def seconds_asked(error: RetryAfter) -> float:
    """Gives the wait that Telegram asks for, in seconds."""
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def ticket_link(bot: str) -> str:
    """Gives the link that opens a private chat with the bot of that username, and a ticket in it."""
    return f"https://t.me/{bot}?start=petugas"
