"""The ways to rank articles. Each gives sections with their scores, best first, from enough articles if it can."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from nlu.errors import ModelError
from nlu.models.protocols import Vector, sigmoid
from retrieval.corpus import Passage
from retrieval.methods.boolean import Operands, evaluate
from retrieval.queries import Query
from retrieval.recipe import Expansion, Formula, Method
from retrieval.stages import Stages
from retrieval.weights import weigh

Found = Iterable[tuple[Passage, float]]
Retriever = Callable[[Stages, Query, int], Found]

# A generative model takes several times as long as the cross-encoder over each section.
GENERATIVE_DEPTH = 10
_LEAST_SCORE = 1e-9


def by_terms(stages: Stages, query: Query, top: int, *, formula: Formula) -> Found:
    """Ranks by one lexical formula alone, on the question's own words."""
    scores = stages.first_stage.lexical.scores(query.literal(), replace(stages.recipe, keywords=formula))
    return _best_articles(stages, scores.mean, top)


def boolean(stages: Stages, query: Query, top: int) -> Found:
    """Ranks the articles of which the query is true, in BM25's order for the words that it asks for."""
    lexical, recipe = stages.first_stage.lexical, replace(stages.recipe, keywords=Formula.BM25)
    operands = Operands(lexical, stages.reader.analyser, recipe.expansion in (Expansion.SYNONYMS, Expansion.BOTH))
    matches, wanted = evaluate(query.typed, cache(operands.holders))
    if matches is None:
        return []
    scores = np.maximum(lexical.scores(stages.reader.read(" ".join(wanted)).literal(), recipe).mean, _LEAST_SCORE)
    return _best_articles(stages, scores * np.repeat(matches, np.diff(stages.corpus.bounds)), top)


def dense(stages: Stages, query: Query, top: int) -> Found:
    """Ranks by the bi-encoder's cosine alone."""
    index, corpus = stages.first_stage.dense[0], stages.corpus
    vector = index.encoder.encode_query(query.text)
    rows = index.nearest(vector, 4 * top)
    while len(rows) < len(corpus.passages) and len(set(corpus.articles_of(rows))) < top:
        rows = index.nearest(vector, 4 * len(rows))
    return zip((corpus.passages[row] for row in rows), index.cosines(vector, rows).tolist(), strict=True)


def hybrid(stages: Stages, query: Query, top: int) -> Found:
    """Ranks by the first stage, which fuses keywords and cosines."""
    return ((one.passage, weigh(stages.fusion, one.signals)) for one in stages.candidates(query, top=top))


def rerank(stages: Stages, query: Query, top: int) -> Found:
    """Ranks by the first stage and then the cross-encoder. This is the default."""
    ranked = stages.rank(query, stages.candidates(query, top=top), depth=stages.search_depth)
    return ((one.candidate.passage, sigmoid(one.merit)) for one in ranked)


def generative(stages: Stages, query: Query, top: int) -> Found:
    """Ranks the first candidates by the model's probability of "yes" alone, then the unread ones at 0."""
    if stages.generative is None:
        raise ModelError("This index was built without a generative reranker.")
    passages = [candidate.passage for candidate in stages.candidates(query, top=top)]
    texts = [passage.section.in_context() for passage in passages[:GENERATIVE_DEPTH]]
    scores = [stages.generative.score(stages.reader.worded_for(query, text), text) for text in texts]
    return sorted(zip(passages, scores + [0.0] * (len(passages) - len(scores)), strict=True), key=lambda pair: -pair[1])


RETRIEVERS: dict[Method, Retriever] = {
    **{Method(formula): partial(by_terms, formula=formula) for formula in Formula},
    Method.BOOLEAN: boolean,
    Method.DENSE: dense,
    Method.HYBRID: hybrid,
    Method.RERANK: rerank,
    Method.GENERATIVE: generative,
}


def _best_articles(stages: Stages, scores: Vector, top: int) -> Found:
    rows = sorted(stages.corpus.best_of_articles(scores, top).tolist(), key=lambda row: (-scores[row], row))
    return ((stages.corpus.passages[row], float(scores[row])) for row in rows)
