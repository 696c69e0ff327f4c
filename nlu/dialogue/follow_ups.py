"""Completes a question that leans on the one before: "kalau S2?", "syaratnya apa?", "kalau asrama?"."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from nlu.dialogue.utterance import Utterance
from nlu.text.analyser import standardise
from nlu.text.concepts import ACTION_NOUN, Role, role_of, thesaurus
from nlu.text.phrases import Words
from nlu.text.qualifiers import SUBJECT_FACETS, as_digits, is_only_details, named_values, write_numbers
from nlu.text.stemming import stem
from nlu.text.stop_words import STOP_WORDS
from nlu.text.tokens import tokenise

_LONGEST = 8  # words
_CONTINUES = re.compile(
    r"(?:(?:lalu|terus|dan|and) )?(?:(?:bagaimana|what|how) (?:dengan|kalau|about)|kalau|untuk|yang|buat) "
)
_LINKS = STOP_WORDS - {"di"} | {"terus", "buat", "and", "about", "the"}
_PICKING = frozenset({"ke", "min", "no", "nomor", "pilih", "saja", "yang"})
_YES = frozenset({"benar", "betul", "bener", "itu", "iya", "iyah", "iyaa", "y", "ya", "yes", "yup"})
_TOPICAL = (Role.SUBJECT, Role.OTHER)


def picked_number(message: Utterance, choices: int) -> int | None:
    """Reads which choice a message such as "2", "nomor 2" or "yang kedua" picks. "Iya" picks a lone one."""
    words = [word for word in message.words if word not in _PICKING]
    if choices == 1 and _YES.issuperset(words) and not _YES.isdisjoint(tokenise(message.text)):
        return 1
    number = as_digits(words[0]) if len(words) == 1 else ""
    return next((choice for choice in range(1, choices + 1) if number == str(choice)), None)


def names_a_subject(question: str) -> bool:
    """Whether a question says what it is about. "Biayanya berapa?" and "kalau S2?" lean on the question before."""
    words = write_numbers(standardise(question))
    if is_only_details(words):
        return "ada" in words and bool(named_values(words))  # "ada kelas karyawan?"
    said = (word for word in words if word not in _LINKS)
    is_named = any(role_of(word) in (*_TOPICAL, Role.SETTING) or _is_action_noun(word) for word in said)
    return is_named or bool(_subjects(question))  # "daftar ulang" is a subject, though neither word is


def _is_action_noun(word: str) -> bool:
    return bool(ACTION_NOUN.fullmatch(word)) and role_of(word) is Role.ACTION


def changes_subject_unsaid(question: Utterance, phrasings: Sequence[str], previous: str) -> bool:
    """Whether an entry fits only by assuming a subject that neither the question nor the one before it names.

    After a question on graduation, "bisa dicicil?" is not about the tuition fee, though alone it would be.
    """
    before = _subjects(previous)
    if not before or len(question.words) > _LONGEST:
        return False
    counts = Counter(subject for text in phrasings for subject in _subjects(text))
    commonest = max(counts.values(), default=0)
    about = {subject for subject, count in counts.items() if count == commonest and 3 * count > len(phrasings)}
    return bool(about - _subjects_among(question.words)) and before.isdisjoint(counts)


@lru_cache(maxsize=4096)  # an entry's phrasings are read for every answer that it gives in a conversation
def _subjects(text: str) -> frozenset[str]:
    return _subjects_among(standardise(text))


def _subjects_among(words: Words) -> frozenset[str]:
    found = set().union(*thesaurus().concepts(words, tuple(map(stem, words))))
    return frozenset(concept for concept in found if thesaurus().roles[concept] is Role.SUBJECT)


def complete(message: Utterance, previous: str) -> str | None:
    """Writes out a question that leans on the previous one. Gives None for one that stands on its own."""
    typed, before = write_numbers(message.words if message.question else ()), write_numbers(standardise(previous))
    continues = _CONTINUES.match(" ".join(typed)) is not None
    words = tuple(word for word in typed if word not in _LINKS)
    if not words or len(typed) > _LONGEST:
        return None
    if with_details := _with_other_details(words, before, continues):
        return " ".join(with_details)
    roles = set(map(role_of, words))
    refers_back = len(words) == 1 or any(word.endswith("nya") for word in words) or "itu" in typed
    has_noun = any(map(_is_action_noun, words))
    if roles <= {Role.ASKING, Role.ASPECT, Role.ACTION} and (continues or refers_back) and not has_noun:
        kept = _TOPICAL if Role.ACTION in roles else (*_TOPICAL, Role.ACTION)
        subject = [word for word in before if word not in _LINKS and role_of(word) in kept]
        return " ".join([*words, *subject]) if subject else None
    if continues and roles <= {*_TOPICAL, Role.SETTING, Role.ASKING, *[Role.ACTION] * has_noun}:
        asked = [word for word in before if word not in _LINKS and role_of(word) not in (*_TOPICAL, Role.SETTING)]
        subject = [word for word in words if role_of(word) is not Role.ASKING]
        return " ".join([*asked, *subject]) if asked else None
    return None


def _with_other_details(words: Words, before: Words, continues: bool) -> Words:
    """Swaps the previous question's degree, wave or programme, if that is all that the new one gives."""
    said = tuple(word for word in words if role_of(word) is not Role.ASKING)
    if not continues and said != words:
        return ()
    old = {facet: (start, end) for start, end, facet, _ in named_values(before)}
    for start, end in old.values():
        if len(said) == 1 and before[end - 1].isdigit():  # "kalau yang kedua?"
            numbered = write_numbers((*before[start : end - 1], *said))
            if numbered[-1].isdigit():
                return (*before[:start], *numbered, *before[end:])
    new = named_values(said)
    inside = {index for start, end, _, _ in new for index in range(start, end)}
    if not new or any(
        role_of(word) is not Role.SETTING
        for index, word in enumerate(said)
        if index not in inside and word not in ("program", "studi")
    ):
        return ()
    replaced = {index for _, _, facet, _ in new if facet in old for index in range(*old[facet])}
    if not replaced and not continues and any(facet in SUBJECT_FACETS for _, _, facet, _ in new):
        return ()
    place = min(replaced, default=len(before))
    return (
        *before[:place],
        *said,
        *(word for index, word in enumerate(before) if index > place and index not in replaced),
    )
