"""Analyses articles. Nothing here depends on another article, the synonyms or a model, so only an edit outdates it."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from nlu.text.acronyms import defined_acronyms
from nlu.text.analyser import Words, standardise
from nlu.text.stemming import stem
from retrieval.analysis.string_lists import StringLists
from retrieval.glossary import Glossary, long_names, short_forms
from retrieval.structure.sections import Document, Form, Section, split_sections

Column = TypeVar("Column")

WORD = re.compile(r"[^\W_]+")


class Columns(NamedTuple, Generic[Column]):
    """What is known of articles. Each column has a list of strings for each article."""

    # These have a string for each section.
    sections: Column  # as JSON
    contexts: Column  # the text that is embedded
    fingerprints: Column
    headings: Column
    lengths: Column  # in words

    words: Column  # of the sections in their contexts, each as "word stem"
    written: Column  # words with their own capitals
    long_names: Column
    acronyms: Column  # each as "short=the full name"
    short_forms: Column  # likewise


Analysis = Columns[StringLists]


def analyse(documents: Iterable[Document]) -> Analysis:
    """Cuts articles into sections, and collects their words, names and acronyms."""
    analysis = Columns(*StringLists.columns_of(map(_analyse, documents), len(Columns._fields)))
    return analysis._replace(words=analysis.words.mapped(lambda word: f"{word} {stem(word)}"))


def _analyse(document: Document) -> Columns[Iterable[str]]:
    sections = split_sections(document)
    contexts = [section.in_context() for section in sections]
    texts = list(map(standardise, contexts))
    sentences = (sentence for section in sections for sentence in (*section.leads, *section.sentences))
    return Columns(
        sections=(json.dumps([*vars(section).values()], default=lambda form: form.name) for section in sections),
        contexts=contexts,
        fingerprints=(_fingerprint(document, section) for section in sections),
        headings=(repr(section.headings) for section in sections),
        lengths=(str(len(words)) for words in texts),
        words=(word for words in texts for word in words),
        # A sentence's first word has a capital whatever it is.
        written=(word for sentence in sentences for word in WORD.findall(sentence)[1:]),
        long_names=(name for section in sections for name in long_names(section.text)),
        acronyms=(_written_pair((short,), full) for short, full in defined_acronyms(document.text)),
        short_forms=(_written_pair(short, full) for short, full in short_forms(document.text)),
    )


def read_section(written: str) -> Section:
    """Rebuilds a section from the JSON in an analysis."""
    title, headings, leads, sentences, page, form = json.loads(written)
    return Section(title, tuple(headings), tuple(leads), tuple(sentences), page, Form[form])


def words_of_sections(analysis: Analysis) -> tuple[StringLists, dict[str, str]]:
    """Gives a list of words for each section, and each word's stem."""
    stems = dict(pair.split(" ") for pair in analysis.words.vocabulary)
    lengths = np.array(analysis.lengths.vocabulary, np.int64)[analysis.lengths.ids]
    return replace(analysis.words, vocabulary=list(stems), bounds=np.append(0, np.cumsum(lengths))), stems


def glossary_of(analysis: Analysis) -> Glossary:
    """Makes the glossary, with the acronyms and short names that the articles define."""
    acronyms = {short: full for (short,), full in _read_pairs(analysis.acronyms.strings())}
    return Glossary.from_definitions(acronyms, _read_pairs(analysis.short_forms.strings()))


def _fingerprint(document: Document, section: Section) -> str:
    content = repr((document.id, section.headings, section.leads, section.text))
    return hashlib.blake2b(content.encode(), digest_size=6).hexdigest()


def _written_pair(short: Words, full: Words) -> str:
    return f"{' '.join(short)}={' '.join(full)}"


def _read_pairs(written: Sequence[str]) -> list[tuple[Words, Words]]:
    return [(tuple(short.split()), tuple(full.split())) for short, full in (one.split("=") for one in written)]
