"""Normalises a text for one base, with that base's spelling, acronyms and synonyms."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from nlu.text.acronyms import acronyms
from nlu.text.analyser import Analyser, standardise
from nlu.text.concepts import Term, terms_in, thesaurus
from nlu.text.phrases import Phrases, Words, rewrite, without_nya
from nlu.text.qualifiers import write_numbers
from nlu.text.spelling import Speller
from nlu.text.stemming import stem
from nlu.text.step_cache import shared_by_steps
from nlu.text.stop_words import ENGLISH_STOP_WORDS, STOP_WORDS

# "Do" is no sign of English, because students use it for "drop out".
_SIGNS_OF_ENGLISH = ENGLISH_STOP_WORDS - {"do"} | {"can", "how", "what", "when", "where", "which", "who", "why"}


@dataclass(frozen=True)
class Reading:
    """A normalised text, in the forms that the matcher compares."""

    sentence: str  # for the encoder, which reads English as it is
    words: Words
    terms: tuple[Term, ...]
    spans: dict[str, int]  # for each word of a written-out acronym, how many words that has become

    def share(self, term: Term, power: float) -> float:
        """Weighs down each word of an expanded acronym, so that "kuliah kerja nyata kkn" does not drown the rest."""
        return self.spans[term.word] ** -power if term.word in self.spans else 1.0


@dataclass(frozen=True)
class Reader:
    """Turns a text into a `Reading`, using the vocabulary of one base."""

    analyser: Analyser
    speller: Speller
    acronyms: Phrases[Words]  # each form becomes both: "KRS" is "kartu rencana studi krs"
    translations: Phrases[Words]  # into Indonesian, for English terms that the base itself does not use

    @classmethod
    def for_base(cls, texts: Sequence[str], standardised: Sequence[Words], analyser: Analyser) -> "Reader":
        """Learns a base's words and acronyms, and whether it is in English."""
        counts = Counter(word for words in standardised for word in words)
        counts.update(word for term in analyser.replacements for word in term)
        known = [word for word, _ in counts.most_common()]
        meanings: dict[str, Words] = {}
        translations: dict[Words, Words] = {}
        if not _is_english(list(counts.elements())):
            meanings = acronyms(texts, standardised)
            translations = {(word,): () for word in ENGLISH_STOP_WORDS - {"do"}} | thesaurus().translations
        both = {
            without_nya(written): (*full, short)
            for short, full in meanings.items()
            for written in ((short,), full, (*full, short), (short, *full))
        }
        both |= {(f"{short}an",): both[short,] for short in meanings.keys() & {"kkn", "krs", "pkl"}}  # as verbs
        general = [*thesaurus().words, *(word for form in both.values() for word in form)]
        speller = Speller.from_words([*known, *general], map(stem, known))
        foreign = {term: words for term, words in translations.items() if not counts.keys() >= set(term)}
        return cls(analyser, speller, Phrases(both), Phrases(foreign))

    @property
    def is_for_english(self) -> bool:
        """Whether the base is in English, so that nothing is translated for it."""
        return not self.translations.meanings

    def question(self, text: str) -> Reading:
        """Reads a student's question, with its typos repaired."""
        return self.repaired(standardise(text))

    @cached_property
    def repaired(self) -> Callable[[Words], Reading]:
        """Reads a student's words, which unlike the base's may have typos."""
        return shared_by_steps(lambda standardised: self.read(self.speller.repair(standardised)))

    def read(self, standardised: Words) -> Reading:
        """Unifies synonyms, translates English terms, writes acronyms out, and looks each word up."""
        is_foreign = not self.is_for_english and _is_english(standardised)
        words = tuple(word for word in standardised if word != "do") if is_foreign else standardised
        words = rewrite(self.analyser.unify(write_numbers(words)), self.translations)
        words = rewrite(write_numbers(self.analyser.unify(words)), self.acronyms)
        sentence = " ".join(standardised if is_foreign else words)
        if words[-1:] == ("tidak",) and len(words) > 1:  # "bisa dicicil tidak?" denies nothing
            words = words[:-1]
        found = self.acronyms.find(without_nya(words))
        spans = {word: end - start for start, end, _ in found for word in words[start:end]}
        return Reading(sentence, words, tuple(terms_in(words)), spans)


def _is_english(words: Sequence[str]) -> bool:
    english = sum(map(_SIGNS_OF_ENGLISH.__contains__, words))
    return english > 0.15 * len(words) and english > sum(map(STOP_WORDS.__contains__, words))
