"""Describes what `loket check` finds out about a channel."""

from dataclasses import dataclass
from enum import StrEnum

import httpx

from bot.channels.logs import describe

PROBE_SECONDS = 8


class Level(StrEnum):
    """How much a finding matters. Only a fault fails the check."""

    GOOD = "ok"
    OFF = "off"
    WARNING = "warning"
    FAULT = "FAULT"


@dataclass(frozen=True)
class Finding:
    """One thing that was tried. If it is wrong, the text also says how to mend it."""

    level: Level
    text: str


RESTORED_COPY = Finding(
    Level.FAULT, "This is a restored copy, so it takes no messages. If it should be live, run `loket telegram on`."
)


def out_of_reach(url: str, error: httpx.HTTPError | httpx.InvalidURL, level: Level) -> Finding:
    """Reports that an address of Loket's own gave no answer."""
    advice = "Check that `loket serve` runs, and the name, certificate and proxy of that address."
    return Finding(level, f"This server cannot reach {url} ({describe(error) or type(error).__name__}). {advice}")


def not_loket(url: str, response: httpx.Response) -> Finding:
    """Reports that something other than Loket answered at an address."""
    advice = "Make the proxy pass that path to a running `loket serve`, with no redirect or log-in."
    return Finding(Level.FAULT, f"{url} does not answer as Loket does (HTTP {response.status_code}). {advice}")
