"""Decides what a message calls for, from the patterns and the classifier together."""

from collections.abc import Mapping, Set

from nlu.care.classifier import Need, NeedClassifier, fitted
from nlu.care.patterns import asks_for_records, says_danger, says_violence
from nlu.care.staff_requests import question_for_staff
from nlu.dialogue.utterance import Utterance
from nlu.models.protocols import Encoder
from nlu.text.phrases import Words

__all__ = ["HARMS", "Need", "harms_in", "needs_of", "sentence_of"]

HARMS = frozenset({Need.DANGER, Need.VIOLENCE})

# A missed harm costs more than a needless notice, so it is raised below even odds. These two are about as low as keeps
# notices under 0.5% of ordinary questions in `python -m benchmarks.fit_care --faq`.
HARM_FROM = 0.4
OTHERS_FROM = 0.45
# Where there is other reason to think a message ordinary, such as a sure answer to it, a need must be this likely.
PLAIN_FROM = 0.75
# Of the two harms, the less likely is raised too if it has this much of their probability.
_BOTH_FROM = 0.3
# One sentence is lost in a long story, so a text of more than two such stretches is read a stretch at a time.
_STRETCH_WORDS = 24


def needs_of(
    message: Utterance,
    encoder: Encoder | None = None,
    classifier: NeedClassifier | None = None,
    *,
    only_plain: bool = False,
) -> frozenset[Need]:
    """Finds what a message calls for. Give an encoder only if it is the one that the classifier was fitted with."""
    if not message.all_words:
        return frozenset()
    classifier = classifier or fitted()
    stretches = _stretches(message)
    said = {
        Need.DANGER: any(says_danger(one.all_words) for one in stretches),
        Need.VIOLENCE: any(says_violence(one.all_words) for one in stretches),
        Need.STAFF: question_for_staff(message) is not None,
        Need.RECORDS: asks_for_records(message.words),
    }
    gravest = _gravest(stretches, classifier)
    embed = (lambda: encoder.encode_query(sentence_of(gravest.all_words))) if encoder else None
    likely = _likely(classifier.probabilities(gravest.text, embed), PLAIN_FROM if only_plain else 0)
    if Need.RECORDS in likely and message.question not in ("", message.text):
        # "NIM saya 10119001" before a question is an introduction, so the question is read alone.
        alone = Utterance(message.question, message.question)
        likely = needs_of(alone, encoder, classifier, only_plain=only_plain) & {Need.RECORDS}
    return frozenset(likely | {need for need, is_said in said.items() if is_said})


def harms_in(message: Utterance, encoder: Encoder | None = None, *, only_plain: bool = False) -> frozenset[Need]:
    """Finds whether a message tells of danger, violence or both. With no encoder this runs no model at all."""
    return needs_of(message, encoder, only_plain=only_plain) & HARMS


def sentence_of(words: Words) -> str:
    """Makes the text that the encoder reads. It knows standard words far better than slang."""
    return " ".join(words)


def _stretches(message: Utterance) -> list[Utterance]:
    """Cuts a long message into stretches that overlap by half. A short one is its own only stretch."""
    words, step = message.text.split(), _STRETCH_WORDS // 2
    if len(words) <= 2 * _STRETCH_WORDS:
        return [message]
    texts = (" ".join(words[start : start + _STRETCH_WORDS]) for start in range(0, len(words) - step, step))
    return [Utterance(text, text) for text in texts]


def _gravest(stretches: list[Utterance], classifier: NeedClassifier) -> Utterance:
    """Picks by its words the stretch that is likeliest to tell of harm, so that the encoder reads one at most."""
    if len(stretches) == 1:
        return stretches[0]
    return max(stretches, key=lambda one: _of_harm(classifier.probabilities(one.text)))


def _of_harm(probabilities: Mapping[Need, float]) -> float:
    return sum(probabilities[need] for need in HARMS)


def _likely(probabilities: Mapping[Need, float], at_least: float) -> Set[Need]:
    if (harm := _of_harm(probabilities)) >= max(HARM_FROM, at_least):
        return {need for need in HARMS if probabilities[need] >= _BOTH_FROM * harm}
    return {need for need in Need if need not in HARMS and probabilities[need] >= max(OTHERS_FROM, at_least)}
