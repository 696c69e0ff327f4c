"""What every part is given: the suites, a working folder, and ways to run Loket and its peers as processes."""

import gc
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.speed.timing import Clock, Timed
from bot.answering.live_base import LiveBase
from bot.answering.resources import open_database
from bot.settings import Settings

T = TypeVar("T")

LOKET = Path(sys.executable).with_name("loket")
_PRIVATE = {"RASA_TELEMETRY_ENABLED": "false", "HF_HUB_DISABLE_TELEMETRY": "1"}


@dataclass(frozen=True)
class Bench:
    """The folders and options of one run."""

    data: Path
    work: Path
    rasa: Path | None = None
    scale: float = 1.0
    answer_clock: Clock = time.perf_counter  # for single answers, Loket's and its peers'

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        return random.Random(0).sample(items, min(self.scaled(count), len(items)))

    def empty_folder(self, name: str) -> Path:
        shutil.rmtree(folder := self.work / name, ignore_errors=True)
        folder.mkdir()
        return folder

    def base(self, suite: str) -> Path:
        """Makes a new data folder that holds a FAQ suite's entries."""
        folder = self.empty_folder(suite)
        loket(folder, "import", self.data / "faq" / suite / "base.csv")
        return folder

    @contextmanager
    def peer(self, name: str, python: Path | str = sys.executable, clock: Clock = time.perf_counter) -> Iterator[Timed]:
        """Calls a method of a class in `peers.py`, and gives its result and seconds."""
        command = [python, Path(__file__).with_name("peers.py"), name, clock.__name__]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        folder = self.empty_folder(name)
        with (
            (log := folder / "errors.log").open("w") as errors,
            subprocess.Popen(command, stderr=errors, cwd=folder, env=environment(folder), **pipes) as process,
        ):

            def call(*arguments: object) -> tuple[Any, float]:
                assert process.stdin and process.stdout
                print(json.dumps(arguments), file=process.stdin, flush=True)
                if not (line := process.stdout.readline()):
                    raise RuntimeError(f"{name} stopped:\n{log.read_text()[-2000:]}")
                result, seconds = json.loads(line)
                return result, seconds

            yield call


def environment(folder: Path, **settings: object) -> dict[str, str]:
    """Makes a command's environment, without the caller's own settings, which could name a real database or bot."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("LOKET_")}
    return (
        kept | _PRIVATE | {f"LOKET_{name.upper()}": str(value) for name, value in (settings | {"data": folder}).items()}
    )


def loket(folder: Path, *arguments: object, typed: str = "", **settings: object) -> str:
    """Runs the real command on a data folder, and returns what it printed."""
    command, variables = [LOKET, *map(str, arguments)], environment(folder, **settings)
    done = subprocess.run(command, input=typed, capture_output=True, text=True, cwd=folder, env=variables)
    if done.returncode:
        raise RuntimeError(f"loket {arguments[0]} failed:\n{done.stdout[-1000:]}{done.stderr[-1000:]}")
    return done.stdout


def settings_for(folder: Path) -> Settings:
    """Gives the defaults, whatever the caller's own settings."""
    return Settings.model_construct(data=folder)


@contextmanager
def live_base_on(folder: Path) -> Iterator[LiveBase]:
    """Opens a data folder's base with its models loaded, as a server has it."""
    with closing(open_database(settings_for(folder))) as database:
        live_base = LiveBase.open(settings_for(folder), database)
        live_base.warm_up()
        gc.freeze()  # as a server does
        yield live_base
