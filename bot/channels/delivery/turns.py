"""Empties the inbox: chats side by side, each chat's updates in turn, and each update exactly once."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from bot.answering.live_base import LiveBase
from bot.channels.background import LOOK_SECONDS, Store, repeat
from bot.conversation.context import read
from bot.conversation.events import Conversation, Event, Tapped
from bot.conversation.speaker import Response
from bot.conversation.turn import Turn, prepare_turn
from bot.office.clock import now
from bot.office.texts import Texts
from bot.tickets import linking
from bot.tickets.group import is_staff_group
from knowledge_base.delivery import inbox
from knowledge_base.delivery.inbox import Received
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.delivery.outbox import enqueue
from knowledge_base.markup import Span, parse
from knowledge_base.storage.database import DatabaseUnavailable, Transaction
from nlu.care.needs import harms_in

logger = logging.getLogger(__name__)

_CHATS_AT_ONCE = 32  # far more than the cores, so that a quick answer never queues behind slow searches


@dataclass(frozen=True)
class Arrival:
    """An update that is somebody's event."""

    conversation: Conversation
    event: Event


@dataclass(frozen=True)
class ChatChange:
    """An update on a chat: it has a new address, the bot was removed (None), or the bot's rights changed (the same)."""

    old: Address
    new: Address | None


class UpdateReader(Protocol):
    """The part of a channel that reads its updates."""

    def read(self, received: Received) -> Arrival | ChatChange | None:
        """Reads an update as an event or a change to a chat. One that is of no interest gives None."""

    def sender_of(self, received: Received) -> Arrival | None:
        """Finds who is owed an apology for an update that failed. It may be malformed."""


@dataclass
class Answerer:
    """Takes a turn for each of one channel's updates, and queues what comes of it."""

    channel: str
    reader: UpdateReader
    live_base: LiveBase
    store: Store
    wake: asyncio.Event
    answered: asyncio.Event
    pack: Callable[[Arrival, Response, Texts], Response] | None = None  # for a channel that sends fewer messages
    _handling: dict[int, asyncio.Task[None]] = field(default_factory=dict)
    _threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(_CHATS_AT_ONCE, "answer"))

    async def run(self) -> None:
        """Answers updates until it is cancelled. Any that are unfinished then stay in the inbox."""
        try:
            await repeat(self._start_updates, self.wake)
        finally:
            for task in list(self._handling.values()):
                task.cancel()
            self._threads.shutdown(wait=False, cancel_futures=True)

    async def _start_updates(self) -> float:
        busy = list(self._handling)
        room = _CHATS_AT_ONCE - len(busy)
        if room and await self.store.read(partial(inbox.waiting, channel=self.channel)) > len(busy):
            claim = partial(inbox.claim, channel=self.channel, now=now(), limit=room, busy=busy)
            for update in await self.store.write(claim):
                self._handling[update.id] = asyncio.create_task(self._handle(update))
        return LOOK_SECONDS

    async def _handle(self, update: Received) -> None:
        """Answers an update. Failing that it apologises, and failing that it drops the update."""
        try:
            for attempt in (self._answer, self._report_failure, self._finish):
                try:
                    return await attempt(update)
                except DatabaseUnavailable as error:
                    return logger.warning("%s Update %d stays in the inbox.", error, update.id)
                except Exception:
                    logger.exception("Could not handle update %d", update.id)
        finally:
            del self._handling[update.id]
            self.wake.set()
            self.answered.set()

    async def _answer(self, update: Received) -> None:
        match self.reader.read(update):
            case Arrival(conversation, event) as arrival:
                prepare = partial(prepare_turn, self.live_base, conversation, event)
                turn = await asyncio.get_running_loop().run_in_executor(self._threads, prepare)
                await self._finish(update, partial(self._commit, arrival, turn) if turn else None)
            case ChatChange(old, None):
                await self._finish(update, partial(linking.chat_lost, address=old, cause="the bot was removed"))
            case ChatChange(old, new) if new == old:
                await self._finish(update, partial(linking.resume, address=old))
            case ChatChange(old, Address() as new):
                await self._finish(update, partial(linking.chat_moved, old=old, new=new))
            case _:
                await self._finish(update)

    async def _report_failure(self, update: Received) -> None:
        sender = self.reader.sender_of(update)
        await self._finish(update, partial(self._apologise, sender) if sender else None)

    async def _finish(self, update: Received, act: Callable[[Transaction], None] | None = None) -> None:
        """Removes an update from the inbox, in one transaction with all that `act` writes."""

        def write(transaction: Transaction) -> None:
            if inbox.finish(transaction, update.id) and act:
                act(transaction)

        await self.store.write(write)

    def _commit(self, arrival: Arrival, turn: Turn, transaction: Transaction) -> None:
        self._queue(transaction, arrival, turn.commit(transaction))

    def _apologise(self, sender: Arrival, transaction: Transaction) -> None:
        """Says that something went wrong, except in a group, where the update may not be for the bot."""
        texts = self.live_base.cascade.wording.texts
        if isinstance(sender.event, Tapped):
            self._queue(transaction, sender, Response(toast=texts.failure))
        elif sender.conversation.is_private or is_staff_group(transaction, sender.conversation.address):
            response = Response([Message(parse(texts.failure), quoting=sender.event.id)])
            response.open_with_help(self.live_base.cascade, harms_in(read(sender.event.content.text)))
            self._queue(transaction, sender, response)

    def _queue(self, transaction: Transaction, arrival: Arrival, response: Response) -> None:
        address, event = arrival.conversation.address, arrival.event
        if self.pack:
            response = self.pack(arrival, response, self.live_base.cascade.wording.texts)
        for message in response.messages:
            # A notice of help is under no pseudonym, so that /hapus does not take it out of the outbox.
            enqueue(transaction, address, message, student=None if message.urgent else response.student)
        if isinstance(event, Tapped) and event.id and response.toast is not None:
            # It has a lane of its own, since it is no message and must not wait behind any.
            toast = Message((Span(response.toast),), acknowledging=event.id)
            enqueue(transaction, Address(address.channel, f"tap:{event.id}"), toast)
