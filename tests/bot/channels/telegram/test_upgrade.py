"""What was queued or open when the first release stopped is dealt with by this one."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from bot.channels.telegram.drawing import Call, destination, draw
from bot.office.clock import now
from bot.tickets.group import staff_group
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.storage.database import Database
from knowledge_base.tickets import threads
from tests.support.released import FOLDER, released_database
from tests.support.server import Server, wait_until
from tests.support.telegram import BOT, Sent, chat_of
from tests.support.telegram_people import Person
from tests.support.telegram_soak import drained

GROUP = -1_000_000_000_001


def queued_calls(kind, scratch):
    """The calls that the release would have made, in order."""
    (plain := scratch / "plain.db").write_bytes(gzip.decompress((FOLDER / f"{kind}-backup.db.gz").read_bytes()))
    with closing(sqlite3.connect(plain)) as connection:
        rows = connection.execute("SELECT lane, method, content FROM outbox ORDER BY id").fetchall()
    chat = {lane: {} if lane.startswith("tap:") else {"chat_id": int(lane)} for lane, _, _ in rows}
    return [Call(method, chat[lane] | json.loads(content)) for lane, method, content in rows]


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_queued_messages_are_drawn_as_the_very_same_calls(kind, request, data_folder, tmp_path):
    cluster, drawn = request.getfixturevalue("postgres") if kind == "postgres" else None, {}
    with (
        released_database(data_folder, cluster) as url,
        closing(Database.open(url)) as database,
        database.write() as transaction,
    ):
        assert staff_group(transaction).address == Address("telegram", str(GROUP), 3)
        while claimed := outbox.claim(transaction, "telegram", now(), per_second=99):
            for one in claimed:
                drawn[one.id] = draw(one.address, one.message)
                if attachment := one.message.attachment:
                    drawn[one.id].append(Call("attachment", destination(one.address) | {"attachment": attachment}))
                outbox.remove(transaction, one.id)
                outbox.rest(transaction, one.address, now(), 0)
    assert [call for id in sorted(drawn) for call in drawn[id]] == queued_calls(kind, tmp_path)


def test_server_empties_the_releases_queues_and_its_open_ticket_gets_a_reply(data_folder, telegram):
    with released_database(data_folder) as url, closing(Database.open(url)) as database:
        telegram.recall(range(1000, 1100))
        with Server(data_folder, **telegram.variables) as server:
            wait_until(lambda: drained(database))
            card = {"message_id": 1, "date": int(now().timestamp()), "chat": chat_of(GROUP), "text": "Tiket #4 · "}
            card["from"] = BOT
            Person(telegram, "Budi", group=GROUP, topic=3).write("Sudah beres.", Sent(0, "", {}, card, True))
            wait_until(lambda: any("Sudah beres." in sent.text for sent in telegram.sent[5_000_000_005]))
            assert "Traceback" not in server.output
            assert "Gave up" not in server.output


def test_reply_that_the_release_could_not_deliver_no_longer_counts_as_an_answer(data_folder):
    with released_database(data_folder) as url:
        with closing(sqlite3.connect(data_folder / "loket.db")) as connection, connection:
            text = "Balasan tidak sampai ke mahasiswa. Mungkin ia memblokir bot ini. (Forbidden: blocked)"
            add = "INSERT INTO ticket_notes (ticket, at, from_staff, author, text) VALUES (2, '2027-01-02', 1, ?, ?)"
            connection.execute(add, ["Loket", text])
        with closing(Database.open(url)) as database, database.read() as transaction:
            assert threads.notes_of(transaction, 2)[-1].undelivered == "Forbidden: blocked"
            assert [bool(threads.find_ticket(transaction, id).answered) for id in (1, 2)] == [True, False]
