"""Tells which of a question's words were read as others, by taking it through each step that reads it."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from bot.quality.explaining.sentences import Says, Sentence, pair
from nlu.matching.reading import Reader
from nlu.text.analyser import Analyser, standardise
from nlu.text.chat_spellings import standard_words
from nlu.text.phrases import Phrases, Words, rewrite, without_nya
from nlu.text.qualifiers import write_numbers
from nlu.text.stemming import stem
from nlu.text.stop_words import FILLERS
from nlu.text.tokens import tokenise
from retrieval.stages import Stages


def read_for_entries(question: str, reader: Reader, stored: str) -> Iterator[Sentence]:
    """Follows `Reader.repaired`. `stored` is the text of the entry that came nearest."""
    yield from _slang(question)
    words = standardise(question)
    repairs = ((word, reader.speller.repair((word,))) for word in words)
    yield from (pair(Says.SPELLING, [word], repaired) for word, repaired in repairs if repaired != (word,))
    words = write_numbers(reader.speller.repair(words))
    yield from _synonyms(words, reader.analyser, stored)
    words = reader.analyser.unify(words)
    yield from (pair(Says.TRANSLATION, *found) for found in _replaced(words, reader.translations) if found[1])
    words = reader.analyser.unify(rewrite(words, reader.translations))
    for typed, (*full, short) in _replaced(words, reader.acronyms):
        if typed == (short,) and short in reader.question(question).words:
            yield pair(Says.ACRONYM, typed, full)


def read_for_articles(question: str, stages: Stages, quoted: str) -> Iterator[Sentence]:
    """Follows `QueryReader.read`. `quoted` is the text that was sent or offered."""
    analyser, corpus, query = stages.reader.analyser, stages.corpus, stages.reader.read(question)
    yield from _slang(question)
    yield from _synonyms(standardise(question), analyser, quoted)
    words = analyser.words(question)
    for change, start, end, new_start, new_end in SequenceMatcher(None, words, query.words).get_opcodes():
        typed, read = words[start:end], query.words[new_start:new_end]
        if change == "replace":
            yield pair(Says.ACRONYM if corpus.initials.get(typed[0]) == read else Says.SPELLING, typed, read)
    written = analyser.words(quoted)
    mentions = corpus.glossary.in_article(written)
    for start, end, meanings in query.mentions:
        names = [written[one.start : one.end] for one in mentions if one.meanings & meanings]
        if names and not set(map(stem, query.words[start:end])) <= set(map(stem, written)):
            yield pair(Says.OTHER_NAME, query.words[start:end], names[0])


def _slang(question: str) -> Iterator[Sentence]:
    for token in tokenise(question):
        if token not in FILLERS and (standard := standard_words(token)) and standard != (token,):
            yield pair(Says.SLANG, [token], standard)


def _synonyms(words: Words, analyser: Analyser, stored: str) -> Iterator[Sentence]:
    """Names the synonyms in a question, and those in a stored text that bring it to the question's words."""
    groups = Phrases(analyser.replacements)
    asked = _replaced(words, groups)
    yield from (pair(Says.SYNONYM, typed, first) for typed, first in asked if typed != without_nya(first))
    for written, first in _replaced(standardise(stored), groups):
        if written != without_nya(first) and any(first == meant and written != typed for typed, meant in asked):
            yield pair(Says.SYNONYM_IN_TEXT, written, first)


def _replaced(words: Words, phrases: Phrases[Words]) -> list[tuple[Words, Words]]:
    bare = without_nya(words)
    return [(bare[start:end], meaning) for start, end, meaning in phrases.find(bare)]
