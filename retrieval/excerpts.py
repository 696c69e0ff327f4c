"""A quote as students see it: its text, what to stress in it, its citation, and the label and id of its button."""

import hashlib
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass

from nlu.text.analyser import standardise
from nlu.text.concepts import Role, role_of
from nlu.text.qualifiers import DEGREE, PROGRAMME, YEAR
from nlu.text.wanted import VERDICT
from retrieval.comparison import scope_of
from retrieval.corpus import Corpus, Passage
from retrieval.queries import Query
from retrieval.quotes import LONGEST_WITH_MORE, list_of, quoted, whole_part
from retrieval.scope import SCOPE_WORDS, scope_of_section
from retrieval.structure.lines import split_marker
from retrieval.structure.sections import Form, Section, plain

OMISSION = "…"
# A label leaves the rest of its button to the words that tell it from others under the same heading.
LONGEST_TOPIC = 28

# The first section's fingerprint, a bit for each section from it on that is quoted, and a check on all their text.
_ID = re.compile(r"section:([0-9a-f]{12})\.([0-9a-f]{1,16})\.[0-9a-f]{6}")
_ARTICLE = re.compile(r"(?i)pasal ?(\w+)")
_CLAUSE = re.compile(r"\( ?(\d+) ?\)")


@dataclass(frozen=True, kw_only=True)
class Excerpt:
    """Words of one article. `confidence` is the chance that they answer the question: send them from `RELEVANT` up."""

    id: str  # the article's
    section_id: str  # stays the same for as long as the quoted text does
    title: str
    heading: str  # the nearest, after any above it that give the scope
    clause: str  # such as "Pasal 21 ayat (2)", in a regulation
    page: int | None
    label: str  # not yet cut to a button's length
    text: str
    stressed: tuple[tuple[int, int], ...]  # where the scope and the answering words start and end in the text
    is_cut: bool  # whether it holds only some items of a list
    whole_id: str | None  # of all that stands under its heading, if that is more
    confidence: float = 1.0
    has_twin: bool = False  # whether another excerpt says as much for other students
    coverage: float = 1.0  # the share of the question's keywords, weighed by rarity, that its best section holds


def is_section_id(id: str) -> bool:
    """Whether a button's id is an excerpt's, and not an entry's."""
    return bool(_ID.fullmatch(id))


def passages_of(id: str, corpus: Corpus) -> frozenset[Passage]:
    """Finds the sections that an id stands for, or none if their text has changed."""
    found = _ID.fullmatch(id)
    if not found or (first := corpus.by_fingerprint.get(found[1])) is None:
        return frozenset()
    mask, following = int(found[2], 16), corpus.passages[first.row : first.row + 64]
    passages = frozenset(
        passage for bit, passage in enumerate(following) if mask >> bit & 1 and passage.part == first.part
    )
    return passages if passages and _id_of(passages) == id else frozenset()


def excerpt_of(passages: Set[Passage], best: Passage, corpus: Corpus, answering: Iterable[str] = ()) -> Excerpt:
    """Makes the excerpt that quotes some passages. `answering` are words of the best one to stress."""
    section, part = best.section, corpus.parts[best.part]
    text, start = _text(passages, best)
    whole = whole_part(best, part)
    spans = [found.span() for found in SCOPE_WORDS.finditer(text)]
    spans += [(at, at + len(words)) for words in answering if (at := text.find(words, start)) >= 0]
    return Excerpt(
        id=best.document.id,
        section_id=_id_of(passages),
        title=best.document.title,
        heading=_heading(section),
        clause=_clause(section, passages),
        page=min(passages, key=lambda passage: passage.row).section.page,
        label=_label(section),
        text=text,
        stressed=tuple(_joined(spans)),
        is_cut=any(
            passage.section.form is Form.ITEM and not passages >= set(list_of(passage, part)) for passage in passages
        ),
        whole_id=_id_of(whole) if whole - passages and len(text) <= LONGEST_WITH_MORE else None,
    )


def answering_words(section: Section, query: Query, terms_in: Callable[[str], Set[str]]) -> list[str]:
    """Picks the words to stress, from the sentence or cell that fits best.

    They are the values asked for, or else its "may" or "must", or else all of it.
    """
    value = query.wanted.value
    pieces = section.cells if section.form is Form.ROW else [sentence.strip() for sentence in section.sentences]
    pieces = [piece for piece in pieces if value and value.search(piece)] or pieces
    fits = [sum(one.weight * one.held_by(terms) for one in query.keywords) for terms in map(terms_in, pieces)]
    best = [piece for piece, fit in zip(pieces, fits, strict=True) if fit == max(fits)]
    if section.form is Form.ROW:
        return [section.row_name, *best]
    if query.wanted.is_list and section.form is not Form.PROSE:
        return []
    _, sentence = split_marker(best[0])
    return [found[0] for found in (value or VERDICT).finditer(sentence)] or ([sentence] if len(pieces) > 1 else [])


def _id_of(passages: Set[Passage]) -> str:
    ordered = sorted(passages, key=lambda passage: passage.row)
    mask = sum(1 << passage.row - ordered[0].row for passage in ordered)
    check = hashlib.blake2b("".join(passage.fingerprint for passage in ordered).encode(), digest_size=3).hexdigest()
    return f"section:{ordered[0].fingerprint}.{mask:x}.{check}"


def _text(passages: Set[Passage], best: Passage) -> tuple[str, int]:
    """Writes the quote, with a mark where text is left out, and the place in it where the best section starts."""
    text, start, next_row = "", 0, None
    for passage, pieces in quoted(passages):
        is_skipping = next_row not in (None, passage.row) and passage.section.form is not Form.ROW
        is_midway = next_row != passage.row and pieces[0][0].islower() and not split_marker(pieces[0])[0]
        text += (f"{OMISSION}\n" if is_skipping else f"{OMISSION} " if is_midway else "") + "".join(pieces)
        if passage is best:
            start = len(text) - sum(map(len, passage.section.sentences))
        next_row = passage.row + 1
    is_unfinished = text.endswith(" ") and not text.rstrip().endswith((".", "?", "!", "]", "”", '"'))
    return text.rstrip() + (f" {OMISSION}" if is_unfinished else ""), start


def _joined(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    done = 0
    for start, end in sorted(spans):
        if end > done:
            yield max(start, done), end
            done = end


def _topic(section: Section) -> list[str]:
    """Gives the nearest heading, after the one above it if it is as bare as "Persyaratan"."""
    names = section.names
    is_bare = len(names) > 1 and all(role_of(word) < Role.OTHER for word in standardise(names[-1]))
    return names[-2:] if is_bare else names[-1:]


def _heading(section: Section) -> str:
    topic = _topic(section)
    shown = (name for name in section.names if name in topic or scope_of_section([name], []).named)
    return " \u203a ".join(shown)


def _clause(section: Section, passages: Set[Passage]) -> str:
    markers = (split_marker(heading)[0] for heading in reversed(section.headings))
    article = next(filter(None, map(_ARTICLE.fullmatch, markers)), None)
    if not article:
        return ""
    lines = (line for _, pieces in quoted(passages) for line in "".join(pieces).splitlines())
    numbers = list(dict.fromkeys(f"({found[1]})" for found in map(_CLAUSE.match, lines) if found))
    return f"Pasal {article[1]}" + (f" ayat {', '.join(numbers)}" if 0 < len(numbers) <= 3 else "")


def _label(section: Section) -> str:
    """Writes a button's label: whom it is for, its topic, and how it opens.

    An example is "S2 · Cuti: Permohonan diajukan kepada Dekan".
    """
    named, topic = scope_of(section).named, next(iter(_topic(section)), "")
    degrees = [degree.title() for degree in sorted(named.get(DEGREE, ()))]
    others = [
        f"{facet} {value}".title() if value.isdigit() and len(value) < 4 else value.title()
        for facet, values in named.items()
        for value in values
        if len(values) == 1 and facet not in (DEGREE, PROGRAMME, YEAR) and value not in topic.lower()
    ]
    if section.form is Form.ROW:
        about = [_brief(topic or section.title), section.row_name]
    elif topic.endswith("?"):
        about = [topic]
    else:
        is_listed = section.form is Form.LIST and section.leads
        opening = " ".join(plain(section.leads[-1] if is_listed else section.text).split()).rstrip(": ")
        about = [opening] if opening.casefold().startswith(topic.casefold()) else [_brief(topic), opening]
    scope = ["/".join(degrees) if len(degrees) <= 2 else "", *others[:1]]
    return " · ".join(filter(None, [*scope, ": ".join(filter(None, about))]))


def _brief(topic: str) -> str:
    return textwrap.shorten(topic, LONGEST_TOPIC, placeholder=OMISSION)
