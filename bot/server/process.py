"""The serving process: the web application and every channel that runs beside it."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from importlib.metadata import version

import uvicorn

from bot.answering.live_base import LiveBase
from bot.channels.background import Store, exit_after
from bot.channels.files import fetch_file
from bot.channels.telegram.api import check_token
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.whatsapp.account import fixed_account
from bot.channels.whatsapp.channel import WhatsAppChannel
from bot.server.app import create_app
from bot.server.backups import keep_backed_up
from bot.server.logs import start_logging
from bot.server.recrawling import keep_crawling
from bot.server.rushes import keep_watching_for_rushes
from bot.server.tuning import keep_tuned
from bot.server.upkeep import keep_up
from bot.settings import Settings
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database

logger = logging.getLogger(__name__)

_STOP_SECONDS = 10  # for requests in hand; a client that never finishes its own must not hold up a stop
_EXIT_SECONDS = 6  # after those, for everything else; sends in flight get five


def listen(host: str, port: int) -> socket.socket:
    """Opens the port.

    Call it before anything is loaded or written, so that a port in use costs one line and no wait.
    """
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise LoketError(f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port.") from error
    # Connections inherit this. Without it, a response's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Gives the URL at which a socket listens."""
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(
    settings: Settings, database: Database, listener: socket.socket, prepare: Callable[[LiveBase], None] | None = None
) -> None:
    """Loads the base and serves until a signal stops it. `prepare` is called once the base is ready."""
    gc.freeze()  # or each full collection would stop every thread for 0.1 s, to look through the imported modules
    start_logging()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt):
        if settings.whatsapp:
            fixed_account(settings)  # refuses one that is half set
        with database.read() as transaction:
            is_copy = not may_use_chat_services(transaction)
        if is_copy:
            logger.warning("This is a restored copy, and stays off Telegram and WhatsApp until `loket telegram on`.")
        elif settings.telegram and settings.telegram_token:  # before the models load, so that a wrong one costs no wait
            token = settings.telegram_token.get_secret_value()
            asyncio.run(check_token(token, settings.telegram_api_url, name="LOKET_TELEGRAM_TOKEN"))
        logger.info("Loket %s is loading its models and the database %s", version("loket"), database.name)
        with LiveBase.open(settings, database).watching() as live_base, closing(Store(database)) as store:
            live_base.warm_up()
            if prepare:
                prepare(live_base)
            asyncio.run(_serve(settings, live_base, store, listener))
        logger.info("Stopped")


async def _serve(settings: Settings, live_base: LiveBase, store: Store, listener: socket.socket) -> None:
    fetch = partial(fetch_file, settings, live_base.database)
    telegram = TelegramChannel(settings, live_base, store, fetch=fetch)
    whatsapp = WhatsAppChannel(settings, live_base, store, fetch)
    app, proxies = create_app(live_base, telegram, whatsapp), settings.trusted_proxies
    config = uvicorn.Config(
        app, log_config=None, access_log=False, forwarded_allow_ips=proxies, timeout_graceful_shutdown=_STOP_SECONDS
    )
    server = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again, which would cut the channel off
        signal.signal(stop, server.handle_exit)
    async with asyncio.TaskGroup() as tasks:
        beside = [tasks.create_task(keep_up(store)), tasks.create_task(keep_backed_up(settings, live_base.database))]
        beside.append(tasks.create_task(keep_tuned(settings, live_base.database, live_base.builder.runtime)))
        beside.append(tasks.create_task(keep_crawling(live_base.database)))
        beside.append(tasks.create_task(keep_watching_for_rushes(live_base)))
        if settings.telegram:
            beside.append(tasks.create_task(telegram.run()))
        if settings.whatsapp:
            beside.append(tasks.create_task(whatsapp.run()))
        print(f"Loket is at {address_of(listener)}/", flush=True)
        await server.serve([listener])
        exit_after(_EXIT_SECONDS)
        for task in beside:
            task.cancel()
