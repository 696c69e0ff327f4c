"""Fits how the review queue groups questions, and rewrites bot/quality/review/clustering.json.

    python -m benchmarks.fit_clustering [PUBLIC]

It fits on the invented campuses that the judge was not taught, once with the judge and once with the plain encoder. It
then measures on them, and on the FAQ suites in the folder PUBLIC, which are in no fit here. It takes a few minutes.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import cache
from math import comb
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.spatial.distance import squareform
from sklearn.linear_model import LogisticRegression

from benchmarks.missed_questions import BACKLOG, WEEK, Missed, draw_missed
from benchmarks.suites import PRACTICE, Suite, judge_campuses, read_suites
from bot.quality.review.clustering import RULES_FILE, Clusterer, Rule, cluster_numbers, merge_tree
from bot.quality.review.likeness import FeatureReader, Features, cosines
from bot.tickets.wordings import bare_wording
from nlu.models.loading import Models, load_models

PRECISION = 0.87  # the aim is 85%, and a base that is not in the fit may do a few points worse
CUTS = np.arange(0.3, 0.95, 0.005).round(3).tolist()
SIZES = (WEEK, BACKLOG)

Read = Callable[[Missed], list[Features]]


def pairs(labels: Iterable[Hashable]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())


def precision_and_recall(draws: Sequence[Missed], numbers: Sequence[Sequence[int]]) -> tuple[float, float]:
    """Gives the share of grouped pairs that belong together, and the share of those that belong that are grouped."""
    right = sum(pairs(zip(draw.labels, own, strict=True)) for draw, own in zip(draws, numbers, strict=True))
    grouped = sum(map(pairs, numbers))
    return right / grouped if grouped else 1.0, right / sum(pairs(draw.labels) for draw in draws)


def fit_weights(draws: Sequence[Missed], read: Read) -> list[float]:
    """Weighs the cosines by a logistic regression on whether two questions belong together. The weights sum to 1."""
    signals = [np.column_stack([squareform(one, checks=False) for one in cosines(read(draw))]) for draw in draws]
    together = [squareform(np.equal.outer(draw.labels, draw.labels), checks=False) for draw in draws]
    weights = LogisticRegression().fit(np.vstack(signals), np.concatenate(together)).coef_[0].astype(float)
    return list((weights / weights.sum()).round(3))


def fit_cut(campuses: Sequence[Sequence[Missed]], weights: Sequence[float], read: Read) -> float:
    """Finds the lowest cut at which the campuses' mean precision reaches `PRECISION`."""
    trees = [[merge_tree(read(draw), weights) for draw in draws] for draws in campuses]

    def precision(cut: float) -> float:
        numbers = ([cluster_numbers(tree, cut) for tree in own] for own in trees)
        return float(np.mean([precision_and_recall(*one)[0] for one in zip(campuses, numbers, strict=True)]))

    return float(next(cut for cut in CUTS if precision(cut) >= PRECISION))


def fit_rule(models: Models, suites: Sequence[Suite]) -> Rule:
    features = cache(FeatureReader(models).features)

    def read(draw: Missed) -> list[Features]:
        return list(map(features, wordings(draw)))

    by_size = [[draw_missed(suite, size) for suite in suites] for size in SIZES]
    weights = fit_weights([draw for draws in by_size[0] for draw in draws], read)
    sizes = [round(np.mean([len(draws[0].texts) for draws in campuses])) for campuses in by_size]
    return Rule(weights, sizes, [fit_cut(campuses, weights, read) for campuses in by_size])


def wordings(draw: Missed) -> list[str]:
    return [bare_wording(text) or text for text in draw.texts]


def measure(clusterer: Clusterer, draws: Sequence[Missed]) -> tuple[float, ...]:
    """Gives the questions and the clusters in a draw, and the precision and recall in percent."""
    numbers = []
    for texts in map(wordings, draws):
        clusterer.read_ahead(texts)
        owners = {place: number for number, group in enumerate(clusterer.clusters(texts)) for place in group}
        numbers.append([owners[place] for place in range(len(texts))])
    sizes = np.mean([(len(own), len(set(own))) for own in numbers], axis=0)
    return *sizes, *(100 * share for share in precision_and_recall(draws, numbers))


def report(title: str, models: Models, sources: dict[str, list[Suite]]) -> None:
    clusterer = Clusterer(models)
    print(f"\n{title:36}", *(f"{name:>9}" for name in ("questions", "cards", "right", "grouped")))
    for source, suites in sources.items():
        for size in SIZES:
            rows = {suite.name: measure(clusterer, draw_missed(suite, size)) for suite in suites}
            for name, row in {**rows, f"mean of {source}": np.mean(list(rows.values()), axis=0)}.items():
                print(f"{name:27} {size.name:8}", *(f"{value:9.0f}" for value in row), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("public", type=Path, nargs="?")
    parser.add_argument("--encoder", help="measures with this encoder in place of the judge, and saves nothing")
    options = parser.parse_args()
    sources = {"invented": [*read_suites(PRACTICE), *judge_campuses(taught=False)]}
    sources |= {"public": read_suites(options.public)} if options.public else {}
    if options.encoder:
        report(options.encoder, load_models(encoder=options.encoder, cache_dir=user_cache_path("loket")), sources)
        return
    models = load_models(cache_dir=user_cache_path("loket"))
    readers = {"judge": models, "encoder": replace(models, judge=None)}
    rules = {name: asdict(fit_rule(one, sources["invented"])) for name, one in readers.items()}
    RULES_FILE.write_text(json.dumps(rules) + "\n")
    for name, one in readers.items():
        report(f"With the {name}", one, sources)


if __name__ == "__main__":
    main()
