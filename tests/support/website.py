"""A website on loopback, whose pages a test can change."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = {"Content-Type": "text/html"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        served = self.server.pages.get(self.path, (404, {}))
        status, headers, *body = served if isinstance(served, tuple) else (200, HTML, served)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(b"".join(one.encode() if isinstance(one, str) else one for one in body))

    def log_message(self, *_):
        pass


@contextmanager
def website(pages):
    """`pages` gives each path's HTML, or its status, headers and body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.requests, server.url = pages, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def page(text, *links):
    return f"<nav>{''.join(f'<a href={link}>x</a>' for link in links)}</nav><p>{text}</p>"
