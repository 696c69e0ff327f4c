"""Many students, a failing WhatsApp and `kill -9`. The full run: python -m tests.support.whatsapp_soak"""

import argparse
import random
import tempfile
import time
from collections import Counter
from contextlib import chdir, closing
from datetime import timedelta
from pathlib import Path

from bot.channels.whatsapp.api import TIMEOUT_SECONDS
from bot.office.clock import now
from knowledge_base.delivery.receipts import count_messages
from knowledge_base.storage.database import Database
from tests.support import telegram_soak
from tests.support.server import Server, wait_until
from tests.support.telegram import Silence
from tests.support.telegram_soak import ANSWERS, drained, fill_base, forget_settings, interleaved, judge
from tests.support.whatsapp import APP_SECRET, TOKEN, Refusal, StandIn
from tests.support.whatsapp_people import Student

FAULTS = (*telegram_soak.FAULTS, "miscounted", "secrets in the log")


def soak(folder, database, *, chats, kills, seed=1, speed=1, silence=TIMEOUT_SECONDS + 1):
    """Each student asks ten questions. Returns counts, of which those in FAULTS must be zero."""
    chance, counts, killed = random.Random(seed), Counter(), []
    fill_base(database)
    with StandIn(speed) as meta:
        _misbehave(meta, random.Random(seed), counts, silence)
        students = [Student(meta, has_phone=number % 3 > 0) for number in range(chats)]
        asked = {student: chance.sample(list(ANSWERS), len(ANSWERS)) for student in students}
        script = interleaved(asked, chance)
        share = len(script) // (kills + 1)
        for life in range(kills + 1):
            with Server(folder, **meta.variables) as server:
                meta.proxied_to = [server.url]
                if life < kills:
                    _work_until_killed(meta, script[life * share : (life + 1) * share], chance)
                else:
                    for student, text in script[life * share :]:
                        student.write(text)
                    wait_until(lambda: not meta.pending and drained(database, "whatsapp") and not meta.pending, 300)
                counts["tracebacks"] += server.output.count("Traceback")
                counts["secrets in the log"] += server.output.count(TOKEN) + server.output.count(APP_SECRET)
                meta.proxied_to = []
                server.process.kill()
                killed.append(time.monotonic())
                counts["kills with work in hand"] += bool(meta.pending) or not drained(database, "whatsapp")
    with database.read() as transaction:
        counted = count_messages(transaction, now() - timedelta(days=1), now())
    counts["miscounted"] = abs(counted.delivered - sum(map(len, meta.sent.values())))
    counts["rules broken"] = len(meta.violations)
    judge(asked, database, killed[:-1], counts, "whatsapp")
    return counts


def _misbehave(meta, chance, counts, silence):
    def mishap(request):
        if chance.random() < 0.09:
            kind = chance.choice(["rate limits", "500s", "time-outs"])
            counts[kind] += 1
            raise {
                "rate limits": Refusal(chance.choice([130429, 131056]), "Rate limit hit"),
                "500s": Refusal(131000, "Something went wrong", 500),
                "time-outs": Silence(silence, delivered=chance.random() < 0.5),
            }[kind]

    def repeats():
        counts["batches posted again"] += (is_repeated := chance.random() < 0.1)
        return is_repeated

    meta.mishap, meta.repeats = mishap, repeats


def _work_until_killed(meta, script, chance):
    """Returns at a random moment after the bot has begun to take messages."""
    half = len(script) // 2
    first, *_ = [student.write(text) for student, text in script[:half]]
    wait_until(lambda: first not in meta.pending, seconds=120)
    for student, text in script[half:]:
        student.write(text)
        time.sleep(chance.random() * 0.02)
    time.sleep(chance.random() ** 2 * 2 / meta.speed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    forget_settings()
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        closing(Database.open_file(Path(folder, "loket.db"))) as database,
    ):
        counts = soak(folder, database, chats=100, kills=20, seed=seed)
    print(*(f"{name}: {counts[name]}" for name in sorted({*counts, *FAULTS})), sep="\n")
    raise SystemExit(int(any(counts[fault] for fault in FAULTS)))


if __name__ == "__main__":
    main()
