"""Backups from the command line and by the day, a full disk, the checks, the log and stopping."""

import asyncio
import logging
import resource
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import timedelta

import httpx
import pytest

from bot.channels.background import Store
from bot.office.clock import now
from bot.server import backups
from bot.server.logs import RepeatFilter
from bot.server.upkeep import keep_up
from bot.settings import Settings
from knowledge_base.backups import erasure_list, files, scratch
from knowledge_base.backups.files import BackupKind
from knowledge_base.backups.latest import LatestBackup, latest_backup, record_latest
from knowledge_base.chats.chat_log import base_secret, pseudonym, recent_exchanges
from knowledge_base.chats.counts import last_counted
from knowledge_base.chats.retention import erase_student
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.records import Entry
from knowledge_base.storage.database import Database
from tests.support.admin import client_for, words
from tests.support.chats import log
from tests.support.forms import send
from tests.support.server import Server, wait_until
from tests.support.telegram import StandIn
from tests.support.telegram_people import Person
from tests.support.telegram_soak import MODES

QUESTION = "Berapa UKT per semester?"


def set_fee(database, fee):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [Entry(id="ukt", phrasings=(QUESTION,), answer=fee)])


def latest(database):
    with database.read() as transaction:
        return latest_backup(transaction)


@contextmanager
def files_limited_to(size):
    """Writes fail as on a full disk. Python ignores the signal that comes with it."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_backup_and_restore_say_what_they_did(database, loket, tmp_path):
    set_fee(database, "Rp1")
    (tmp_path / "usb").mkdir()
    said = loket("backup", f"{tmp_path}/usb/").output
    (file,) = (tmp_path / "usb").iterdir()
    assert "entries: 1" in said
    assert said.endswith(f" to {file}\n")
    assert latest(database).place.endswith(str(file))
    set_fee(database, "Rp2")
    undo = loket("restore", file).output.split()[-1]
    assert take_snapshot(database).entries[0].answer == "Rp1"
    assert loket("restore", undo).exit_code == 0
    assert take_snapshot(database).entries[0].answer == "Rp2"


def test_named_folder_is_never_made_since_its_disk_may_be_unmounted(database, loket, tmp_path):
    set_fee(database, "Rp1")
    usb = tmp_path / "usb"
    results = [loket("backup", f"{usb}{end}") for end in ("", "/", "/loket.db.gz")]
    results.append(loket("backup", LOKET_BACKUPS=str(usb)))
    assert [(one.exit_code, "no folder" in one.stderr) for one in results] == [(1, True)] * 4
    backups.back_up_if_due(Settings(backups=usb), database)
    assert ("no folder" in latest(database).failure, usb.exists()) == (True, False)


def test_wrong_data_folder_makes_no_empty_backup(loket, data_folder):
    result = loket("backup")
    assert (result.exit_code, "no database" in result.output, data_folder.exists()) == (1, True, False)


def test_one_backup_a_day_and_the_last_few_are_kept(database, data_folder):
    settings = Settings(data=data_folder, backups_kept=3)
    folder = settings.backups_folder
    backups.back_up_if_due(settings, database)
    assert (files.listed(folder, BackupKind.DAILY), latest(database).at) == ([], None)  # an empty base

    def made(kind, days):
        (path := folder / f"loket-{kind}-{now() - timedelta(days):%Y%m%d-%H%M%SZ}.db.gz").touch()
        return path

    set_fee(database, "Rp1")
    kept = {
        made(BackupKind.DAILY, 1.1),
        made(BackupKind.DAILY, 2),
        made(BackupKind.MANUAL, 99),
        made(BackupKind.BEFORE_RESTORE, 29),
    }
    dropped = {made(BackupKind.DAILY, 3), made(BackupKind.BEFORE_UPGRADE, 31)}
    for _ in range(2):
        backups.back_up_if_due(settings, database)
    (new,) = set(folder.glob("*.gz")) - kept - dropped
    assert set(folder.glob("*.gz")) == {new, *kept}
    assert latest(database).place.endswith(str(new))


def test_home_page_shows_the_latest_backup_or_that_it_failed_or_is_overdue(live_base, data_folder):
    def home(role="admin"):
        return words(client_for(live_base, role).get("/admin/"))

    assert "Cadangan Belum ada" in home()
    (data_folder / "backups").write_text("in the way")
    backups.back_up_if_due(Settings(data=data_folder), live_base.database)
    assert "Cadangan Gagal" in home()
    (data_folder / "backups").unlink()
    backups.back_up_if_due(Settings(data=data_folder), live_base.database)
    assert "Cadangan Terakhir" in home("viewer")
    assert ["loket-daily-" in home(role) for role in ("admin", "viewer")] == [True, False]
    with live_base.database.write() as transaction:
        record_latest(transaction, LatestBackup(now() - timedelta(days=2)))
    assert "Cadangan Terlambat" in home()


def test_restored_copy_says_that_it_is_off_until_an_admin_turns_it_on(live_base, loket, tmp_path):
    Database.open_file(tmp_path / "other.db").close()
    loket("backup", tmp_path / "other.gz", LOKET_DATABASE_URL=f"sqlite:///{tmp_path}/other.db")
    assert "stays off the chat services" in loket("restore", tmp_path / "other.gz").output
    admin, editor = client_for(live_base, "admin"), client_for(live_base, "editor")
    pages = [words(client.get("/admin/")) for client in (admin, editor)]
    assert [("belum tersambung" in page, "Nyalakan" in page) for page in pages] == [(True, True), (True, False)]
    question = send(admin, admin.get("/admin/"), "Nyalakan")
    assert "belum tersambung" in words(admin.get("/admin/"))
    send(admin, question, "Nyalakan")
    assert "belum tersambung" not in words(admin.get("/admin/"))


@pytest.mark.parametrize("command", ["import", "backup", "restore"])
def test_full_disk_gets_one_line_and_spoils_nothing(loket, data_folder, tmp_path, command):
    table, file = tmp_path / "faq.csv", tmp_path / "backup.gz"

    def write_table(rows):
        table.write_text("pertanyaan,jawaban\n" + "".join(f"Soal {n}?,{f'Jawab {n} ' * 99}\n" for n in range(rows)))

    write_table(1)
    assert [loket("import", table).exit_code, loket("backup", file).exit_code] == [0, 0]
    write_table(300)
    saved = file.read_bytes()
    with files_limited_to(100_000):
        result = loket(command, table if command == "import" else file)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert "room" in result.stderr
    assert file.read_bytes() == saved
    assert not list(tmp_path.rglob(f"{scratch.UNFINISHED}*"))
    with closing(Database.open_file(data_folder / "loket.db")) as database, database.read() as transaction:
        assert transaction.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
        assert len(take_snapshot(database).entries) == 1


def test_server_backs_up_follows_a_restore_and_finishes_its_request_on_sigterm(database, data_folder, loket, tmp_path):
    with closing(Database.open_file(tmp_path / "other.db")) as other, other.read() as transaction:
        set_fee(other, "Rp2")  # the same revision as the served base's, and another secret
        backups.make_backup(other, tmp_path / "other.gz")
        secret = base_secret(transaction)
    set_fee(database, "Rp1")
    with StandIn(100) as telegram, Server(data_folder, **telegram.variables, **MODES["webhook"]) as server:
        telegram.proxied_to, student = [server.url], Person(telegram)
        assert student.ask(QUESTION).text == "Rp1"
        assert wait_until(lambda: latest(database).at)
        webhook = telegram.webhook

        assert loket("restore", tmp_path / "other.gz", "--with-queues").exit_code == 0
        wait_until(lambda: telegram.webhook != webhook and "Answering from revision 2" in server.output)
        assert student.ask(QUESTION).text == "Rp2"
        with database.read() as transaction:
            (exchange,) = recent_exchanges(transaction)
        assert exchange.student == pseudonym(secret, "telegram", str(student.chat))

        body = f'{{"text": "{QUESTION}"}}'.encode()
        with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as slow:
            headers = f"Host: loket\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
            slow.sendall(f"POST /api/ask HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            assert httpx.get(f"{server.url}/readyz", trust_env=False).json() == {"status": "ok", "rebuilding": False}
            server.process.send_signal(signal.SIGTERM)
            slow.sendall(body)
            assert b"Rp2" in b"".join(iter(lambda: slow.recv(4096), b""))
        assert server.process.wait(30) == 0
        assert server.output.endswith("Stopped\n")
        assert "Traceback" not in server.output
        assert QUESTION not in server.output


def test_server_lists_an_erasure_beside_the_backups_within_seconds(database, data_folder, monkeypatch):
    monkeypatch.setattr(backups, "_ERASURE_SECONDS", 0.01)
    settings = Settings(data=data_folder, backups_kept=0)

    async def erase_while_serving():
        serving = asyncio.create_task(backups.keep_backed_up(settings, database))
        await asyncio.sleep(0.05)
        with database.write() as transaction:
            log(transaction)
            erase_student(transaction, recent_exchanges(transaction)[0].student)
        listed = await asyncio.to_thread(wait_until, lambda: erasure_list.read(settings.backups_folder))
        serving.cancel()
        return listed

    (row,) = asyncio.run(erase_while_serving())
    assert row.startswith("exchanges/1/")


def test_stop_does_not_wait_until_a_long_log_is_counted(database, monkeypatch):
    monkeypatch.setattr("knowledge_base.chats.counts._BATCH", 1)
    with database.write() as transaction:
        ids = [log(transaction) for _ in range(300)]

    async def stop_once_counting(store):
        upkeep = asyncio.create_task(keep_up(store))
        while not await store.read(last_counted):
            pass
        upkeep.cancel()

    with closing(Store(database)) as store:
        asyncio.run(stop_once_counting(store))
    with database.read() as transaction:
        assert last_counted(transaction) < ids[-1]


def test_thread_that_waits_for_ever_holds_up_no_stop():
    program = """
import threading
from bot.channels.background import exit_after
threading.Thread(target=threading.Event().wait).start()
exit_after(0.1)
"""
    stopped = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=30)
    assert (stopped.returncode, "without waiting" in stopped.stderr) == (0, True)


def test_same_warning_is_logged_once_a_minute():
    repeats = RepeatFilter()

    def shown(line, seconds):
        return repeats.filter(logging.makeLogRecord({"msg": line, "levelno": logging.WARNING, "created": seconds}))

    lines = [("away", 1000), ("away", 1030), ("full", 1031), ("away", 1061)]
    assert [shown(*line) for line in lines] == [True, False, True, True]
