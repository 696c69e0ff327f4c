"""What the stand-ins for Telegram and WhatsApp share: a server on loopback, and a thread that calls the webhook."""

import threading
from http.server import ThreadingHTTPServer


class QuietServer(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A killed bot leaves broken connections."""


class StandInServer:
    """A subclass starts it on entering. Its `_push_to_webhook` runs for as long as `_open` is true."""

    def __init__(self):
        self._changed, self._open = threading.Condition(), True

    def _start(self, handler):
        self._server = QuietServer(("127.0.0.1", 0), handler)
        self._server.stand_in, self.url = self, f"http://127.0.0.1:{self._server.server_port}"
        serve = threading.Thread(target=self._server.serve_forever, args=[0.05])
        self._threads = [serve, threading.Thread(target=self._push_to_webhook)]
        for thread in self._threads:
            thread.start()

    def __exit__(self, *_):
        with self._changed:
            self._open = False
            self._changed.notify_all()
        self._server.shutdown()
        self._server.server_close()
        for thread in self._threads:
            thread.join()
