"""The real `loket serve` or `loket demo`, in a process of its own."""

import atexit
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

LOKET = Path(sys.executable).with_name("loket")


class _NoTelegram(BaseHTTPRequestHandler):
    """Having no methods, it answers every request with 501."""

    def log_message(self, *_):
        pass


@cache
def no_telegram():
    """The address of a stand-in that refuses everything, so that a stored token never leaves this machine."""
    server = HTTPServer(("127.0.0.1", 0), _NoTelegram)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    atexit.register(server.server_close)
    return f"http://127.0.0.1:{server.server_port}"


class Server:
    def __init__(self, data_folder, command="serve", port=0, **variables):
        self._arguments = [LOKET, command, "--port", str(port)]
        defaults = {"LOKET_DATA": str(data_folder), "LOKET_TELEGRAM_API_URL": no_telegram()}
        defaults |= {"LOKET_WHATSAPP_API_URL": no_telegram()}
        self._environment = os.environ | defaults | variables

    def __enter__(self):
        descriptor, self._log = tempfile.mkstemp()
        self.process = subprocess.Popen(self._arguments, env=self._environment, stdout=descriptor, stderr=descriptor)
        os.close(descriptor)
        try:
            wait_until(lambda: "Loket is at" in self.output or self.process.poll() is not None, seconds=600)
        except BaseException:
            self.__exit__()
            raise
        address = re.search(r"Loket is at (\S+)/", self.output)
        self.url = address and address[1]
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        Path(self._log).unlink()

    @property
    def output(self):
        return Path(self._log).read_text()


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result
