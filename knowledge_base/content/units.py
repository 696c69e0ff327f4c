"""The units that answer tickets, such as BAAK and Keuangan, with their categories and their editors."""

import secrets
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sqlalchemy import func, select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import unit_categories, unit_members, units
from knowledge_base.storage.upsert import upsert


@dataclass(frozen=True, kw_only=True)
class Unit:
    """An office that answers tickets."""

    id: str = field(default_factory=lambda: secrets.token_hex(4))
    name: str
    duties: str = ""  # a few words that help a student to pick it
    hours: str = ""  # empty if it keeps the office's
    takes_reports: bool = False  # of violence and emergencies
    is_removed: bool = False  # it is kept only to name its closed tickets


@dataclass(frozen=True)
class Units:
    """Every unit, and which categories each answers for. Going through it gives those in use, the main one first."""

    by_id: Mapping[str, Unit] = field(default_factory=dict)  # with the removed ones
    categories: Mapping[str, str] = field(default_factory=dict)  # a category's name -> its unit's id

    def __iter__(self) -> Iterator[Unit]:
        return (unit for unit in self.by_id.values() if not unit.is_removed)

    @property
    def are_several(self) -> bool:
        """Whether there is anything to choose between. If not, neither students nor staff are shown any unit."""
        return len(list(self)) > 1

    @property
    def main(self) -> Unit | None:
        """The unit that gets what belongs to no other."""
        return next(iter(self), None)

    @property
    def for_reports(self) -> Unit | None:
        """The unit that gets reports of violence and emergencies."""
        return next((unit for unit in self if unit.takes_reports), self.main)

    def in_use(self, id: str | None) -> Unit | None:
        return next((unit for unit in self if unit.id == id), None)

    def named(self, name: str) -> Unit | None:
        return next((unit for unit in self if unit.name.casefold().split() == name.casefold().split()), None)

    def of_category(self, category: str | None) -> Unit | None:
        return self.in_use(self.categories.get(category or ""))

    def name_of(self, id: str | None) -> str:
        """Names a ticket's unit, which for a closed ticket may have been removed. It is empty if there is none."""
        return self.by_id[id].name if id and id in self.by_id else ""


_UNITS = select(*(units.c[one.name] for one in fields(Unit))).order_by(units.c.position, units.c.id)


def read_units(transaction: Transaction) -> Units:
    by_id = {row["id"]: Unit(**row) for row in transaction.execute(_UNITS).mappings()}
    return Units(by_id, dict(transaction.execute(select(unit_categories)).all()) if by_id else {})


def save_unit(transaction: Transaction, unit: Unit) -> Unit:
    """Stores a unit. A new one comes last. Only one takes reports, so this one relieves any other."""
    if unit.takes_reports:
        transaction.execute(units.update().values(takes_reports=False))
    if not transaction.execute(units.update().where(units.c.id == unit.id).values(vars(unit))).rowcount:
        last = transaction.scalar(select(func.max(units.c.position))) or 0
        transaction.execute(units.insert(), {**vars(unit), "position": last + 1})
    return unit


def make_main(transaction: Transaction, unit: Unit) -> None:
    """Makes a unit the main one. Reports stay with the unit that has them, though it may have had them as the main."""
    if keeper := read_units(transaction).for_reports:
        save_unit(transaction, replace(keeper, takes_reports=True))
    first = transaction.scalar(select(func.min(units.c.position))) or 0
    transaction.execute(units.update().where(units.c.id == unit.id).values(position=first - 1))


def assign_category(transaction: Transaction, category: str, unit: str | None) -> None:
    """Gives a category to a unit, or to none."""
    if unit:
        upsert(transaction, unit_categories, {"category": category, "unit": unit})
    else:
        transaction.execute(unit_categories.delete().where(unit_categories.c.category == category))


def members_of(transaction: Transaction, unit: str) -> set[int]:
    """Lists the ids of a unit's accounts."""
    return set(transaction.scalars(select(unit_members.c.account).where(unit_members.c.unit == unit)))


def set_members(transaction: Transaction, unit: str, accounts: Collection[int]) -> None:
    transaction.execute(unit_members.delete().where(unit_members.c.unit == unit))
    if accounts:
        transaction.execute(unit_members.insert(), [{"unit": unit, "account": id} for id in set(accounts)])


def units_of(transaction: Transaction, account: int) -> set[str]:
    """Lists the ids of an account's units."""
    return set(transaction.scalars(select(unit_members.c.unit).where(unit_members.c.account == account)))


def stored_groups(transaction: Transaction) -> dict[str, dict[str, Any]]:
    """Reads what is stored of each unit's own staff group, by the unit's id."""
    linked = select(units.c.id, units.c.staff_group).where(units.c.staff_group.is_not(None))
    return dict(transaction.execute(linked.order_by(units.c.position)).all())


def store_own_group(transaction: Transaction, unit: str, stored: dict[str, Any] | None) -> None:
    transaction.execute(units.update().where(units.c.id == unit).values(staff_group=stored))
