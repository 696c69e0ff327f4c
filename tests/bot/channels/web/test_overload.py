import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import httpx

from bot.channels.web.limits import MOST_IN_LINE
from bot.conversation import turn
from bot.server.process import listen
from knowledge_base.chats.chat_log import recent_exchanges
from tests.support.admin import serving


def test_a_full_line_says_busy_at_once_and_loses_no_question_that_it_took(live_base, monkeypatch):
    go_on, respond = threading.Event(), turn.respond
    monkeypatch.setattr(turn, "respond", lambda *arguments: go_on.wait(30) and respond(*arguments))
    limits, crowd = httpx.Limits(max_connections=None), MOST_IN_LINE + 3
    with (
        serving(live_base) as url,
        httpx.Client(base_url=url, limits=limits, timeout=30) as client,
        ThreadPoolExecutor(crowd) as pool,
    ):
        asked = [pool.submit(client.post, "/api/ask", json={"text": "cara isi krs"}) for _ in range(crowd)]
        first = [done.result() for done in islice(as_completed(asked), 3)]
        pages = [client.get(path).status_code for path in ("/", "/readyz", "/admin/masuk")]
        in_danger = client.post("/api/ask", json={"text": "teman saya pingsan"})
        go_on.set()
        codes = [one.result().status_code for one in asked]
        later = client.post("/api/ask", json={"text": "cara isi krs"})
    assert [(one.status_code, one.headers["Retry-After"]) for one in first] == [(503, "1")] * 3
    assert in_danger.json()["urgent"]
    assert "busy" in first[0].json()["error"]
    assert (pages, codes.count(200), later.status_code) == ([200] * 3, MOST_IN_LINE, 200)
    with live_base.database.read() as transaction:
        assert len(recent_exchanges(transaction, limit=2 * crowd)) == MOST_IN_LINE + 1


def test_a_response_is_sent_without_waiting_for_an_acknowledgement():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
