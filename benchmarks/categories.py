"""Measures how often the categories that Saran kategori suggests, and those that it ticks, are right.

    python -m benchmarks.categories [PUBLIC]

It takes the categories off some entries of each base that has them: the invented campuses, and the FAQ suites in the
folder PUBLIC. A guess is right if it is the category that the entry had.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from benchmarks.suites import DIALOGUES, PRACTICE, read_topics
from bot.quality.checks.suggestions import suggest_categories
from knowledge_base.records import Entry
from nlu.matching.match import Topic
from nlu.matching.matcher import HybridMatcher
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import Models, load_models
from nlu.text.analyser import Analyser

DRAWS = 3
PHRASINGS = 10  # of an entry, which keeps the largest suite quick


@dataclass(frozen=True)
class Case:
    """Which entries have no category."""

    name: str
    share: float
    whole_category: bool = False  # all of one category too, so that no existing one is right for them
    are_drafts: bool = False  # which the matcher has not read


CASES = (
    Case("a fifth", 0.2),
    Case("a fifth, as drafts", 0.2, are_drafts=True),
    Case("a fifth and a category", 0.2, whole_category=True),
    Case("seven in ten", 0.7),
)


def guesses(topics: Sequence[Topic], case: Case, models: Models, cache: EmbeddingCache) -> Iterator[tuple[bool, bool]]:
    """Says of each guess whether it is right, and whether it is ticked."""
    chance, truth = random.Random(0), {topic.id: topic.category for topic in topics}
    for _ in range(DRAWS):
        gone = chance.choice(topics).category if case.whole_category else None
        ids = set(chance.sample(list(truth), round(case.share * len(truth))))
        left = [
            replace(one, phrasings=one.phrasings[:PHRASINGS], category=None if is_loose else one.category)
            for one in topics
            for is_loose in [one.id in ids or one.category == gone]
        ]
        live = [topic for topic in left if topic.category or not case.are_drafts]
        matcher = HybridMatcher.build(live, analyser=Analyser(), embeddings=cache, judge=models.judge)
        base = [Entry(id=one.id, phrasings=one.phrasings, answer=one.answer, category=one.category) for one in left]
        for guess in suggest_categories(matcher, base, [entry for entry in base if not entry.category]):
            yield guess.category == truth[guess.entry.id], guess.is_sure


def bases_with_categories(*folders: Path) -> list[list[Topic]]:
    bases = (read_topics(path.parent) for folder in folders for path in sorted(folder.glob("*/base.csv")))
    return [filed for topics in bases if (filed := [topic for topic in topics if topic.category])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("public", type=Path, nargs="?")
    public, folder = parser.parse_args().public, user_cache_path("loket")
    models = load_models(cache_dir=folder)
    cache = EmbeddingCache(models.encoder, folder / "categories")
    sources = {"invented": bases_with_categories(PRACTICE, DIALOGUES)}
    sources |= {"public": bases_with_categories(public)} if public else {}
    print(f"{'':34}", *(f"{name:>13}" for name in ("guesses", "right", "ticked", "ticked, right")))
    for source, bases in sources.items():
        for case in CASES:
            right, ticked = np.array([one for topics in bases for one in guesses(topics, case, models, cache)]).T
            shares = (f"{100 * flags.mean():13.0f}" for flags in (right, ticked, right[ticked]))
            print(f"{source:9} {case.name:24} {len(right):13}", *shares, flush=True)


if __name__ == "__main__":
    main()
