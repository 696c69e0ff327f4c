"""What users stored with the first release opens whole."""

import gzip
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.answering.resources import open_database
from bot.settings import Settings
from knowledge_base.accounts.passwords import log_in
from knowledge_base.backups import restoring
from knowledge_base.backups.making import back_up
from knowledge_base.content.attachments import load_attachment
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.storage.tables import metadata
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import waiting_proposals
from tests.support.released import FOLDER, released_database

# The columns that a migration drops or rewrites, as "table.column". Each needs a test of what became of it.
RESHAPED = {"outbox.method", "outbox.content", "switches.value", "floods.told_of_help", "floods.erased"}
RESHAPED |= {"lanes.lane", "lanes.due", "lanes.counts_until"}

# What a restore leaves out or sets anew, since it describes the present.
NOT_RESTORED = {"seen", "lanes", "floods", "leases", "passes", "switches", "state"}


def stored_values(backup, scratch):
    """Each column's values in the order of their rows, by "table.column", read without any of Loket's code."""
    (plain := scratch / "plain.db").write_bytes(gzip.decompress(backup.read_bytes()))
    found = {}
    with closing(sqlite3.connect(plain)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for table in {name for (name,) in tables} - {"sqlite_sequence", "alembic_version"}:
            columns = connection.execute("SELECT name, pk FROM pragma_table_info(?)", [table]).fetchall()
            key = ", ".join(f'"{name}"' for name, in_key in columns if in_key)
            for name, _ in columns:
                found[f"{table}.{name}"] = connection.execute(f'SELECT "{name}" FROM {table} ORDER BY {key}').fetchall()
    return found


def assert_whole(database, kind, scratch, *, but=()):
    back_up(database, scratch / "today.db.gz")
    then, today = (stored_values(file, scratch) for file in (FOLDER / f"{kind}-backup.db.gz", scratch / "today.db.gz"))
    assert all(then.values())
    kept = [column for column in then if column not in RESHAPED and column.partition(".")[0] not in but]
    assert {column: today.get(column) for column in kept} == {column: then[column] for column in kept}

    fee, brochure, *_ = take_snapshot(database).entries
    assert (fee.answer, fee.next_answer_from.year, fee.follow_ups) == ("UKT **Rp5.000.000**.", 2099, ("brosur",))
    assert (fee.given_title, fee.title) == ("", fee.phrasings[0])
    with database.read() as transaction:
        assert compare_metadata(MigrationContext.configure(transaction), metadata) == []
        assert load_attachment(transaction, brochure.attachment).content == b"%PDF-1.7 brosur beasiswa"
        assert [ticket.name for ticket in threads.open_tickets(transaction)] == ["Tono", "Wati", "Yoga"]
        assert [(one.answer, one.entry) for one in waiting_proposals(transaction)] == [
            ("Boleh, di pos satpam.", None),
            ("", "catur"),
        ]
    assert log_in(database, "ratna", "kata sandi contoh", address="192.0.2.2")


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_database_of_the_first_release_opens_whole(kind, request, data_folder, tmp_path):
    cluster = request.getfixturevalue("postgres") if kind == "postgres" else None
    with (
        released_database(data_folder, cluster) as url,
        closing(open_database(Settings(data=data_folder, database_url=url))) as database,
    ):
        assert_whole(database, kind, tmp_path)
    (before_upgrade,) = (data_folder / "backups").iterdir()
    assert stored_values(before_upgrade, tmp_path) == stored_values(FOLDER / f"{kind}-backup.db.gz", tmp_path)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_backup_of_the_first_release_is_restored_whole(kind, database, tmp_path):
    with restoring.opened(FOLDER / f"{kind}-backup.db.gz", tmp_path) as backup:
        restoring.restore(backup, database, tmp_path, with_queues=True)
    assert_whole(database, kind, tmp_path, but={*NOT_RESTORED, "inbox", "outbox"})
    with database.read() as transaction:
        for queue in ("inbox", "outbox"):
            lanes = transaction.exec_driver_sql(f"SELECT lane FROM {queue}").all()
            assert len(lanes) == len(stored_values(FOLDER / f"{kind}-backup.db.gz", tmp_path)[f"{queue}.id"])
