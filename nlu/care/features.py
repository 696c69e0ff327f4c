"""Describes a message by its words, their pieces, and the cues of `care_cues.txt`. It needs no model."""

from collections import defaultdict
from collections.abc import Set
from functools import cache, lru_cache
from itertools import combinations, pairwise

from nlu.text import word_lists
from nlu.text.chat_spellings import standard_words
from nlu.text.phrases import Words
from nlu.text.spelling import Speller
from nlu.text.stemming import LONGEST_WORD, is_indonesian, stem
from nlu.text.tokens import tokenise

CUE, PIECE = "@", "~"  # open the features of each kind; a word or a pair of words has no mark
ALARMING = frozenset(CUE + name for name in ("dire", "risky", "cruel", "rough"))
_IDIOM = f"{CUE}idiom"
_LONGEST_PHRASE = 4
_PIECE_LENGTH = 4
_SHORTEST_REPAIRED = 7
_NEAR = 3  # words between two cues whose order counts
_CACHED_TOKENS = 8192


def features_of(text: str, uncued: Set[str] = frozenset()) -> set[str]:
    """Lists what a text has. Cues also count in pairs, since "dosen" and "pegang" each say little alone.

    Fitting passes some of the text's tokens as `uncued`, to learn what to do about words that the list lacks.
    """
    features: set[str] = set()
    stems: list[str] = []
    cues: list[tuple[int, str]] = []
    for token in tokenise(text):
        own_features, own_stems, own_cues = _read_token(token[:LONGEST_WORD])
        features |= own_features
        cues += [(len(stems), cue) for cue in own_cues if token not in uncued]
        stems += own_stems
    features.update(map(" ".join, pairwise(["^", *stems, "$"])))
    return features | _cue_features(_with_phrases(cues, stems))


def _with_phrases(cues: list[tuple[int, str]], stems: list[str]) -> list[tuple[int, str]]:
    """Adds the cues of phrases to those of words, each with its place. An idiom takes away any that it overlaps."""
    spans = [(range(place, place + 1), cue) for place, cue in cues]
    for length in range(2, _LONGEST_PHRASE + 1):
        for place in range(len(stems) - length + 1):
            for cue in _cues().get(" ".join(stems[place : place + length]), ()):
                spans.append((range(place, place + length), cue))
    in_idioms = {place for span, cue in spans if cue == _IDIOM for place in span}
    return sorted((span.start, cue) for span, cue in spans if in_idioms.isdisjoint(span))


def _cue_features(cues: list[tuple[int, str]]) -> set[str]:
    present = sorted({cue for _, cue in cues})
    features = {*present, *map("".join, combinations(present, 2))}
    for index, (place, cue) in enumerate(cues):
        features.update(f"{cue}>{later}" for at, later in cues[index + 1 : index + 9] if 0 < at - place <= _NEAR)
    alarms = len({place for place, cue in cues if cue in ALARMING})
    return features | {f"{CUE}alarms{min(alarms, 3)}"}


def scale_of(features: set[str]) -> float:
    """Gives what each feature counts for, so that a long story is not surer merely for being long."""
    return float(len(features) ** -0.35)


@lru_cache(maxsize=_CACHED_TOKENS)
def _read_token(token: str) -> tuple[frozenset[str], Words, frozenset[str]]:
    """Gives a token's own features, its stems and its cues."""
    words = ("0",) if token.isdigit() else standard_words(token)
    stems = tuple(map(stem, words))
    forms = {token, token.removesuffix("ku"), *words, *stems}
    if len(token) >= _SHORTEST_REPAIRED and _cues().keys().isdisjoint(forms):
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
    cues: dict[str, set[str]] = defaultdict(set)
    for names, terms in word_lists.pairs("care_cues"):
        for term in terms:
            stems = tuple(map(stem, (word for token in term.split("_") for word in standard_words(token))))
            cues[" ".join(stems) if len(stems) > 1 else term].update(CUE + name for name in names)
    return dict(cues)


@cache
def _speller() -> Speller:
    """Repairs towards the Indonesian cues only. Too many English words are one slip apart: "beach" and "bleach"."""
    return Speller.from_words(filter(is_indonesian, _cues()), ())
