"""Finds the articles that are editions of one document, and which of them is in force.

Nothing of this is stored, so it does not matter when or in which order they were added.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import combinations

from knowledge_base.content.lookalikes import lookalikes
from knowledge_base.formats.articles.titles import FILLER_WORDS, is_generic, mended_title
from knowledge_base.records import Article, Status

# The share of wording that two editions have in common. Both are set by hand, not fitted.
_SHARE_WITH_OTHER_NAMES = 0.6
_SHARE_WITH_ONE_NAME = 0.25
_MOST_EDITIONS = 30  # more documents of one name are a series
_ACADEMIC_YEAR_STARTS = 7  # July, when its fees fall due
_OPENING = 400  # characters
_UNIT = re.compile(r"\b(?:fakultas|jurusan|program(?: studi)?) (?:ilmu )?(\w+)")
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx|html?|md|markdown|txt)$")
_YEAR = re.compile(r"(?<![\d.,])(20\d\d)( ?[/_\u2013-] ?(?:20)?\d\d)?(?![\d]|[.,]\d)")
_STATED_YEAR = re.compile(rf"(?i)\b(?:tahun(?: akademik| ajaran)?|t\.?a\.?) {_YEAR.pattern}")
_NUMBERING = re.compile(r"\b(?:nomor|no)\W*\d+|\b(?:tahun|thn|th|t\.?a)\b(?: akademik| ajaran)?|\bedisi\b")
_VERSION = re.compile(
    r"\((\d\d?)\)|(?<![a-z])(?:(?:rev|revisi|revised|final|fix|baru|terbaru|new|updated?|copy|salinan|edit)"
    r"(?:[ _-]?(\d\d?))?|v(?:ersi)?[ _-]?(\d\d?(?:\.\d)?)|(lama|old))(?![a-z\d])"
)


@dataclass(frozen=True)
class EditionPair:
    """Two articles that look like editions of one document."""

    quoted: Article
    other: Article
    is_settled: bool  # `other` is held back; else Loket cannot tell them apart, and quotes both
    until: date | None = None  # `other` is a later edition, which takes over on this day


def quotable(articles: Sequence[Article], day: date) -> list[Article]:
    """Lists the articles that students may be quoted on a day, each with a title that can be cited."""
    held = {pair.other.id for pair in edition_pairs(articles, day) if pair.is_settled}
    return [_titled(one) for one in articles if one.is_current(day) and one.id not in held]


def edition_pairs(articles: Sequence[Article], day: date) -> list[EditionPair]:
    """Pairs the articles that look like editions of one document, as they stand on a day.

    A lapsed edition still holds back an earlier one. One that is retired or has not started does not.
    """
    started = (one for one in articles if one.status is Status.LIVE and (one.valid_from or day) <= day)
    pairs = []
    for one, other, is_same in _candidates(tuple(_titled(one) for one in started if _is_document(one))):
        old, new = _in_order(one, other) or (None, None)
        if not (is_same and old and new):
            pairs.append(EditionPair(one, other, is_settled=False))
        elif not new.valid_from and (start := _start(new)) and start > day and old.is_current(day):
            pairs.append(EditionPair(old, new, is_settled=True, until=start))
        else:
            pairs.append(EditionPair(new, old, is_settled=True))
    return [pair for pair in pairs if pair.other.is_current(day) and not pair.other.stands_alone]


def is_file(article: Article) -> bool:
    """Whether an article is a whole document, known by its file's name."""
    return article.id == article.source and not article.id.startswith(("http://", "https://"))


def is_revision(new: Article, old: Article) -> bool:
    """Whether `new` revises `old`.

    It must not be the earlier, and their names may differ only as "Panduan_revisi2.pdf" and "panduan.docx" do.
    """
    names = [re.findall(r"[^\W_]+", _VERSION.sub(" ", _stem(one))) for one in (new, old)]
    return names[0] == names[1] and _in_order(new, old) != (new, old) and _start(new) == _start(old)


def _is_document(article: Article) -> bool:
    """Whether an article is a file or a web page. A row of a table of articles is neither, and has no editions."""
    return article.id == article.source or bool(_DOCUMENT.search(article.id))


def _titled(article: Article) -> Article:
    title = mended_title(article.title, article.text, article.id) if _DOCUMENT.search(article.id) else article.title
    return article if title == article.title else replace(article, title=title)


@lru_cache(maxsize=2)
def _candidates(articles: tuple[Article, ...]) -> list[tuple[Article, Article, bool]]:
    """Lists each two articles that are alike, and whether they are about the same thing too."""
    shares = lookalikes([one.text for one in articles], least=_SHARE_WITH_ONE_NAME)
    titles = [_words(one.title) if not is_generic(one.title) else frozenset() for one in articles]
    names = [_words(_stem(one)) for one in articles]
    dated = defaultdict(list)
    for index, article in enumerate(articles):
        if titles[index] and _YEAR.search(article.title):
            dated[titles[index]].append(index)
    rewritten = {pair for group in dated.values() if len(group) <= _MOST_EDITIONS for pair in combinations(group, 2)}
    found = []
    for one, other in sorted(rewritten | shares.keys()):
        share = shares.get((one, other), 0)
        has_same_name = any(words[one] and words[one] == words[other] for words in (titles, names))
        is_same = not _differ_in_subject(articles[one], articles[other])
        if share >= _SHARE_WITH_OTHER_NAMES or (has_same_name and is_same):
            found.append((articles[one], articles[other], is_same))
    return found


def _differ_in_subject(one: Article, other: Article) -> bool:
    """Whether two like documents are for different students, as two faculties' or two intakes' fee lists are."""
    if all(re.search(r"(?i)angkatan\W+20", f"{each.title} {each.id}") for each in (one, other)):
        return True
    units = [set(_UNIT.findall(each.text[:_OPENING].casefold())) for each in (one, other)]
    if all(units) and units[0].isdisjoint(units[1]):
        return True
    titles, names = (_words(one.title), _words(other.title)), (_words(_stem(one)), _words(_stem(other)))
    if titles[0] - titles[1] and titles[1] - titles[0] and not (is_generic(one.title) or is_generic(other.title)):
        return True
    if len(names[0]) == len(names[1]) > 1 and len(names[0] - names[1]) == 1:  # as "ukt-hukum" and "ukt-teknik"
        return True
    return any(_named_only_here(a, b) for a, b in ((one, other), (other, one)))


def _named_only_here(article: Article, other: Article) -> frozenset[str]:
    own, others = (set(re.findall(r"[^\W_]+", f"{one.title} {one.text}".casefold())) for one in (article, other))
    return (_words(f"{'' if is_generic(article.title) else article.title} {_stem(article)}") & own) - others


def _in_order(one: Article, other: Article) -> tuple[Article, Article] | None:
    """Puts the earlier first, by the first sign of age that both have and that differs. Gives None if none does."""
    for first, second in zip(_ages(one), _ages(other), strict=True):
        if first is not None and second is not None and first != second:
            return (one, other) if first < second else (other, one)
    return None


def _ages(article: Article) -> Iterator[float | None]:
    """Yields the signs of an article's age, the most telling first. A higher number is newer, and None is unknown."""
    start = article.valid_from or _start(article)
    yield start.year if start else None
    yield from (day.toordinal() if day else None for day in (article.valid_from, article.published))
    yield max((int(year) for year, _ in _YEAR.findall(article.summary or article.text)), default=None)
    versions = _VERSION.findall(_stem(article))
    yield sum(-1 if is_old else 1 + float("".join(number) or 0) for *number, is_old in versions)


def _start(article: Article) -> date | None:
    """Gives the first day of the year that an article's title, name or opening says it is for."""
    found = _YEAR.search(article.title) or _YEAR.search(_stem(article)) or _STATED_YEAR.search(article.text[:_OPENING])
    return found and date(int(found[1]), _ACADEMIC_YEAR_STARTS if found[2] else 1, 1)


def _stem(article: Article) -> str:
    return _DOCUMENT.sub("", article.id.casefold().split("://")[-1])


def _words(name: str) -> frozenset[str]:
    """Gives the words that say what a document is about, without those that say which edition it is."""
    name = _VERSION.sub(" ", _NUMBERING.sub(" ", re.sub(r"[-_]", " ", _YEAR.sub(" ", name.casefold()))))
    return frozenset(re.findall(r"[^\W_]+", name)) - FILLER_WORDS
