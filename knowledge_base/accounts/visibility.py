"""Says which tickets an account may see."""

from knowledge_base.accounts.accounts import Account, AccountRole
from knowledge_base.content.units import read_units, units_of
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.visibility import EVERY_TICKET, Visibility


def visibility_of(transaction: Transaction, account: Account) -> Visibility:
    """Finds which tickets an account may see. An admin sees all, as does everyone until there are several units."""
    if account.may(AccountRole.ADMIN) or not read_units(transaction).are_several:
        return EVERY_TICKET
    return Visibility(frozenset(units_of(transaction, account.id)))
