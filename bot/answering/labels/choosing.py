"""Labels each entry on offer, so that the student can tell what it would give them.

An entry's title is its label. Without one, the phrasing that fits the question best is tidied and shown.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.answering.labels.cutting import told_apart
from bot.answering.labels.options import PHRASINGS_READ, EntryGist, LabelOption, options_from, options_from_id
from bot.answering.labels.terms import Terms, is_telling, weight_of
from bot.office.texts import fill
from knowledge_base.cleaning import one_line
from knowledge_base.importing.matching import phrasing_key
from knowledge_base.markup import shorten, unmarked
from knowledge_base.records import Entry
from nlu.text.qualifiers import DEGREE, PROGRAMME
from nlu.text.stop_words import STOP_WORDS

# Added to an option's own merit. They were set together with the weights in `options.py`.
_FITS = 2.5  # it has all of the question's words
_CONTRADICTS = -0.5  # it names another degree or programme than the question does
_ASIDE = -0.15  # for each word that narrows the entry down to something which was not asked
_STANDS_OUT = 0.3  # it has a telling word that no other entry on offer has

_OPENING = 60  # characters of an answer


@dataclass(frozen=True)
class Offer:
    """An entry on offer, with the answer that it would send."""

    entry: Entry
    answer: str
    nearest: str = ""  # its phrasing that the matcher found closest to the question

    @cached_property
    def content(self) -> EntryGist:
        return EntryGist.of(self.entry.phrasings[:PHRASINGS_READ] or (self.entry.id,), self.answer)

    @cached_property
    def options(self) -> list[LabelOption]:
        phrasings = dict.fromkeys([*self.content.phrasings, self.nearest])
        phrased = [option for text in phrasings if text for option in options_from(text, self.content)]
        return [*phrased, *options_from_id(self.entry.id, self.content)]


def labels_for(offers: Sequence[Offer], question: str, *, also: str) -> list[str]:
    """Gives a different label for each offer.

    `question` is as the matcher read it, with typos mended and acronyms written out. `also` is the text that follows a
    label to say that the entry covers the student's programme or degree too.
    """
    asked = Terms.of(question)
    labels = []
    for offer in offers:
        if offer.entry.given_title:
            labels.append(offer.entry.given_title)
        elif option := _best(offer, [other for other in offers if other is not offer], asked):
            names = _also_covered(offer.content, option.terms, asked)
            labels.append(f"{option.label} {fill(also, names=names)}" if names else option.label)
        else:
            labels.append(_opening(offer))
    return _without_twins(list(map(one_line, labels)), offers)


def _best(offer: Offer, rivals: Sequence[Offer], asked: Terms) -> LabelOption | None:
    """Picks an entry's label. An entry that lacks part of the question is not dressed up in the part that it has."""
    content, whole = offer.content, sum(weight_of(term) for term in asked.all) or 1
    texts = [content.answer, *(one.terms for one in offer.options)]
    held = sum(weight_of(term) * max(text.holds(term) for text in texts) for term in asked.all)
    taken = {phrasing_key(rival.entry.given_title) for rival in rivals}
    taken |= {one.key for rival in rivals for one in rival.options}
    theirs = {stem for rival in rivals for one in rival.content.phrasings.values() for stem in one.by_stem}

    def score(option: LabelOption) -> tuple[bool, float]:
        terms = option.terms
        fit = sum(weight_of(term) * terms.holds(term) for term in asked.all) / whole
        stands_out = any(is_telling(term) and term.stem not in theirs for term in terms.all)
        gain = _FITS * fit * held / whole + _CONTRADICTS * terms.contradicts(asked) + _STANDS_OUT * stands_out
        gain += _ASIDE * sum(not asked.holds(term) for term in option.asides)
        return option.key not in taken, option.merit + gain

    return max((one for one in offer.options if one.private <= asked.by_stem.keys()), key=score, default=None)


def _also_covered(content: EntryGist, label: Terms, asked: Terms) -> str:
    """Names the programmes and degrees that the question asks about and the label lacks, where the answer lists them.

    One that the answer mentions alone may be there in passing. So may any, if the entry lacks the rest of the question.
    """
    answer = content.answer
    if not all(answer.holds(term) or label.holds(term) for term in asked.all if is_telling(term)):
        return ""
    names = []
    for facet in (PROGRAMME, DEGREE):
        wanted, shown, listed = (text.qualifiers.get(facet, frozenset()) for text in (asked, label, answer))
        names += sorted((wanted & listed) - shown) if len(listed) > 1 else []
    written = (" ".join(_capitalised(word) for word in name.split() if word in content.spellings) for name in names)
    return ", ".join(filter(None, written))


def _capitalised(word: str) -> str:
    return word if word in STOP_WORDS else word.title()


def _without_twins(labels: list[str], offers: Sequence[Offer]) -> list[str]:
    """Follows each label that another entry has too with the part of its answer where the two begin to differ."""
    uses = Counter(map(phrasing_key, labels))
    if len(uses) == len(labels):
        return labels
    openings = told_apart([unmarked(offer.answer) for offer in offers], _OPENING)
    return [
        f"{label} ({shorten(opening, _OPENING)})" if uses[phrasing_key(label)] > 1 else label
        for label, opening in zip(labels, openings, strict=True)
    ]


def _opening(offer: Offer) -> str:
    return shorten(unmarked(offer.answer), _OPENING)
