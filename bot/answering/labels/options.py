"""The labels that an entry's phrasings could give it, each with its merit whatever the question."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from bot.answering.labels.terms import Terms, is_telling, weight_of
from bot.answering.labels.tidying import WORD, spellings_in, tidied
from knowledge_base.chats.masking import without_personal
from knowledge_base.chats.personal.words import Likeness, is_listed_name, likeness
from knowledge_base.importing.matching import phrasing_key
from knowledge_base.markup import shorten, unmarked
from nlu.text.concepts import Role, Term
from nlu.text.qualifiers import HOW, NEEDS, told_by
from nlu.text.stemming import is_indonesian

PHRASINGS_READ = 8  # of an entry, besides the one that is nearest to the question
LONGEST_LABEL = 120

# The parts of a label's merit, set by reading the menus that `python -m benchmarks.labels --show` prints.
_NAMES_THE_SUBJECT = 0.7  # it has the words that the entry's phrasings and answer have in common
_IS_BORNE_OUT = 0.4  # its words are in the answer, or at least in another phrasing
_IS_FIRST = 0.45  # editors put the fittest phrasing first, unless the entry began as a student's story
_IS_AN_ID = -0.25  # nobody wrote it for students to read
_ODD_WORD = -0.35  # for each typo or dialect word
_FIRST_PERSON = -0.25
_ONE_WORD = -0.35
_EMPTY_PROMISE = -0.8  # it asks for a time or an amount, and the answer gives none
_COMFORTABLE, _TOO_LONG = 50, 110  # characters, between which merit falls by up to 1

_PHRASING_READ, _ANSWER_READ = 400, 4000  # characters
_KEY_WORDS = 3
_SENTENCE_END = re.compile(r"(?<=\w{3}[.?!])\s+")
_SPEAKS_OF_SELF = re.compile(r"(?i)\b(?:saya|kami|my|i)\b|\b(?!buku|suku|kuku|baku|paku|saku|siku)\w+(?<!la)ku\b")
_ADDRESSED = re.compile(r"(?i)\b(?:pak|bapak|bu|ibu|prof|ustadz(?:ah)?|atas nama|a\.n)\b\.? (\w+)")


@dataclass(frozen=True)
class LabelOption:
    """A label that an entry could have."""

    label: str
    terms: Terms
    merit: float
    asides: tuple[Term, ...]  # telling words that no other phrasing has, and that so narrow the entry down
    private: frozenset[str]  # stems that may be another student's own; it is shown only to one who typed them too

    @cached_property
    def key(self) -> str:
        return phrasing_key(self.label)


@dataclass(frozen=True, eq=False)
class EntryGist:
    """What an entry is about, by its answer and its first few phrasings."""

    answer: Terms
    phrasings: dict[str, Terms]
    spellings: dict[str, str]  # of the answer's words
    tells: frozenset[str]  # a time, an amount, steps or requirements
    keys: dict[Term, float]  # the words that name its subject, each with its share of the weight

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, phrasings: tuple[str, ...], markup: str) -> Self:
        text = unmarked(markup[:_ANSWER_READ])
        answer = Terms.of(text, everyday_words=True)
        read = {one: Terms.of(one[:_PHRASING_READ]) for one in phrasings}
        terms = {stem: term for one in read.values() for stem, term in one.by_stem.items()}
        weights = {term: _key_weight(term, read.values(), answer) for term in terms.values()}
        whole = sum(sorted(weights.values())[-_KEY_WORDS:])
        return cls(answer, read, spellings_in(text), told_by(text), {key: own / whole for key, own in weights.items()})


def _key_weight(term: Term, phrasings: Collection[Terms], answer: Terms) -> float:
    """Weighs a word by how much of the entry repeats it. A word that one phrasing alone has counts for little."""
    share = (sum(one.holds(term) for one in phrasings) - 0.7) / len(phrasings)
    return weight_of(term) * (share + answer.holds(term) / 3)


@lru_cache(maxsize=8192)
def options_from(phrasing: str, content: EntryGist) -> tuple[LabelOption, ...]:
    """Makes a label of a phrasing, and of each sentence of a long one.

    Staff add phrasings from students' chats, and never see them on a menu. So any but the first gives no label if it
    seems to name somebody or to hold a number or an address. The first has such details cut out.
    """
    is_first, text = phrasing == next(iter(content.phrasings)), phrasing[:_PHRASING_READ]
    public = without_personal(text)
    if not is_first and (public != text or _names_somebody(text, content)):
        return ()
    label = tidied(public, content.spellings)
    sentences = _SENTENCE_END.split(label) if len(label) > LONGEST_LABEL else []
    texts = [label, *(tidied(sentence, content.spellings) for sentence in sentences)]
    others = [terms for other, terms in content.phrasings.items() if other != phrasing]
    return tuple(_option(text, content, others, is_first=is_first) for text in dict.fromkeys(texts) if text)


@lru_cache(maxsize=1024)
def options_from_id(id: str, content: EntryGist) -> tuple[LabelOption, ...]:
    """Makes a label of an id such as "cek_tagihan", which is the name that an imported intent's author gave it."""
    words = WORD.findall(id.lower())
    terms = list(Terms.of(" ".join(words)).all)
    texts = (content.answer, *content.phrasings.values())
    is_borne_out = all(any(term.stem in text.by_stem for text in texts) for term in terms)
    # "wisuda_cara" has its words in the order of a filing cabinet, and "biaya" alone says too little.
    if not (0 < len(terms) == len(words) <= _KEY_WORDS and is_borne_out and terms[-1].role >= Role.OTHER):
        return ()
    options = options_from(" ".join(words), content) if not any(map(str.isdigit, words)) else ()
    return tuple(replace(option, merit=option.merit + _IS_AN_ID) for option in options)


def _option(text: str, content: EntryGist, others: list[Terms], *, is_first: bool) -> LabelOption:
    label = shorten(text, LONGEST_LABEL)
    terms, is_own_story = Terms.of(label), bool(_SPEAKS_OF_SELF.search(label))
    backing = {term: _backing(term, content.answer, others) for term in terms.all}
    unknown = [term for term in terms.all if term.role is Role.OTHER and term.word.isalpha()]
    odd = [term for term in unknown if not (is_indonesian(term.word) or content.answer.holds(term))]
    merit = (
        _NAMES_THE_SUBJECT * min(sum(share * terms.holds(key) for key, share in content.keys.items()), 1)
        + _IS_BORNE_OUT
        * sum(weight_of(term) * backing[term] for term in backing)
        / (sum(weight_of(t) for t in backing) or 1)
        + _IS_FIRST * (is_first and not (is_own_story and len(label) > _COMFORTABLE))
        + _ODD_WORD * sum(not backing[term] for term in odd)
        + _FIRST_PERSON * is_own_story
        + _ONE_WORD * (" " not in label)
        + _EMPTY_PROMISE * bool(terms.asks - content.tells - {HOW, NEEDS})  # those two have no sure sign in an answer
        - min(max(len(label) - _COMFORTABLE, 0) / (_TOO_LONG - _COMFORTABLE), 1)
    )
    may_be_names = [term for term in unknown if likeness(term.word) >= Likeness.POSSIBLE]
    personal = [term for term in terms.all if is_telling(term)] if is_own_story else may_be_names
    private = (term.stem for term in personal if not (is_first or backing[term]))
    asides = (term for term in terms.all if is_telling(term) and not any(other.holds(term) for other in others))
    return LabelOption(label, terms, merit, () if is_first else tuple(asides), frozenset(private))


def _backing(term: Term, answer: Terms, others: list[Terms]) -> float:
    """Measures how far the rest of the entry bears out one word of a phrasing."""
    is_shared = term.role is Role.ASKING or any(other.holds(term) for other in others)
    return max(answer.holds(term), 0.7 * is_shared)


def _names_somebody(text: str, content: EntryGist) -> bool:
    """Whether a phrasing has a likely name that the answer does not."""
    names = [*_ADDRESSED.findall(text), *filter(is_listed_name, WORD.findall(text))]
    return any(name.lower() not in content.spellings and likeness(name) > Likeness.NEVER for name in names)
