"""Puts a backup in place of what a database holds, in one transaction, with or without servers running."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Table, exc, func, inspect, select

from knowledge_base.backups import erasure_list, files, open_tickets
from knowledge_base.backups.copying import copy_rows, indexed_afterwards
from knowledge_base.backups.counters import counters, set_counters
from knowledge_base.backups.making import RowCounts, back_up
from knowledge_base.chats import erasures
from knowledge_base.chats.chat_log import base_secret
from knowledge_base.chats.retention import erase_student
from knowledge_base.content.snapshot import current_revision
from knowledge_base.delivery import permission
from knowledge_base.errors import CHECK_THE_DISK, LoketError
from knowledge_base.storage import switches
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.migrations import is_behind, migrate, version_of
from knowledge_base.storage.switches import Switch
from knowledge_base.storage.tables import (
    accounts,
    announcements,
    floods,
    inbox,
    lanes,
    leases,
    metadata,
    outbox,
    passes,
    seen,
    state,
    ticket_receipts,
    tickets,
    unit_categories,
    unit_members,
    units,
    windows,
)

# These describe the present, so the database keeps its own. What was queued in a backup has long been sent.
_QUEUES = (inbox, outbox)
_PRESENT = (*_QUEUES, seen, lanes, floods, leases, windows, ticket_receipts)
_PRESENT_SWITCHES = (Switch.HEALTH, Switch.WHATSAPP_HEALTH, Switch.BACKUP, Switch.RESTORED_COPY)
# Who may read tickets and edit the base. A live database keeps its own, or a replaced group or a disabled account would
# get its powers back.
_ACCESS_SWITCHES = (Switch.TOKEN, Switch.WHATSAPP_ACCOUNT, Switch.STAFF_GROUP, Switch.LINK_CODE, Switch.PAUSE)
_ACCESS_TABLES = (units, unit_categories, unit_members)
_KEPT_TABLES = (*_ACCESS_TABLES, announcements)  # going back must not revive an announcement that was ended early
_REPLACED = [table for table in metadata.sorted_tables if table not in _PRESENT]

# Staff reply to a ticket by its number. Another database cannot know which numbers were given out after the backup,
# and giving one out again would send a reply to the wrong student.
TICKETS_SKIPPED = 1_000


@dataclass(frozen=True)
class Restored:
    """What a restore did."""

    contents: RowCounts
    replaced: Path | None  # a backup of what the database held, if it held anything
    erased: int  # students in the backup who have since erased their history
    kept_tickets: list[tuple[int, int]]  # the old and new number of each open ticket that was carried over
    queued: int  # updates and messages that were waiting when the backup was made
    may_use_chat_services: bool


@contextmanager
def opened(path: Path, scratch_folder: Path) -> Iterator[Database]:
    """Gives a checked copy of the backup in this release's format, with the erasures that are listed beside it."""
    with files.reading(path, scratch_folder) as backup:
        with backup.write() as transaction:
            if not (version := version_of(transaction)):
                raise LoketError(f"{path} was not made by `loket backup`.")
            if is_behind(version, str(path)):
                migrate(transaction)
            if missing := metadata.tables.keys() - inspect(transaction).get_table_names():
                raise LoketError(f"{path} is damaged: it lacks the table {min(missing)}.")
            erasures.record(transaction, erasure_list.read(path.parent) | erasure_list.read(scratch_folder))
        yield backup


def restore(backup: Database, database: Database, backups_folder: Path, *, with_queues: bool = False) -> Restored:
    """Replaces the database's contents with an `opened` backup's. `with_queues` is for a move to this database."""
    try:
        # Not `backup.write()`, which would report the target's faults as its own.
        with database.write_alone() as target, backup.engine.begin() as source:
            source.exec_driver_sql("BEGIN")
            replaced = None
            if current_revision(target) or RowCounts.of(target):
                back_up(database, replaced := files.new_path(backups_folder, files.BackupKind.BEFORE_RESTORE))
            erased_rows = erasures.recorded(source) | erasures.recorded(target)
            if is_same_base := base_secret(source) == base_secret(target):
                erased_rows |= erasures.unrecorded(source, target)
            erased = _erase_again(source, erased_rows)
            _erase_again(target, erased_rows)  # a stale copy's open tickets are carried over too
            kept_tickets = _replace(source, target, is_a_move=with_queues)
            if with_queues:
                _take_over_queues(source, target)
            elif not is_same_base:
                _move_awaited_replies(source, target)
            queued = sum(source.execute(select(func.count()).select_from(queue)).scalar_one() for queue in _QUEUES)
            allowed = permission.may_use_chat_services(target)
            return Restored(RowCounts.of(target), replaced, erased, kept_tickets, queued, allowed)
    except (exc.DataError, exc.IntegrityError) as error:
        cause = str(error.orig).partition("\n")[0]
        raise LoketError(f"The backup holds a row that the database refuses: {cause}. Nothing was changed.") from error
    except exc.OperationalError as error:  # the target's are wrapped already
        raise LoketError(f"Cannot work on the unpacked backup: {error.orig}. {CHECK_THE_DISK}") from error


def _take_over_queues(source: Transaction, target: Transaction) -> None:
    permission.allow_chat_services(target)
    for queue in _QUEUES:
        copy_rows(source, target, queue, renumbered=True)
    for table in (windows, ticket_receipts):  # without which answers could not be sent, nor quotes find their ticket
        target.execute(table.delete())
        copy_rows(source, target, table)


def _move_awaited_replies(source: Transaction, target: Transaction) -> None:
    """Keeps what waits for its student to come back. That may take weeks, so it has probably not been sent since."""
    awaited = outbox.delete().where(outbox.c.is_held | (outbox.c.channel == "web")).returning(outbox)
    for row in sorted(source.execute(awaited).mappings(), key=lambda row: row["id"]):
        target.execute(outbox.insert(), {name: value for name, value in row.items() if name != "id"})


def _erase_again(transaction: Transaction, erased_rows: Set[str]) -> int:
    """Erases each student who still has one of these rows, and returns how many there were."""
    students = {student for row, student in erasures.first_rows(transaction).items() if row in erased_rows}
    for student in students:
        erase_student(transaction, student)
    erasures.record(transaction, erased_rows)
    return len(students)


def _replace(source: Transaction, target: Transaction, *, is_a_move: bool) -> list[tuple[int, int]]:
    """Replaces the target's rows with the backup's. Returns the old and new number of each open ticket that it kept."""
    is_same_base = base_secret(source) == base_secret(target)
    # Servers watch the revision, so it must be one that none of them has seen.
    revision = max(current_revision(source), current_revision(target)) + 1
    numbers = _last_numbers(source, target, is_same_base)
    is_going_back = is_same_base and not is_a_move and current_revision(target) >= current_revision(source)
    kept_switches = (*_PRESENT_SWITCHES, *(_ACCESS_SWITCHES if is_going_back else ()))
    present = {switch: switches.read(target, switch) for switch in kept_switches}
    kept_accounts = target.execute(select(accounts)).mappings().all() if is_going_back else []
    kept_rows = {table: target.execute(select(table)).mappings().all() for table in _KEPT_TABLES if is_going_back}
    first_rows = erasures.first_rows(target) if is_same_base else {}
    kept = open_tickets.set_apart(source, target)

    with indexed_afterwards(target):
        for table in reversed(_REPLACED):
            target.execute(table.delete())
        for table in _REPLACED:
            if table not in (passes, *kept_rows):  # a session or invitation that has been ended since must stay so
                copy_rows(source, target, table)

    for row in kept_accounts:
        target.execute(accounts.delete().where((accounts.c.id == row["id"]) | (accounts.c.username == row["username"])))
        target.execute(accounts.insert(), dict(row))
    for table, rows in kept_rows.items():
        for row in rows:
            target.execute(table.insert(), dict(row))
    target.execute(state.update().values(revision=revision))
    set_counters(target, numbers)
    for switch, value in present.items():
        switches.clear(target, switch)
        if value:
            switches.put(target, switch, value)
    if not is_same_base:
        permission.forbid_chat_services(target)
    kept_tickets = open_tickets.put_back(target, kept)
    erasures.keep_track(target, first_rows)
    return kept_tickets


def _last_numbers(source: Transaction, target: Transaction, is_same_base: bool) -> dict[Table, int]:
    """Finds, for each table, a row number that neither database has gone beyond."""
    theirs, ours = counters(source, _REPLACED), counters(target, _REPLACED)
    if not is_same_base or ours[tickets] < theirs[tickets]:
        theirs[tickets] += TICKETS_SKIPPED
    return {table: max(theirs[table], ours[table]) for table in ours}
