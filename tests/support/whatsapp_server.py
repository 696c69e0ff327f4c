"""The web application and the chat services in a thread of this process, so that they share its models."""

import asyncio
import socket
import threading
from contextlib import closing, contextmanager
from functools import partial

import uvicorn

from bot.channels.background import Store
from bot.channels.files import fetch_file
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.whatsapp.channel import WhatsAppChannel
from bot.server.app import create_app
from bot.settings import Settings
from tests.support.server import wait_until
from tests.support.telegram_soak import drained


@contextmanager
def chat_server(live_base, meta, **chosen):
    """Gives the server's address, to which the stand-in posts. Telegram runs too, once it has a token."""
    settings = Settings(**(meta.settings | chosen))
    with closing(Store(live_base.database)) as store, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        fetch = partial(fetch_file, settings, live_base.database)
        channels = (
            TelegramChannel(settings, live_base, store, fetch=fetch),
            WhatsAppChannel(settings, live_base, store, fetch),
        )
        server = uvicorn.Server(uvicorn.Config(create_app(live_base, *channels), log_config=None, ws="none"))

        async def serve():
            running = [asyncio.create_task(channel.run()) for channel in channels]
            await server.serve([listener])
            for task in running:
                task.cancel()
            await asyncio.wait(running)

        thread = threading.Thread(target=asyncio.run, args=[serve()])
        thread.start()
        try:
            wait_until(lambda: server.started)
            meta.proxied_to = [f"http://127.0.0.1:{listener.getsockname()[1]}"]
            yield meta.proxied_to[0]
        finally:
            meta.proxied_to, server.should_exit = [], True
            thread.join()


def settle(meta, database):
    """Waits until nothing is on its way in either direction, twice over, since each queue feeds the other."""
    wait_until(lambda: all(not meta.pending and drained(database, "whatsapp") and not meta.pending for _ in range(2)))
