"""Parts an answer into sentences, and puts some of them together again so that they make sense alone."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from knowledge_base.markup import Span
from nlu.text.analyser import standardise
from nlu.text.qualifiers import qualifiers
from retrieval.structure.lines import split_marker
from retrieval.structure.sentences import split_sentences

# A sentence that opens so limits the one before it, or the whole list before it, which would mislead without it.
_LIMITS = re.compile(r"(?i)(?:namun|kecuali|tetapi|tapi|akan tetapi|hanya saja|asalkan|dengan syarat|khusus)\b")
# One that opens so may limit anything above it.
_NOTE = re.compile(r"(?i)\W*(?:catatan|keterangan|perhatian|penting|nb|note)\b|\*+\)?\w")
# One that has this means nothing without the one before it.
_REFERS_BACK = re.compile(
    r"(?i)^(?:(?:\w+ ){0,2}(?:ini|itu)\b|(?:jika|kalau) (?:tidak|belum|sudah),|s(?:isa|elebih|ebalik)nya\b)"
    r"|\btersebut\b"
)
# One that opens so says for whom the rest of its paragraph holds.
_CONDITION = re.compile(r"(?i)(?:untuk|bagi|khusus|jika|kalau|bila|apabila)\b")
# A line that ends so says nothing without the lines below it.
_LEADS_IN = re.compile(r"(?i)(?::|\b(?:berikut|di bawah)(?: ini)?\.)$")
_ENDS_PROSE = re.compile(r"[.!?]\W*$")
_CELLS = re.compile(r"\||\S\t")


@dataclass(frozen=True)
class Sentence:
    """A sentence of an answer, or an item of a list."""

    text: str
    start: int  # in the answer's text, without its markup
    end: int
    line: int


@dataclass(frozen=True)
class _Dependencies:
    """Which other sentences each sentence of an answer needs, by their places."""

    context: list[set[int]]
    lists: dict[int, list[int]]  # what stands below each heading or lead-in


@lru_cache(maxsize=1024)
def sentences_of(text: str) -> tuple[Sentence, ...]:
    """Splits an answer, without its markup, into sentences and list items."""
    return tuple(
        sentence for number, line in enumerate(re.finditer(r".+", text)) for sentence in _in_line(text, line, number)
    )


def only_sentences(spans: Sequence[Span], places: Collection[int]) -> tuple[Span, ...]:
    """Cuts an answer down to some of its sentences, and those without which they would mislead.

    Gives nothing if that would be the whole answer, or if it has a table or a list within a list.
    """
    text = "".join(span.text for span in spans)
    sentences, needs = sentences_of(text), _dependencies_of(text)
    if needs is None:
        return ()
    wanted = set(places)
    for place in places:  # a lead-in that was picked for itself brings its list
        wanted.update(needs.lists.get(place, ()))
    while missing := {needed for place in wanted for needed in needs.context[place]} - wanted:
        wanted |= missing
    if len(kept := [sentences[place] for place in sorted(wanted)]) == len(sentences):
        return ()
    cut: list[Span] = []
    for before, sentence in zip([None, *kept], kept, strict=False):
        cut += [Span(" " if before.line == sentence.line else "\n")] if before else []
        cut += _between(spans, sentence.start, sentence.end)
    return tuple(cut)


def _in_line(text: str, line: re.Match[str], number: int) -> Iterator[Sentence]:
    words = list(re.compile(r"\S+").finditer(text, line.start(), line.end()))
    spaced, done = " ".join(word[0] for word in words), 0
    for sentence in split_sentences(spaced, longest=len(spaced)) if words else ():
        own = words[done : (done := done + len(sentence.split()))]
        yield Sentence(sentence.strip(), own[0].start(), own[-1].end(), number)


@lru_cache(maxsize=1024)
def _dependencies_of(text: str) -> _Dependencies | None:
    """Gives None for an answer whose layout says more than a few of its lines could."""
    sentences = sentences_of(text)
    lines = [list(line) for _, line in groupby(range(len(sentences)), lambda place: sentences[place].line)]
    texts = [text[sentences[line[0]].start : sentences[line[-1]].end] for line in lines]
    indents = [sentences[line[0]].start - text.rfind("\n", 0, sentences[line[0]].start) for line in lines]
    styles = [_style_of(line) for line in texts]
    heads = [_is_heading(line, following) for line, following in pairwise(texts)] + [False]
    layout = pairwise(zip(styles, indents, strict=True))
    is_nested = any(above[0] and below[0] and above != below for above, below in layout)
    if is_nested or any(map(all, pairwise(heads))) or _CELLS.search(text):
        return None

    context = _in_prose(sentences)
    lists: dict[int, list[int]] = {}
    heading: list[int] = []
    for number, line in enumerate(lines):
        ends_list = number > 0 and styles[number - 1] and not styles[number]
        if ends_list and heading and _LIMITS.match(texts[number]):
            context[heading[-1]].add(line[0])
        if heads[number]:
            heading = line[-1:]
        elif ends_list and heading and _LEADS_IN.search(sentences[heading[0]].text):
            heading = []
        elif heading:
            lists.setdefault(heading[0], []).extend(line)
        for place in line:
            context[place].update(heading, line[:1] if styles[number] else ())
    return _Dependencies(context, lists)


def _in_prose(sentences: Sequence[Sentence]) -> list[set[int]]:
    """Finds for each sentence its exceptions, what it refers back to, and what says for whom it holds."""
    named = [qualifiers(standardise(one.text)) for one in sentences]
    values = {(facet, own[facet]) for own in named for facet in own}
    differing = [facet for facet, count in Counter(facet for facet, _ in values).items() if count > 1]
    notes = [place for place, one in enumerate(sentences) if _NOTE.match(one.text)]
    context = [{note for note in notes if note > place} for place in range(len(sentences))]
    scopes: dict[str | int, int] = {}  # the last sentence to name each such facet, and each line's last condition
    for place, one in enumerate(sentences):
        if place and (_LIMITS.match(one.text) or _REFERS_BACK.search(one.text)):
            context[place].add(place - 1)
        if place and _LIMITS.match(one.text):
            context[place - 1].add(place)
        scopes |= {facet: place for facet in differing if facet in named[place]}
        if _CONDITION.match(one.text):
            scopes[one.line] = place
        context[place].update(scopes[key] for key in (*differing, one.line) if key in scopes)
    return context


def _is_heading(line: str, following: str) -> bool:
    """Whether a line heads those below it, as "Syaratnya:", "Program S2" and any line above a list do."""
    if _LEADS_IN.search(line):
        return True
    is_title = not _ENDS_PROSE.search(line) and ":" not in line
    return not _style_of(line) and (is_title or bool(_style_of(following)))


def _style_of(line: str) -> str:
    """Gives the form that a line's marker shares with the rest of its list, or nothing if it has no marker."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "1", split_marker(line)[0]))


def _between(spans: Sequence[Span], start: int, end: int) -> Iterator[Span]:
    at = 0
    for span in spans:
        if text := span.text[max(start - at, 0) : max(end - at, 0)]:
            yield Span(text, span.bold, span.url)
        at += len(span.text)
