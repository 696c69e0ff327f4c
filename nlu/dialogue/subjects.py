"""Finds what a question is about, and so whether it stands on its own."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from nlu.text.analyser import standardise
from nlu.text.concepts import ACTION_NOUN, Role, concepts_of, role_of, thesaurus
from nlu.text.phrases import Words
from nlu.text.qualifiers import is_only_qualifiers, named_values, write_numbers
from nlu.text.stop_words import STOP_WORDS

_LINKS = STOP_WORDS - {"di"} | {"terus", "buat", "and", "about", "the"}
_TOPICAL = (Role.SUBJECT, Role.OTHER, Role.SETTING)


def names_a_subject(question: str) -> bool:
    """Whether a question says what it is about. "Biayanya berapa?" and "kalau S2?" lean on the question before."""
    words = write_numbers(standardise(question))
    if is_only_qualifiers(words):
        return "ada" in words and bool(named_values(words))  # "ada kelas karyawan?"
    said = (word for word in words if word not in _LINKS)
    is_named = any(role_of(word) in _TOPICAL or is_action_noun(word, role_of(word)) for word in said)
    return is_named or bool(known_subjects(words))  # "daftar ulang" is a subject, though neither word is


def is_action_noun(word: str, role: Role) -> bool:
    """Whether a word makes a subject of an action, as "pendaftaran" does."""
    return role is Role.ACTION and bool(ACTION_NOUN.fullmatch(word))


def assumes_a_subject(phrasings: Sequence[Words], message: Words, before: Words) -> bool:
    """Whether an entry fits only by assuming a subject that neither a message nor the question before it names.

    After a question on graduation, "bisa dicicil?" is not about the tuition fee, though alone it would be.
    """
    if not (earlier := known_subjects(before)):
        return False
    named, chief = _subjects_among(tuple(phrasings))
    return earlier.isdisjoint(named) and bool(chief) and chief.isdisjoint(known_subjects(message))


@lru_cache(maxsize=1024)
def _subjects_among(phrasings: tuple[Words, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """Gives all the subjects that an entry's phrasings name, and those that it is chiefly about."""
    counts = Counter(subject for words in phrasings for subject in known_subjects(words))
    commonest = max(counts.values(), default=0)
    chief = (subject for subject, count in counts.items() if count == commonest and 3 * count > len(phrasings))
    return frozenset(counts), frozenset(chief)


@lru_cache(maxsize=4096)  # the same phrasings are read at every turn
def known_subjects(words: Words) -> frozenset[str]:
    """Lists the thesaurus's subjects among some words."""
    found = set().union(*concepts_of(words))
    return frozenset(concept for concept in found if thesaurus().roles[concept] is Role.SUBJECT)
