"""Tells a message that goes on about a harm, such as "tolong" or "kejadiannya di lab", from a new question."""

from nlu.care.classifier import Need
from nlu.dialogue.utterance import Utterance
from nlu.text.concepts import Role, role_of
from nlu.text.stop_words import INTERROGATIVES, QUESTION_WORDS, STOP_WORDS

_OF_ONESELF = frozenset({"saya", "tidak", "tolong", "takut", "sakit", "dia"})


def asks_something(message: Utterance) -> bool:
    return "?" in message.text or message.words[-1:] == ("tidak",) or not QUESTION_WORDS.isdisjoint(message.words)


def goes_on_about(harm: Need, message: Utterance) -> bool:
    """Whether a message that the base cannot answer may continue the one before it, which told of this harm."""
    if not any(role_of(word) in (Role.SUBJECT, Role.OTHER) for word in message.words if word not in STOP_WORDS):
        return True
    if harm is Need.VIOLENCE and not asks_something(message):
        return True  # who, where and when can be told in any words
    return INTERROGATIVES.isdisjoint(message.words) and not _OF_ONESELF.isdisjoint(message.all_words)
