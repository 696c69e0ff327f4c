"""Times what announcements add to a message, a preview, and a look for rushes, in CPU time on the sample office."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from statistics import fmean

from benchmarks.announcements.cases import default_models, read_cases
from benchmarks.rushes import empty_database
from benchmarks.suites import PRACTICE, read_suites
from bot.announcing.previews import preview
from bot.announcing.rushes import look_for_rushes
from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.answering.resources import Runtime
from bot.conversation.announcing import Announcer
from bot.conversation.responding import respond
from bot.office import announcements
from bot.office.clock import now
from bot.sample.demo import load_sample
from knowledge_base.chats.chat_log import Exchange, log_exchange
from nlu.models.embedding_cache import EmbeddingCache

MESSAGES = 300
LOGGED = 20_000  # a week at ten times the usual traffic, all of it missed


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def time_messages(live_base: LiveBase, questions: list[str]) -> str:
    """Times the reply, and then reading the announcements from the database and adding them to it."""
    replying, adding = [], []
    for question in questions:
        start = time.process_time()
        reply = respond(live_base.cascade, question)
        replying.append(1000 * (time.process_time() - start))
        with live_base.database.read() as transaction:  # a turn has one open anyway
            start = time.process_time()
            Announcer.read(live_base, transaction).added_to(reply)
            adding.append(1000 * (time.process_time() - start))
    return f"{fmean(adding):.2f} ms added to a reply of {fmean(replying):.1f} ms"


def fill_log(live_base: LiveBase, questions: list[str]) -> None:
    missed = Exchange(
        channel="web", student="", question="", reply="", outcome="unknown", evidence={"reason": "no_match"}
    )
    with live_base.database.write() as transaction:
        for number in range(LOGGED):
            at, question = now() - number * timedelta(7) / LOGGED, questions[number % len(questions)]
            log_exchange(transaction, replace(missed, at=at, student=str(number), question=question))


def main() -> None:
    models, questions = default_models(), [one.text for suite in read_suites(PRACTICE) for one in suite.questions]
    random.Random(0).shuffle(questions)
    drafts = [replace(case.announcement(), ends=now() + timedelta(1)) for case in read_cases("held_out")]
    with empty_database() as database:
        load_sample(database)
        live_base = LiveBase.on(database, Builder(Runtime(models, EmbeddingCache(models.encoder, None))))
        live_base.warm_up()
        for turn, (before, count) in enumerate([(0, 0), (0, 1), (1, 10)]):
            with database.write() as transaction:
                for draft in drafts[before:count]:
                    announcements.post(transaction, draft)
            print(f"{count} in force:", time_messages(live_base, questions[turn * MESSAGES :][:MESSAGES]))
        fill_log(live_base, questions)
        print(f"A preview: {milliseconds(partial(preview, live_base, drafts[-1])):.0f} ms")
        for which in ("The first", "A later"):
            look = partial(look_for_rushes, database, live_base.coverage, now())
            print(f"{which} look for rushes: {milliseconds(look):.0f} ms")


if __name__ == "__main__":
    main()
