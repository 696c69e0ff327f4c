"""Many chats, a failing Telegram and `kill -9`. The full run, in both modes: python -m tests.support.telegram_soak"""

import argparse
import os
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import chdir, closing
from itertools import groupby, pairwise
from pathlib import Path

from bot.channels.telegram.api import TIMEOUT_SECONDS
from knowledge_base.chats.chat_log import base_secret, pseudonym, recent_exchanges
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.delivery import inbox, outbox
from knowledge_base.records import Entry
from knowledge_base.storage.database import Database
from tests.support.server import Server, wait_until
from tests.support.telegram import Refusal, Silence, StandIn
from tests.support.telegram_people import Person

MODES = {"polling": {}, "webhook": {"LOKET_TELEGRAM_WEBHOOK_URL": "https://loket.example"}}
CLUBS = "catur renang teater futsal paduan karate pramuka robotik fotografi debat".split()
ANSWERS = {f"Kapan latihan {club}?": f"Klub {club} berlatih tiap Sabtu." for club in CLUBS}
FAULTS = ("unanswered", "out of order", "wrongly logged", "repeated without cause", "rules broken", "tracebacks")
IN_FLIGHT_SECONDS = 0.5  # a request may still arrive this long after its sender was killed


def soak(folder, database, mode, *, chats, kills, seed=1, speed=1, silence=TIMEOUT_SECONDS + 1, **variables):
    """Each chat asks ten questions. Returns counts, of which those in FAULTS must be zero."""
    chance, counts, killed = random.Random(seed), Counter(), []
    fill_base(database)
    with StandIn(speed) as telegram:
        telegram.mishap = _mishaps(random.Random(seed), counts, silence)
        asked = {Person(telegram): chance.sample(list(ANSWERS), len(ANSWERS)) for _ in range(chats)}
        script = interleaved(asked, chance)
        share = len(script) // (kills + 1)
        for life in range(kills + 1):
            with Server(folder, **telegram.variables, **MODES[mode], **variables) as server:
                telegram.proxied_to = [server.url]
                if life < kills:
                    _work_until_killed(telegram, script[life * share : (life + 1) * share], chance)
                else:
                    for person, text in script[life * share :]:
                        person.write(text)
                    wait_until(lambda: not telegram.pending and drained(database), seconds=300)
                counts["tracebacks"] += server.output.count("Traceback")
                telegram.proxied_to = []
                server.process.kill()
                killed.append(time.monotonic())
                counts["kills with work in hand"] += bool(telegram.pending) or not drained(database)
    counts["rules broken"] = len(telegram.violations)
    judge(asked, database, killed[:-1], counts)
    return counts


def fill_base(database):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [Entry(id=text, phrasings=(text,), answer=answer) for text, answer in ANSWERS.items()])


def _mishaps(chance, counts, silence):
    def mishap(method, request):
        if method in ("sendMessage", "getUpdates") and chance.random() < 0.09:
            kind = chance.choice(["429s", "500s", "time-outs"])
            counts[kind] += 1
            raise {
                "429s": Refusal(429, "Too Many Requests: retry after 1", retry_after=1),
                "500s": Refusal(500, "Internal Server Error"),
                "time-outs": Silence(silence if method == "sendMessage" else 0.2, delivered=chance.random() < 0.5),
            }[kind]

    return mishap


def interleaved(asked, chance):
    """A chat's messages come close together, so that their order is at stake."""
    timed = []
    for person, questions in asked.items():
        start = chance.random()
        timed += zip(sorted(start + chance.random() / 5 for _ in questions), [person] * 10, questions, strict=True)
    return [(person, text) for _, person, text in sorted(timed, key=lambda item: item[0])]


def _work_until_killed(telegram, script, chance):
    """Returns at a random moment after the bot has begun to take updates."""
    half = len(script) // 2
    for person, text in script[:half]:
        person.write(text)
    wait_until(lambda: len(telegram.pending) < half, seconds=120)
    for person, text in script[half:]:
        person.write(text)
        time.sleep(chance.random() * 0.02)
    time.sleep(chance.random() ** 2 * 2 / telegram.speed)


def drained(database, channel="telegram"):
    with database.read() as transaction:
        return not (inbox.waiting(transaction, channel) or outbox.waiting(transaction, channel))


def judge(asked, database, killed, counts, channel="telegram"):
    logged = defaultdict(list)
    with database.read() as transaction:
        secret = base_secret(transaction)
        for exchange in reversed(recent_exchanges(transaction, limit=100_000)):
            logged[exchange.student].append(exchange.question)
    for person, questions in asked.items():
        runs = [list(run) for _, run in groupby(person.unread, lambda sent: sent.text)]
        expected, got = [ANSWERS[question] for question in questions], [run[0].text for run in runs]
        counts["updates"] += len(questions)
        counts["unanswered"] += len(set(expected) - set(got))
        counts["out of order"] += got != [text for text in expected if text in got]
        counts["wrongly logged"] += logged[pseudonym(secret, channel, str(person.chat))] != questions
        for sent, again in (pair for run in runs for pair in pairwise(run)):
            cut = any(sent.at - IN_FLIGHT_SECONDS < moment < again.at for moment in killed)
            cause = "after a time-out" if not sent.answered else "after a kill" if cut else "without cause"
            counts[f"repeated {cause}"] += 1


def forget_settings():
    """These, or a .env file in the working folder, could name a real database or bot."""
    for name in [name for name in os.environ if name.startswith("LOKET_")]:
        del os.environ[name]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed, failed = parser.parse_args().seed, False
    forget_settings()
    for mode in MODES:
        with (
            tempfile.TemporaryDirectory() as folder,
            chdir(folder),
            closing(Database.open_file(Path(folder, "loket.db"))) as database,
        ):
            counts = soak(folder, database, mode, chats=100, kills=20, seed=seed)
        print(mode, *(f"  {name}: {counts[name]}" for name in sorted({*counts, *FAULTS})), sep="\n", flush=True)
        failed |= any(counts[fault] for fault in FAULTS)
    raise SystemExit(int(failed))


if __name__ == "__main__":
    main()
