"""Runs the channel beside the web server, for as long as there is a token."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from telegram.error import TelegramError

from bot.answering.live_base import LiveBase
from bot.channels.background import Store, repeat
from bot.channels.delivery.files import Fetch, fetch_nothing
from bot.channels.delivery.running import Supervisor
from bot.channels.delivery.sending import Sender
from bot.channels.delivery.turns import Answerer
from bot.channels.telegram import status
from bot.channels.telegram.api import CHANNEL, Identity, TelegramApi
from bot.channels.telegram.courier import TelegramCourier
from bot.channels.telegram.reading import TelegramReader
from bot.channels.telegram.receiving import HealthReporter, Poller, store_updates
from bot.channels.telegram.webhook import Registration, webhook_secret
from bot.conversation.commands import command_list
from bot.settings import Settings
from knowledge_base.markup import shorten
from knowledge_base.storage.database import DatabaseUnavailable


@dataclass
class TelegramChannel:
    """Receives, answers and sends for one bot, and starts again whenever its token changes."""

    settings: Settings
    live_base: LiveBase
    store: Store
    token: str | None = None
    received: asyncio.Event = field(default_factory=asyncio.Event)
    fetch: Fetch = fetch_nothing

    async def run(self) -> None:
        """Runs the channel until it is cancelled."""
        await Supervisor(self._credentials, lambda credentials: self._serve(credentials[0])).run()

    def webhook_secret(self, token: str) -> str:
        return webhook_secret(self.settings, self.live_base.secret, token)

    async def receive(self, token: str, update: dict[str, Any]) -> None:
        """Stores an update that came by webhook, and wakes the loop that answers it."""
        await self.store.write(lambda transaction: store_updates(transaction, token, [update]))
        self.received.set()

    async def _credentials(self) -> tuple[str, bytes] | None:
        """Gives the token, and the base's secret, from which the webhook's is derived."""
        self.token = await self.store.read(partial(status.token_in_use, settings=self.settings))
        return (self.token, self.live_base.secret) if self.token else None

    async def _serve(self, token: str) -> None:
        api, reporter = TelegramApi(token, self.settings.telegram_api_url), HealthReporter(self.store)
        answered = asyncio.Event()
        try:
            reader = TelegramReader(await _identify(api, reporter), self.settings.telegram_flood_limit)
            courier = TelegramCourier(api, self.store, self.settings.telegram_speed, self.fetch)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen(api, reporter))
                tasks.create_task(_list_commands(api, self.live_base))
                tasks.create_task(Answerer(CHANNEL, reader, self.live_base, self.store, self.received, answered).run())
                tasks.create_task(Sender(CHANNEL, courier, self.store, answered).run())
        finally:
            await api.disconnect()
            with suppress(DatabaseUnavailable):  # any other server's next report puts this right
                await self.store.write(
                    lambda within: status.report(within, status.ConnectionState.OFF, "", reporter.username)
                )

    async def _listen(self, api: TelegramApi, reporter: HealthReporter) -> None:
        if address := self.settings.telegram_webhook_url:
            registration = Registration(api, reporter, address, self.webhook_secret(api.token))
            await repeat(partial(reporter.attempt, registration.check))
        else:
            await Poller(api, self.store, reporter, self.received).run()


async def _list_commands(api: TelegramApi, live_base: LiveBase) -> None:
    """Fills Telegram's menu of commands, and again after an admin rewords it. The bot works without."""
    listed: dict[str, str] = {}
    while True:
        if (commands := command_list(live_base.cascade.wording.texts)) != listed:
            with suppress(TelegramError):
                rows = [{"command": name, "description": shorten(text, 256)} for name, text in commands.items()]
                await api.call("setMyCommands", {"commands": rows})
                listed = commands
        await asyncio.sleep(60)


async def _identify(api: TelegramApi, reporter: HealthReporter) -> Identity:
    """Asks Telegram who the bot is, waiting for as long as Telegram is down."""
    found: list[Identity] = []

    async def ask() -> float:
        found.append(await api.identify())
        return 0

    while not found:
        await asyncio.sleep(await reporter.attempt(ask))
    reporter.username = found[0].username
    return found[0]
