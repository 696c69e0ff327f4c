"""Plans the adding of articles, and applies the plan."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from knowledge_base.content.editing import editing
from knowledge_base.content.shelves import ARTICLES
from knowledge_base.formats.articles.reading import ArticleReading
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.importing.editions import is_file, is_renamed, lookalikes
from knowledge_base.importing.history import handiwork, import_summary
from knowledge_base.markup import shorten
from knowledge_base.records import Article, Status
from knowledge_base.storage.database import Database, Transaction

_WORDS_TO_JUDGE_BY = 20
_SHARE_IN_AN_EDITION = 0.3


@dataclass(frozen=True)
class ArticleChange:
    old: Article
    new: Article


@dataclass(frozen=True)
class ArticlePlan:
    added: tuple[Article, ...]
    changed: tuple[ArticleChange, ...]
    unchanged: tuple[Article, ...]
    skipped: tuple[Notice, ...]
    refused: tuple[Notice, ...]
    notes: tuple[Notice, ...]

    @property
    def written(self) -> tuple[Article, ...]:
        return (*self.added, *(change.new for change in self.changed))


def plan_articles(transaction: Transaction, reading: ArticleReading, *, gone: Collection[str] = ()) -> ArticlePlan:
    """`gone` names pages that their site has taken down."""
    found: dict[str, Article] = {}
    refused, notes = list(reading.refused), list(reading.notes)
    for article in reading.articles:
        if found.setdefault(article.id, article) != article:
            refused.append(Place(article.source or article.id).notice(Kind.TWO_ARTICLES, id=article.id))
    stored = {article.id: article for article in ARTICLES.all(transaction)}
    refused += [
        Place(id).notice(Kind.NAME_TAKEN, title=shorten(stored[id].title))
        for id, article in found.items()
        if id in stored and _is_another_document(stored[id], article)
    ]
    by_hand = handiwork(transaction, ARTICLES).retired
    new = [_merged(stored[id], article, by_hand) if id in stored else article for id, article in found.items()]
    new += _earlier_editions(new, stored, notes)
    for id in gone:
        if id in stored and id not in found and stored[id].status is Status.LIVE:
            new.append(replace(stored[id], status=Status.RETIRED))
            notes.append(Place(id).notice(Kind.PAGE_GONE))
    notes += [
        Place(found[id].source or id).notice(Kind.STAYS_RETIRED, id=id)
        for id in sorted(by_hand & found.keys() & stored.keys())
    ]
    return ArticlePlan(
        added=tuple(one for one in new if one.id not in stored),
        changed=tuple(ArticleChange(stored[one.id], one) for one in new if stored.get(one.id, one) != one),
        unchanged=tuple(one for one in new if stored.get(one.id) == one),
        skipped=reading.skipped,
        refused=tuple(refused),
        notes=tuple(notes),
    )


def apply_articles(database: Database, plan: ArticlePlan, *, author: str) -> None:
    if plan.refused:
        raise Refused(plan.refused)
    with editing(database, author=author, summary=import_summary(["artikel"])) as edit:
        stored = ARTICLES.find(edit.transaction, [article.id for article in plan.written])
        if stored != {change.old.id: change.old for change in plan.changed}:
            raise Place(plan.written[0].id).refusal(Kind.STALE_PLAN)
        edit.put(ARTICLES, plan.written)


def _earlier_editions(new: Sequence[Article], stored: Mapping[str, Article], notes: list[Notice]) -> list[Article]:
    """Retired. Two faculties' fee lists also look alike, so unless the names agree too, staff are only told."""
    live = {id: one for id, one in stored.items() if one.status is Status.LIVE}
    given = {one.id: one for one in new}
    arriving = [one for one in new if one.status is Status.LIVE and one.id not in live]
    retired: dict[str, Article] = {}
    told: set[str] = set()
    for one, other in lookalikes(arriving, [one for one in (live | given).values() if one.status is Status.LIVE]):
        if other.id not in given and is_renamed(one, other):
            retired[other.id] = replace(other, status=Status.RETIRED)
            notes.append(Place(one.id).notice(Kind.NEW_EDITION, id=other.id))
        elif one.id not in told and other.id not in retired:
            told |= {one.id, other.id}
            notes.append(Place(one.id).notice(Kind.LOOKS_ALIKE, id=other.id))
    return list(retired.values())


def _is_another_document(old: Article, new: Article) -> bool:
    """Many folders have an index.html or a panduan.pdf. A new edition keeps its title or a good part of its words."""
    if not is_file(new) or old.title == new.title:
        return False
    before, after = (set(article.text.casefold().split()) for article in (old, new))
    fewest = min(len(before), len(after))
    return fewest >= _WORDS_TO_JUDGE_BY and len(before & after) < _SHARE_IN_AN_EDITION * fewest


def _merged(old: Article, new: Article, retired_by_hand: set[str]) -> Article:
    """The status and whatever the new version leaves empty stay as staff set them."""
    stated = {name: value for name, value in vars(new).items() if value and name != "status"}
    if new.text != old.text:
        stated |= {"summary": new.summary, "published": new.published}  # these described the old text
    if old.status is Status.RETIRED and old.id not in retired_by_hand:
        stated["status"] = Status.LIVE  # a page that was gone is back
    return replace(old, **stated)
