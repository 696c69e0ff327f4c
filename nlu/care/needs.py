"""Decides what a message calls for, from the patterns and the classifier together."""

from collections.abc import Mapping, Set

from nlu.care.classifier import Classifier, Need, fitted
from nlu.care.patterns import says_danger, says_violence
from nlu.care.staff_requests import question_for_staff
from nlu.dialogue.utterance import Utterance
from nlu.models.protocols import Encoder
from nlu.text.phrases import Words

__all__ = ["HARMS", "Need", "harms_in", "needs_of", "sentence_of"]

HARMS = frozenset({Need.DANGER, Need.VIOLENCE})

# A missed harm costs more than a needless notice, so it is raised below even odds.
HARM_FROM = 0.35
OTHERS_FROM = 0.45
# Of the two harms, the less likely is raised too if it has this much of their probability.
_BOTH_FROM = 0.3


def needs_of(
    message: Utterance, encoder: Encoder | None = None, classifier: Classifier | None = None
) -> frozenset[Need]:
    """Finds what a message calls for. Give an encoder only if it is the one that the classifier was fitted with."""
    words = message.all_words
    if not words:
        return frozenset()
    embed = (lambda: encoder.encode_query(sentence_of(words))) if encoder else None
    said = {
        Need.DANGER: says_danger(words),
        Need.VIOLENCE: says_violence(words),
        Need.STAFF: question_for_staff(message) is not None,
    }
    classifier = classifier or fitted()
    likely = _likely(classifier.probabilities(message.text, embed))
    if Need.RECORDS in likely and message.question not in ("", message.text):
        # "NIM saya 10119001" before a question is an introduction, so the question is read alone.
        likely = needs_of(Utterance(message.question, message.question), encoder, classifier) & {Need.RECORDS}
    return frozenset(likely | {need for need, is_said in said.items() if is_said})


def harms_in(message: Utterance, encoder: Encoder | None = None) -> frozenset[Need]:
    """Finds whether a message tells of danger, violence or both. With no encoder this runs no model at all."""
    return needs_of(message, encoder) & HARMS


def sentence_of(words: Words) -> str:
    """Makes the text that the encoder reads. It knows standard words far better than slang."""
    return " ".join(words)


def _likely(probabilities: Mapping[Need, float]) -> Set[Need]:
    harm = sum(probabilities[need] for need in HARMS)
    if harm >= HARM_FROM:
        return {need for need in HARMS if probabilities[need] >= _BOTH_FROM * harm}
    return {need for need, probability in probabilities.items() if probability >= OTHERS_FROM}
