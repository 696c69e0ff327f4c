"""Records whether this database may use the chat services. A restored copy would take the live bot's messages."""

from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch


def may_use_chat_services(transaction: Transaction) -> bool:
    """Whether Telegram and WhatsApp may be used. They may, unless this is a restored copy."""
    return switches.read(transaction, Switch.RESTORED_COPY) is None


def allow_chat_services(transaction: Transaction) -> None:
    """Makes this database the live one."""
    switches.clear(transaction, Switch.RESTORED_COPY)


def forbid_chat_services(transaction: Transaction) -> None:
    """Marks this database as a copy, which must leave the live bot's messages alone."""
    switches.put(transaction, Switch.RESTORED_COPY, {"off": True})
