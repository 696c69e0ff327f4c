"""Reads the labelled announcements, and builds their campuses.

Each announcement is posted on a practice campus. `related` questions should get it. `near` ones share its words or its
subject, and should not. `entries` are those that it bears on, and `either_way` those that staff might choose or not.
The unrelated questions are the campus's own test questions for every other entry, and its off-topic ones.
"""

import random
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.suites import PRACTICE, read_suite
from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reply
from bot.answering.resources import Runtime
from bot.conversation import respond
from bot.office.clock import now
from knowledge_base.content.announcements import Announcement, Reach
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.records import Entry
from nlu.matching.match import Topic
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import Models, load_models

UNRELATED = 60  # questions for each announcement


@dataclass(frozen=True)
class Case:
    """One announcement with its labels."""

    campus: str
    text: str
    entries: list[str]
    either_way: list[str]
    related: list[str]
    near: list[str]

    def announcement(self, reach: Reach | None = None) -> Announcement:
        """Makes one that does not greet, since some of the unrelated messages are greetings."""
        return Announcement(text=self.text, author="", written=now(), ends=now(), greets=False, reach=reach or Reach())

    def sent_its_entries(self) -> list[str]:
        """Lists the campus's own test questions that ask for an entry which it bears on, and are sent that entry."""
        asking = (one for one in read_suite(PRACTICE / self.campus).questions if one.id in self.entries)
        replies = ((one, reply_to(self.campus, one.text)) for one in asking)
        return [one.text for one, reply in replies if (reply.outcome, reply.id) == (Outcome.ANSWER, one.id)]

    def questions(self) -> Iterator[tuple[str, str]]:
        """Yields the kind and the text of each question."""
        unrelated = [
            one.text
            for one in read_suite(PRACTICE / self.campus).questions
            if one.kind != "near" and one.id not in (*self.entries, *self.either_way)
        ]
        drawn = random.Random(self.text[-20:]).sample(unrelated, UNRELATED)
        for kind, texts in (("related", self.related), ("near", self.near), ("unrelated", drawn)):
            yield from ((kind, text) for text in texts)


def read_cases(half: str) -> list[Case]:
    return [Case(**one) for one in tomllib.loads(Path(__file__).with_name(f"{half}.toml").read_text())["announcement"]]


@cache
def default_models() -> Models:
    return load_models(cache_dir=user_cache_path("loket"))


@cache
def cascade_of(campus: str) -> Cascade:
    return cascade_from(read_suite(PRACTICE / campus).topics)


def cascade_from(topics: Sequence[Topic]) -> Cascade:
    models = default_models()
    entries = tuple(Entry(id=one.id, phrasings=one.phrasings, answer=one.answer) for one in topics)
    return Builder(Runtime(models, EmbeddingCache(models.encoder, None))).cascade(Snapshot(entries=entries))


@cache
def reply_to(campus: str, question: str) -> Reply:
    return respond(cascade_of(campus), question)
