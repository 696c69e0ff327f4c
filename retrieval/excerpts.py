"""Picks the few sentences of a passage that answer a question."""

import re
from collections.abc import Callable, Sequence

from nlu.models.parallel import on_all_cores
from retrieval.corpus import Unit
from retrieval.sentences import is_item

# An excerpt takes whole sentences while it stays under this, and a passage this short is quoted whole.
ENOUGH_CHARACTERS = 420
# Half a list of requirements is a wrong answer, so a list is followed this far, into the next passages if need be.
LONGEST_LIST = 1500
OMISSION = "\u2026"

# A sentence that opens like this, or points back with "ini" or "tersebut" early on, leans on the one before it.
_LEANS_BACK = re.compile(
    r"(?:namun|tetapi|akan tetapi|selain itu|karena itu|oleh karena|sebaliknya|lalu|jika tidak|ia|dia|mereka)\b"
    r"|(?:\S+ ){0,3}(?:ini|itu|tersebut)\b",
    re.IGNORECASE,
)


def choose_sentences(unit: Unit, section: Sequence[Unit], read: Callable[[str], float]) -> str:
    """`read` gives the cross-encoder's logit for a text. `section` holds the unit and its neighbours."""
    place = next(number for number, other in enumerate(section) if other is unit)
    before = [sentence for other in section[max(place - 3, 0) : place] for sentence in other.passage.sentences]
    sentences = before + [sentence for other in section[place : place + 4] for sentence in other.passage.sentences]
    start, end = (len(before) + offset for offset in _core(unit, read))
    if start and (_LEANS_BACK.match(sentences[start]) or sentences[start][0].islower()):
        start -= 1
    start, end = _whole_list(sentences, start, end)
    text = "".join(sentences[start:end]).strip()
    stops_short = end < len(sentences) and (_in_list(sentences, end) or sentences[end][0].islower())
    return f"{text} {OMISSION}" if stops_short else text


def _core(unit: Unit, read: Callable[[str], float]) -> tuple[int, int]:
    """The best of the passage's runs of sentences that are as long as an excerpt may be."""
    sentences = unit.passage.sentences
    runs: list[tuple[int, int]] = []
    end = 0
    for start in range(len(sentences)):
        reached, end = end, max(end, start + 1)
        while end < len(sentences) and sum(map(len, sentences[start : end + 1])) <= ENOUGH_CHARACTERS:
            end += 1
        if end > reached:
            runs.append((start, end))
    if len(runs) == 1:
        return runs[0]
    # Many short rows make many runs that hardly differ.
    runs = runs if len(runs) <= 3 else [runs[0], runs[len(runs) // 2], runs[-1]]
    texts = [unit.passage.in_context("".join(sentences[start:end]).strip()) for start, end in runs]
    logits = list(on_all_cores(read, texts))
    return runs[logits.index(max(logits))]


def _whole_list(sentences: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Widens a run that touches a list or a table, to its last item and back to the line that introduces it."""

    def fits(first: int, last: int) -> bool:
        return sum(map(len, sentences[first:last])) <= LONGEST_LIST

    while start and _in_list(sentences, start) and fits(start - 1, end):
        start -= 1
    while end < len(sentences) and _in_list(sentences, end) and fits(start, end + 1):
        end += 1
    return start, end


def _in_list(sentences: Sequence[str], number: int) -> bool:
    """Whether a sentence is on an item's line."""
    while number and not sentences[number - 1].endswith("\n"):
        number -= 1
    return is_item(sentences[number])
