"""The real `loket serve` or `loket demo`, in a process of its own."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LOKET = Path(sys.executable).with_name("loket")


class Server:
    def __init__(self, data_folder, command="serve", port=0, **variables):
        self._arguments = [LOKET, command, "--port", str(port)]
        # A token stored in the base must not reach Telegram either: without a stand-in, it gets a closed port.
        defaults = {"LOKET_DATA": str(data_folder), "LOKET_TELEGRAM_API_URL": "http://127.0.0.1:9"}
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
