"""Tells afterwards which harms a message was about: from its reply's evidence, or failing that from its words."""

from collections.abc import Mapping
from functools import lru_cache

from nlu.care.needs import Need, harms_in
from nlu.dialogue.utterance import Utterance

_FLAGS = {Need.DANGER: "urgent", Need.VIOLENCE: "referral"}


def harms_of(evidence: Mapping[str, object]) -> frozenset[Need]:
    """Reads from a reply's evidence which harms it gave help for."""
    return frozenset(harm for harm, flag in _FLAGS.items() if evidence.get(flag))


@lru_cache(maxsize=4096)  # the review queue asks about the same questions at every visit
def harms_told(text: str) -> frozenset[Need]:
    """Judges a stored text: a ticket's, or a question that an earlier release logged as ordinary.

    Most such texts were judged ordinary when they came, with the encoder's help, so only a plain case overturns that.
    """
    return harms_in(Utterance.read(text), only_plain=True)
