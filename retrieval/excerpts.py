"""Picks the few sentences of a passage that answer a question."""

import math
import re
from collections.abc import Callable, Sequence

from nlu.models.parallel import on_all_cores
from retrieval.corpus import Unit
from retrieval.passages import Passage
from retrieval.sentences import is_item

# An excerpt takes whole sentences while it stays under the first, and stops at a paragraph's end once past the second.
MOST_CHARACTERS = 450
ENOUGH_CHARACTERS = 200
# A passage of many short rows is tried at no more places than this.
MOST_READINGS = 6
# Half a list of requirements is a wrong answer, so a list is followed this far, into the next passages if need be.
LONGEST_LIST = 1500
# In a section of this many passages at most, the opening is quoted unless another beats its logit by this much.
SHORT_SECTION = 4
NEAR_TIE = 0.8
OMISSION = "\u2026"

# A sentence that opens like this, or points back with "ini" or "tersebut" early on, leans on the one before it.
_LEANS_BACK = re.compile(
    r"(?:namun|tetapi|akan tetapi|selain itu|karena itu|oleh karena|sebaliknya|lalu|jika tidak|ia|dia|mereka)\b"
    r"|(?:\S+ ){0,3}(?:ini|itu|tersebut)\b",
    re.IGNORECASE,
)


def passage_to_quote(unit: Unit, section: Sequence[Unit], read: Callable[[str], float]) -> Unit:
    """Under a title or heading that fits the question, every passage fits. The opening then holds the main point."""
    opening, passage = section[0], unit.passage
    if opening is unit or not (passage.title or passage.heading) or len(section) > SHORT_SECTION:
        return unit
    first, own = on_all_cores(read, [opening.passage.in_context(), passage.in_context()])
    return opening if first > own - NEAR_TIE else unit


def choose_sentences(unit: Unit, section: Sequence[Unit], read: Callable[[str], float]) -> str:
    """`read` gives the cross-encoder's logit for a text. `section` holds the unit and its neighbours."""
    place = next(number for number, other in enumerate(section) if other is unit)
    before = [sentence for other in section[max(place - 3, 0) : place] for sentence in other.passage.sentences]
    sentences = before + [sentence for other in section[place : place + 4] for sentence in other.passage.sentences]
    start, end = _around(sentences, len(before) + _best_sentence(unit.passage, read))
    start, end = _whole_list(sentences, start, end)
    opening = f"{OMISSION} " if _is_midway(sentences, start) else ""
    closing = f" {OMISSION}" if _is_midway(sentences, end) else ""
    return opening + "".join(sentences[start:end]).strip() + closing


def _best_sentence(passage: Passage, read: Callable[[str], float]) -> int:
    step = math.ceil(len(passage.sentences) / MOST_READINGS)
    starts = range(0, len(passage.sentences), step)
    if len(starts) == 1:
        return 0
    texts = [passage.in_context("".join(passage.sentences[start : start + step]).strip()) for start in starts]
    logits = list(on_all_cores(read, texts))
    return starts[logits.index(max(logits))]


def _around(sentences: Sequence[str], best: int) -> tuple[int, int]:
    """The best sentence with what it leans on, then what follows it, then what leads up to it in its paragraph."""
    start, end = best, best + 1
    if start and (_LEANS_BACK.match(sentences[start]) or sentences[start][0].islower()):
        start -= 1
    while end < len(sentences) and _length(sentences[start : end + 1]) <= MOST_CHARACTERS:
        if sentences[end - 1].endswith("\n") and _length(sentences[start:end]) >= ENOUGH_CHARACTERS:
            break
        end += 1
    while start and not sentences[start - 1].endswith("\n") and _length(sentences[start - 1 : end]) <= MOST_CHARACTERS:
        start -= 1
    return start, end


def _length(sentences: Sequence[str]) -> int:
    return sum(map(len, sentences))


def _whole_list(sentences: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """Widens a run that touches a list or a table, to its last item and back to the line that introduces it."""
    while start and _in_list(sentences, start) and _length(sentences[start - 1 : end]) <= LONGEST_LIST:
        start -= 1
    while end < len(sentences) and _in_list(sentences, end) and _length(sentences[start : end + 1]) <= LONGEST_LIST:
        end += 1
    return start, end


def _in_list(sentences: Sequence[str], number: int) -> bool:
    """Whether a sentence is on an item's line."""
    while number and not sentences[number - 1].endswith("\n"):
        number -= 1
    return is_item(sentences[number])


def _is_midway(sentences: Sequence[str], number: int) -> bool:
    """Whether a cut before this sentence falls inside a list, or inside a sentence that was too long to keep whole."""
    return 0 < number < len(sentences) and (_in_list(sentences, number) or sentences[number][0].islower())
