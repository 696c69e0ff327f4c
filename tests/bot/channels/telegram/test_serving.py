"""The real `loket serve`, against the stand-in."""

import signal

import httpx

from bot.sample.demo import load_sample
from knowledge_base.chats.chat_log import recent_exchanges
from tests.support.server import Server
from tests.support.telegram import TOKEN, StandIn
from tests.support.telegram_people import Person


def test_student_gets_an_answer_an_excerpt_and_an_i_dont_know_and_each_is_logged(database, data_folder):
    load_sample(database)
    questions = ["kak biaya pendaftarannya brp ya?", "apa gejala covid?", "resep rendang"]
    with StandIn(speed=10) as telegram, Server(data_folder, **telegram.variables) as server:
        student = Person(telegram)
        for question in questions:
            student.write(question)
        replies = [student.read().text for _ in questions]
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.output
        assert TOKEN not in server.output
    with database.read() as transaction:
        log = recent_exchanges(transaction)[::-1]
    assert ["Rp" in replies[0], "Kutipan" in replies[1], "tidak tahu" in replies[2]] == [True] * 3
    assert [(row.channel, row.outcome) for row in log] == [
        ("telegram", one) for one in ("answer", "article", "unknown")
    ]
    assert log[0].evidence["candidates"][0]["id"] == "biaya-pendaftaran"
    assert all(row.ms > 0 and str(student.chat) not in repr(row) for row in log)
    assert (telegram.pending, telegram.violations) == ([], [])


def test_server_with_telegram_off_leaves_the_bots_messages_alone(database, data_folder):
    with StandIn() as telegram:
        called = []
        telegram.mishap = lambda method, request: called.append(method)
        Person(telegram).write("halo")
        with Server(data_folder, **telegram.variables, LOKET_TELEGRAM="false") as server:
            assert httpx.get(f"{server.url}/readyz").status_code == 200
        assert (len(telegram.pending), called) == (1, [])


def test_wrong_token_gets_one_line(database, data_folder):
    token = "123456:salah"
    with StandIn() as telegram, Server(data_folder, **telegram.variables | {"LOKET_TELEGRAM_TOKEN": token}) as server:
        assert server.process.wait(10) == 1
        (line,) = server.output.splitlines()
    assert "LOKET_TELEGRAM_TOKEN" in line
    assert token not in line
