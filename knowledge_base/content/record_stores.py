"""Reads and writes each kind of record. Writes go through `editing`, which keeps the history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Result, Select, Table, bindparam, select

from knowledge_base.records import Article, Category, Entry, OutOfScope, Preference, SynonymGroup
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction

Record = TypeVar("Record", Entry, Article, SynonymGroup, OutOfScope, Category, Preference)

_IDS_A_QUERY = 5_000  # both databases limit a statement's parameters


class _Query:
    """Selects the rows of every id, or of some. It is made once, since that takes longer than running it."""

    def __init__(self, every: Select[*tuple[Any, ...]], id: ColumnElement[str]) -> None:
        self._every, self._some = every, every.where(id.in_(bindparam("ids")))
        self._one = every.where(id == bindparam("id"))  # `_some` is written out anew for each list of ids

    def run(self, transaction: Transaction, ids: list[str] | None) -> Result[*tuple[Any, ...]]:
        if ids and len(ids) == 1:
            return transaction.execute(self._one, {"id": ids[0]})
        return transaction.execute(self._every) if ids is None else transaction.execute(self._some, {"ids": ids})


_PHRASINGS = _Query(select(tables.phrasings).order_by(*tables.phrasings.primary_key), tables.phrasings.c.entry)


@dataclass(frozen=True)
class RecordStore(Generic[Record]):
    """Loads and stores the records of one kind in their table."""

    kind: type[Record]
    table: Table

    def all(self, transaction: Transaction) -> list[Record]:
        return self._load(transaction, None)

    def get(self, transaction: Transaction, id: str) -> Record | None:
        return self.find(transaction, [id]).get(id)

    def find(self, transaction: Transaction, ids: Collection[str]) -> dict[str, Record]:
        return {record.id: record for batch in batches(ids) for record in self._load(transaction, batch)}

    def store(self, transaction: Transaction, *, added: Sequence[Record], changed: Sequence[Record]) -> None:
        if added:
            transaction.execute(self.table.insert(), [self._row(record) for record in added])
        if changed:
            update = self.table.update().where(self.table.c.id == bindparam("key"))
            transaction.execute(update, [{**self._row(record), "key": record.id} for record in changed])

    def discard(self, transaction: Transaction, ids: Collection[str]) -> None:
        for batch in batches(ids):
            transaction.execute(self.table.delete().where(self.table.c.id.in_(batch)))

    def _load(self, transaction: Transaction, ids: list[str] | None) -> list[Record]:
        return [self.kind(**values) for values in self._values(transaction, ids)]

    def _values(self, transaction: Transaction, ids: list[str] | None) -> Iterator[dict[str, Any]]:
        for row in self._query.run(transaction, ids).mappings():
            yield {name: tuple(value) if isinstance(value, list) else value for name, value in row.items()}

    @cached_property
    def _query(self) -> _Query:
        columns = [self.table.c[field.name] for field in fields(self.kind) if field.name in self.table.c]
        return _Query(select(*columns).order_by(*self.table.primary_key), self.table.c.id)

    def _row(self, record: Record) -> dict[str, Any]:
        return {name: value for name, value in vars(record).items() if name in self.table.c}


class _EntryStore(RecordStore[Entry]):
    """Stores entries, whose phrasings and category have tables of their own."""

    def store(self, transaction: Transaction, *, added: Sequence[Entry], changed: Sequence[Entry]) -> None:
        stored = [*added, *changed]
        names = {entry.category for entry in stored if entry.category}
        new = [Category(name) for name in names - CATEGORIES.find(transaction, names).keys()]
        CATEGORIES.store(transaction, added=new, changed=[])
        super().store(transaction, added=added, changed=changed)
        for batch in batches([entry.id for entry in changed]):
            transaction.execute(tables.phrasings.delete().where(tables.phrasings.c.entry.in_(batch)))
        rows = [
            {"entry": entry.id, "position": position, "text": text}
            for entry in stored
            for position, text in enumerate(entry.phrasings)
        ]
        if rows:
            transaction.execute(tables.phrasings.insert(), rows)

    def _load(self, transaction: Transaction, ids: list[str] | None) -> list[Entry]:
        texts = defaultdict(list)
        for entry, _, text in _PHRASINGS.run(transaction, ids):
            texts[entry].append(text)
        return [Entry(**values, phrasings=tuple(texts[values["id"]])) for values in self._values(transaction, ids)]


def batches(ids: Collection[str]) -> Iterator[list[str]]:
    """Cuts ids into lists that each fit in one query."""
    listed = list(ids)
    return (listed[start : start + _IDS_A_QUERY] for start in range(0, len(listed), _IDS_A_QUERY))


ENTRIES: RecordStore[Entry] = _EntryStore(Entry, tables.entries)
ARTICLES = RecordStore(Article, tables.articles)
SYNONYMS = RecordStore(SynonymGroup, tables.synonyms)
OUT_OF_SCOPE = RecordStore(OutOfScope, tables.out_of_scope)
CATEGORIES = RecordStore(Category, tables.categories)
PREFERENCES = RecordStore(Preference, tables.preferences)


def read_preferences(transaction: Transaction) -> dict[str, str]:
    return {preference.id: preference.value for preference in PREFERENCES.all(transaction)}
