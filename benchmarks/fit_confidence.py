"""Fits the matcher's confidence, and reports each suite's figures with that suite's source left out of the fit.

    python -m benchmarks.fit_confidence FOLDER_OF_PUBLIC_FAQ_SUITES

It needs the torch extra, takes about ten minutes on two cores, and rewrites nlu/matching/confidence.json.
"""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import click
import numpy as np
from platformdirs import user_cache_path

from benchmarks.suites import PRACTICE, Question, Suite, read_suites, shrunk, with_typo
from benchmarks.training import fit_network
from nlu.match import Candidate, Match
from nlu.matcher import HybridMatcher
from nlu.matching.confidence import WEIGHTS_FILE, Confidence, Network, with_doubts, with_readings
from nlu.matching.index import bare_question
from nlu.matching.shortlist import Shortlist, shortlist
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import Models, load_models
from nlu.text.analyser import Analyser
from nlu.text.courtesy import split_courtesy

# For each source: its share of the loss, and how many smaller bases are drawn from each of its suites.
SOURCES = {
    "campus": (0.26, 10),
    "practice, reworded": (0.2, 6),
    "practice, held out": (0.18, 8),
    "hint3": (0.12, 8),
    "massive": (0.08, 14),
    "banking77": (0.08, 14),
    "clinc150": (0.08, 14),
}
REWORDED = {"admisi", "institut", "pascasarjana", "perpustakaan", "politeknik", "portal"}
MOST_QUESTIONS = 1500
# Wider than the band in which the second network is used, so that its edges are well fitted.
TAUGHT = (0.06, 0.98)


@dataclass(frozen=True)
class Example:
    source: str
    row: str  # of the report
    kind: str
    listed: Shortlist
    right: int  # the right entry's place on the shortlist, or -1
    read: Callable[[int], float]  # from a place on the shortlist to the cross-encoder's logit


def bases(public: Path) -> Iterator[tuple[str, str, Suite]]:
    practice = read_suites(PRACTICE)
    for suite in [*read_suites(public), *practice]:
        source = suite.name.split("-")[0]
        if suite in practice:
            source = "practice, reworded" if suite.name in REWORDED else "practice, held out"
        chance = random.Random(suite.name)
        yield source, suite.name, replace(suite, questions=_some(suite.questions, MOST_QUESTIONS, chance))
        for _ in range(SOURCES[source][1]):
            yield source, f"{source}, varied", varied(suite, chance)


def varied(suite: Suite, chance: random.Random) -> Suite:
    """Like an office's first base: few entries, often one phrasing each and no categories, and asked with typos."""
    most = min(len(suite.topics), 100)
    entries = chance.choice([1, 2, 4]) if chance.random() < 0.1 else chance.randint(min(9, most - 2), int(most * 0.9))
    phrasings = chance.choice([1, 1, 1, 2, 3, 5, 10])
    small = shrunk(suite, chance, entries=entries, phrasings=phrasings, categories=chance.random() < 0.3)
    counts = {"in": min(120, 10 * entries), "near": min(36, 4 * entries), "far": min(18, 3 * entries)}
    questions = [
        replace(question, text=with_typo(question.text, chance)) if chance.random() < 0.1 else question
        for kind, count in counts.items()
        for question in _some([question for question in small.questions if question.kind == kind], count, chance)
    ]
    return replace(small, questions=questions)


def _some(questions: list[Question], most: int, chance: random.Random) -> list[Question]:
    return chance.sample(questions, min(most, len(questions)))


def examples(public: Path, models: Models, embeddings: EmbeddingCache) -> Iterator[Example]:
    for source, row, suite in bases(public):
        matcher = HybridMatcher.build(
            suite.topics, analyser=Analyser(), embeddings=embeddings, reranker=models.reranker
        )
        questions = [question for question in suite.questions if split_courtesy(question.text)[0]]
        readings = [matcher.index.reader.question(bare_question(question.text)) for question in questions]
        vectors = embeddings.queries([reading.sentence for reading in readings])
        for question, reading, vector in zip(questions, readings, vectors, strict=True):
            listed = shortlist(matcher.index, reading, vector)
            ids = [suite.topics[entry].id for entry in listed.entries]
            right = ids.index(question.id) if question.id in ids else -1
            yield Example(source, row, question.kind, listed, right, cache(partial(matcher.read, reading, listed)))


def fit(taught: Sequence[Example], signals: Sequence[np.ndarray], sizes: Counter[str], members: int) -> Network:
    weights = [SOURCES[example.source][0] / sizes[example.source] for example in taught]
    return fit_network(signals, [example.right for example in taught], weights, members=members)


def fit_all(everything: list[Example]) -> tuple[Confidence, dict[str, Confidence]]:
    """The model to ship, and one for each source that has never seen that source."""
    sizes, names = Counter(example.source for example in everything), everything[0].listed.names
    firsts = {}
    for left_out in [*SOURCES, None]:
        taught = [example for example in everything if example.source != left_out]
        firsts[left_out] = fit(taught, [example.listed.signals for example in taught], sizes, 2 if left_out else 4)
    doubtful = []
    for example in everything:
        first = firsts[None].probabilities(example.listed.signals)
        if TAUGHT[0] < first.max() < TAUGHT[1]:
            doubtful.append((example, with_readings(example.listed.signals, first, example.read)))
    fitted = {}
    for left_out, first in firsts.items():
        taught, signals = zip(*(pair for pair in doubtful if pair[0].source != left_out), strict=True)
        fitted[left_out] = Confidence(names, first, fit(taught, signals, sizes, 2 if left_out else 4))
    return fitted.pop(None), fitted


def outcome(example: Example, confidence: Confidence) -> Match:
    shares = with_doubts(confidence.probabilities(example.listed.signals, example.read), example.listed.doubts)
    return Match("", {}, tuple(Candidate(str(place), shares[place], "", 0) for place in np.argsort(-shares)))


def report(outcomes: Sequence[tuple[Example, Match]]) -> None:
    print(f"{'':28} top1  precision  direct  reach  far answered  far offered")
    for row in dict.fromkeys(example.row for example, _ in outcomes):
        own = [(example, match, str(example.right)) for example, match in outcomes if example.row == row]
        inside = [(match, right) for example, match, right in own if example.kind == "in"]
        far = [match for example, match, _ in own if example.kind == "far"]
        columns = (
            [match.best.id == right for match, right in inside],
            [match.best.id == right for _, match, right in own if match.is_sure],
            [match.is_sure and match.best.id == right for match, right in inside],
            [right in [offer.id for offer in match.offers] for match, right in inside],
            [match.is_sure for match in far],
            [bool(match.offers) and not match.is_sure for match in far],
        )
        print(f"{row:28}", *(f"{100 * np.mean(flags):8.1f}" if flags else f"{'-':>8}" for flags in columns))


def save(confidence: Confidence) -> None:
    networks = {
        name: {part: values.astype(float).round(4).tolist() for part, values in vars(network).items()}
        for name, network in (("first", confidence.first), ("second", confidence.second))
    }
    WEIGHTS_FILE.write_text(json.dumps({"names": confidence.names, **networks}, separators=(",", ":")) + "\n")


@click.command(help=__doc__)
@click.argument("public", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(public: Path) -> None:
    folder = user_cache_path("loket")
    models = load_models(cache_dir=folder)
    everything = list(examples(public, models, EmbeddingCache(models.encoder, folder / "fit-confidence")))
    shipped, left_out = fit_all(everything)
    report([(example, outcome(example, left_out[example.source])) for example in everything])
    save(shipped)


if __name__ == "__main__":
    main()
