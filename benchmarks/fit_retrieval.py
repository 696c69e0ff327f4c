"""Fits the weights in retrieval/weights.py, and measures them on each source with that source left out.

    python -m benchmarks.fit_retrieval DATA

DATA holds the documents/* suites, articles/tydi-id and articles/covid-id in the BEIR layout, and the faq/campus-*
suites. Embeddings and logits are cached, so only the first run is long. The sections that are read depend on the
shipped weights, so after a large change put the new ones in and run it again.
"""

import argparse
import json
import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.optimize import brentq, minimize
from scipy.special import expit, softmax

from benchmarks.retrieval_sources import (
    HELD_OUT,
    PRACTICE_DOCUMENTS,
    ArticleQuestion,
    Base,
    article_suites,
    document_suites,
)
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.models.protocols import Reranker
from nlu.models.provenance import default_models
from nlu.models.sources import digest
from nlu.text.analyser import Analyser
from nlu.text.courtesy import split_courtesy
from retrieval.candidates import Retrieved, fuse
from retrieval.corpus import Passage
from retrieval.queries import Query
from retrieval.quotes import list_of, quoted
from retrieval.reranking import with_logit
from retrieval.search import ArticleIndex, Excerpt, likeliest, to_offer
from retrieval.stages import Stages
from retrieval.structure.sections import Form
from retrieval.weights import FITTED_WEIGHTS, RELEVANT, FittedWeights, Signals, weigh

CACHE = user_cache_path("loket") / "fit-retrieval"

# How much one question of a source counts: real documents and small sources more, stand-ins for articles less.
SHARES = {"itb": 2, "polije": 2, "tydi-id": 0.3, "long articles": 0.6, "covid-id": 2, "campuses": 0.3, "strays": 0.5}
# Choosing is hardest in campus documents, where large sources of prose would outweigh them.
CHOICE_SHARES = SHARES | {"tydi-id": 0.1, "long articles": 0.1, "campuses": 0.1}
NEVER_FITTED = {HELD_OUT, "public strays"}
# Several of covid-id's articles often answer a question but only one is marked, so its misses teach no doubt.
PARTLY_JUDGED = "covid-id"
RANKED_TOGETHER = 8
ORDER_PENALTY = 0.05
CHOICE_PENALTY = 0.3
# Signals that vary far less than the others, and by how much. They need larger weights, which must not cost more.
SPREADS = {"cosine": 0.3}
THRESHOLDS = (RELEVANT - 0.05, RELEVANT, RELEVANT + 0.05)

# Each section's signals, and whether it is right.
Rivals = list[tuple[Signals, bool]]


class LogitsOnDisk(Reranker):
    """A reranker whose logits are kept in a file between runs."""

    def __init__(self, reranker: Reranker, path: Path) -> None:
        self.reranker, self.path = reranker, path
        self.logits: dict[str, float] = json.loads(path.read_bytes()) if path.exists() else {}

    def logit(self, question: str, text: str) -> float:
        key = digest(f"{question}\n{text}")
        if key not in self.logits:
            self.logits[key] = self.reranker.logit(question, text)
        return self.logits[key]

    def save(self) -> None:
        self.path.write_text(json.dumps(self.logits))


@dataclass(frozen=True)
class Case:
    """A question after the first stage, which no weight affects."""

    source: str
    stages: Stages
    question: ArticleQuestion
    query: Query
    candidates: list[Retrieved]

    def is_right(self, passage: Passage) -> bool:
        """Whether a passage answers the question. An item of a list does where the answer is the whole list."""
        is_listed = " & " in self.question.phrases and passage.section.form is Form.ITEM
        passages = list_of(passage, self.stages.corpus.parts[passage.part]) if is_listed else [passage]
        text = "".join(piece for _, pieces in quoted(passages) for piece in pieces) if self.question.phrases else ""
        return self.question.is_answered_by(passage.document.id, text)

    @cached_property
    def pool(self) -> Rivals:
        return [(one.signals, self.is_right(one.passage)) for one in self.candidates]

    @cached_property
    def ranked(self) -> Rivals:
        first = fuse(self.candidates, FITTED_WEIGHTS.fusion)[:RANKED_TOGETHER]
        reranked = (with_logit(one, self.stages.logit(self.query, one.passage), {}) for one in first)
        return [(one.signals, self.is_right(one.candidate.passage)) for one in reranked]

    @cached_property
    def contenders(self) -> Rivals:
        read = self.stages.contenders(self.query, fuse(self.candidates, FITTED_WEIGHTS.fusion))
        return [(one.signals, self.is_right(one.passage)) for one in read]

    def excerpts(self, weights: FittedWeights) -> list[Excerpt]:
        return likeliest(self.query, fuse(self.candidates, weights.fusion), replace(self.stages, weights=weights))

    def ndcg10(self, weights: FittedWeights) -> float:
        """Measures the ranking of articles. Where several are right, any one of them will do."""
        stages = replace(self.stages, weights=weights)
        best = stages.rank(self.query, fuse(self.candidates, weights.fusion), depth=stages.search_depth)[:10]
        return next((1 / math.log2(n + 2) for n, one in enumerate(best) if self.is_right(one.candidate.passage)), 0.0)


def gather(bases: Iterable[Base], embeddings: EmbeddingCache, reranker: Reranker) -> Iterator[Case]:
    """Indexes each base, and runs the first stage for each of its questions."""
    for base in bases:
        stages = ArticleIndex.build(
            base.documents, analyser=Analyser(), embeddings=embeddings, reranker=reranker
        ).stages
        assert stages
        for question in base.questions:
            query = stages.reader.read(split_courtesy(question.text)[0] or question.text)
            yield Case(base.source, stages, question, query, stages.first_stage.candidates(query, stages.recipe))


def fit_softmax(names: Iterable[str], lists: Iterable[tuple[float, Rivals]], penalty: float) -> dict[str, float]:
    """Maximises the share that a softmax gives to the right rivals of each question, which comes with its weight."""
    names, usable = list(names), [(share, rivals) for share, rivals in lists if any(ok for _, ok in rivals)]
    shares = np.array([share for share, _ in usable])
    x = np.zeros((len(usable), max(len(rivals) for _, rivals in usable), len(names)))
    present, right = np.zeros(x.shape[:2], dtype=bool), np.zeros(x.shape[:2], dtype=bool)
    for row, (_, rivals) in enumerate(usable):
        x[row, : len(rivals)] = [[signals.get(name, 0) for name in names] for signals, _ in rivals]
        present[row, : len(rivals)], right[row, : len(rivals)] = True, [ok for _, ok in rivals]

    penalties = penalty * np.array([SPREADS.get(name, 1) for name in names]) ** 2

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        of_all, of_right = (softmax(np.where(mask, x @ weights, -np.inf), axis=1) for mask in (present, right))
        gradient = np.einsum("q,qr,qrs->s", shares, of_all - of_right, x, optimize=True) + 2 * penalties * weights
        return -shares @ np.log((of_all * right).sum(axis=1) + 1e-300) + penalties @ weights**2, gradient

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def with_none(case: Case) -> Rivals:
    """Lists the contenders and "none of these", which has no signals and is right where no contender is."""
    is_none = not any(ok for _, ok in case.contenders) and case.source != PARTLY_JUDGED
    return [*(({"bias": 1, **signals}, ok) for signals, ok in case.contenders), ({}, is_none)]


def fit(cases: Sequence[Case]) -> FittedWeights:
    """Refits the signals that the shipped weights name."""
    pools = ((SHARES.get(case.source, 1), case.pool) for case in cases)
    fusion = fit_softmax(FITTED_WEIGHTS.fusion, pools, ORDER_PENALTY)
    read = [(SHARES.get(case.source, 1), case.ranked) for case in cases if case.question.articles]
    ranking = fit_softmax(FITTED_WEIGHTS.ranking, read, ORDER_PENALTY)
    # The bias changes no order. It makes the hits' scores add up to the number of them that are right.
    merits, right = np.array([(weigh(ranking, signals), ok) for _, rivals in read for signals, ok in rivals]).T
    ranking["bias"] = round(brentq(lambda bias: expit(merits + bias).sum() - right.sum(), -30, 30), 2)
    chosen = ((CHOICE_SHARES.get(case.source, 1), with_none(case)) for case in cases)
    return FittedWeights(fusion, ranking, fit_softmax(FITTED_WEIGHTS.choice, chosen, CHOICE_PENALTY))


def figures(cases: Sequence[Case], weights: FittedWeights) -> str:
    """Writes the precision, coverage and reach that some weights give at each threshold, and their nDCG@10."""
    replies = [(case.question, excerpts) for case in cases if (excerpts := case.excerpts(weights))]
    answerable = sum(case.question.is_answerable for case in cases)
    lines = []
    for threshold in THRESHOLDS:
        sent = [(question, found[0]) for question, found in replies if found[0].confidence >= threshold]
        offers = [(question, to_offer(found)) for question, found in replies if found[0].confidence < threshold]
        if not answerable:
            offered = sum(bool(excerpts) for _, excerpts in offers)
            lines.append(f"at {threshold:.2f}: of {len(cases)}, sent {len(sent)}, offered {offered}")
            continue
        right = sum(question.is_answered_by(one.id, one.text) for question, one in sent)
        reached = right + sum(any(question.is_answered_by(one.id, one.text) for one in o) for question, o in offers)
        median = statistics.median([len(one.text) for _, one in sent] or [0])
        lines.append(
            f"at {threshold:.2f}: precision {right / max(len(sent), 1):.1%}, direct {right / answerable:.1%}, "
            f"reach {reached / answerable:.1%}, median length {median:.0f}"
        )
    if gains := [case.ndcg10(weights) for case in cases if case.question.articles]:
        lines.append(f"ndcg10 {np.mean(gains):.3f}")
    return "".join(f"\n    {line}" for line in lines)


def report(cases: Sequence[Case]) -> None:
    """Prints the fitted weights, and each source's figures with that source left out of the fit."""
    fitted = [case for case in cases if case.source not in NEVER_FITTED]
    weights, models = fit(fitted), default_models("encoder", "reranker")
    print("For retrieval/weights.py:", json.dumps(asdict(weights) | {"models": models}), flush=True)
    for source in dict.fromkeys(case.source for case in cases):
        # The long articles are made of tydi-id's passages, so the two are left out together.
        same = {"tydi-id", "long articles"} if source in ("tydi-id", "long articles") else {source}
        without = weights if source in NEVER_FITTED else fit([case for case in fitted if case.source not in same])
        print(f"{source}, left out:{figures([case for case in cases if case.source == source], without)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    models = load_models(cache_dir=user_cache_path("loket"))
    reranker = LogitsOnDisk(models.reranker, CACHE / f"logits-{digest(models.encoder.name)}.json")
    bases = [*document_suites(PRACTICE_DOCUMENTS), *document_suites(data / "documents"), *article_suites(data)]
    try:
        report(list(gather(bases, EmbeddingCache(models.encoder, CACHE), reranker)))
    finally:
        reranker.save()


if __name__ == "__main__":
    main()
