"""A real `loket serve` on loopback, and a crowd of clients that costs little of the processor that they share."""

import asyncio
import json
import os
import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from benchmarks.speed.bench import LOKET, environment
from benchmarks.speed.timing import Times

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    """A running `loket serve`, and a client for it."""

    pid: int
    port: int
    client: httpx.Client

    def ask(self, text: str) -> Any:
        return self.client.post("/api/ask", json={"text": text}).raise_for_status().json()

    def megabytes(self, kind: str = "VmRSS") -> float:
        """Reads its memory, on Linux only. "VmHWM" is the most that has been resident."""
        return int(re.findall(rf"{kind}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) * 1024 / 1e6

    def processor_seconds(self) -> float:
        """Reads its processor time, on Linux only. Other work on the machine changes this far less than a rate."""
        ticks = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def crowd(self, questions: Iterable[dict[str, str]], clients: int) -> dict[int, Times]:
        """Has many clients ask, each again as soon as it has a reply, and gives their waits by status code."""
        waits: dict[int, Times] = defaultdict(Times)
        queue = iter(questions)

        async def gather() -> None:
            await asyncio.gather(*(self._client(queue, waits) for _ in range(clients)))

        asyncio.run(gather())
        return dict(waits)

    async def _client(self, questions: Iterator[dict[str, str]], waits: dict[int, Times]) -> None:
        reader, writer = await asyncio.open_connection(HOST, self.port)
        with closing(writer):
            for question in questions:
                body, start = json.dumps(question), time.perf_counter()
                headers = f"Host: {HOST}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
                writer.write(f"POST /api/ask HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                await reader.readexactly(int(re.findall(r"content-length: (\d+)", head)[0]))
                waits[int(head.split()[1])].seconds.append(time.perf_counter() - start)
                if pause := re.search(r"retry-after: (\d+)", head):
                    await asyncio.sleep(int(pause[1]))


@contextmanager
def serving(folder: Path, name: str = "serve", **settings: object) -> Iterator[Server]:
    """Runs a server on a data folder. It has no limit for each address, since every client here has the same one."""
    variables = environment(folder, web_rate_limit=0, **settings)
    command = [str(LOKET), name, "--host", HOST, "--port", "0"]
    with (
        (log := folder / "serve.log").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, cwd=folder, env=variables) as process,
    ):
        try:
            assert process.stdout
            ready = (re.search(rb"is at \S+:(\d+)/", line) for line in process.stdout)
            if not (port := next(filter(None, ready), None)):
                raise RuntimeError(f"loket {name} stopped:\n{log.read_text()[-2000:]}")
            with httpx.Client(base_url=f"http://{HOST}:{int(port[1])}", timeout=120, trust_env=False) as client:
                yield Server(process.pid, int(port[1]), client)
        finally:
            process.terminate()
