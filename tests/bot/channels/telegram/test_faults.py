"""Nothing that goes wrong for one update, chat or connection stops the others."""

import asyncio
import logging
import threading
import time
from pathlib import Path

import httpx
import pytest

from bot.channels.logs import RedactingFormatter
from bot.channels.telegram.api import check_token
from bot.channels.telegram.status import ConnectionState, health, store_token
from bot.conversation import speaker, turn
from bot.office.texts import Texts
from bot.sample.demo import demo_settings
from bot.settings import Settings
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.delivery.permission import forbid_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage import leases
from knowledge_base.storage.database import DatabaseUnavailable
from tests.support.server import wait_until
from tests.support.telegram import TOKEN, Refusal, Silence
from tests.support.telegram_people import Person

CHESS = "Kapan latihan catur?"


def state(database):
    with database.read() as transaction:
        return health(transaction).state


def logged(database):
    with database.read() as transaction:
        return [exchange.question for exchange in reversed(recent_exchanges(transaction))]


def test_slow_searches_hold_up_only_their_own_chats(channel, telegram, monkeypatch):
    go_on, respond = threading.Event(), turn.respond

    def slowly(cascade, message, previous):
        assert message.text != "resep rendang" or go_on.wait(20)
        return respond(cascade, message, previous)

    monkeypatch.setattr(turn, "respond", slowly)
    with channel(telegram_token=TOKEN):
        waiting = [Person(telegram) for _ in range(10)]
        for student in waiting:
            student.write("resep rendang"), student.write(CHESS)
        assert "catur" in Person(telegram).ask(CHESS).text
        assert not any(student.unread for student in waiting)
        go_on.set()
        assert all("tidak tahu" in student.read().text and "catur" in student.read().text for student in waiting)


def test_update_that_raises_or_is_malformed_gets_an_apology_and_leaves_no_half(
    channel, telegram, database, monkeypatch
):
    draw = speaker.reply_message

    def failing(part, *given, **options):
        return 1 / 0 if part.id == "renang" else draw(part, *given, **options)

    monkeypatch.setattr(speaker, "reply_message", failing)
    with channel(telegram_token=TOKEN):
        student = Person(telegram)
        telegram.push("kind_from_the_future", {"x": 1}), telegram.push("message", {"chat": "?"})
        student.write("Kapan latihan renang?"), student.write(CHESS, date="kemarin"), student.write(f"{CHESS}\0")
        assert [student.read().text for _ in range(3)] == [
            Texts.failure,
            Texts.failure,
            "Klub catur berlatih tiap Sabtu.",
        ]
    assert logged(database) == [CHESS]


def test_update_waits_while_the_database_is_away(channel, telegram, monkeypatch):
    failures, respond = [DatabaseUnavailable("The disk is full.")], turn.respond

    def failing_once(*given):
        if failures:
            raise failures.pop()
        return respond(*given)

    monkeypatch.setattr(turn, "respond", failing_once)
    monkeypatch.setattr("knowledge_base.delivery.inbox.LEASE", leases.LEASE / 10)
    with channel(telegram_token=TOKEN):
        assert "catur" in Person(telegram).ask(CHESS).text


def test_it_starts_while_telegram_is_down_and_outlasts_a_second_poller(channel, telegram, database):
    def down(method, request):
        raise Silence

    telegram.mishap = down
    assert asyncio.run(check_token(TOKEN, telegram.url)) is None
    with channel(telegram_token=TOKEN):
        wait_until(lambda: state(database) is ConnectionState.UNREACHABLE)
        telegram.mishap = lambda method, request: None
        assert "catur" in Person(telegram).ask(CHESS).text
        while state(database) is not ConnectionState.CONFLICT:
            httpx.post(f"{telegram.url}/bot{TOKEN}/getUpdates", trust_env=False, verify=False)
        assert "catur" in Person(telegram).ask(CHESS).text
        wait_until(lambda: state(database) is ConnectionState.WORKING)
    assert state(database) is ConnectionState.OFF


def test_permanent_error_costs_one_message_and_retry_after_delays_one_chat(channel, telegram):
    student = Person(telegram)
    refusals = [Refusal(429, "Too Many Requests", retry_after=1), Refusal(400, "Bad Request: no")]

    def refuse(method, request):
        if request.get("chat_id") == student.chat and refusals:
            raise refusals.pop()

    telegram.mishap = refuse
    with channel(telegram_token=TOKEN):
        student.write(CHESS), student.write("Kapan latihan renang?")
        wait_until(lambda: not refusals)
        assert "catur" in Person(telegram).ask(CHESS).text
        assert "renang" in student.read().text
    assert telegram.violations == []


def test_update_numbers_may_start_again_lower(channel, telegram, monkeypatch):
    monkeypatch.setattr("bot.channels.telegram.receiving._POLL_SECONDS", 0)
    offsets = []
    with channel(telegram_token=TOKEN):
        Person(telegram).ask(CHESS)
        telegram.mishap = lambda method, request: offsets.append(request.get("offset"))
        wait_until(lambda: offsets[-2:] == [None, None])
        telegram.numbers = iter(range(10, 100))
        assert "catur" in Person(telegram).ask(CHESS).text


def test_two_servers_on_one_database_answer_each_update_once_and_in_order(channel, telegram, database):
    clubs = ["catur", "renang", "teater", "futsal"]
    with channel(telegram_token=TOKEN), channel(telegram_token=TOKEN):
        students = [Person(telegram) for _ in range(10)]
        for club in clubs:
            for student in students:
                student.write(f"Kapan latihan {club}?")
        assert all([student.read().text.split()[1] for _ in clubs] == clubs for student in students)
        assert state(database) is ConnectionState.WORKING
    assert (len(logged(database)), telegram.violations, any(student.unread for student in students)) == (40, [], False)


def test_stopping_lets_a_send_in_flight_finish(channel, telegram, database):
    sending = threading.Event()
    telegram.mishap = lambda method, request: method == "sendMessage" and (sending.set(), time.sleep(0.3))
    with channel(telegram_token=TOKEN):
        Person(telegram).write(CHESS)
        assert sending.wait(20)
    with database.read() as transaction:
        assert health(transaction).unsent == 0


def test_stored_token_starts_the_channel_with_no_restart(channel, telegram, database):
    with channel():
        for token, expected in [("123456:salah", ConnectionState.TOKEN_REFUSED), (TOKEN, ConnectionState.WORKING)]:
            with database.write() as transaction:
                store_token(transaction, token)
            wait_until(lambda expected=expected: state(database) is expected)
        assert "catur" in Person(telegram).ask(CHESS).text


def test_restored_copy_takes_no_message_until_it_is_turned_on(channel, telegram, database, loket):
    with database.write() as transaction:
        forbid_chat_services(transaction)
    called, student = [], Person(telegram)
    telegram.mishap = lambda method, request: called.append(method)
    with channel(telegram_token=TOKEN):
        student.write(CHESS)
        assert "restored copy" in loket("telegram", "status").output
        time.sleep(0.3)
        assert called == []
        loket("telegram", "on")
        assert "catur" in student.read().text


def test_demo_takes_no_token_from_anywhere():
    demo = demo_settings(Settings(telegram_token=TOKEN), Path())
    assert (Settings().telegram, demo.telegram, demo.telegram_token) == (True, False, None)


def test_token_is_in_no_error_and_no_log_line(telegram):
    with pytest.raises(LoketError, match="BotFather") as refused:
        asyncio.run(check_token("123456:dua kata/../x", telegram.url))
    assert "kata" not in str(refused.value)
    error = ValueError(f"POST /bot{TOKEN.replace(':', '%3A')}/getMe")
    record = logging.LogRecord("httpx", logging.ERROR, "", 0, "bot %s", (TOKEN,), (ValueError, error, None))
    assert RedactingFormatter().format(record) == "bot [secret]\nValueError: POST /bot[secret]/getMe"
