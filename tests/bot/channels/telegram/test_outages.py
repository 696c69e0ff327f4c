import asyncio
from contextlib import closing
from datetime import timedelta

from bot.channels.background import Store
from bot.channels.delivery import sending
from bot.channels.delivery.files import fetch_nothing
from bot.channels.telegram.api import TelegramApi
from bot.channels.telegram.courier import TelegramCourier
from bot.office.clock import now
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.markup import Span
from tests.support.telegram import TOKEN

LEASE = timedelta(seconds=0.6)


def test_what_another_replica_sent_during_an_outage_is_not_sent_again(database, telegram, monkeypatch):
    for module in (sending, outbox):
        monkeypatch.setattr(module, "LEASE", LEASE)
    monkeypatch.setattr(sending, "LOOK_SECONDS", 0.05)
    with database.write() as transaction:
        for text in ("theirs", "next"):
            outbox.enqueue(transaction, Address("telegram", "1"), Message((Span(text),)))
        (theirs,) = outbox.claim(transaction, "telegram", now(), per_second=30)

    async def run(store):
        api = TelegramApi(TOKEN, telegram.url)
        courier = TelegramCourier(api, store, telegram.speed, fetch_nothing)
        sender = asyncio.create_task(sending.Sender("telegram", courier, store, asyncio.Event()).run())
        with database.write_alone():  # for longer than the other's claim lasts
            await asyncio.sleep(LEASE.total_seconds() + 0.1)
        await asyncio.sleep(0.1)
        with database.write() as transaction:
            outbox.remove(transaction, theirs.id)
        async with asyncio.timeout(10):
            while not telegram.sent[1]:
                await asyncio.sleep(0.02)
        sender.cancel()
        await asyncio.wait([sender])
        await api.disconnect()

    with closing(Store(database)) as store:
        asyncio.run(run(store))
    assert telegram.sent[1][0].text == "next"
