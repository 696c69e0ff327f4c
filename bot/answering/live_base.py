"""The running bot: it keeps a cascade in step with the base, and logs what is said in a channel."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Self

from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.rebuilding import emptied, rebuild
from bot.answering.recipes import Part
from bot.answering.reply import Outcome, Reply
from bot.answering.resources import open_runtime
from bot.conversation import respond
from bot.office.pause import PAUSED
from bot.settings import Settings
from knowledge_base.chats.chat_log import Exchange, base_secret, log_exchange, pseudonym, recent_exchanges
from knowledge_base.content.snapshot import current_revision, take_snapshot
from knowledge_base.storage.database import Database, DatabaseUnavailable, Transaction

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 300
CONVERSATION_GAP = timedelta(minutes=15)
EXCHANGES_RECALLED = 3  # thanks may come between a question and its follow-up


@dataclass(frozen=True)
class Student:
    channel: str
    pseudonym: str


@dataclass
class Desk:
    """Holds the live cascade, for any number of threads. A new one is built beside it, and swapped in whole."""

    database: Database
    builder: Builder
    cascade: Cascade
    secret: bytes = field(repr=False)
    failures: dict[Part, str] = field(default_factory=dict)  # why a part of the cascade is incomplete

    @classmethod
    def open(cls, settings: Settings, database: Database) -> Self:
        return cls.on(database, Builder(open_runtime(settings), settings.method))

    @classmethod
    def on(cls, database: Database, builder: Builder) -> Self:
        with database.read() as transaction:
            secret = base_secret(transaction)
        built = rebuild(builder, take_snapshot(database), None)
        return cls(database, builder, built.cascade, secret, built.failures)

    def student(self, channel: str, user: str) -> Student:
        return Student(channel, pseudonym(self.secret, channel, user))

    def ask(self, message: str) -> Reply:
        """Answers a message on its own, and logs nothing."""
        return respond(self.cascade, message)

    def converse(self, student: Student, message: str) -> Reply:
        return self.logged(student, self.reply_to(student, message))

    def reply_to(self, student: Student, message: str) -> Reply:
        """Answers in the light of the student's last exchange. The caller logs it."""
        with self.database.read() as transaction:
            recent = conversation_of(transaction, student)
        previous = next((exchange for exchange in recent if exchange.outcome != Outcome.SMALLTALK), None)
        return respond(self.cascade, message, previous)

    def logged(self, student: Student, reply: Reply) -> Reply:
        with self.database.write() as transaction:
            log_reply(transaction, student, reply)
        return reply

    def refresh(self, *, retry: bool = True) -> None:
        """Catches up with an edit by any process, or with a new day. With `retry`, a failed part is tried again."""
        with self.database.read() as transaction:
            revision = current_revision(transaction)
            if revision != self.cascade.revision:  # a restored backup brings its own
                self.secret = base_secret(transaction)
        is_current = (revision, self.cascade.office.today()) == (self.cascade.revision, self.cascade.wording.day)
        if is_current and not (retry and self.failures):
            return
        try:
            built = rebuild(self.builder, take_snapshot(self.database), self.cascade)
        except DatabaseUnavailable:
            raise
        except Exception as error:
            built = emptied(self.cascade, revision, error)
        self.cascade, self.failures = built.cascade, built.failures
        logger.info("Answering from revision %d of the base", self.cascade.revision)

    @contextmanager
    def watching(self) -> Iterator[Self]:
        """Refreshes in a background thread until the block ends."""
        stop = threading.Event()
        thread = threading.Thread(target=self._watch, args=[stop], name="watch-base", daemon=True)
        thread.start()
        try:
            yield self
        finally:
            stop.set()
            thread.join()

    def _watch(self, stop: threading.Event) -> None:
        wait, retry_at = _FIRST_RETRY_SECONDS, 0.0
        while not stop.wait(WATCH_SECONDS):
            retry = time.monotonic() >= retry_at
            try:
                self.refresh(retry=retry)
            except DatabaseUnavailable as error:
                logger.warning("%s Trying again.", error)
            except Exception:  # this thread must outlive any fault, or no edit would go live again
                logger.exception("Could not look for changes to the base")
            if retry or not self.failures:
                wait = min(2 * wait, _LONGEST_RETRY_SECONDS) if self.failures else _FIRST_RETRY_SECONDS
                retry_at = time.monotonic() + wait


def conversation_of(transaction: Transaction, student: Student) -> list[Exchange]:
    """The exchanges that a new message may lean on, the newest first."""
    latest = recent_exchanges(transaction, student=student.pseudonym, limit=EXCHANGES_RECALLED)
    return [exchange for exchange in latest if datetime.now(UTC) - exchange.at < CONVERSATION_GAP]


def log_reply(transaction: Transaction, student: Student, reply: Reply) -> list[int]:
    """One exchange for each question in the message. Returns their ids."""
    exchanges = (
        Exchange(
            channel=student.channel,
            student=student.pseudonym,
            question=part.question,
            reply=part.own_text,
            outcome=part.outcome,
            entry=part.id,
            category=part.category,
            confidence=part.confidence,
            choices=tuple(choice.id for choice in part.choices),
            articles=part.articles,
            evidence=part.evidence(),
            revision=reply.revision,
            ms=reply.ms,
        )
        for part in reply.parts
    )
    return [log_exchange(transaction, exchange) for exchange in exchanges]


def log_paused(transaction: Transaction, student: Student, question: str, *, notice: str, revision: int) -> int:
    """For a question that got staff's notice in place of a reply. Returns the exchange's id."""
    exchange = Exchange(
        channel=student.channel,
        student=student.pseudonym,
        question=question,
        reply=notice,
        outcome=PAUSED,
        revision=revision,
    )
    return log_exchange(transaction, exchange)
