"""Putting a backup in place of what a database holds, in one transaction, with or without servers running."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import exc, inspect

from knowledge_base.accounts.accounts import passes
from knowledge_base.backups import files
from knowledge_base.backups.copying import copy_rows, indexed_afterwards
from knowledge_base.backups.counters import counters, set_counters
from knowledge_base.backups.making import Contents, back_up
from knowledge_base.chats.chat_log import base_secret
from knowledge_base.content.snapshot import current_revision
from knowledge_base.delivery import inbox, outbox
from knowledge_base.delivery import tables as delivery
from knowledge_base.errors import CHECK_THE_DISK, LoketError
from knowledge_base.storage import switches
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.migrations import is_behind, migrate, version_of
from knowledge_base.storage.schema import metadata
from knowledge_base.storage.switches import Switch
from knowledge_base.storage.tables import state
from knowledge_base.tickets.tables import tickets

# These describe the present, so the database keeps its own. What was queued in a backup has long been sent.
_QUEUES = (delivery.inbox, delivery.outbox)
_PRESENT = (*_QUEUES, delivery.seen, delivery.lanes, delivery.floods, delivery.leases)
_PRESENT_SWITCHES = (Switch.HEALTH, Switch.BACKUP)

# Staff reply to a ticket by its number. Another database cannot know which numbers were given out after the backup,
# and giving one out again would send a reply to the wrong student.
TICKETS_SKIPPED = 1_000


@dataclass(frozen=True)
class Restored:
    contents: Contents
    queued: int  # updates and messages that were waiting when the backup was made
    replaced: Path | None  # a backup of what the database held, if it held anything


@contextmanager
def opened(path: Path, scratch_folder: Path) -> Iterator[Database]:
    """A checked copy of the backup, brought up to this release's format."""
    try:
        with files.scratch_file(scratch_folder) as plain:
            files.unpack(path, plain)
            with closing(Database.as_it_is(plain)) as backup:
                with backup.write() as transaction:
                    if not (version := version_of(transaction)):
                        raise LoketError(f"{path} was not made by `loket backup`.")
                    if is_behind(version, str(path)):
                        migrate(transaction)
                    if missing := metadata.tables.keys() - inspect(transaction).get_table_names():
                        raise LoketError(f"{path} is damaged: it lacks the table {min(missing)}.")
                yield backup
    except OSError as error:
        raise LoketError(f"Cannot unpack {path} in {scratch_folder}: {error.strerror}. {CHECK_THE_DISK}") from error


def restore(backup: Database, database: Database, backups_folder: Path, *, with_queues: bool = False) -> Restored:
    try:
        with database.write_alone() as target:
            replaced = None
            if current_revision(target) or Contents.of(target):
                back_up(database, replaced := files.new_path(backups_folder, files.Kind.BEFORE_RESTORE))
            # Not `backup.read()`, which would take the target's faults for its own.
            with backup.engine.connect() as source:
                _replace(source, target)
                for queue in _QUEUES if with_queues else ():
                    copy_rows(source, target, queue, renumbered=True)
                return Restored(Contents.of(target), inbox.waiting(source) + outbox.waiting(source), replaced)
    except (exc.DataError, exc.IntegrityError) as error:
        cause = str(error.orig).partition("\n")[0]
        raise LoketError(f"The backup holds a row that the database refuses: {cause}. Nothing was changed.") from error


def _replace(source: Transaction, target: Transaction) -> None:
    # Servers watch the revision, so it must be one that none of them has seen.
    revision = max(current_revision(source), current_revision(target)) + 1
    theirs, ours = counters(source), counters(target)
    if base_secret(source) != base_secret(target) or ours[tickets] < theirs[tickets]:
        theirs[tickets] += TICKETS_SKIPPED
    present = {switch: switches.read(target, switch) for switch in _PRESENT_SWITCHES}

    replaced = [table for table in metadata.sorted_tables if table not in _PRESENT]
    with indexed_afterwards(target, replaced):
        for table in reversed(replaced):
            target.execute(table.delete())
        for table in replaced:
            if table is not passes:  # a session or invitation that has been ended since must stay so
                copy_rows(source, target, table)

    target.execute(state.update().values(revision=revision))
    set_counters(target, {table: max(theirs[table], ours[table]) for table in replaced if table in ours})
    for switch, value in present.items():
        switches.clear(target, switch)
        if value:
            switches.put(target, switch, value)
