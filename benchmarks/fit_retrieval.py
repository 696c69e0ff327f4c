"""Fits the weights in retrieval/weights.py, and measures them on each source with that source left out.

    python -m benchmarks.fit_retrieval DATA

DATA holds articles/tydi-id and articles/covid-id in the BEIR layout, and the faq/campus-* suites. The first run takes
several minutes. Embeddings and logits are cached, so later ones take about two.
"""

import argparse
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.optimize import brentq, minimize
from scipy.special import expit, logsumexp

from benchmarks.suites import PRACTICE, csv_rows, read_suite, read_suites
from bot.sample import ARTICLES_FILE
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.beir import read_corpus, read_judged
from knowledge_base.records import Article
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.models.parallel import on_all_cores
from nlu.models.protocols import Reranker
from nlu.models.sources import digest
from nlu.text.analyser import Analyser
from retrieval.candidates import Candidate, fuse
from retrieval.confidence import confidence, evidence, shows_promise
from retrieval.passages import Document
from retrieval.queries import Query
from retrieval.reranking import Depth, Judged
from retrieval.search import ArticleIndex
from retrieval.stages import Stages
from retrieval.weights import DEFAULT_TUNING, RELEVANT, Tuning, Weights, weigh

CACHE = user_cache_path("loket") / "fit-retrieval"

# How much one question of each source counts: small sources more, and answers that only pose as articles less.
SHARES = {"tydi-id": 1.0, "covid-id": 4.0, "sample": 4.0, "campuses": 0.4, "strays": 3.0}
# Several of covid-id's articles often answer a question but only one is marked, so its misses teach no doubt.
PARTLY_JUDGED = "covid-id"
RANKED_TOGETHER = 12
PENALTY = 0.05
THRESHOLDS = (RELEVANT - 0.05, RELEVANT, RELEVANT + 0.05)

Labelled = list[tuple[str, set[str]]]
Signals = Mapping[str, float]


class LogitsOnDisk(Reranker):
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
    query: Query
    candidates: list[Candidate]
    right: set[str]

    def is_right(self, candidate: Candidate) -> bool:
        return candidate.unit.document.id in self.right

    def ranked(self, tuning: Tuning, depth: Depth) -> list[Judged]:
        return replace(self.stages, tuning=tuning).rank(self.query, fuse(self.candidates, tuning.fusion), depth=depth)

    def answer(self, tuning: Tuning) -> tuple[Signals, bool] | None:
        """The evidence for the best article and whether it is right, or None where `answer` gives up."""
        depth = self.stages.answer_depth
        if not (self.query.terms and shows_promise(fuse(self.candidates, tuning.fusion)[: depth.most])):
            return None
        ranked = self.ranked(tuning, depth)
        return evidence(ranked), self.is_right(ranked[0].candidate)

    def read_all(self, fusion: Weights) -> list[tuple[Signals, bool]]:
        first = fuse(self.candidates, fusion)[:RANKED_TOGETHER]
        logits = on_all_cores(lambda one: self.stages.logit(self.query, one.unit.passage.in_context()), first)
        pairs = zip(first, logits, strict=True)
        return [({"logit": logit, **one.signals._asdict()}, self.is_right(one)) for one, logit in pairs]


def documents(articles: Iterable[Article]) -> list[Document]:
    return [Document(article.id, article.title, article.text) for article in articles]


def judged(suite: Path) -> tuple[list[Document], Labelled]:
    return documents(read_corpus(suite)), [(query.text, set(query.relevant)) for query in read_judged(suite)]


def sources(data: Path) -> Iterable[tuple[str, list[Document], Labelled]]:
    yield "tydi-id", *judged(data / "articles/tydi-id")
    health, about_health = judged(data / "articles/covid-id")
    yield "covid-id", health, about_health
    sample = documents(read_articles([ARTICLES_FILE]).articles)
    slang = csv_rows(Path(__file__).with_name("sample_article_questions.csv"))
    yield "sample", sample, [(row["question"], {f"contoh-covid-{n}" for n in row["articles"].split()}) for row in slang]

    # A practice campus's answers stand in for a small base of short articles, every other one with titles.
    strays: Labelled = []
    for number, suite in enumerate(read_suites(PRACTICE)):
        base = [Document(topic.id, topic.phrasings[0] if number % 2 else "", topic.answer) for topic in suite.topics]
        yield "campuses", base, [(question.text, {question.id} - {""}) for question in suite.questions[::4]]
        strays += [(question.text, set()) for question in suite.questions[::6]]

    # Campus questions put to health articles have no answer. The public ones are measured and never fitted.
    public = {question.text for folder in data.glob("faq/campus-*") for question in read_suite(folder).questions}
    for base in (health, sample):
        yield "strays", base, strays
        yield "public strays", base, [(question, set()) for question in sorted(public)]


def gather(data: Path, embeddings: EmbeddingCache, reranker: Reranker) -> list[Case]:
    cases = []
    for source, base, questions in sources(data):
        stages = ArticleIndex.build(base, analyser=Analyser(), embeddings=embeddings, reranker=reranker).stages
        assert stages
        for question, right in questions:
            query = stages.reader.read(question)
            cases.append(Case(source, stages, query, stages.first_stage.candidates(query, stages.recipe), right))
    return cases


def table(signals: Iterable[Signals], names: Iterable[str]) -> np.ndarray:
    return np.array([[one.get(name, 1.0) for name in names] for one in signals])


def named(names: Iterable[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.round(2).tolist(), strict=True))


def fit_order(names: Sequence[str], lists: Iterable[tuple[str, list[tuple[Signals, bool]]]]) -> dict[str, float]:
    """Maximises the share that a softmax over each question's passages gives to those of a right article."""
    usable = [
        (SHARES[source], table((signals for signals, _ in passages), names), np.array([ok for _, ok in passages]))
        for source, passages in lists
        if any(ok for _, ok in passages)
    ]
    shares = np.array([share for share, _, _ in usable])
    longest = max(len(right) for _, _, right in usable)
    x = np.stack([np.pad(signals, ((0, longest - len(signals)), (0, 0))) for _, signals, _ in usable])
    present = np.array([np.arange(longest) < len(right) for _, _, right in usable])
    right = np.stack([np.pad(right, (0, longest - len(right))) for _, _, right in usable])

    def loss(weights: np.ndarray) -> float:
        of_all, of_right = (logsumexp(np.where(mask, x @ weights, -np.inf), axis=1) for mask in (present, right))
        return float(shares @ (of_all - of_right) + PENALTY * weights @ weights)

    return named(names, minimize(loss, np.zeros(len(names))).x)


def fit_confidence(cases: Sequence[Case], tuning: Tuning) -> Tuning:
    """Maximises the likelihood of the product of the two logistic curves."""
    answers = [(case.source, *answer) for case in cases if (answer := case.answer(tuning))]
    kept, signals, right = zip(*(one for one in answers if one[2] or one[0] != PARTLY_JUDGED), strict=True)
    shares = np.array([SHARES[source] for source in kept])
    relevance, choice = table(signals, tuning.relevance), table(signals, tuning.choice)
    cut = len(tuning.relevance)

    def loss(weights: np.ndarray) -> float:
        chance = expit(relevance @ weights[:cut]) * expit(choice @ weights[cut:])
        return float(-shares @ np.log(np.where(right, chance, 1 - chance) + 1e-12) + PENALTY * weights @ weights)

    weights = minimize(loss, np.zeros(cut + len(tuning.choice))).x
    return replace(tuning, relevance=named(tuning.relevance, weights[:cut]), choice=named(tuning.choice, weights[cut:]))


def fit(cases: Sequence[Case]) -> Tuning:
    """Refits the signals that the shipped tuning names."""
    answerable = [case for case in cases if case.right]
    pools = ((case.source, [(c.signals._asdict(), case.is_right(c)) for c in case.candidates]) for case in answerable)
    fusion = fit_order(list(DEFAULT_TUNING.fusion), pools)
    read = [(case.source, case.read_all(fusion)) for case in answerable]
    ranking = fit_order([name for name in DEFAULT_TUNING.ranking if name != "bias"], read)
    # The bias changes no order. It makes the hits' scores add up to the number of them that are right.
    merits, right = np.array([(weigh(ranking, signals), ok) for _, passages in read for signals, ok in passages]).T
    ranking = {"bias": round(brentq(lambda bias: expit(merits + bias).sum() - right.sum(), -30, 30), 2), **ranking}
    return fit_confidence(cases, replace(DEFAULT_TUNING, fusion=fusion, ranking=ranking))


def ndcg10(case: Case, tuning: Tuning) -> float:
    """Where several articles are right, any one of them will do."""
    best = case.ranked(tuning, case.stages.search_depth)[:10]
    return next((1 / math.log2(rank + 2) for rank, one in enumerate(best) if case.is_right(one.candidate)), 0.0)


def figures(cases: Sequence[Case], tuning: Tuning) -> str:
    answerable = [case for case in cases if case.right]
    answers = [(confidence(answer[0], tuning), answer[1]) for case in cases if (answer := case.answer(tuning))]
    sent = {threshold: [right for chance, right in answers if chance >= threshold] for threshold in THRESHOLDS}
    if not answerable:
        counts = ", ".join(f"{len(rights)} at {threshold:.2f}" for threshold, rights in sent.items())
        return f"of {len(cases)}, reranked {len(answers)} and sent {counts}"
    decisions = ", ".join(
        f"{sum(rights) / max(len(rights), 1):.1%}/{sum(rights) / len(answerable):.1%} at {threshold:.2f}"
        for threshold, rights in sent.items()
    )
    return f"ndcg10 {np.mean([ndcg10(case, tuning) for case in answerable]):.3f}, precision/direct {decisions}"


def report(cases: Sequence[Case]) -> None:
    fitted = [case for case in cases if case.source in SHARES]
    tuning = fit(fitted)
    print("For retrieval/weights.py:", json.dumps(asdict(tuning)), flush=True)
    for source in dict.fromkeys(case.source for case in cases):
        own = [case for case in cases if case.source == source]
        print(f"{source}\n  fitted on all: {figures(own, tuning)}", flush=True)
        if source in SHARES:
            without = fit([case for case in fitted if case.source != source])
            print(f"  left out:      {figures(own, without)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    models = load_models(cache_dir=user_cache_path("loket"))
    reranker = LogitsOnDisk(models.reranker, CACHE / f"logits-{digest(models.encoder.name)}.json")
    cases = gather(data, EmbeddingCache(models.encoder, CACHE), reranker)
    try:
        report(cases)
    finally:
        reranker.save()


if __name__ == "__main__":
    main()
