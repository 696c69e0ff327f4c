"""Two replicas take webhooks while one is killed and PostgreSQL crashes: python -m tests.support.replica_soak"""

import argparse
import random
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, chdir, closing
from pathlib import Path

import httpx

from knowledge_base.storage.database import Database
from tests.support.postgres import Cluster
from tests.support.server import Server, wait_until
from tests.support.telegram import StandIn
from tests.support.telegram_people import Person
from tests.support.telegram_soak import ANSWERS, FAULTS, MODES, drained, fill_base, forget_settings, interleaved, judge


def soak(folder, cluster, *, chats, rounds, outage, seed=1, speed=1):
    """Each round crashes the database for `outage` seconds, and kills the older replica. Both have work in hand.

    Returns counts, of which those in FAULTS must be zero. The last replica killed is not replaced.
    """
    chance, counts, killed, started = random.Random(seed), Counter(), [], []
    with ExitStack() as stack:
        url = stack.enter_context(cluster.database())
        database = stack.enter_context(closing(Database.open(url)))
        telegram = stack.enter_context(StandIn(speed))
        fill_base(database)
        asked = {Person(telegram): chance.sample(list(ANSWERS), len(ANSWERS)) for _ in range(chats)}
        script, variables = interleaved(asked, chance), {**telegram.variables, **MODES["webhook"]}
        share = len(script) // (2 * rounds + 1)

        def start_replica():  # with a data folder of its own, as on another machine
            started.append(stack.enter_context(Server(folder / str(len(started)), LOKET_DATABASE_URL=url, **variables)))
            telegram.proxied_to = [server.url for server in started[-2:]]

        def work():
            for person, text in (script.pop(0) for _ in range(share)):
                person.write(text)
            wait_until(lambda: len(telegram.pending) < share / 2 and not drained(database), seconds=120)

        start_replica()
        for _ in range(rounds):
            start_replica()
            work()
            _crash(cluster, started[-2:], outage)
            wait_until(lambda: not telegram.pending, seconds=120)
            sent = _sent(telegram)
            work()
            wait_until(lambda sent=sent: _sent(telegram) > sent)
            started[-2].process.kill()
            killed.append(time.monotonic())
        for person, text in script:
            person.write(text)
        wait_until(lambda: not telegram.pending and drained(database), seconds=300)
        counts["replicas that took updates"] = len(telegram.taken_by)
        counts["tracebacks"] = sum(server.output.count("Traceback") for server in started)
        print(*(server.output for server in started if "Traceback" in server.output))
        counts["rules broken"] = len(telegram.violations)
        judge(asked, database, killed, counts)
    return counts


def _crash(cluster, replicas, outage):
    def statuses(path):
        return [httpx.get(server.url + path, trust_env=False).status_code for server in replicas]

    cluster.crash()
    try:
        time.sleep(outage)
        wait_until(lambda: statuses("/readyz") == [503, 503])
        assert statuses("/healthz") == [200, 200]
    finally:
        cluster.start()
    wait_until(lambda: statuses("/readyz") == [200, 200])


def _sent(telegram):
    return sum(map(len, list(telegram.sent.values())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    forget_settings()
    with tempfile.TemporaryDirectory() as folder, chdir(folder), Cluster() as cluster:
        counts = soak(Path(folder), cluster, chats=100, rounds=5, outage=8, seed=seed)
    print(*(f"{name}: {counts[name]}" for name in sorted({*counts, *FAULTS})), sep="\n")
    raise SystemExit(int(any(counts[fault] for fault in FAULTS)))


if __name__ == "__main__":
    main()
