"""Parts an answer into sentences, and puts some of them together again so that they make sense alone."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from knowledge_base.markup import Span
from retrieval.structure.lines import split_marker
from retrieval.structure.sentences import split_sentences

# A sentence that opens so limits the one before it, which would mislead without it.
_LIMITS = re.compile(r"(?i)(?:namun|kecuali|tetapi|tapi|akan tetapi|hanya saja|asalkan|dengan syarat|catatan|khusus)\b")
# A sentence that opens so means nothing without the one before it.
_REFERS_BACK = re.compile(r"(?i)(?:hal |ketentuan |aturan )?(?:ini|itu|tersebut)\b|(?:jika|kalau) tidak,|selain itu")


@dataclass(frozen=True)
class Sentence:
    """A sentence of an answer, or an item of a list."""

    text: str
    start: int  # in the answer's text, without its markup
    end: int
    line: int


@lru_cache(maxsize=1024)
def sentences_of(text: str) -> tuple[Sentence, ...]:
    return tuple(
        sentence for number, line in enumerate(re.finditer(r".+", text)) for sentence in _in_line(text, line, number)
    )


def only_sentences(spans: Sequence[Span], places: Collection[int]) -> tuple[Span, ...]:
    """Cuts an answer down to some of its sentences, with their list's lead-in and any exception that follows them.

    Gives nothing if that would be the whole answer.
    """
    sentences = sentences_of("".join(span.text for span in spans))
    kept = [sentences[place] for place in sorted(_with_context(sentences, places))]
    if len(kept) == len(sentences):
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


def _with_context(sentences: Sequence[Sentence], places: Collection[int]) -> set[int]:
    kept = set(places)
    for place in places:
        text = sentences[place].text
        if place and (_LIMITS.match(text) or _REFERS_BACK.match(text)):
            kept.add(place - 1)
        if place + 1 < len(sentences) and _LIMITS.match(sentences[place + 1].text):
            kept.add(place + 1)
        line = [at for at, one in enumerate(sentences) if one.line == sentences[place].line]
        if text.endswith(":"):  # a lead-in says nothing without its list
            ends = (at for at in range(line[-1] + 2, len(sentences)) if _opens_prose(sentences, at))
            kept.update(range(place, next(ends, len(sentences))))
        elif leads := [at for at in range(line[0]) if sentences[at].text.endswith(":")]:
            is_listed = not any(_opens_prose(sentences, at) for at in range(leads[-1] + 2, place + 1))
            kept.update([leads[-1], line[0]] if is_listed else [])
    return kept


def _opens_prose(sentences: Sequence[Sentence], place: int) -> bool:
    """Whether a sentence opens a line that is no item, after a list whose items are marked."""
    if sentences[place].line == sentences[place - 1].line or split_marker(sentences[place].text)[0]:
        return False
    line_before = next(one for one in sentences if one.line == sentences[place - 1].line)
    return bool(split_marker(line_before.text)[0])


def _between(spans: Sequence[Span], start: int, end: int) -> Iterator[Span]:
    at = 0
    for span in spans:
        if text := span.text[max(start - at, 0) : max(end - at, 0)]:
            yield Span(text, span.bold, span.url)
        at += len(span.text)
