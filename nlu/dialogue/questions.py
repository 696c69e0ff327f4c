"""Splits a message that asks several things."""

import re
from itertools import pairwise

from nlu.dialogue.utterance import Utterance
from nlu.text.analyser import standardise
from nlu.text.concepts import Role, role_of
from nlu.text.phrases import Words
from nlu.text.qualifiers import named_values, write_numbers
from nlu.text.stemming import stem
from nlu.text.stop_words import INTERROGATIVES

MOST_QUESTIONS = 5

_COMPARING = frozenset({"beda", "banding", "antara", "difference", "between"})
_AND = r"dan|dn|sama|sm|serta|terus|trus|trs|lalu|sekalian|oh ?i?ya|and|also"
_BREAK = re.compile(rf"(?<=\?)(?!\?)\s*|\n+|[,;.]?\s(?=(?:{_AND})\s)|[,;.]\s|\s&\s", re.IGNORECASE)
_CONJUNCTION = re.compile(r"\s(?:dan|dn|sama|sm|serta|and|&)\s", re.IGNORECASE)
_OPENER = re.compile(rf"^\W*(?:\d[.)]\s*)?(?:(?:{_AND})\b\W*)*", re.IGNORECASE)


def split_questions(utterance: Utterance) -> list[str]:
    """Lists a message's questions. There is only one, unless it breaks into parts that each ask something."""
    message = utterance.question
    ends = [found.start() for found in _BREAK.finditer(message) if found.start() < len(message)]
    if not ends:
        return [message]
    if questions := _one_for_each_value(write_numbers(utterance.words)):
        return questions
    start = 0
    for end in [*ends, len(message)]:
        part = _OPENER.sub("", message[start:end]).strip()
        # The mark that ends "apa beda KRS dan KHS?" belongs to the whole sentence.
        has_own_mark = part.endswith("?") and message[:start].rstrip(" ")[-1:] in "?\n"
        if _asks(standardise(part), has_own_mark=has_own_mark, is_listed=_CONJUNCTION.match(message, end) is not None):
            questions.append(part)
            start = end
    return questions if 1 < len(questions) <= MOST_QUESTIONS else [message]


def _asks(words: Words, *, has_own_mark: bool, is_listed: bool) -> bool:
    """Whether words ask something. In "syarat S2 dan biayanya berapa", the first part does with no question word."""
    content = [role for role in map(role_of, words) if role is not Role.ASKING]
    if is_listed and len(content) > 1 and content[0] is Role.ASPECT:
        return True
    is_yes_or_no = words[-1:] == ("tidak",)
    return bool(content) and (has_own_mark or is_yes_or_no or not INTERROGATIVES.isdisjoint(words))


def _one_for_each_value(words: Words) -> list[str]:
    """Makes two questions of "Biaya S1 dan S2 berapa?"."""
    if not _COMPARING.isdisjoint(map(stem, words)):
        return []
    for first, second in pairwise(named_values(words)):
        if first.facet == second.facet and words[first.end : second.start] in (("dan",), ("sama",), ("and",)):
            with_first = words[: first.end] + words[second.end :]
            with_second = words[: first.start] + words[second.start :]
            return [" ".join(with_first), " ".join(with_second)]
    return []
