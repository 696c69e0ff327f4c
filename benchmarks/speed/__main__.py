"""Times Loket against its peers and its targets, and prints the tables in benchmarks/README.md.

    python -m benchmarks.speed DATA [--rasa EXECUTABLE] [--only PART ...]

DATA holds faq/campus-*, faq/clinc150, articles/tydi-id and documents/polije. The whole run takes about 20 minutes on
two cores, and wants a quiet Linux machine.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import articles, entries, everything, growth, load, passages, units
from benchmarks.speed.bench import Bench
from benchmarks.speed.timing import HEADER

PARTS = {
    "answers": entries.answering,
    "rebuilding": entries.rebuilding,
    "rvm": entries.against_sklearn_rvm,
    "articles": articles.against_retrieve_and_rerank,
    "methods": articles.each_method,
    "start": load.start_up,
    "http": load.throughput,
    "postgres": load.on_postgres,
    "memory": load.flat_memory,
    "phrasings": growth.many_phrasings,
    "passages": passages.searching,
    "changing": passages.changing,
    "log": everything.long_log,
    "importers": everything.importers,
    "commands": everything.commands,
    "pages": everything.pages,
    "units": units.sharing_the_bot,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rasa", type=Path, help="the `rasa` of an environment that has Rasa 3.6")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--scale", type=float, default=1.0, help="shrinks the work, to try the benchmarks themselves")
    parser.add_argument("--work", type=Path, help="a folder of its own, which keeps generated inputs for the next run")
    parser.add_argument("--processor-time", action="store_true", help="times single answers so, on a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="loket-speed-") as temporary:
        work = (options.work or Path(temporary)).resolve() / f"speed-{options.scale}"
        work.mkdir(parents=True, exist_ok=True)
        clock = time.process_time if options.processor_time else time.perf_counter
        bench = Bench(options.data.resolve(), work, options.rasa and options.rasa.resolve(), options.scale, clock)
        print(HEADER)
        for name in options.only:
            start = time.monotonic()
            for row in PARTS[name](bench):
                print(row, flush=True)
            print(f"{name}: {time.monotonic() - start:.0f} s, load {os.getloadavg()[0]:.1f}", file=sys.stderr)


if __name__ == "__main__":
    main()
