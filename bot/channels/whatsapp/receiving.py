"""Stores what Meta posts. It hears 200 only once all of that is committed, since history cannot be fetched."""

import logging
from datetime import timedelta

from bot.channels.logs import describe
from bot.channels.whatsapp import health
from bot.channels.whatsapp.account import CHANNEL, WhatsAppAccount
from bot.channels.whatsapp.payloads import Contact, Delivery, StudentMessage, System, Value
from bot.channels.whatsapp.reading import Update
from bot.channels.whatsapp.statuses import Ledger
from bot.channels.whatsapp.template import PAYLOAD
from bot.office.clock import now
from bot.tickets import linking
from knowledge_base.chats.retention import SEEN_FOR
from knowledge_base.delivery import inbox, receipts
from knowledge_base.delivery.messages import Address

logger = logging.getLogger(__name__)

_REPEATED_FOR = timedelta(days=8)  # Meta posts a message again for up to seven days
_NEED_NO_REPLY = ("reaction", "revoke")


def store_delivery(ledger: Ledger, account: WhatsAppAccount, delivery: Delivery) -> None:
    """Puts each new message in the inbox, in the order in which they were written, and acts on each status."""
    values = [value for value in delivery.values if value.metadata.phone_number_id == account.phone_id]
    if len(values) < len(delivery.values):
        logger.warning("WhatsApp: news of another number was ignored. Loket's phone id is %s.", account.phone_id)
    messages = [(message, _sender(value, message)) for value in values for message in value.messages]
    for message, sender in sorted(messages, key=lambda pair: pair[0].timestamp):
        key, kept_from = f"{CHANNEL}:{ledger.key(message.id)}", now() + _REPEATED_FOR - SEEN_FOR
        if not message.group_id and inbox.first_sight(ledger.transaction, key, kept_from):
            _store_message(ledger, message, sender)
    for value in values:
        for status in value.statuses:
            ledger.take_status(status)
        for error in value.errors:
            logger.warning("WhatsApp reports an error. %s", describe(error))
    if values:
        health.note_heard(ledger.transaction)


def _sender(value: Value, message: StudentMessage) -> Contact:
    for contact in value.contacts:
        if message.from_user_id and message.from_user_id == contact.user_id:
            return contact
        if message.phone and message.phone == contact.wa_id:
            return contact
    is_unnamed = not (message.from_user_id or message.phone)
    return value.contacts[0] if is_unnamed and len(value.contacts) == 1 else Contact()


def _address(user_id: str, phone: str) -> Address | None:
    """Knows a student by their business-scoped id. Only where Meta gives none, it is their number, after a plus."""
    return Address(CHANNEL, user_id or f"+{phone.lstrip('+')}") if user_id or phone else None


def _store_message(ledger: Ledger, message: StudentMessage, sender: Contact) -> None:
    if message.type == "system":
        return _follow_student(ledger, message, message.system or System())
    if not (address := _address(message.from_user_id or sender.user_id, message.phone or sender.wa_id)):
        return logger.warning("WhatsApp: a message that names no sender was ignored.")
    released = ledger.open_window(address, message.timestamp)
    if message.type in _NEED_NO_REPLY or (released and message.button.payload == PAYLOAD):
        return None
    quoted, profile = (message.edit.message if message.edit else message).context.id, sender.profile
    update = Update(
        user=address.chat,
        name=f"{profile.name} (@{profile.username.lstrip('@')})".strip() if profile.username else profile.name,
        ticket=receipts.ticket_of(ledger.transaction, ledger.key(quoted)) if quoted else None,
        message=message,
    )
    content = update.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"message": {"phone"}})
    return inbox.add(ledger.transaction, address, content, now())


def _follow_student(ledger: Ledger, message: StudentMessage, news: System) -> None:
    """Moves a student's history to the new id that they get when they change their number."""
    old, new = _address(news.previous_user_id, message.phone), _address(news.user_id, news.wa_id)
    if old and new and old != new:
        linking.student_moved(ledger.transaction, old, new)
