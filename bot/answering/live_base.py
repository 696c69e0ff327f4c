"""The base that students are answered from right now, kept in step with the database."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from bot.answering.building import Builder
from bot.answering.calibrating import MOST_GRADES, calibrated
from bot.answering.cascade import Cascade
from bot.answering.covering import Coverage
from bot.answering.fitted_weights import other_models
from bot.answering.rebuilding import emptied, rebuild
from bot.answering.recipes import Part
from bot.answering.resources import open_runtime
from bot.settings import Settings
from knowledge_base.chats.chat_log import base_secret
from knowledge_base.chats.graded_evidence import GradesMark, grades_mark, latest_graded
from knowledge_base.content.snapshot import current_revision, take_snapshot
from knowledge_base.storage.database import Database, DatabaseUnavailable
from nlu.matching.matcher import HybridMatcher

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 300


@dataclass
class LiveBase:
    """Holds the live cascade, for any number of threads. A new one is built beside it, and swapped in whole."""

    database: Database
    builder: Builder
    cascade: Cascade
    secret: bytes = field(repr=False)
    failures: dict[Part, str] = field(default_factory=dict)  # why a part of the cascade is incomplete
    _grades: GradesMark | None = None  # as they were when the cascade was last calibrated
    _coverage: Coverage | None = None

    @classmethod
    def open(cls, settings: Settings, database: Database) -> Self:
        for notice in other_models(settings):
            logger.warning("%s", notice)
        return cls.on(database, Builder(open_runtime(settings), settings.method))

    @classmethod
    def on(cls, database: Database, builder: Builder) -> Self:
        with database.read() as transaction:
            secret = base_secret(transaction)
        built = rebuild(builder, take_snapshot(database), None)
        live_base = cls(database, builder, built.cascade, secret, built.failures)
        live_base.cascade = live_base._calibrated(built.cascade)
        return live_base

    @property
    def coverage(self) -> Coverage:
        """What compares announcements with the live cascade's questions and entries."""
        cascade, coverage = self.cascade, self._coverage
        if coverage is None or coverage.cascade is not cascade:
            coverage = self._coverage = Coverage.of(cascade, self.builder.runtime.models)
        return coverage

    def warm_up(self) -> None:
        """Loads the models and reads the base now, for a process that will get many questions."""
        self.builder.runtime.models.warm_up()
        self.cascade.wording.warm_up()
        if isinstance(self.cascade.matcher, HybridMatcher):
            self.cascade.matcher.warm_up()

    def refresh(self, *, retry: bool = True) -> None:
        """Catches up with an edit or a grade by any process, or a new day. With `retry`, failures are tried again."""
        with self.database.read() as transaction:
            revision, grades = current_revision(transaction), grades_mark(transaction)
            if revision != self.cascade.revision:  # a restored backup brings its own
                self.secret = base_secret(transaction)
        is_current = (revision, self.cascade.office.today()) == (self.cascade.revision, self.cascade.wording.day)
        if is_current and not (retry and self.failures):
            if grades != self._grades:
                self.cascade = self._calibrated(self.cascade)
            return
        try:
            built = rebuild(self.builder, take_snapshot(self.database), self.cascade)
        except DatabaseUnavailable:
            raise
        except Exception as error:
            built = emptied(self.cascade, revision, error)
        self.cascade, self.failures = self._calibrated(built.cascade), built.failures
        logger.info("Answering from revision %d of the base", self.cascade.revision)

    def _calibrated(self, cascade: Cascade) -> Cascade:
        with self.database.read() as transaction:
            self._grades, graded = grades_mark(transaction), latest_graded(transaction, MOST_GRADES)
        return calibrated(cascade, graded)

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
