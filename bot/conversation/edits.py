"""Tells a real edit of a message from one that left its text as it was, as a mere reaction may."""

from bot.conversation.events import Written
from bot.office.clock import now
from knowledge_base.chats.chat_log import pseudonym
from knowledge_base.delivery import inbox
from knowledge_base.delivery.messages import Address
from knowledge_base.storage.database import Transaction


def note_text(transaction: Transaction, secret: bytes, address: Address, event: Written) -> bool | None:
    """Remembers a hash of a message's text and file for a few days, and says whether they are new.

    Gives None for an edit of a message that is not remembered.
    """
    if not event.id:
        return True
    message = pseudonym(secret, address.channel, f"{address.chat}#{event.id}")
    version = message + pseudonym(secret, message, f"{event.file_identity} {event.content.text}")
    earlier = inbox.forget_keys(transaction, message) if event.first_written else []
    inbox.first_sight(transaction, version, now())
    return None if event.first_written and not earlier else version not in earlier
