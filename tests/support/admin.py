"""The admin site with somebody logged in: in this process as a client, or on a real port for a browser."""

import socket
import threading
from contextlib import contextmanager
from functools import cache

import uvicorn
from bs4 import BeautifulSoup
from fastapi.routing import iter_route_contexts
from starlette.testclient import TestClient

from bot.admin.app import ROUTERS
from bot.admin.request import SESSION_COOKIE, csrf_token
from bot.channels.background import Store
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.whatsapp.channel import WhatsAppChannel
from bot.server.app import create_app
from bot.settings import Settings
from knowledge_base.accounts import accounts
from knowledge_base.accounts.accounts import AccountRole, TokenKind
from knowledge_base.accounts.passwords import hash_password
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from tests.support.server import no_telegram, wait_until

PASSWORD = "kopi tubruk pagi hari"
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}


@cache
def _password_hash():
    return hash_password(PASSWORD, username="")


def account_for(database, role, username=None):
    """Named after its role unless told otherwise, and made on first use."""
    username = username or str(role)
    with database.write() as transaction:
        if not (account := accounts.find_account(transaction, username)):
            account = accounts.add_account(transaction, username, "", AccountRole(role))
            accounts.set_password(transaction, account, _password_hash())
    return account


def session_for(database, role, username=None):
    account = account_for(database, role, username)
    with database.write() as transaction:
        return accounts.issue_token(transaction, account, TokenKind.SESSION)


def app_for(live_base, **settings):
    """Each chat service's address is a server of ours that refuses everything, unless a test gives its stand-in's."""
    chosen = Settings(**{"telegram_api_url": no_telegram(), "whatsapp_api_url": no_telegram(), **settings})
    store = Store(live_base.database)
    return create_app(live_base, TelegramChannel(chosen, live_base, store), WhatsAppChannel(chosen, live_base, store))


class Client(TestClient):
    """Follows redirects, and sends the CSRF token with `submit`."""

    def submit(self, path, data=None, **options):
        token = csrf_token(self.cookies.get(SESSION_COOKIE))
        return self.post(path, data={"csrf": token, **(data or {})}, **options)

    def read(self, path, **query):
        return soup(self.get(path, params=query or None).raise_for_status())


def client_for(live_base, role=None, username=None, *, app=None):
    """With no role, nobody is logged in."""
    client = Client(app or app_for(live_base), base_url="http://loket.test")
    if role:
        client.cookies.set(SESSION_COOKIE, session_for(live_base.database, role, username), "loket.test", "/admin")
    return client


def routes(method):
    return [one.path for router in ROUTERS for one in iter_route_contexts(router.routes) if method in one.methods]


def every_page(database):
    """The address of each page, and of one record's page of each kind. Ticket 1 should exist."""
    with database.read() as transaction:
        entry, article = ENTRIES.all(transaction)[0], ARTICLES.all(transaction)[0]
    no_pages = ("/ekspor", "/templat", ".css", "/ubah", "/penerima", "/pratinjau", "/masuk", "/pengaturan")
    paths = [path for path in routes("GET") if "{" not in path and not path.endswith(no_pages)]
    paths += ["/tiket/1", "/riwayat/1", "/cari?q=biaya", "/coba?q=biaya+wisuda"]
    return [f"/admin{path}" for path in [*paths, f"/entri/ubah?id={entry.id}", f"/artikel/ubah?id={article.id}"]]


def soup(response):
    return BeautifulSoup(response.text, "lxml")


def words(response):
    """What the main part of a page says."""
    return " ".join(soup(response).main.get_text(" ").split())


@contextmanager
def serving(live_base, **settings):
    """The site's address on loopback. It runs in a thread, so it shares this process's models."""
    server = uvicorn.Server(uvicorn.Config(app_for(live_base, **settings), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener, live_base.watching():
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def page_for(browser, url, database, role=None, viewport=LAPTOP):
    """A browser page that takes paths. A script's error, or anything that the security policy blocks, fails."""
    with browser.new_context(base_url=url, viewport=viewport, locale="id-ID") as context:
        if role:
            cookie = {"name": SESSION_COOKIE, "value": session_for(database, role)}
            context.add_cookies([cookie | {"domain": "127.0.0.1", "path": "/admin"}])
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
        assert not faults
