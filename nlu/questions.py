"""Splits a message that asks several things."""

import re
from itertools import pairwise

from nlu.text.analyser import standardise
from nlu.text.concepts import Role, role_of
from nlu.text.qualifiers import named_values, write_numbers
from nlu.text.stemming import stem
from nlu.text.stop_words import QUESTION_WORDS

MOST_QUESTIONS = 3

_COMPARING = frozenset({"beda", "banding", "antara", "difference", "between"})
_AND = r"dan|dn|sama|sm|serta|terus|trus|trs|lalu|sekalian|oh ?i?ya|and|also"
_BREAK = re.compile(rf"(?<=\?)(?!\?)\s*|\n+|[,;.]?\s(?=(?:{_AND})\s)|[,;.]\s|\s&\s", re.IGNORECASE)
_OPENER = re.compile(rf"^\W*(?:\d[.)]\s*)?(?:(?:{_AND})\b\W*)*", re.IGNORECASE)


def split_questions(message: str) -> list[str]:
    """One item, unless the message breaks into parts that each ask something."""
    questions: list[str] = []
    start = 0
    for end in [*(found.start() for found in _BREAK.finditer(message)), len(message)]:
        part = _OPENER.sub("", message[start:end]).strip()
        # The mark that ends "apa beda KRS dan KHS?" belongs to the whole sentence.
        if _asks(part, has_own_mark=part.endswith("?") and message[:start].rstrip(" ")[-1:] in "?\n"):
            questions.append(part)
            start = end
    return questions if 1 < len(questions) <= MOST_QUESTIONS else _one_for_each_value(message) or [message]


def _asks(part: str, *, has_own_mark: bool) -> bool:
    words = standardise(part)
    has_content = any(role_of(word) is not Role.ASKING for word in words)
    return has_content and (has_own_mark or not QUESTION_WORDS.isdisjoint(words) or "apakah" in words)


def _one_for_each_value(message: str) -> list[str]:
    """ "Biaya S1 dan S2 berapa?" is two questions."""
    words = write_numbers(standardise(message))
    if not _COMPARING.isdisjoint(map(stem, words)):
        return []
    for (start, end, facet, _), (next_start, next_end, next_facet, _) in pairwise(named_values(words)):
        if facet == next_facet and words[end:next_start] in (("dan",), ("sama",), ("and",)):
            return [" ".join(words[:end] + words[next_end:]), " ".join(words[:start] + words[next_start:])]
    return []
