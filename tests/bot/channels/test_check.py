"""`loket check`, with each kind of fault."""

import time

import pytest

from bot.channels.telegram.status import ConnectionState, report
from bot.channels.web.website import ORIGINS
from bot.channels.whatsapp import health
from bot.channels.whatsapp.faults import Trouble
from bot.channels.whatsapp.routes import PATH
from bot.tickets.group import store_group
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.delivery.permission import forbid_chat_services
from knowledge_base.records import Preference
from tests.support import whatsapp
from tests.support.admin import serving
from tests.support.server import no_telegram
from tests.support.telegram import TOKEN
from tests.support.whatsapp_server import chat_server

PAYMENT = {"error_code": 141006, "error_description": "Payment method error.", "possible_solution": "Add one."}


@pytest.fixture
def faults(loket):
    """Runs the command, and gives the lines that name a fault."""

    def run(variables, *arguments):
        result = loket("check", *arguments, **variables)
        found = [line.removeprefix("  FAULT   ") for line in result.output.splitlines() if line.startswith("  FAULT")]
        assert result.exit_code == bool(found), result.output
        assert not any(
            one in result.output for one in (TOKEN, whatsapp.TOKEN, whatsapp.APP_SECRET, whatsapp.VERIFY_TOKEN)
        )
        return "\n".join(found)

    return run


def test_channel_that_is_not_set_up_is_no_fault(loket):
    result = loket("check")
    assert (result.exit_code, result.output.count("off     It has no token.")) == (0, 2)


def test_each_fault_of_the_web_chat_is_named_with_its_remedy(small_base, faults, loket, database, monkeypatch):
    assert "was not tried" in loket("check").output
    assert "LOKET_WEB_CHAT is false" in loket("check", LOKET_WEB_CHAT="false").output
    assert loket("check", "--url", "ftp://").exit_code == 2
    assert "does not answer as Loket does (HTTP 501)" in faults({}, "--url", no_telegram())
    with serving(small_base, web_chat=False) as url:
        assert "has the chat switched off. Restart" in faults({}, "--url", url)
    with serving(small_base) as url:
        assert "No site may show the chat button" in loket("check", "--url", f"{url}/admin/").output
        with editing(database, author="test", summary="test") as edit:
            edit.put(PREFERENCES, [Preference(id=ORIGINS, value="https://kampus.example")])
        assert "may be shown on https://kampus.example" in loket("check", "--url", url).output
        monkeypatch.setattr(
            "bot.server.headers._POLICY", "frame-ancestors 'self', default-src 'self'"
        )  # as a proxy may
        assert "The proxy changes which sites" in faults({}, "--url", url)
    with database.read() as transaction:
        assert recent_exchanges(transaction) == []


def test_each_fault_of_whatsapp_is_named_with_its_remedy(meta, faults, loket, database, monkeypatch):
    meta.callback = meta.proxied_to[0] + PATH
    healthy = loket("check", **meta.variables).output
    assert f"The webhook works at {meta.callback}." in healthy and "Could not check" not in healthy
    assert faults(meta.variables, "--url", meta.proxied_to[0]) == ""
    assert f"Meta posts to {meta.callback}. Enter" in faults(meta.variables, "--url", no_telegram())
    for name, value, expected in [
        ("TOKEN", "EAAexpired", Trouble.TOKEN.value.mend),
        ("PHONE_ID", "628111000200", Trouble.PERMISSION.value.mend),
        ("APP_SECRET", "another-secret", "The app secret is wrong"),
        ("APP_SECRET", "", "Set LOKET_WHATSAPP_APP_SECRET too."),
        ("VERIFY_TOKEN", "another", "refuses the verify token. Restart"),
        ("API_URL", no_telegram(), Trouble.UNREACHABLE.value.mend),
    ]:
        assert expected in faults(meta.variables | {f"LOKET_WHATSAPP_{name}": value})
    for name, value, expected in [
        ("expires_at", int(time.time()) + 3600, "The token expires at"),
        ("is_registered", False, Trouble.REGISTRATION.value.mend),
        ("blocked_by", PAYMENT, "Meta blocks sending: Payment method error. Add one."),
        ("callback", no_telegram() + PATH, "does not answer as Loket does (HTTP 501)"),
        ("callback", None, "Meta posts no messages."),
        ("fields", ["account_update"], "Meta posts no messages."),
        ("is_subscribed", False, "The app is not subscribed"),
        ("templates", {"loket_balasan_tiket_lama": "APPROVED"}, "loket_balasan_tiket is missing"),
        ("templates", {"loket_balasan_tiket": "REJECTED"}, "loket_balasan_tiket is rejected"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(meta, name, value)
            (line,) = faults(meta.variables).splitlines()
        assert expected in line
    with database.write() as transaction:
        health.note_trouble(transaction, Trouble.PAYMENT, "131042", is_late=True)
    assert Trouble.PAYMENT.value.mend in faults(meta.variables)
    with database.write() as transaction:
        forbid_chat_services(transaction)
    assert "restored copy" in faults(meta.variables)
    assert not meta.sent


def test_each_fault_of_telegram_is_named_with_its_remedy(telegram, faults, database):
    assert faults(telegram.variables) == ""
    assert "@BotFather" in faults(telegram.variables | {"LOKET_TELEGRAM_TOKEN": "1:wrong"})
    assert "out of reach" in faults(telegram.variables | {"LOKET_TELEGRAM_API_URL": no_telegram()})
    elsewhere = telegram.variables | {"LOKET_TELEGRAM_WEBHOOK_URL": no_telegram()}
    assert "Telegram has no webhook" in faults(elsewhere) and "does not answer as Loket does" in faults(elsewhere)
    telegram.webhook = {"url": f"{no_telegram()}/its-secret"}
    assert faults(telegram.variables).startswith("Telegram posts updates to 127.0.0.1, but Loket polls")
    telegram.webhook = None
    with database.write() as transaction:
        report(transaction, ConnectionState.CONFLICT, "", "bot")
        store_group(transaction, None, lost="the bot was removed")
    conflict, group = faults(telegram.variables).splitlines()
    assert "another program" in conflict and "the bot was removed" in group
    assert telegram.violations == []


def test_telegrams_webhook_is_tried_with_its_secret(small_base, telegram, loket, monkeypatch):
    monkeypatch.setattr(telegram, "_setWebhook", lambda **_: True)  # the one below stays, as it is on loopback
    chosen = {
        "telegram_token": TOKEN,
        "telegram_api_url": telegram.url,
        "telegram_webhook_url": "https://loket.example",
    }
    with whatsapp.StandIn() as meta, chat_server(small_base, meta, **chosen) as url:
        telegram.webhook = {"url": f"{url}/telegram/webhook"}
        variables = telegram.variables | {"LOKET_TELEGRAM_WEBHOOK_URL": url}
        assert "The webhook takes Loket's secret." in loket("check", **variables).output
        assert "refuses the webhook's secret" in loket("check", **variables, LOKET_TELEGRAM_WEBHOOK_SECRET="x").output
        telegram.webhook_error = {"last_error_date": int(time.time()), "last_error_message": "SSL error"}
        telegram.push("message", {"chat": {"id": 5}})
        assert "(SSL error). Check the certificate" in loket("check", **variables).output
