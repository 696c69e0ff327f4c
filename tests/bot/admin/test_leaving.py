import asyncio

from bot.admin.request import SESSION_COOKIE
from tests.support.admin import app_for, session_for


def test_leaving_a_page_while_it_posts_is_no_server_error(live_base):
    cookie = f"{SESSION_COOKIE}={session_for(live_base.database, 'editor')}".encode()
    headers = [(b"cookie", cookie), (b"content-type", b"application/x-www-form-urlencoded"), (b"content-length", b"9")]
    scope = {"type": "http", "method": "POST", "path": "/admin/entri/pratinjau", "query_string": b""}
    sent = []

    async def receive():
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    asyncio.run(app_for(live_base)(scope | {"headers": headers}, receive, send))
    assert sent[0]["status"] == 400
