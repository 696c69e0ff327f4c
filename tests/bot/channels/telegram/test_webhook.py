import asyncio
from contextlib import closing

import httpx
import pytest

from bot.channels.background import Store
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.status import ConnectionState, health
from bot.channels.telegram.webhook import PATH, SECRET_HEADER
from bot.channels.whatsapp.channel import WhatsAppChannel
from bot.server.app import create_app
from bot.settings import Settings, load_settings
from knowledge_base.errors import LoketError
from tests.support.server import wait_until
from tests.support.telegram import TOKEN

UPDATE = b'{"update_id": 1, "message": {"chat": {"id": 5}}}'


def test_webhook_needs_its_secret_and_stores_an_update_once(small_base, telegram):
    async def post_all(channel, requests):
        transport = httpx.ASGITransport(
            create_app(small_base, channel, WhatsAppChannel(channel.settings, small_base, store))
        )
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return [(await client.post(PATH, content=body, headers=headers)).status_code for body, headers in requests]

    def stored():
        with small_base.database.read() as transaction:
            return health(transaction).unanswered

    with closing(Store(small_base.database)) as store:
        settings = Settings(telegram_api_url=telegram.url, telegram_webhook_url="https://loket.example")
        channel = TelegramChannel(settings, small_base, store, TOKEN)
        right = {SECRET_HEADER: channel.webhook_secret(TOKEN)}
        refused = [(UPDATE, {}), (UPDATE, {SECRET_HEADER: "é".encode()}), (b"[]", right), (b" " * 2_000_000, right)]
        assert (asyncio.run(post_all(channel, refused)), stored()) == ([403, 403, 400, 413], 0)
        assert (asyncio.run(post_all(channel, [(UPDATE, right)] * 2)), stored()) == ([200, 200], 1)
        assert asyncio.run(post_all(TelegramChannel(Settings(), small_base, store, TOKEN), [(UPDATE, right)])) == [404]


def test_webhook_that_telegram_refuses_shows_in_the_health(channel, database):
    def current():
        with database.read() as transaction:
            return health(transaction)

    with channel(telegram_token=TOKEN, telegram_webhook_url="http://loket.example"):
        wait_until(lambda: current().state is ConnectionState.WEBHOOK_FAILING)
        assert "https" in current().detail.lower()


@pytest.mark.parametrize(
    ("name", "value"), [("WEBHOOK_SECRET", "dua kata"), ("WEBHOOK_URL", "loket.example"), ("API_URL", "127.0.0.1:8081")]
)
def test_bad_setting_is_named_and_not_shown(monkeypatch, name, value):
    monkeypatch.setenv(f"LOKET_TELEGRAM_{name}", value)
    with pytest.raises(LoketError, match=f"LOKET_TELEGRAM_{name} is not valid") as refused:
        load_settings()
    assert value not in str(refused.value)
