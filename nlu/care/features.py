"""Describes a message by its words, their pieces, and the cues of `care_cues.txt`. It needs no model."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import combinations, pairwise

from nlu.text import word_lists
from nlu.text.analyser import standardise
from nlu.text.chat_spellings import standard_words
from nlu.text.phrases import Words
from nlu.text.spelling import Speller
from nlu.text.stemming import LONGEST_WORD, stem
from nlu.text.tokens import tokenise

CUE, PIECE = "@", "~"  # open the features of each kind; a word or a pair of words has no mark
_PIECE_LENGTH = 4
_NEAR = 3  # words between two cues whose order counts
_CACHED_TOKENS = 8192


def features_of(text: str) -> set[str]:
    """Lists what a text has. Cues also count in pairs, since "dosen" and "pegang" each say little alone."""
    features: set[str] = set()
    stems: list[str] = []
    cues: list[tuple[int, str]] = []
    for token in tokenise(text):
        own_features, own_stems, own_cues = _read_token(token[:LONGEST_WORD])
        features |= own_features
        cues += [(len(stems), cue) for cue in own_cues]
        stems += own_stems
    for length in (2, 3):
        for place in range(len(stems) - length + 1):
            cues += [(place, cue) for cue in _cues().get(" ".join(stems[place : place + length]), ())]
    features.update(map(" ".join, pairwise(["^", *stems, "$"])))
    present = sorted({cue for _, cue in cues})
    features.update(present, map("".join, combinations(present, 2)))
    cues.sort()
    for index, (place, cue) in enumerate(cues):
        features.update(f"{cue}>{later}" for at, later in cues[index + 1 : index + 6] if 0 < at - place <= _NEAR)
    return features


def scale_of(features: set[str]) -> float:
    """Gives what each feature counts for, so that a long story is not surer merely for being long."""
    return float(len(features) ** -0.35)


@lru_cache(maxsize=_CACHED_TOKENS)
def _read_token(token: str) -> tuple[frozenset[str], Words, frozenset[str]]:
    """Gives a token's own features, its stems and its cues."""
    words = ("0",) if token.isdigit() else standard_words(token)
    stems = tuple(map(stem, words))
    forms = {token, token.removesuffix("ku"), *words, *stems}
    if _cues().keys().isdisjoint(forms):
        forms.update(_speller().repair(words))
    cues = {cue for form in forms for cue in _cues().get(form, ())}
    if len(token) > 4 and token.endswith("ku"):
        cues.add(f"{CUE}self")
    if token.startswith("di") and not stems[0].startswith("di"):
        cues.add(f"{CUE}passive")
    marked = f"<{words[-1]}>"
    pieces = (PIECE + marked[start : start + _PIECE_LENGTH] for start in range(len(marked) - _PIECE_LENGTH + 1))
    return frozenset([*words, *stems, *pieces]), stems, frozenset(cues)


@cache
def _cues() -> dict[str, set[str]]:
    """Maps each listed word, and the stems of each listed phrase, to its cues."""
    cues = defaultdict(set)
    for (cue,), terms in word_lists.pairs("care_cues"):
        for term in terms:
            stems = tuple(map(stem, standardise(term.replace("_", " "))))
            cues[" ".join(stems) if len(stems) > 1 else term].add(CUE + cue)
    return dict(cues)


@cache
def _speller() -> Speller:
    return Speller.from_words(_cues(), ())
