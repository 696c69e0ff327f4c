"""Runs the accuracy monitor in the background of a server."""

import asyncio
from datetime import timedelta

from bot.answering.recipes import Part
from bot.answering.resources import Runtime
from bot.channels.background import repeat
from bot.quality.tuning.monitor import AccuracyMonitor
from bot.settings import MatchingMethod, Settings
from knowledge_base.storage.database import Database

# A server that has just started is left alone this long, and then looks this often whether a replay is due.
LOOK_SECONDS = 600


async def keep_tuned(settings: Settings, database: Database, runtime: Runtime) -> None:
    """Replays the graded questions whenever that is due, until it is cancelled."""
    if not settings.replay_hours:
        return
    monitor, period = AccuracyMonitor(database, runtime, settings.self_tuning), timedelta(hours=settings.replay_hours)
    parts = [Part.ARTICLES] if settings.method is MatchingMethod.PAPER else list(Part)
    pause = min(LOOK_SECONDS, period.total_seconds())

    async def step() -> float:
        await asyncio.to_thread(monitor.replay_if_due, parts, period)
        return pause

    try:
        await asyncio.sleep(pause)
        await repeat(step)
    finally:
        monitor.stop.set()
