"""Searches the articles for a question that leans on its conversation."""

from dataclasses import replace

from bot.answering.sentences import sentences_of
from nlu.dialogue.interpreter import Interpretation
from nlu.dialogue.state import LEANING, Answer
from retrieval.search import IN_DOUBT, RELEVANT, ArticleIndex, Excerpt

# Chosen with `python -m benchmarks.document_dialogues`. The inherited subject alone can make a section look relevant,
# so it is sent only if it is this likely to hold what the message itself asks.
MAY_HOLD = 0.3


def excerpts_for(meaning: Interpretation, articles: ArticleIndex) -> list[Excerpt]:
    """Tries each way of writing the question out, until one finds an excerpt to send."""
    best: list[Excerpt] = []
    for question, move in meaning.questions.items():
        found = articles.likeliest(question)
        if (
            move in LEANING
            and _confidence(found) >= RELEVANT
            and meaning.held_by(as_answer(found[0])).chance < MAY_HOLD
        ):
            found[0] = replace(found[0], confidence=IN_DOUBT)
        if _confidence(best := max(best, found, key=_confidence)) >= RELEVANT:
            break
    return best


def as_answer(excerpt: Excerpt) -> Answer:
    """Makes an excerpt into an answer that a follow-up can ask about."""
    sentences = tuple(sentence.text for sentence in sentences_of(excerpt.text))
    return Answer(excerpt.section_id, (excerpt.heading or excerpt.title,), sentences, is_entry=False)


def _confidence(excerpts: list[Excerpt]) -> float:
    return excerpts[0].confidence if excerpts else -1
