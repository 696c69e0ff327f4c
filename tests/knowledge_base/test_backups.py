import gzip
import os
import random
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, date, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from knowledge_base.backups import files, restoring, scratch
from knowledge_base.backups.making import back_up, is_backed_up
from knowledge_base.chats.chat_log import Exchange, base_secret, log_exchange, recent_exchanges
from knowledge_base.chats.retention import erase_student
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES, PREFERENCES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.delivery import inbox, outbox
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.delivery.permission import allow_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.records import Entry, Preference
from knowledge_base.storage.database import Database
from knowledge_base.storage.tables import entries, erasures, exchanges, metadata
from knowledge_base.tickets.threads import Ticket, add_ticket
from tests.support.bases import fill_every_table, rows_of

NOT_RESTORED = ("inbox", "outbox", "seen", "lanes", "floods", "leases", "windows", "ticket_receipts", "passes")
NOT_RESTORED += tuple(table.name for table in metadata.sorted_tables if not is_backed_up(table))


@pytest.fixture(params=["sqlite", "postgres"])
def other(request, tmp_path):
    """A second, empty base. With `database`, the two runs of the suite make all four pairs."""
    with ExitStack() as stack:
        url = f"sqlite:///{tmp_path}/other.db"
        if request.param == "postgres":
            # A copy of the migrated template would have the same secret as `database`, and so be the same base.
            url = stack.enter_context(request.getfixturevalue("postgres").database(migrated=False))
        yield stack.enter_context(closing(Database.open(url)))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "saved" / "backup.gz"


def restore(file, database, **options):
    with restoring.opened(file, file.parent) as backup:
        return restoring.restore(backup, database, file.parent, **options)


def answer(database, text, id="ukt"):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [Entry(id=id, phrasings=("Berapa UKT?",), answer=text)])
        edit.put(PREFERENCES, [Preference("answer", text)])


def ask(database, question="?", student="sari"):
    """The numbers given to an exchange and its ticket."""
    with database.write() as transaction:
        exchange = Exchange(channel="web", student=student, question=question, reply="", outcome="unknown")
        ticket = Ticket(student=student, channel="telegram", address="1", name="", opened=datetime.now(UTC))
        return log_exchange(transaction, exchange), add_ticket(transaction, ticket)


def test_every_row_of_every_table_comes_back_on_either_database(database, other, file):
    fill_every_table(database)
    with database.write() as transaction:
        transaction.execute(erasures.update().values(row="of a student who is not there"))
        transaction.execute(metadata.tables["outbox"].update().values(is_held=False))
    answer(other, "to be replaced")
    back_up(database, file)
    restore(file, other)
    with other.write() as transaction:
        allow_chat_services(transaction)
    expected = rows_of(database, without=("state", *NOT_RESTORED))
    assert all(expected.values())
    assert rows_of(other, without=("state", *NOT_RESTORED)) == expected
    assert not any(rows_of(other)[name] for name in NOT_RESTORED)
    with database.read() as theirs, other.read() as ours:
        assert base_secret(theirs) == base_secret(ours)


def test_restored_times_and_dates_can_be_looked_up_and_the_indexes_are_back(database, other, file):
    """SQLite compares them as text, so each must be spelt just as Loket would have written it."""
    fill_every_table(database)
    with database.write() as transaction:
        transaction.execute(erasures.delete())
        transaction.execute(exchanges.update().values(at=datetime(2027, 1, 4, tzinfo=UTC)))
    back_up(database, file)
    restore(file, other)
    with other.read() as transaction:
        assert transaction.execute(exchanges.select().where(exchanges.c.at == datetime(2027, 1, 4, tzinfo=UTC))).all()
        assert transaction.execute(entries.select().where(entries.c.valid_from == date(2027, 1, 31))).all()
        assert compare_metadata(MigrationContext.configure(transaction), metadata) == []


def test_no_number_is_given_out_twice_after_a_move(database, other, file):
    answer(database, "Rp1")
    assert [ask(database), ask(database, "a NUL \0", student="erased"), ask(database, "\0")][-1] == (3, 3)
    ask(database, student="erased")
    with database.write() as transaction:
        erase_student(transaction, "erased")
    back_up(database, file)
    restore(file, other)
    answer(other, "Rp2", id="new")
    assert ask(other) == (5, 5 + restoring.TICKETS_SKIPPED)
    assert [entry.id for entry in take_snapshot(other).entries] == ["ukt", "new"]


def test_going_back_reuses_no_number_or_revision_and_can_be_undone(database, file):
    answer(database, "Rp1")
    back_up(database, file)
    answer(database, "Rp2")
    ask(database)
    restored = restore(file, database)
    snapshot = take_snapshot(database)
    assert (snapshot.revision, snapshot.entries[0].answer, ask(database)) == (3, "Rp1", (2, 2))
    restore(restored.replaced, database)
    assert take_snapshot(database).entries[0].answer == "Rp2"


@pytest.mark.parametrize(("with_queues", "expected"), [(False, ["new"]), (True, ["new", "old"])])
def test_todays_queues_stay_and_the_backups_come_back_only_on_request(database, file, with_queues, expected):
    def queue(name):
        with database.write() as transaction:
            outbox.clear_chat(transaction, Address("telegram", "old"))
            for update in inbox.claim(transaction, "telegram", datetime.now(UTC), limit=9):
                inbox.finish(transaction, update.id)
            outbox.enqueue(transaction, Address("telegram", name), Message())
            inbox.receive(transaction, name, Address("telegram", name), {}, datetime.now(UTC))

    queue("old")
    back_up(database, file)
    queue("new")
    assert restore(file, database, with_queues=with_queues).queued == 2
    assert [[row.lane for row in rows_of(database)[name]] for name in ("inbox", "outbox")] == [expected] * 2


def test_backups_and_snapshots_made_during_edits_are_each_of_one_moment(database, file, monkeypatch):
    monkeypatch.setattr(scratch, "_PAGES_A_STEP", 1)
    answer(database, "1")
    done = threading.Event()

    def keep_editing():
        while not done.wait(0.001):
            answer(database, str(take_snapshot(database).revision + 1))

    with ThreadPoolExecutor(1) as pool:
        editor = pool.submit(keep_editing)
        try:
            snapshots = [take_snapshot(database) for _ in range(30)]
            for _ in range(3):
                back_up(database, file)
                with restoring.opened(file, file.parent) as backup:
                    snapshots.append(take_snapshot(backup))
        finally:
            done.set()
    editor.result()
    assert snapshots[-1].revision > 1
    assert all(str(one.revision) == one.entries[0].answer == one.preferences["answer"] for one in snapshots)


def test_backup_from_an_older_release_goes_through_the_migrations(database, file, next_release):
    answer(database, "Rp1")
    back_up(database, file)
    next_release()
    restore(file, database)
    assert take_snapshot(database).preferences == {"answer": "Rp1", "upgraded": "once"}


def altered(statement):
    def alter(file):
        (plain := file.with_name("plain")).write_bytes(gzip.decompress(file.read_bytes()))
        with closing(sqlite3.connect(plain, isolation_level=None)) as connection:
            connection.execute(statement)
        return gzip.compress(plain.read_bytes())

    return alter


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.read_bytes()[:-9], "damaged"),
        (lambda file: b"", "not made by"),
        (lambda file: b"id,kategori\n", "not made by"),
        (lambda file: gzip.compress(b"id,kategori\n" * 99), "not made by"),
        (lambda file: gzip.compress(gzip.decompress(file.read_bytes())[:-4096]), "damaged"),
        (altered("UPDATE alembic_version SET version_num = '9999'"), "newer Loket"),
        (altered("UPDATE phrasings SET entry = 'gone'"), "Nothing was changed"),
        (altered("DROP TABLE grades"), "damaged"),
    ],
)
def test_damaged_or_newer_backup_is_refused_and_nothing_changes(database, file, spoil, message):
    answer(database, "Rp1")
    back_up(database, file)
    answer(database, "Rp2")
    before = rows_of(database)
    file.write_bytes(spoil(file))
    with pytest.raises(LoketError, match=message):
        restore(file, database)
    assert rows_of(database) == before
    assert not list(file.parent.glob(f"{scratch.UNFINISHED}*"))


def test_changed_byte_is_noticed_unless_it_changes_nothing(database, file):
    back_up(database, file)
    whole, chance = file.read_bytes(), random.Random(1)
    for place in chance.sample(range(len(whole)), 30):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            with files.reading(file, file.parent):
                assert gzip.decompress(file.read_bytes()) == gzip.decompress(whole)
        except LoketError as refusal:
            assert "damaged" in str(refusal)


def test_backup_is_private_and_replaces_nothing_but_a_backup(database, file):
    back_up(database, file)
    back_up(database, file)
    assert [path.stat().st_mode & 0o777 for path in (file, file.parent)] == [0o600, 0o700]
    file.write_text("notes")
    with pytest.raises(LoketError, match="is not a backup"):
        back_up(database, file)
    assert file.read_text() == "notes"


def test_abandoned_backup_leaves_nothing(database, file):
    (stop := threading.Event()).set()
    with pytest.raises(files.Stopped):
        back_up(database, file, stop)
    assert list(file.parent.iterdir()) == []


KILLED = """
import os, pathlib, sys
from knowledge_base.backups import files, making, restoring
from knowledge_base.storage.database import Database
url, file, step = sys.argv[1], pathlib.Path(sys.argv[2]), sys.argv[3]
die = lambda *_: os.kill(os.getpid(), 9)
if step == "restoring":
    with restoring.opened(file, file.parent):
        die()
files.os.fsync = die
making.back_up(Database.open(url), file.with_name("new.gz"))
"""


@pytest.mark.parametrize("step", ["packing", "restoring"])
def test_killed_backup_or_restore_leaves_no_unpacked_database(database, file, step):
    ask(database, "a secret")
    back_up(database, file)
    url = database.engine.url.render_as_string(hide_password=False)
    assert subprocess.run([sys.executable, "-c", KILLED, url, file, step]).returncode == -9
    left = [path for path in file.parent.rglob("*") if path.is_file()]
    assert [path.read_bytes()[:2] for path in left] == [b"\x1f\x8b"] * (2 if step == "packing" else 1)
    for path in file.parent.rglob("*"):
        os.utime(path, (0, 0))
    back_up(database, file)
    assert list(file.parent.iterdir()) == [file]


def test_writer_waits_for_a_restore_and_is_not_lost(database):
    with ThreadPoolExecutor(1) as pool, database.write_alone() as transaction:
        writer = pool.submit(ask, database)
        with pytest.raises(TimeoutError):
            writer.result(0.1)
        erase_student(transaction, "sari")
    with database.read() as transaction:
        assert len(recent_exchanges(transaction)) == 1
