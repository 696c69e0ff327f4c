"""Changes the chat log in ways that only the demo's simulated history needs."""

from datetime import datetime

from knowledge_base.chats.chat_log import Exchange, as_exchange
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import exchanges


def backdate(transaction: Transaction, id: int, at: datetime) -> Exchange:
    """Moves a logged exchange into the past."""
    update = exchanges.update().where(exchanges.c.id == id).values(at=at)
    return as_exchange(transaction.execute(update.returning(exchanges)).mappings().one())
