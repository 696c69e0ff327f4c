"""Fits the matcher's confidence, and reports each suite's figures with that suite's source left out of the fit.

    python -m benchmarks.fit_confidence FOLDER_OF_PUBLIC_FAQ_SUITES

It needs the torch extra, takes about seven minutes on one core, and rewrites nlu/matching/confidence.json.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from benchmarks.suites import (
    PRACTICE,
    Question,
    Suite,
    dialogue_openings,
    echo,
    judge_campuses,
    near_miss,
    read_suites,
    shrunk,
    with_family,
    with_typo,
)
from benchmarks.training import fit_network
from nlu.matching.confidence import WEIGHTS_FILE, Confidence, Network, with_doubts
from nlu.matching.index import EntryIndex, bare_question
from nlu.matching.judging import judged
from nlu.matching.match import Candidate, Match
from nlu.matching.shortlist import CATEGORY_WEIGHT, Comparison, Shortlist
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.judge import Judge
from nlu.models.loading import load_models
from nlu.models.memory import Memory, remembering_judge
from nlu.models.provenance import default_models
from nlu.text.analyser import Analyser
from nlu.text.courtesy import split_courtesy

# For each source: its share of the loss, and how many smaller bases are drawn from each of its suites.
SOURCES = {
    "campus": (0.2, 8),
    "practice, reworded": (0.17, 6),
    "practice, held out": (0.2, 8),
    "untaught": (0.08, 3),
    "openings": (0.07, 1),
    "hint3": (0.13, 8),
    "massive": (0.08, 12),
    "banking77": (0.08, 12),
    "clinc150": (0.06, 12),
}
CAMPUS_SOURCES = ("campus", "practice, reworded", "practice, held out", "untaught")
# The row of the bases that keep the encoder's vectors, as they would under a fine-tuned or another encoder.
BY_THE_ENCODER = "by the encoder, varied"
FAR_WEIGHT = 2  # of an off-topic message, which the suites hold few of
REWORDED = {"admisi", "institut", "pascasarjana", "perpustakaan", "politeknik", "portal"}
MOST_QUESTIONS = 1500
NEAR_COPIES = 24  # of each kind, tried for each varied base


@dataclass(frozen=True)
class Example:
    source: str
    row: str  # of the report
    kind: str
    right: int  # the right entry, or -1
    by_words: Shortlist
    by_meaning: Shortlist
    judged: Shortlist


def sources(public: Path) -> Iterator[tuple[str, str, Suite]]:
    """Lists the suites, each with its source and its row of the report. The judge has read none of their questions."""
    for suite in read_suites(public):
        yield suite.name.split("-")[0], suite.name, suite
    for suite in read_suites(PRACTICE):
        source = "practice, reworded" if suite.name in REWORDED else "practice, held out"
        yield source, source, suite
    for source, suites in (("untaught", judge_campuses(taught=False)), ("openings", dialogue_openings())):
        for suite in suites:
            yield source, source, suite


def bases(public: Path) -> Iterator[tuple[str, str, Suite]]:
    for source, row, suite in sources(public):
        chance = random.Random(suite.name)
        yield source, row, replace(suite, questions=_some(suite.questions, MOST_QUESTIONS, chance))
        for _ in range(SOURCES[source][1]):
            yield source, f"{source}, varied", varied(suite, chance)
        if source in CAMPUS_SOURCES:
            yield source, BY_THE_ENCODER, varied(suite, chance)
            yield source, "long families, varied", with_family(varied(suite, chance), chance)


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
    return replace(small, questions=[*questions, *_near_copies(small, min(NEAR_COPIES, 3 * entries))])


def _near_copies(suite: Suite, count: int) -> list[Question]:
    """Stored phrasings with a small change, of which some mean another thing and some the same."""
    chance, questions = random.Random(suite.topics[0].phrasings[0]), []
    remarks = [question.text for question in suite.questions if question.kind == "far"]
    for topic in chance.choices(suite.topics, k=count):
        stored = chance.choice(topic.phrasings)
        questions.append(Question(near_miss(stored, topic, chance) or "", "", "miss"))
        if retyped := echo(stored, chance):
            # Someone's off-topic remark stands in for a sentence of reasons before the question.
            reasons = f"{chance.choice(remarks)}. " if remarks and chance.random() < 0.3 else ""
            questions.append(Question(reasons + retyped, topic.id, "echo"))
    return [question for question in questions if question.text]


def _some(questions: list[Question], most: int, chance: random.Random) -> list[Question]:
    return chance.sample(questions, min(most, len(questions)))


def examples(public: Path, judge: Judge, embeddings: EmbeddingCache, *, rvm: bool) -> Iterator[Example]:
    for source, row, suite in bases(public):
        index = EntryIndex.build(suite.topics, Analyser(), embeddings, None if row == BY_THE_ENCODER else judge)
        questions = [question for question in suite.questions if split_courtesy(question.text)[0]]
        readings = [index.reader.question(bare_question(question.text)) for question in questions]
        vectors = embeddings.using(index.encoder).queries([reading.sentence for reading in readings])
        places = {topic.id: place for place, topic in enumerate(suite.topics)}
        for question, reading, vector in zip(questions, readings, vectors, strict=True):
            compared = Comparison.of(index, reading)
            if not rvm:
                bonus = compared.bonus - CATEGORY_WEIGHT * compared.categories[index.categoriser.of_entry]
                compared = replace(compared, categories=0 * compared.categories, bonus=bonus)
            by_meaning = compared.by_meaning(vector)
            lists = compared.by_words(), by_meaning, judged(judge, index, reading, by_meaning)
            yield Example(source, row, question.kind, places.get(question.id, -1), *lists)


def fit_each_way(lessons: Sequence[tuple[Example, Shortlist]], sizes: Counter[str]) -> dict[str | None, Network]:
    """A network for each source that has never seen that source, and under None the one to ship."""
    networks = {}
    for left_out in [*SOURCES, None]:
        taught = [(example, listed) for example, listed in lessons if example.source != left_out]
        networks[left_out] = fit_network(
            taught[0][1].names,
            [listed.signals for _, listed in taught],
            [next(iter(np.flatnonzero(listed.entries == example.right)), -1) for example, listed in taught],
            [_weight(example, sizes) for example, _ in taught],
            members=2 if left_out else 4,
        )
    return networks


def _weight(example: Example, sizes: Counter[str]) -> float:
    return SOURCES[example.source][0] / sizes[example.source] * (FAR_WEIGHT if example.kind == "far" else 1)


def fit_all(everything: list[Example]) -> dict[str | None, Confidence]:
    sizes = Counter(example.source for example in everything)
    words = fit_each_way([(example, example.by_words) for example in everything], sizes)
    meaning = fit_each_way([(example, example.by_meaning) for example in everything], sizes)
    with_judge = fit_each_way([(example, example.judged) for example in everything], sizes)
    models = default_models("encoder")
    return {out: Confidence(words[out], meaning[out], with_judge[out], models) for out in words}


def outcome(example: Example, confidence: Confidence) -> Match:
    listed, shares = confidence.weigh(example.by_words, lambda: example.by_meaning, lambda _: example.judged)
    shares = with_doubts(shares, listed.doubts)
    best_first = np.argsort(-shares)
    return Match("", {}, tuple(Candidate(str(listed.entries[place]), shares[place], "", 0) for place in best_first))


def report(outcomes: Sequence[tuple[Example, Match]]) -> None:
    misses = [match.is_sure for example, match in outcomes if example.kind == "miss"]
    print(f"Of {len(misses)} generated near misses, {100 * np.mean(misses):.1f}% get an answer. Without them:")
    outcomes = [pair for pair in outcomes if pair[0].kind not in ("miss", "echo")]
    print(f"{'':28} top1  precision  direct  reach  far answered  far offered")
    for row in [*dict.fromkeys(example.row for example, _ in outcomes), "all"]:
        own = [(example, match, str(example.right)) for example, match in outcomes if row in (example.row, "all")]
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
    saved = {part: one.as_json() if isinstance(one, Network) else one for part, one in vars(confidence).items()}
    WEIGHTS_FILE.write_text(json.dumps(saved, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("public", type=Path)
    parser.add_argument("--no-rvm", action="store_true", help="measures what the RVM adds, and saves nothing")
    options = parser.parse_args()
    folder = user_cache_path("loket")
    models = load_models(cache_dir=folder)
    judge = remembering_judge(models.judge, Memory())
    embeddings = EmbeddingCache(models.encoder, folder / "fit-confidence")
    everything = list(examples(options.public, judge, embeddings, rvm=not options.no_rvm))
    fitted = fit_all(everything)
    report([(example, outcome(example, fitted[example.source])) for example in everything])
    if not options.no_rvm:
        save(fitted[None])


if __name__ == "__main__":
    main()
