"""Tells a message that goes on about a harm, such as "tolong" or "kejadiannya di lab", from a new question."""

import re

from nlu.care.needs import Need, harms_in
from nlu.dialogue.utterance import Utterance
from nlu.text.analyser import content_stems
from nlu.text.concepts import Role, role_of
from nlu.text.stop_words import INTERROGATIVES, QUESTION_WORDS, STOP_WORDS

_CLAUSE_END = re.compile(r"(?<=[.,?!])\s+|\n+")
_LEAST_CONTENT = 2  # words other than question words, without which "lapor ke mana?" is about the report
_OF_ONESELF = frozenset({"saya", "tidak", "tolong", "takut", "sakit", "dia"})


def asks_something(message: Utterance) -> bool:
    """Whether a message has a question mark or a question word. "Siapa pun" and "tidak bisa" ask nothing."""
    padded = ("", *message.words, "")
    triples = zip(padded, padded[1:], padded[2:], strict=False)
    has_word = any(word in QUESTION_WORDS and before != "tidak" and after != "pun" for before, word, after in triples)
    return has_word or "?" in message.text or message.words[-1:] == ("tidak",)


def tells_where(message: Utterance) -> bool:
    """Whether a message states a place, as "di asrama putri lantai 2" does, and asks nothing about it."""
    return "di" in message.words and not asks_something(message)


def goes_on_about(harm: Need, message: Utterance) -> bool:
    """Whether a message that the base cannot answer may continue the one before it, which told of this harm."""
    if not any(role_of(word) in (Role.SUBJECT, Role.OTHER) for word in message.words if word not in STOP_WORDS):
        return True
    if harm is Need.VIOLENCE and not asks_something(message):
        return True  # who, where and when can be told in any words
    return INTERROGATIVES.isdisjoint(message.words) and not _OF_ONESELF.isdisjoint(message.all_words)


def question_beside_a_report(message: Utterance) -> Utterance | None:
    """Finds a clause that asks something of its own, in a message whose other clauses tell of harm."""
    clauses = _CLAUSE_END.split(message.text)
    for clause in map(Utterance.read, clauses if len(clauses) > 1 else ()):
        content = content_stems(word for word in clause.words if word not in QUESTION_WORDS)
        if len(content) >= _LEAST_CONTENT and asks_something(clause) and not harms_in(clause):
            return clause
    return None
