"""Looks for a rush of missed questions, for as long as the server runs."""

import asyncio

from bot.announcing.rushes import look_for_rushes
from bot.answering.live_base import LiveBase
from bot.channels.background import repeat
from bot.office.clock import now

_LOOK_SECONDS = 30


async def keep_watching_for_rushes(live_base: LiveBase) -> None:
    """Looks at the latest questions twice a minute, off the event loop."""

    async def step() -> float:
        await asyncio.to_thread(look_for_rushes, live_base.database, live_base.coverage, now())
        return _LOOK_SECONDS

    await repeat(step)
