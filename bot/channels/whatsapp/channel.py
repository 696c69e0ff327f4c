"""Runs the channel beside the web server, for as long as there is an account."""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from bot.answering.live_base import LiveBase
from bot.channels.background import Store, repeat
from bot.channels.delivery.files import Fetch, fetch_nothing
from bot.channels.delivery.running import Supervisor
from bot.channels.delivery.sending import Sender
from bot.channels.delivery.turns import Answerer
from bot.channels.whatsapp import faults, health
from bot.channels.whatsapp.account import CHANNEL, WhatsAppAccount, account_in_use
from bot.channels.whatsapp.api import GraphError, WhatsAppApi
from bot.channels.whatsapp.courier import WhatsAppCourier
from bot.channels.whatsapp.packing import pack
from bot.channels.whatsapp.payloads import Delivery
from bot.channels.whatsapp.reading import WhatsAppReader
from bot.channels.whatsapp.receiving import store_delivery
from bot.channels.whatsapp.statuses import Ledger
from bot.settings import Settings

_WATCH_SECONDS = 300
_WATCH_AGAIN_SECONDS = 30


@dataclass
class WhatsAppChannel:
    """Receives, answers and sends for one number, and starts again whenever its account changes."""

    settings: Settings
    live_base: LiveBase
    store: Store
    fetch: Fetch = fetch_nothing
    _received: asyncio.Event = field(default_factory=asyncio.Event)
    _queued: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self) -> None:
        """Runs the channel until it is cancelled."""
        await Supervisor(self.account, self._serve).run()

    async def account(self) -> WhatsAppAccount | None:
        return await self.store.read(partial(account_in_use, settings=self.settings))

    async def receive(self, account: WhatsAppAccount, delivery: Delivery) -> None:
        """Stores what Meta posted, and wakes the loops that answer and send."""
        await self.store.write(lambda within: store_delivery(Ledger(within, self.live_base.secret), account, delivery))
        if any(value.messages for value in delivery.values):
            self._received.set()
            self._queued.set()  # a held reply may be free to go

    async def _serve(self, account: WhatsAppAccount) -> None:
        reader = WhatsAppReader(self.settings.whatsapp_flood_limit)
        answerer = Answerer(CHANNEL, reader, self.live_base, self.store, self._received, self._queued, pack)
        async with WhatsAppApi(account, self.settings) as api, asyncio.TaskGroup() as tasks:
            courier = WhatsAppCourier(api, self.settings, self.live_base, self.store, self.fetch)
            tasks.create_task(answerer.run())
            tasks.create_task(Sender(CHANNEL, courier, self.store, self._queued).run())
            tasks.create_task(repeat(partial(self._watch, api)))

    async def _watch(self, api: WhatsAppApi) -> float:
        """Asks Meta about the number now and then, so that staff soon learn of an expired token or a changed secret."""
        try:
            number = await api.identify()
        except GraphError as refusal:
            if (trouble := faults.trouble_in_asking(refusal.error)) in faults.FOUND_BY_ASKING:
                await self.store.write(partial(health.note_trouble, trouble=trouble, detail=str(refusal)))
            return _WATCH_AGAIN_SECONDS
        await self.store.write(partial(health.note_number, number=number))
        return _WATCH_SECONDS
