"""Finds what an admin has left undone in setting up units, for the admin site and `loket check`."""

from dataclasses import dataclass, field
from typing import Self

from bot.tickets.group import Groups, is_same_chat
from knowledge_base.accounts.accounts import AccountRole, all_accounts
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.units import members_of, read_units
from knowledge_base.storage.database import Transaction


@dataclass(frozen=True)
class Oversights:
    """Each list holds names. All are empty until there are several units."""

    loose_categories: list[str] = field(default_factory=list)  # with no unit, so students must pick one
    loose_editors: list[str] = field(default_factory=list)  # with no unit, so they see no new ticket
    unstaffed: list[str] = field(default_factory=list)  # units whose tickets reach no editor and no group
    exposed: list[str] = field(default_factory=list)  # the unit for reports of harm, if other units read its chat

    @classmethod
    def find(cls, transaction: Transaction) -> Self:
        units = read_units(transaction)
        if not units.are_several:
            return cls()
        groups = Groups.read(transaction)
        working = [one for one in all_accounts(transaction) if one.may(AccountRole.EDITOR) and not one.disabled]
        members = {unit: members_of(transaction, unit.id) & {one.id for one in working} for unit in units}
        placed = set().union(*members.values())
        chats = {unit: group.address for unit in units if (group := groups.link_for(unit.id).group)}
        own = chats.pop(units.for_reports, None) if units.for_reports else None
        is_exposed = own and any(is_same_chat(own, other) for other in chats.values())
        return cls(
            [name for name, count in entry_counts(transaction).items() if count and not units.of_category(name)],
            [one.name for one in working if one.role is AccountRole.EDITOR and one.id not in placed],
            [unit.name for unit in units if not (members[unit] or groups.link_for(unit.id).usable)],
            [units.for_reports.name] if is_exposed and units.for_reports else [],
        )
