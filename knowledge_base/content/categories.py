"""Counts, renames and removes categories."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import func, select

from knowledge_base.cleaning import one_line
from knowledge_base.content.editing import Edit
from knowledge_base.content.record_stores import ARTICLES, CATEGORIES, ENTRIES, RecordStore
from knowledge_base.content.units import assign_category, read_units
from knowledge_base.records import Article, Category, Entry
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction

Filed = TypeVar("Filed", Entry, Article)


def entry_counts(transaction: Transaction) -> dict[str, int]:
    """Counts the entries of each category, retired ones included, with the categories in alphabetical order."""
    names = tables.categories.c.id
    query = select(names, func.count(tables.entries.c.id)).outerjoin(tables.entries).group_by(names)
    return dict(transaction.execute(query.order_by(func.lower(names))).all())


def as_known(name: str, known: Iterable[str]) -> str | None:
    """Spells a category as it is already known, so that typing "biaya" beside "Biaya" makes no second one."""
    name, names = one_line(name), list(known)
    alike = (one for one in names if one.casefold() == name.casefold())
    return name if name in names else next(alike, name or None)


def move_category(edit: Edit, old: str, new: str | None) -> None:
    """Renames a category, or merges it into one that exists. With None, its entries and articles are left without.

    A renamed category keeps its unit. A merged one takes the other's.
    """
    if new == old:
        return
    if new and edit.put(CATEGORIES, [Category(new)]).added:
        assign_category(edit.transaction, new, read_units(edit.transaction).categories.get(old))
    _refile(edit, ENTRIES, old, new)
    _refile(edit, ARTICLES, old, new)
    edit.remove(CATEGORIES, [old])


def _refile(edit: Edit, record_store: RecordStore[Filed], old: str, new: str | None) -> None:
    ids = edit.transaction.scalars(select(record_store.table.c.id).where(record_store.table.c.category == old)).all()
    edit.put(
        record_store, [replace(record, category=new) for record in record_store.find(edit.transaction, ids).values()]
    )
