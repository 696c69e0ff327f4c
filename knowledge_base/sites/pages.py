"""Remembers each crawled page as the site gave it, which tells the site's changes from an editor's."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, select

from knowledge_base.content.editing import as_json
from knowledge_base.content.history import fingerprint, stored_record
from knowledge_base.content.record_stores import ARTICLES, batches
from knowledge_base.importing.history import last_imported, manual_edits
from knowledge_base.records import Article, Status
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns
from knowledge_base.storage.upsert import upsert

_pages = tables.site_pages.c
# A visit counter or a post's age, where it opens a line or stands apart in one. In a sentence, a number may be a rule.
_TICKING = re.compile(
    r"""(?imx) (?: ^ | (?<=[|·•(]) | (?<=[ ][-/\u2013]) | (?<=[ ]\d{4}) ,? ) [ ]?
    (?: (?: (?:\w+[ ]ini[ ])? (?:telah[ ]|sudah[ ])? di(?:baca|lihat|kunjungi|unduh) (?:[ ]sebanyak)?
          | (?:post[ ]|total[ ])? (?:views?|hits) ) [ :]{1,3} \d[\d.,]* [ ]? (?:kali|x)?
      | \d[\d.,]* [ ]? (?: (?:kali|x) [ ] di(?:baca|lihat) | views? | hits )
      | (?: (?:diposting|diperbarui|diterbitkan|posted|updated) :? [ ] )?
        \d+ [ ] (?:detik|menit|jam|hari|minggu|bulan|tahun) [ ] (?:yang[ ])? lalu
    ) (?= \.? [ ]? (?: $ | [|·•)/\u2013-] ) )"""
)


@dataclass(frozen=True)
class SitePage:
    """Two versions of a page. One that was gone from the site has the status RETIRED."""

    id: str
    site: str  # the address that it was last crawled from
    base: Article | None = None  # the version that the stored article was made from
    found: Article | None = None  # the site's latest, if that is another
    declined: str = ""  # the wording of a version that an editor has turned down

    @property
    def is_declined(self) -> bool:
        return bool(self.declined and self.found and wording(self.found) == self.declined)


def wording(version: Article) -> str:
    """Fingerprints what a version says. A new layout, a new date in its meta tags or a higher counter is no change."""
    words = f"{version.title} | {_TICKING.sub('', version.text)}".replace("#", " ").split()
    return fingerprint((version.status is Status.RETIRED, " ".join(words)))


def lock_pages(transaction: Transaction) -> None:
    """Keeps a crawl's findings and an editor's decision from overwriting each other."""
    take_turns(transaction, "site_pages", datetime.now(UTC))


def find_pages(transaction: Transaction, ids: Collection[str]) -> dict[str, SitePage]:
    """Gives the page of each id. One that an earlier release crawled has no row, and its base is in the history."""
    found = {page.id: page for batch in batches(ids) for page in _load(transaction, _pages.id.in_(batch))}
    missing = [id for id in ids if id not in found]
    imported = last_imported(transaction, ARTICLES, missing)
    by_hand = manual_edits(transaction, ARTICLES).retired if imported else set()
    for id, base in imported.items():
        was_gone = base.status is Status.RETIRED and id not in by_hand
        imported[id] = replace(base, status=Status.RETIRED if was_gone else Status.LIVE)
    return found | {id: SitePage(id, "", imported.get(id)) for id in missing}


def differing_pages(transaction: Transaction) -> list[SitePage]:
    """Lists the pages whose latest version is not the one that their article was made from."""
    return _load(transaction, _pages.found.is_not(None))


def page_ids(transaction: Transaction, site: str) -> list[str]:
    return list(transaction.scalars(select(_pages.id).where(_pages.site == site)))


def save_pages(transaction: Transaction, pages: Iterable[SitePage]) -> None:
    """Stores pages. One that has neither version is deleted."""
    for page in pages:
        if page.base or page.found:
            upsert(
                transaction, tables.site_pages, vars(page) | {"base": as_json(page.base), "found": as_json(page.found)}
            )
        else:
            transaction.execute(tables.site_pages.delete().where(_pages.id == page.id))


def _load(transaction: Transaction, condition: ColumnElement[bool]) -> list[SitePage]:
    rows = transaction.execute(select(tables.site_pages).where(condition).order_by(_pages.id))
    return [
        SitePage(id, site, stored_record("articles", base), stored_record("articles", found), declined)
        for id, site, base, found, declined in rows
    ]
