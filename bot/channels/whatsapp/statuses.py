"""Follows a message after it is sent, since Meta's 200 means only that it was accepted.

A status may come twice, out of order, or ahead of the answer to the send. Each message therefore carries its place in
the outbox, which comes back in its statuses, and whichever news arrives first moves the outbox on. So a send whose
answer was lost is not repeated once its status is in.
"""

import logging
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Self

from bot.channels.logs import describe
from bot.channels.whatsapp import faults, health
from bot.channels.whatsapp.account import CHANNEL
from bot.channels.whatsapp.faults import Trouble
from bot.channels.whatsapp.payloads import Error, StatusUpdate
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets import linking
from bot.tickets.notices import Notices, ticket_named
from knowledge_base.chats.chat_log import pseudonym
from knowledge_base.delivery import inbox, outbox, receipts, windows
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.outbox import Queued
from knowledge_base.delivery.receipts import DeliveryStatus, Receipt
from knowledge_base.delivery.windows import Window
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads

logger = logging.getLogger(__name__)

_ARRIVED = ("delivered", "read", "played")  # the first may be skipped


class Step(StrEnum):
    """What one request does for its queued message."""

    PIECE = "piece"
    LAST_PIECE = "last"
    NOTIFICATION = "notification"


@dataclass(frozen=True)
class Tracker:
    """What a request carries for its statuses to bring back."""

    id: int  # in the outbox
    place: str
    step: Step

    @classmethod
    def of(cls, queued: Queued, step: Step) -> Self:
        """Makes the tracker of a message's next request. Its time tells it from another database's with the same id."""
        return cls(queued.id, f"{queued.pieces_sent}@{queued.at:%Y%m%d%H%M%S%f}", step)

    @classmethod
    def read(cls, text: str) -> Self | None:
        """Reads a tracker back from a status. Any other text gives None."""
        match text.split(":"):
            case ["loket", id, place, step] if id.isdecimal() and len(id) < 18 and step in tuple(Step):
                return cls(int(id), place, Step(step))
        return None

    def __str__(self) -> str:
        return f"loket:{self.id}:{self.place}:{self.step}"


@dataclass(frozen=True)
class Ledger:
    """Records what becomes of messages and windows, within one transaction."""

    transaction: Transaction
    secret: bytes

    def key(self, id: str) -> str:
        """Hashes one of Meta's ids for storing. A message's id may hold a phone number."""
        return pseudonym(self.secret, CHANNEL, id)

    def window(self, address: Address) -> Window:
        return windows.window_of(self.transaction, self.key(address.chat))

    def open_window(self, address: Address, written: datetime) -> list[Queued]:
        """Counts a student's message, and returns the held replies that it lets go."""
        window = self.window(address)
        window = replace(window, written=max(written, window.written or written))
        is_open = window.is_open(now())
        windows.keep(self.transaction, replace(window, announced=None) if is_open else window)
        return outbox.release(self.transaction, address, now()) if is_open else []

    def close_window(self, address: Address, refused: datetime) -> None:
        """Believes Meta that a window was closed at that time, unless the student has written since."""
        window = self.window(address)
        if window.written and window.written <= refused:
            windows.keep(self.transaction, replace(window, written=None))

    def hold(self, queued: Queued, *, is_announced: bool = False) -> None:
        """Keeps a reply until its student writes, unless they just have."""
        window = self.window(queued.address)
        if window.is_open(now()):
            return
        outbox.hold(self.transaction, queued.id)
        if is_announced:
            windows.keep(self.transaction, replace(window, announced=now()))
            if ticket := threads.find_ticket(self.transaction, queued.ticket or 0):
                Notices.within(self.transaction).tell_staff(staff_texts.HELD, ticket)

    def unannounced(self, queued: Queued, error: Error, *, is_late: bool = False) -> None:
        """Holds a reply of which the student could not be told. Its ticket waits for staff again."""
        self._note(error, is_late=is_late)
        window = self.window(queued.address)
        if not window.is_open(now()) and outbox.find(self.transaction, queued.id):
            outbox.hold(self.transaction, queued.id)
            windows.keep(self.transaction, replace(window, announced=None))
            linking.undelivered(self.transaction, queued, f"{faults.advice_on(error)} {faults.STILL_HELD}")

    def accepted(self, queued: Queued, step: Step, message_id: str) -> None:
        """Counts a message that Meta accepted, and moves the outbox on unless earlier news of it has done so."""
        receipt = Receipt(self.key(message_id), now(), is_template=step is Step.NOTIFICATION)
        if receipts.add_receipt(self.transaction, receipt):
            self._clear_troubles(receipt, is_delivered=False)
        if not outbox.is_unmoved(self.transaction, queued):
            return
        if ticket := ticket_named(queued.message.heading):
            receipts.link_ticket(self.transaction, receipt.key, ticket, queued)
        if step is Step.NOTIFICATION:
            self.hold(queued, is_announced=True)
        elif step is Step.PIECE:
            outbox.record_piece(self.transaction, queued)
        elif outbox.remove(self.transaction, queued.id) and queued.released:
            linking.delivered_after_all(self.transaction, queued)

    def take_status(self, status: StatusUpdate) -> None:
        """Acts on a status. A message that is both delivered and failed counts as delivered."""
        if not (receipt := self._receipt_for(status)):
            return
        fate = receipt.fate
        if status.status in _ARRIVED and fate != DeliveryStatus.DELIVERED:
            fate = DeliveryStatus.DELIVERED
            self._delivered(receipt)
        elif status.status == "failed" and fate == DeliveryStatus.ACCEPTED:
            fate = DeliveryStatus.FAILED
            self._failed(receipt, next(iter(status.errors), Error(code=faults.UNKNOWN_TO_META)))
        changed = replace(receipt, fate=fate, is_billable=receipt.is_billable or status.pricing.is_charged)
        if changed != receipt:
            receipts.save_receipt(self.transaction, changed)

    def _receipt_for(self, status: StatusUpdate) -> Receipt | None:
        """Finds a status's receipt, and makes it if the answer to the send has not come. Others' messages have none."""
        key, tracker = self.key(status.id), Tracker.read(status.biz_opaque_callback_data)
        if (receipt := receipts.find_receipt(self.transaction, key)) or not tracker:
            return receipt
        queued = outbox.find(self.transaction, tracker.id)
        if queued and Tracker.of(queued, tracker.step) == tracker:
            self.accepted(queued, tracker.step, status.id)
        else:  # a copy that was sent after a time-out is paid for too
            receipts.add_receipt(self.transaction, Receipt(key, now(), tracker.step is Step.NOTIFICATION))
        return receipts.find_receipt(self.transaction, key)

    def _delivered(self, receipt: Receipt) -> None:
        self._clear_troubles(receipt, is_delivered=True)
        if reply := receipts.kept_reply(self.transaction, receipt.key):
            receipts.drop_reply(self.transaction, receipt.key)
            if receipt.fate == DeliveryStatus.FAILED and not receipt.is_template:
                linking.delivered_after_all(self.transaction, reply)

    def _failed(self, receipt: Receipt, error: Error) -> None:
        logger.warning("WhatsApp could not deliver a message. %s", describe(error))
        reply = receipts.kept_reply(self.transaction, receipt.key)
        if reply is None:
            self._note(error, is_late=True)
        elif receipt.is_template:
            self.unannounced(reply, error, is_late=True)
        elif error.code == faults.WINDOW_CLOSED:
            self.close_window(reply.address, receipt.at)
            if inbox.first_sight(self.transaction, f"{CHANNEL}:again:{reply.id}", now()):  # once for all its pieces
                outbox.remove(self.transaction, reply.id)
                outbox.requeue(self.transaction, replace(reply, released=now()))
        else:
            self._note(error, is_late=True)
            linking.undelivered(self.transaction, reply, faults.advice_on(error))

    def _note(self, error: Error, *, is_late: bool) -> None:
        if trouble := faults.trouble_in(error):
            health.note_trouble(self.transaction, trouble, describe(error), is_late=is_late)

    def _clear_troubles(self, receipt: Receipt, *, is_delivered: bool) -> None:
        """Ends each trouble that would have stopped this message."""
        not_needed = {Trouble.APP_SECRET} if receipt.is_template else {Trouble.APP_SECRET, Trouble.TEMPLATE}

        def is_over(trouble: Trouble, seen: health.TroubleReport) -> bool:
            is_proof = seen.at < receipt.at and (is_delivered or not seen.is_late)
            return is_proof and trouble not in not_needed

        health.clear_troubles(self.transaction, is_over)
