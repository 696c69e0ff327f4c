"""Reads everything that answers are made from, as it stood at one revision."""

from dataclasses import dataclass, field

from sqlalchemy import select

from knowledge_base.content.record_stores import ARTICLES, ENTRIES, OUT_OF_SCOPE, SYNONYMS, read_preferences
from knowledge_base.records import Article, Entry, OutOfScope, SynonymGroup
from knowledge_base.storage import tables
from knowledge_base.storage.database import Database, Transaction


@dataclass(frozen=True)
class Snapshot:
    """All the records and preferences of the base at one revision."""

    revision: int = 0
    entries: tuple[Entry, ...] = ()
    articles: tuple[Article, ...] = ()
    synonyms: tuple[SynonymGroup, ...] = ()
    out_of_scope: tuple[OutOfScope, ...] = ()
    preferences: dict[str, str] = field(default_factory=dict)


def current_revision(transaction: Transaction) -> int:
    """Gives the number of the latest change to the base."""
    return int(transaction.execute(select(tables.state.c.revision)).scalar_one())


def take_snapshot(database: Database) -> Snapshot:
    """Reads the whole base in one transaction."""
    with database.read() as transaction:
        return Snapshot(
            current_revision(transaction),
            tuple(ENTRIES.all(transaction)),
            tuple(ARTICLES.all(transaction)),
            tuple(SYNONYMS.all(transaction)),
            tuple(OUT_OF_SCOPE.all(transaction)),
            read_preferences(transaction),
        )
