"""The serving process: the web application and every channel that runs beside it."""

import asyncio
import logging
import os
import signal
import socket
import sys
from contextlib import suppress

import uvicorn

from bot.desk import Desk
from bot.settings import Settings
from bot.web.app import create_app
from knowledge_base.database import Database
from knowledge_base.errors import LoketError


def listen(host: str, port: int) -> socket.socket:
    """Taken before anything is loaded or written, so that a port in use costs one line and no wait."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise LoketError(f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port.") from error


def run(settings: Settings, database: Database, listener: socket.socket) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # uvicorn raises the signal again once it has stopped. As an exit, that lets everything else close too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt), Desk.open(settings, database).watching() as desk:
        desk.builder.runtime.models.warm_up()
        asyncio.run(_serve(desk, listener))


async def _serve(desk: Desk, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    server = uvicorn.Server(uvicorn.Config(create_app(desk), log_config=None, access_log=False))
    print(f"Loket is at http://{f'[{host}]' if ':' in host else host}:{port}/", flush=True)
    await server.serve([listener])
