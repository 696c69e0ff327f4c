"""Makes what an encoder learns from: each question, its right texts, and wrong ones that BM25 ranks high."""

from collections.abc import Iterator, Sequence

import numpy as np

from bot.answering.cascade import Cascade
from bot.quality.tuning.question_sets import KnownQuestion
from nlu.matching.index import bare_question
from nlu.matching.matcher import HybridMatcher
from nlu.matching.reading import Reading
from nlu.models.fine_tuning import TrainingExample, TrainingText
from nlu.models.loading import Backend
from retrieval.analysis.string_lists import StringLists
from retrieval.corpus import best_rows
from retrieval.formulas import bm25
from retrieval.keywords import KeywordIndex
from retrieval.recipe import ArticleRecipe

HARD_NEGATIVES = 10
ANSWER_CHARACTERS = 200


def entry_examples(cascade: Cascade, questions: Sequence[KnownQuestion], backend: Backend) -> Iterator[TrainingExample]:
    """Makes an example of each phrasing and each question, written as the matcher gives them to the encoder."""
    matcher = cascade.matcher
    if not isinstance(matcher, HybridMatcher) or (index := matcher.index) is None:
        return
    rows = [(topic.id, one) for topic, own in zip(matcher.topics, index.phrasings, strict=True) for one in own]
    asked = [(frozenset([id]), reading) for id, reading in rows]
    asked += [(one.right, index.reader.question(bare_question(one.text))) for one in questions if one.right]
    rows += [
        (topic.id, index.reader.question(topic.answer[:ANSWER_CHARACTERS]))
        for topic, has_prose in zip(matcher.topics, index.has_prose, strict=True)
        if has_prose and len(topic.phrasings) == 1  # it has nothing else to be drawn towards
    ]
    texts = [TrainingText(backend.query_prefix + reading.sentence, id) for id, reading in rows]
    owners = np.array([id for id, _ in rows])
    scorer = bm25(KeywordIndex.build(StringLists.of([_stems(one) for _, one in rows])))
    for right, reading in asked:
        question, is_right = backend.query_prefix + reading.sentence, np.isin(owners, list(right))
        if positives := [texts[row] for row in np.flatnonzero(is_right) if texts[row].text != question]:
            hard = best_rows(scorer(dict.fromkeys(_stems(reading), 1.0)) * ~is_right, HARD_NEGATIVES)
            yield TrainingExample(question, positives, [texts[row] for row in hard])


def article_examples(
    cascade: Cascade, questions: Sequence[KnownQuestion], backend: Backend
) -> Iterator[TrainingExample]:
    """Makes an example of each question. Its positives are BM25's best passage from each right article."""
    if (stages := cascade.articles.stages) is None:
        return
    passages = stages.corpus.passages
    texts = [
        TrainingText(backend.passage_prefix + passage.section.in_context(), passage.document.id) for passage in passages
    ]
    owners = np.array([text.owner for text in texts])
    for question in questions:
        query = stages.reader.read(question.text)
        scores = stages.first_stage.lexical.scores(query, ArticleRecipe()).section
        spans = (np.flatnonzero(owners == id) for id in sorted(question.right))
        if positives := [texts[rows[scores[rows].argmax()]] for rows in spans if len(rows)]:
            hard = best_rows(scores * ~np.isin(owners, list(question.right)), HARD_NEGATIVES)
            yield TrainingExample(backend.query_prefix + query.text, positives, [texts[row] for row in hard])


def _stems(reading: Reading) -> list[str]:
    return [term.stem for term in reading.terms]
