"""Turns what a crawl found into changes that wait for an editor, and carries out the editor's decision."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from knowledge_base.content.editing import Edit
from knowledge_base.content.history import Item, fingerprint
from knowledge_base.content.lines import merge_lines
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.formats.articles.reading import ArticleReading
from knowledge_base.formats.notices import Kind, Place
from knowledge_base.records import Article, Status
from knowledge_base.sites.pages import SitePage, differing_pages, find_pages, lock_pages, save_pages, wording
from knowledge_base.sites.schedule import drop_site, watched_sites
from knowledge_base.storage.database import Transaction

_TYPED_OVER = ("title", "summary", "published", "source", "category", "valid_from", "valid_until")


class ChangeKind(StrEnum):
    """What has happened to a page, in the order in which editors should look."""

    CHANGED = "changed"
    GONE = "gone"
    BACK = "back"
    NEW = "new"


@dataclass(frozen=True)
class PageChange:
    """What accepting a page's latest version would do to its article."""

    page: SitePage
    kind: ChangeKind
    stored: Article | None
    result: Article  # with an editor's own edits, where the site left those lines alone
    unedited: Article  # in the site's words only
    clashes: bool = False  # the site changed lines that an editor changed too, and the result has the site's

    @property
    def key(self) -> str:
        """Names this very change, so that a decision never covers what its editor did not see."""
        return fingerprint((self.stored, self.result, self.unedited))


def waiting_changes(transaction: Transaction) -> list[PageChange]:
    """Lists the changes that no editor has decided on, the most pressing kind first."""
    pages = [page for page in differing_pages(transaction) if not page.is_declined]
    stored = ARTICLES.find(transaction, [page.id for page in pages])
    changes = (change for page in pages if (change := _change(page, stored.get(page.id))))
    return sorted(changes, key=lambda change: list(ChangeKind).index(change.kind))


def note_findings(transaction: Transaction, site: str, read: Sequence[Article], gone: Collection[str]) -> None:
    """Records a crawl, and changes no article. A page that it neither read nor found gone stays as it was."""
    lock_pages(transaction)
    latest: dict[str, Article | None] = {**dict.fromkeys(gone), **{article.id: article for article in read}}
    stored, updated = ARTICLES.find(transaction, latest), []
    for id, page in find_pages(transaction, latest).items():
        version = latest[id] or (page.base and replace(page.base, status=Status.RETIRED))
        if version is None or (page.base and wording(version) == wording(page.base)):
            new = SitePage(id, site, page.base)
        elif id in stored and wording(version) == wording(stored[id]):  # an editor was quicker than the crawl
            new = SitePage(id, site, version)
        else:
            new = replace(page, site=site, found=version)
        if new != page:
            updated.append(new)
    save_pages(transaction, updated)


def note_added(transaction: Transaction, site: str, read: Sequence[Article], gone: Collection[str]) -> None:
    """Records a crawl whose pages have been stored at once, so that nothing of it waits."""
    lock_pages(transaction)
    for page in find_pages(transaction, gone).values():
        save_pages(transaction, [SitePage(page.id, site, page.base and replace(page.base, status=Status.RETIRED))])
    save_pages(transaction, [SitePage(article.id, site, article) for article in read])


def with_edits(transaction: Transaction, reading: ArticleReading) -> ArticleReading:
    """Gives freshly crawled pages with what editors have changed in their articles, and names those that clash."""
    stored = ARTICLES.find(transaction, [article.id for article in reading.articles])
    pages = find_pages(transaction, stored)
    edited = [
        _edited(pages[one.id].base, stored[one.id], one) if one.id in stored else (one, False)
        for one in reading.articles
    ]
    notes = [Place(one.id).notice(Kind.EDIT_REPLACED) for one, clashes in edited if clashes]
    return replace(reading, articles=tuple(one for one, _ in edited), notes=(*reading.notes, *notes))


def accept(edit: Edit, keys: Collection[str], *, keep_edits: bool = True) -> int:
    """Makes the changes that still wait under these keys, and returns how many those are."""
    changes = _chosen(edit.transaction, keys)
    edit.put(ARTICLES, [change.result if keep_edits else change.unedited for change in changes])
    save_pages(edit.transaction, [SitePage(one.page.id, one.page.site, one.page.found) for one in changes])
    return len(changes)


def follow_undo(transaction: Transaction, undone: Sequence[Item]) -> None:
    """Takes watched pages back along with an undone import, so that the site's text waits again, or no longer does.

    Otherwise the text that an undo or a redo brings back would pass for an editor's own.
    """
    lock_pages(transaction)
    items = {item.id: item for item in undone if item.kind == ARTICLES.table.name}
    watched = {site.address for site in watched_sites(transaction)}
    for id, page in find_pages(transaction, items).items():
        if page.site not in watched or not (latest := page.found or page.base):
            continue
        before, base = items[id].before, None
        if before:  # the site's version from before the import is the one from after it, with the same undo
            status = Status.RETIRED if before.status is Status.RETIRED else Status.LIVE
            base = replace(_edited(items[id].after, before, page.base or latest)[0], status=status)
        is_current = base and wording(base) == wording(latest)
        save_pages(transaction, [SitePage(id, page.site, base, None if is_current else latest)])


def decline(transaction: Transaction, keys: Collection[str]) -> int:
    """Sets these changes aside until their pages change again, and returns how many were still waiting."""
    pages = [change.page for change in _chosen(transaction, keys)]
    save_pages(transaction, [replace(page, declined=wording(page.found)) for page in pages if page.found])
    return len(pages)


def stop_watching(transaction: Transaction, sites: Iterable[str]) -> None:
    """Stops crawling sites, and drops their waiting changes. Their articles stay."""
    lock_pages(transaction)
    for site in sites:
        drop_site(transaction, site)
        pages = (page for page in differing_pages(transaction) if page.site == site)
        save_pages(transaction, [replace(page, found=None) for page in pages])


def _chosen(transaction: Transaction, keys: Collection[str]) -> list[PageChange]:
    lock_pages(transaction)
    return [change for change in waiting_changes(transaction) if change.key in keys]


def _change(page: SitePage, stored: Article | None) -> PageChange | None:
    """Works out a page's change. There is none if it would alter nothing, or an editor has retired the article."""
    if page.found is None or page.found.status is Status.RETIRED:
        if page.found is None or stored is None or stored.status is not Status.LIVE:
            return None
        retired = replace(stored, status=Status.RETIRED)
        return PageChange(page, ChangeKind.GONE, stored, retired, retired)
    if stored is None:
        return PageChange(page, ChangeKind.NEW, None, page.found, page.found)
    is_back = stored.status is Status.RETIRED
    if is_back and not (page.base and page.base.status is Status.RETIRED):
        return None
    edited, clashes = _edited(page.base, stored, page.found)
    current = replace(stored, status=Status.LIVE) if is_back else stored
    result, unedited = _in_words_of(edited, current), _in_words_of(page.found, current)
    if wording(result) == wording(stored):
        return None
    return PageChange(page, ChangeKind.BACK if is_back else ChangeKind.CHANGED, stored, result, unedited, clashes)


def _edited(base: Article | None, stored: Article, found: Article) -> tuple[Article, bool]:
    """Carries an editor's edits over to a page's new version, and says whether some lines of them are lost."""
    base = base or stored
    text, clashes = merge_lines(base.text, stored.text, found.text)
    kept = {name: vars(stored)[name] for name in _TYPED_OVER if vars(stored)[name] != vars(base)[name]}
    return replace(found, text=text, **kept), clashes


def _in_words_of(version: Article, stored: Article) -> Article:
    """Gives the stored article with a version's words. The category, validity and whatever else staff set stay."""
    described = {name: vars(version)[name] for name in ("text", "summary", "published", "is_scanned")}
    return replace(stored, title=version.title or stored.title, **described)
