"""Plans the adding of articles, and applies the plan."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from knowledge_base.content.article_files import store_article_files
from knowledge_base.content.editing import editing
from knowledge_base.content.editions import EditionPair, edition_pairs, is_file, is_revision
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.formats.articles.reading import ArticleReading
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.importing.history import import_summary, manual_edits
from knowledge_base.markup import shorten
from knowledge_base.records import Article, Attachment, Status
from knowledge_base.storage.database import Database, Transaction

# A new edition keeps this share of the old one's words, where both have enough to tell. Set by hand, not fitted.
_SHARE_IN_AN_EDITION = 0.3
_WORDS_TO_JUDGE_BY = 20


@dataclass(frozen=True)
class ArticleChange:
    """An article before and after an import."""

    old: Article
    new: Article


@dataclass(frozen=True)
class ArticlePlan:
    """What adding some articles would do."""

    added: tuple[Article, ...]
    changed: tuple[ArticleChange, ...]
    unchanged: tuple[Article, ...]
    skipped: tuple[Notice, ...]
    refused: tuple[Notice, ...]
    notes: tuple[Notice, ...]
    files: tuple[Attachment, ...] = ()

    @property
    def written(self) -> tuple[Article, ...]:
        """The articles that applying the plan stores."""
        return (*self.added, *(change.new for change in self.changed))

    @property
    def untitled(self) -> tuple[Article, ...]:
        """The documents in which no title was found."""
        return tuple(one for one in self.written if is_file(one) and not one.title)


def plan_articles(
    transaction: Transaction,
    reading: ArticleReading,
    *,
    gone: Collection[str] = (),
    titles: Mapping[str, str] | None = None,
    today: date | None = None,
) -> ArticlePlan:
    """Works out what would change. `gone` are pages taken down, and `titles` what staff typed, by id."""
    stored = {article.id: article for article in ARTICLES.all(transaction)}
    found, refused = _checked(reading, stored)
    by_hand = manual_edits(transaction, ARTICLES).retired
    new = {id: _merged(stored[id], one, by_hand) if id in stored else one for id, one in found.items()}
    new |= {id: replace(new[id], title=title) for id, title in (titles or {}).items() if title and id in new}
    notes = [
        *reading.notes,
        *(Place(id).notice(Kind.NO_TITLE) for id, one in new.items() if is_file(one) and not one.title),
    ]
    for id in gone:
        if id in stored and id not in found and stored[id].status is Status.LIVE:
            new[id] = replace(stored[id], status=Status.RETIRED)
            notes.append(Place(id).notice(Kind.PAGE_GONE))
    for pair in edition_pairs(list((stored | new).values()), today or datetime.now(UTC).date()):
        revision, old = (pair.quoted, pair.other) if pair.quoted.id in found else (pair.other, pair.quoted)
        if revision.id not in stored and old.id not in found and is_file(revision) and is_revision(revision, old):
            new[old.id] = replace(stored[old.id], status=Status.RETIRED)
            notes.append(Place(revision.id).notice(Kind.NEW_EDITION, id=old.id))
        elif revision.id in found:
            notes.append(edition_note(pair, found))
    notes += [
        Place(found[id].source or id).notice(Kind.STAYS_RETIRED, id=id)
        for id in sorted(by_hand & found.keys() & stored.keys())
    ]
    return ArticlePlan(
        added=tuple(one for id, one in new.items() if id not in stored),
        changed=tuple(ArticleChange(stored[id], one) for id, one in new.items() if stored.get(id, one) != one),
        unchanged=tuple(one for id, one in new.items() if stored.get(id) == one),
        skipped=reading.skipped,
        refused=tuple(refused),
        notes=tuple(notes),
        files=reading.files,
    )


def apply_articles(database: Database, plan: ArticlePlan, *, author: str) -> None:
    """Carries out a plan, all or nothing. It is refused if an article that it touches has been edited since."""
    if plan.refused:
        raise Refused(plan.refused)
    with editing(database, author=author, summary=import_summary(["artikel"])) as edit:
        stored = ARTICLES.find(edit.transaction, [article.id for article in plan.written])
        if stored != {change.old.id: change.old for change in plan.changed}:
            raise Place(plan.written[0].id).refusal(Kind.STALE_PLAN)
        store_article_files(edit.transaction, plan.files)
        edit.put(ARTICLES, plan.written)


def _checked(reading: ArticleReading, stored: Mapping[str, Article]) -> tuple[dict[str, Article], list[Notice]]:
    """Gives the articles by id, and the refusals, with one for each id that names two documents."""
    found: dict[str, Article] = {}
    refused = list(reading.refused)
    for article in reading.articles:
        if found.setdefault(article.id, article) != article:
            refused.append(Place(article.source or article.id).notice(Kind.TWO_ARTICLES, id=article.id))
    refused += [
        Place(id).notice(Kind.NAME_TAKEN, title=shorten(stored[id].title))
        for id, article in found.items()
        if id in stored and _is_another_document(stored[id], article)
    ]
    return found, refused


def edition_note(pair: EditionPair, arriving: Collection[str] = ()) -> Notice:
    """Makes the note that tells staff which of two editions is quoted. `arriving` are the ids being added."""
    if pair.until:
        return Place(pair.other.id).notice(Kind.NEXT_EDITION, id=pair.quoted.id, day=f"{pair.until:%d/%m/%Y}")
    if pair.is_settled:
        return Place(pair.other.id).notice(Kind.OLD_EDITION, id=pair.quoted.id)
    one, other = (pair.other, pair.quoted) if pair.other.id in arriving else (pair.quoted, pair.other)
    return Place(one.id).notice(Kind.LOOKS_ALIKE, id=other.id)


def _is_another_document(old: Article, new: Article) -> bool:
    """Whether a file only shares its name with a stored one, as many an index.html or panduan.pdf does.

    A new edition keeps its title or a good part of its words.
    """
    if not is_file(new) or old.title == new.title:
        return False
    before, after = (set(article.text.casefold().split()) for article in (old, new))
    fewest = min(len(before), len(after))
    return fewest >= _WORDS_TO_JUDGE_BY and len(before & after) < _SHARE_IN_AN_EDITION * fewest


def _merged(old: Article, new: Article, retired_by_hand: set[str]) -> Article:
    """Updates a stored article. The status, and whatever the new version leaves empty, stay as staff set them."""
    stated = {name: value for name, value in vars(new).items() if value and name != "status"}
    if new.text != old.text:
        stated |= {name: getattr(new, name) for name in ("summary", "published", "is_scanned")}  # of the old text
    if new.file and new.file == old.file and old.title:  # the same file again, so any other title is staff's
        stated["title"] = old.title
    if old.status is Status.RETIRED and old.id not in retired_by_hand:
        stated["status"] = Status.LIVE  # a page that was gone is back
    return replace(old, **stated)
