"""Walks the pages under an address, or those that a sitemap lists."""

import re
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from pathlib import PurePosixPath

import httpx
from lxml import etree

from knowledge_base.crawling.site import PAGE_BYTES, Fetched, Site, open_client, robot_rules
from knowledge_base.formats.articles.pages import Page, read_page
from knowledge_base.formats.articles.reading import WORD_TYPE, ArticleReading, finished, joined, read_articles
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, Refused
from knowledge_base.sites.schedule import CrawlLimits

_DOCUMENTS = {
    "application/pdf": ".pdf",
    WORD_TYPE: ".docx",
    "text/markdown": ".md",
    "text/plain": ".txt",
}
_NO_TEXT = re.compile(r"(?i)\.(?:jpe?g|png|gif|svg|webp|ico|css|js|zip|rar|mp[34]|xlsx?|pptx?|doc|exe|apk)$")
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|replytocom|share")
_SITEMAP = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b")
_LOG_IN = re.compile(r"(?i)[/-](?:log-?in|sign-?in|sso|auth)(?:[/.]|$)|/masuk/?$")
_LONGEST_LOG_IN_PAGE = 400  # characters; a longer page has something to say beside its form
_LONGEST_QUEUE = 50_000


@dataclass(frozen=True)
class Crawl:
    """What a crawl found."""

    reading: ArticleReading
    gone: tuple[str, ...]  # addresses that now give "not found", have moved for good, or ask to be left out


def crawl(
    address: str, limits: CrawlLimits, *, known: Iterable[str] = (), progress: Callable[[int, int], None] | None = None
) -> Crawl:
    """Reads a site. `known` are the ids of stored articles, which are checked even if nothing links to them."""
    place, start = Place(address), start_of(address)
    with open_client() as client:
        site = Site(client, start, limits.delay, time.monotonic() + 60 * limits.minutes)
        site.read_robots()
        walk = _Walk(site, frozenset(known), seen={start})
        walk.begin(start)
        done = 1
        while walk.queue and done < limits.pages and not site.is_out_of_time:
            if progress:
                progress(done, min(limits.pages, done + len(walk.queue)))
            walk.visit(walk.queue.popleft())
            done += 1
    if walk.queue:
        note = place.notice(Kind.CRAWL_CUT_SHORT, pages=limits.pages, minutes=limits.minutes, count=len(walk.queue))
        walk.readings.append(ArticleReading(notes=(note,)))
    reading = joined(walk.readings)
    if not reading.articles:
        raise Refused([*reading.skipped[:10], *reading.notes] or [place.notice(Kind.NO_TEXT)])
    return Crawl(reading, tuple(walk.gone))


def start_of(address: str) -> httpx.URL:
    """Reads a typed address, in the one spelling by which its site is known."""
    start = _resolved(httpx.URL(), address)
    if start is None or not start.host or start.scheme not in ("http", "https"):
        raise Place(address).refusal(Kind.BAD_ADDRESS)
    return start


@dataclass
class _Walk:
    site: Site
    known: frozenset[str]
    seen: set[httpx.URL]
    folder: str | None = None  # links are followed under it; None for a sitemap, which lists every page itself
    links: set[tuple[str, str]] = field(default_factory=set)  # each with what its meaning depends on
    queue: deque[httpx.URL] = field(default_factory=deque)
    readings: list[ArticleReading] = field(default_factory=list)
    addresses: dict[str, str] = field(default_factory=dict)  # the first one at which each text was found
    gone: list[str] = field(default_factory=list)

    def begin(self, start: httpx.URL) -> None:
        fetched = self.site.get(start)
        if _sitemap(fetched) is None:
            is_under = f"{fetched.url.path}/".startswith(_folder(start))  # a home page may redirect to /id/beranda
            self.folder = _folder(start if is_under else fetched.url)
        try:
            self._take(start, fetched)
        except Refused as refusal:
            if not self.queue:  # a front page that is only a menu still leads to the others
                raise
            self.readings.append(ArticleReading(skipped=refusal.notices))
        if not fetched.media_type.endswith(("pdf", "document")):
            stored = (_resolved(httpx.URL(), id) for id in sorted(self.known) if id.startswith("http"))
            self._enqueue(url for url in stored if url and url.path.startswith(self.folder or "/"))

    def visit(self, url: httpx.URL) -> None:
        try:
            self._take(url, self.site.get(url))
        except Refused as refusal:
            self.readings.append(ArticleReading(skipped=refusal.notices))

    def _take(self, asked: httpx.URL, fetched: Fetched) -> None:
        address = str(fetched.url)
        self.seen.add(fetched.url)
        if fetched.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) and not fetched.is_detour:
            self.gone.append(str(asked))
        if fetched.status != HTTPStatus.OK:
            raise Place(address).refusal(Kind.NOT_FETCHED, cause=f"HTTP {fetched.status}")
        if (listed := _sitemap(fetched)) is not None:
            if self.folder is None:
                self._enqueue(_resolved(fetched.url, one) for one in listed)
            return
        file = File(address, fetched.content)
        is_page = "html" in fetched.media_type and not fetched.content.startswith((b"%PDF", b"PK"))
        page = read_page(file) if is_page else None
        if page and self._stands_in(page, asked, fetched):
            raise Place(str(asked)).refusal(Kind.STAND_IN, url=address)
        if fetched.url != asked:
            self.gone.append(str(asked))
        rules = robot_rules(fetched.robots, page.meta if page else ())
        if page and self.folder and not rules & {"nofollow", "none"}:
            links = self._new_links(_resolved(fetched.url, page.base) or fetched.url, page.links)
            self._enqueue(url for url in links if url and _belongs(url, self.folder))
        if rules & {"noindex", "none"}:
            self.gone.append(address)
            raise file.place.refusal(Kind.DISALLOWED)
        self._keep(finished(page.article, file) if page else _document(fetched), address)

    def _stands_in(self, page: Page, asked: httpx.URL, fetched: Fetched) -> bool:
        """Whether the site shows a log-in form, or for the time being another page, in place of the one asked for."""
        if page.asks_password and len(page.article.text) < _LONGEST_LOG_IN_PAGE:
            return True
        if fetched.url.path.rstrip("/") == asked.path.rstrip("/"):
            return False
        is_elsewhere = str(asked) in self.known or not fetched.url.path.startswith(self.folder or "/")
        return bool(_LOG_IN.search(fetched.url.path)) or (fetched.is_detour and (is_elsewhere or page.asks_password))

    def _keep(self, reading: ArticleReading, address: str) -> None:
        for article in reading.articles:
            if article.text not in self.addresses:  # one page often has several addresses
                self.addresses[article.text] = address
                linked = replace(article, id=address, source=address, file="")  # its site keeps the file
                self.readings.append(replace(reading, articles=(linked,), files=()))
            elif self.addresses[article.text] != address:
                self.gone.append(address)

    def _new_links(self, base: httpx.URL, links: Iterable[str]) -> Iterator[httpx.URL | None]:
        """Resolves the links not met before. Each page repeats the menu, which would be most of a crawl's work."""
        for link in links:
            is_from_the_root = link.startswith(("/", "http://", "https://"))
            if (key := (base.host if is_from_the_root else str(base), link)) not in self.links:
                self.links.add(key)
                yield _resolved(base, link)

    def _enqueue(self, urls: Iterable[httpx.URL | None]) -> None:
        for url in urls:
            if url is None or url in self.seen or len(self.queue) >= _LONGEST_QUEUE:
                continue
            if self.site.holds(url) and not _NO_TEXT.search(url.path):
                self.seen.add(url)
                self.queue.append(url)


def _folder(url: httpx.URL) -> str:
    """Gives the folder of an address: /pmb/ for /pmb, /pmb/ and /pmb/index.html."""
    parent, _, name = url.path.rpartition("/")
    return f"{parent}/" if "." in name or not name else f"{url.path}/"


def _belongs(url: httpx.URL, folder: str) -> bool:
    """Whether an address is under the folder, or is a PDF or Word file, which sites often keep elsewhere."""
    return url.path.startswith(folder) or url.path.lower().endswith((".pdf", ".docx"))


def _document(fetched: Fetched) -> ArticleReading:
    path, place = PurePosixPath(fetched.url.path), Place(str(fetched.url))
    suffix = path.suffix.lower() if path.suffix.lower() in _DOCUMENTS.values() else _DOCUMENTS.get(fetched.media_type)
    if suffix is None:
        raise place.refusal(Kind.WRONG_TYPE, types="HTML, PDF, DOCX, Markdown, text")
    reading = read_articles([File((path.stem or fetched.url.host) + suffix, fetched.content)])
    if reading.refused:
        raise Refused([replace(notice, place=place) for notice in reading.refused])
    return reading


def _sitemap(fetched: Fetched) -> list[str] | None:
    """Reads the pages or further sitemaps that a sitemap lists. Anything else gives None."""
    content = fetched.content
    try:
        if content.startswith(b"\x1f\x8b"):
            content = zlib.decompressobj(wbits=31).decompress(content, PAGE_BYTES)
        if not _SITEMAP.search(content[:2000]):
            return None
        root = etree.fromstring(content.strip(), etree.XMLParser(resolve_entities=False))
    except (zlib.error, etree.XMLSyntaxError) as error:
        raise Place(str(fetched.url)).refusal(Kind.DAMAGED) from error
    return [location.text or "" for location in root.iterfind("*/{*}loc")]


def _resolved(base: httpx.URL, link: str) -> httpx.URL | None:
    """Makes a link absolute.

    It drops what makes one page look like many, and any password, which students would be shown as the source.
    """
    with suppress(httpx.InvalidURL, ValueError):
        url = base.join(link.strip())
        query = "&".join(part for part in url.query.decode().split("&") if not _TRACKING.fullmatch(part.split("=")[0]))
        path = url.raw_path.partition(b"?")[0] + (b"?" + query.encode() if query else b"")
        return url.copy_with(raw_path=path, fragment=None, userinfo=b"")
    return None
