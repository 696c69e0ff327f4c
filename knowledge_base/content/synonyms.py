"""Keeps each term in one synonym group at most."""

import uuid
from collections.abc import Iterable

from knowledge_base.cleaning import one_line
from knowledge_base.content.editing import Edit
from knowledge_base.content.record_stores import SYNONYMS
from knowledge_base.errors import LoketError
from knowledge_base.records import SynonymGroup
from knowledge_base.storage.database import Transaction


def groups_with(transaction: Transaction, terms: Iterable[str]) -> list[SynonymGroup]:
    """Finds the groups that hold any of these terms, in any case."""
    wanted = _distinct(terms).keys()
    return [group for group in SYNONYMS.all(transaction) if wanted & _distinct(group.terms).keys()]


def join_synonyms(edit: Edit, terms: Iterable[str]) -> SynonymGroup:
    """Makes the terms synonyms, and returns their group. Groups that already hold one of the terms become one."""
    new = list(_distinct(terms).values())
    if len(new) < 2:
        raise LoketError("A synonym group needs two different terms or more.")
    joined = groups_with(edit.transaction, new)
    together = _distinct([*(term for group in joined for term in group.terms), *new])
    group = SynonymGroup(joined[0].id if joined else uuid.uuid4().hex[:12], tuple(together.values()))
    edit.remove(SYNONYMS, [other.id for other in joined[1:]])
    edit.put(SYNONYMS, [group])
    return group


def _distinct(terms: Iterable[str]) -> dict[str, str]:
    distinct: dict[str, str] = {}
    for term in terms:
        if tidy := one_line(term):
            distinct.setdefault(tidy.casefold(), tidy)
    return distinct
