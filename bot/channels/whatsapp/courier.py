"""Hands queued messages to WhatsApp while their student's window is open, and says what its errors mean for them."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from bot.answering.live_base import LiveBase
from bot.channels.background import Store, growing_wait
from bot.channels.delivery.files import FETCH_ATTEMPTS, Fetch, FileUnavailable, stored_file
from bot.channels.delivery.sending import Postponed, Recorded, SendResult, Sent, Skipped, Undeliverable
from bot.channels.whatsapp import faults, health, media, template
from bot.channels.whatsapp.api import GraphError, WhatsAppApi
from bot.channels.whatsapp.drawing import Request, UploadedMedia, draw
from bot.channels.whatsapp.faults import Trouble
from bot.channels.whatsapp.statuses import Ledger, Step, Tracker
from bot.office.clock import now
from bot.settings import Settings
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.delivery.outbox import Queued

logger = logging.getLogger(__name__)

_PER_SECOND = 80  # Meta's limit for one number
# Meta allows a person one message in six seconds, with bursts of 45, and says when that is spent. This gap is only so
# that two messages arrive in order.
_GAP_SECONDS = 1.0
_TYPING_SECONDS = 6.0  # how long "go on" waits for the student to do so
_LONGEST_WAIT_SECONDS = 60
_UNKNOWN_ATTEMPTS = 3


@dataclass
class WhatsAppCourier:
    """Sends one number's messages."""

    api: WhatsAppApi
    settings: Settings
    live_base: LiveBase
    store: Store
    fetch: Fetch
    _uploaded: dict[str, tuple[UploadedMedia, datetime]] = field(default_factory=dict)  # by attachment

    @property
    def per_second(self) -> int:
        return max(1, int(_PER_SECOND * self.settings.whatsapp_speed))

    def gap(self, address: Address) -> float:
        return _GAP_SECONDS / self.settings.whatsapp_speed

    async def send(self, queued: Queued) -> SendResult:
        if queued.message.acknowledging:
            with suppress(GraphError):  # the ticks are a courtesy
                await self.api.post_message({"status": "read", "message_id": queued.message.acknowledging})
            return Sent(is_last=True)
        if result := await self._unless_needless(queued):
            return result
        started, secret = now(), self.live_base.secret
        window = await self.store.read(lambda within: Ledger(within, secret).window(queued.address))
        is_open = window.is_open(started)
        try:
            if is_open:
                return await self._send_piece(queued)
            if not queued.ticket:
                return Undeliverable("The student's last message on WhatsApp is more than 24 hours old")
            if not window.needs_notification(started):
                return self._recorded(lambda ledger: ledger.hold(queued))
            notification = template.notification(self.settings.whatsapp_template, queued.ticket)
            return await self._post(queued, notification, Step.NOTIFICATION)
        except FileUnavailable as error:
            is_final = not error.may_pass or queued.attempts + 1 >= FETCH_ATTEMPTS
            return Undeliverable(str(error), advice=faults.NO_FILE) if is_final else error
        except media.FileRefused as refusal:
            return Undeliverable(str(refusal), advice=f"{faults.BAD_FILE} ({refusal})")
        except GraphError as refusal:
            if is_open and refusal.error.code == faults.WINDOW_CLOSED:
                return self._recorded(lambda ledger: ledger.close_window(queued.address, started))
            return await self._refused(queued, refusal, is_notification=not is_open)

    async def _unless_needless(self, queued: Queued) -> SendResult | None:
        """Drops a message that the next one makes needless, since each costs money.

        One is a mere "go on", which waits a little for the student to do so. The other is a ticket's notice that the
        next repeats, as when a student sends several photos at once.
        """
        message = queued.message
        if not (message.invites_more or (message.heading and not queued.ticket)):
            return None
        if later := await self.store.read(partial(outbox.next_after, queued=queued)):
            return Skipped() if message.invites_more or later.message == message else None
        is_early = (now() - queued.at).total_seconds() < _TYPING_SECONDS / self.settings.whatsapp_speed
        return Postponed(0) if message.invites_more and is_early else None

    async def _send_piece(self, queued: Queued) -> SendResult:
        texts = self.live_base.cascade.wording.texts
        requests = draw(queued.message, await self._file_of(queued.message), texts)[queued.pieces_sent :]
        if not requests:
            return Sent(is_last=True)
        return await self._post(queued, requests[0], Step.PIECE if requests[1:] else Step.LAST_PIECE)

    async def _post(self, queued: Queued, request: Request, step: Step) -> SendResult:
        chat, tracker = queued.address.chat, str(Tracker.of(queued, step))
        envelope = {"recipient_type": "individual", "to" if chat.startswith("+") else "recipient": chat}
        answer = await self.api.post_message({**envelope, **request, "biz_opaque_callback_data": tracker})
        id = str(answer["messages"][0]["id"])
        return self._recorded(lambda ledger: ledger.accepted(queued, step, id))

    async def _file_of(self, message: Message) -> UploadedMedia | None:
        """Uploads a message's file. An answer goes without an attachment that is gone or that WhatsApp refuses."""
        if message.file_id:
            return await media.upload(self.api, await self.fetch(message.file_id))
        if not (id := message.attachment):
            return None
        if id not in self._uploaded or now() - self._uploaded[id][1] > timedelta(days=1):  # Meta keeps it for thirty
            if not (file := await self.store.read(partial(stored_file, id=id))):
                return None
            try:
                self._uploaded[id] = await media.upload(self.api, file), now()
            except media.FileRefused as refusal:
                logger.warning("WhatsApp does not take %s, so its answer goes without it. %s", file.name, refusal)
                return None
        return self._uploaded[id][0]

    async def _refused(self, queued: Queued, refusal: GraphError, *, is_notification: bool) -> SendResult:
        error, gap = refusal.error, self.gap(queued.address)
        trouble = faults.trouble_in(error)
        if error.code == faults.TOO_FAST_FOR_ONE_PERSON:  # Meta asks for 1, 4, 16... seconds
            return Postponed(growing_wait(2 * queued.attempts, first=gap, longest=256))
        if trouble and trouble is not Trouble.TEMPLATE:  # the message waits until somebody mends it
            await self.store.write(partial(health.note_trouble, trouble=trouble, detail=str(refusal)))
            return Postponed(growing_wait(queued.attempts, first=gap, longest=_LONGEST_WAIT_SECONDS))
        if faults.may_pass(error) or (error.code == faults.UNKNOWN_TO_META and queued.attempts < _UNKNOWN_ATTEMPTS):
            return refusal
        if is_notification:
            return self._recorded(lambda ledger: ledger.unannounced(queued, error))
        return Undeliverable(str(refusal), advice=faults.advice_on(error))

    def _recorded(self, record: Callable[[Ledger], None]) -> Recorded:
        return Recorded(lambda transaction: record(Ledger(transaction, self.live_base.secret)))
