"""How an article's words are set out for a student: the citation, the quote, its notices, and a button's label."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from bot.office.texts import Texts, fill, written_date
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.records import Article
from retrieval.search import Excerpt

LONGEST_LABEL = 80
# An article is about health if this share of its words are medical. A rule for food stalls has far fewer.
MEDICAL_SHARE = 0.012
_SAMPLED_CHARACTERS = 20_000
_MEDICAL = re.compile(
    r"(?i)\b(?:covid|[ck]orona|virus|vaksin|penyakit|gejala|(?:ter)?infeksi|obat|pengobatan|demam|penularan|tertular"
    r"|imunisasi|diagnosis|karantina|isolasi mandiri)"
)


def quotation(excerpt: Excerpt, article: Article, texts: Texts) -> tuple[Span, ...]:
    """Sets an excerpt out with its citation and notices.

    The article's own words are spans of their own, so nothing in them is read as markup.
    """
    body = [*parse(texts.excerpt), Span(" "), *citation(excerpt, article, texts), Span(":\n\n")]
    if excerpt.heading:
        body += [Span(excerpt.heading, bold=True), Span("\n")]
    body += [Span("“"), *_stressed(excerpt), Span("”")]
    if excerpt.is_cut:
        body += parse(f"\n{texts.list_cut}")
    if article.source.startswith(("http://", "https://")):
        before, _, after = fill(texts.source, source="\0").partition("\0")
        body += [Span(f"\n\n{before}"), Span(article.source, url=article.source), Span(after)]
    if _is_about_health(article):
        body += parse(f"\n\n{texts.not_medical_advice}")
    return tuple(span for span in body if span.text)


def section_label(excerpt: Excerpt) -> str:
    """Cuts an excerpt's label to the length of a button."""
    return shorten(excerpt.label, LONGEST_LABEL)


def cited_place(excerpt: Excerpt) -> str:
    """Names the heading that an excerpt stands under and its article, by which reports count what was quoted."""
    return ", ".join(filter(None, [excerpt.heading or excerpt.clause, excerpt.title]))


def distinct_labels(excerpts: Sequence[Excerpt]) -> list[str]:
    """Labels excerpts. Labels that would read alike end in their clause, or else in their article's title."""
    labels = [section_label(one) for one in excerpts]
    places = [shorten(one.clause or one.title, LONGEST_LABEL // 3) for one in excerpts]
    needed = [labels.count(label) > 1 and places.count(place) == 1 for label, place in zip(labels, places, strict=True)]
    return [
        f"{shorten(label, LONGEST_LABEL - len(place) - 3)} ({place})" if place and is_needed else label
        for label, place, is_needed in zip(labels, places, needed, strict=True)
    ]


def citation(excerpt: Excerpt, article: Article, texts: Texts) -> list[Span]:
    """Cites an excerpt, as in "Peraturan Akademik (2 Mei 2027), Pasal 21 ayat (2), hlm. 9"."""
    date = f" ({written_date(article.published)})" if article.published else ""
    place = [excerpt.clause, fill(texts.page, page=excerpt.page) if excerpt.page else ""]
    name = article.title or article.source or article.id
    return [Span(name, bold=True), Span(", ".join([date, *filter(None, place)]))]


def _stressed(excerpt: Excerpt) -> Iterator[Span]:
    done = 0
    for start, end in excerpt.stressed:
        yield Span(excerpt.text[done:start])
        yield Span(excerpt.text[start:end], bold=True)
        done = end
    yield Span(excerpt.text[done:])


def _is_about_health(article: Article) -> bool:
    if _MEDICAL.search(article.title) or (article.category or "").casefold() == "kesehatan":
        return True
    return _is_medical(article.text[:_SAMPLED_CHARACTERS])


@lru_cache(maxsize=64)  # the search takes milliseconds, and every quotation of the article needs it
def _is_medical(text: str) -> bool:
    found = len(_MEDICAL.findall(text))
    return found >= 2 and found >= MEDICAL_SHARE * len(text.split())
