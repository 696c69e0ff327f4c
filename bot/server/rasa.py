"""Runs the server of `loket rasa-actions`."""

import signal
import socket
from contextlib import suppress

import uvicorn

from bot.answering.live_base import LiveBase
from bot.channels.rasa.server import create_app
from bot.server.logs import start_logging
from bot.server.process import address_of
from bot.settings import Settings
from knowledge_base.storage.database import Database


def run(settings: Settings, database: Database, listener: socket.socket) -> None:
    """Loads the base, and serves the Rasa action until a signal stops it."""
    start_logging()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the database closes on either signal
    with suppress(KeyboardInterrupt), LiveBase.open(settings, database).watching() as live_base:
        live_base.warm_up()
        print(f"Loket is at {address_of(listener)}/webhook", flush=True)
        uvicorn.Server(uvicorn.Config(create_app(live_base), log_config=None, access_log=False)).run([listener])
