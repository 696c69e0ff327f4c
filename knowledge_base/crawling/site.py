"""Polite requests to one site: it obeys robots.txt, waits between requests, and never follows a lead elsewhere."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from http import HTTPStatus

import httpx
from protego import Protego

from knowledge_base.formats import limits
from knowledge_base.formats.notices import Kind, Place

AGENT = "Loket"
PAGE_BYTES = 20 * limits.MEGABYTE
REQUEST_SECONDS = 60
_SILENCE_SECONDS = 15
_REDIRECTS = 5
_PERMANENT = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)


@dataclass(frozen=True)
class Fetched:
    """A site's response to one address."""

    url: httpx.URL  # after redirects
    status: int
    media_type: str
    content: bytes
    robots: tuple[str, ...]  # its X-Robots-Tag headers
    is_detour: bool  # a temporary redirect led here


def open_client() -> httpx.Client:
    """Makes the HTTP client, which says that it is Loket."""
    headers = {"User-Agent": f"{AGENT} (campus FAQ bot)", "Accept-Encoding": "identity", "Accept-Language": "id"}
    return httpx.Client(headers=headers, timeout=_SILENCE_SECONDS)


def robot_rules(headers: Iterable[str], meta: Iterable[tuple[str, str]]) -> set[str]:
    """Reads what a page's headers and meta tags ask of this crawler, such as "noindex"."""
    ours = ("robots", AGENT.lower())
    rules = set()
    for line in [*headers, *(content for name, content in meta if name in ours)]:
        agent = "robots"
        for name, rule in re.findall(r"(?:([\w-]+) *: *)?([\w-]+)", line.lower()):
            if name.startswith(("max-", "unavailable")):  # a setting, as in "max-image-preview:none"
                continue
            agent = name or agent  # "googlebot: noindex, nofollow" is for that crawler alone
            if agent in ours:
                rules.add(rule)
    return rules


@dataclass
class Site:
    """One host and port, with the time that is left for crawling it."""

    client: httpx.Client
    home: httpx.URL
    delay: float
    deadline: float  # on the monotonic clock
    robots: Protego = field(default_factory=lambda: Protego.parse(""))
    _next_request: float = 0.0

    def read_robots(self) -> None:
        """Reads robots.txt. A site with none allows everything, and one where it fails allows nothing (RFC 9309)."""
        url = self.home.join("/robots.txt")
        fetched = self.get(url)
        if fetched.status >= HTTPStatus.INTERNAL_SERVER_ERROR or fetched.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise Place(str(url)).refusal(Kind.NOT_FETCHED, cause=f"HTTP {fetched.status}")
        self.robots = Protego.parse(fetched.content.decode("utf-8-sig", errors="replace"))
        self.delay = max(self.delay, self.robots.crawl_delay(AGENT) or 0)
        self._next_request = time.monotonic() + self.delay

    def holds(self, url: httpx.URL) -> bool:
        """Whether an address is on this site, with or without "www." and TLS."""
        same_host = url.host.removeprefix("www.") == self.home.host.removeprefix("www.")
        return url.scheme in ("http", "https") and same_host and url.port == self.home.port

    @property
    def is_out_of_time(self) -> bool:
        return max(time.monotonic(), self._next_request) > self.deadline

    def get(self, url: httpx.URL) -> Fetched:
        """Fetches an address, following redirects within the site."""
        place, is_detour = Place(str(url)), False
        try:
            for _ in range(_REDIRECTS + 1):
                if not self.holds(url):
                    raise place.refusal(Kind.OTHER_SITE, url=str(url))
                if not self.robots.can_fetch(str(url), AGENT):
                    raise place.refusal(Kind.DISALLOWED)
                if self.is_out_of_time:
                    raise place.refusal(Kind.NOT_FETCHED, cause="the wait between requests would pass the time limit")
                time.sleep(max(0, self._next_request - time.monotonic()))
                with self.client.stream("GET", url) as response:
                    self._next_request = time.monotonic() + self.delay
                    if response.next_request is None:
                        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
                        content = self._body(response, place) if response.is_success else b""
                        robots = tuple(response.headers.get_list("x-robots-tag"))
                        return Fetched(url, response.status_code, media_type, content, robots, is_detour)
                    is_detour |= response.status_code not in _PERMANENT
                    url = response.next_request.url.copy_with(fragment=None)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise place.refusal(Kind.NOT_FETCHED, cause=str(error) or type(error).__name__) from error
        raise place.refusal(Kind.NOT_FETCHED, cause="too many redirects")

    def _body(self, response: httpx.Response, place: Place) -> bytes:
        content, deadline = bytearray(), min(self.deadline, time.monotonic() + REQUEST_SECONDS)
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > PAGE_BYTES:
                raise place.refusal(Kind.TOO_LARGE, limit=PAGE_BYTES // limits.MEGABYTE)
            if time.monotonic() > deadline:
                raise place.refusal(Kind.NOT_FETCHED, cause="too slow")
        return bytes(content)
