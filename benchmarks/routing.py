"""Measures how tickets find their unit, above all those about entries that the base lacks.

    python -m benchmarks.routing [--show] [FAQ_SUITE...]

It reads the practice campuses and any suites given, whose entries must have categories, in under a minute.
"""

import argparse
import math
import random
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.suites import PRACTICE, Question, Suite, judge_campuses, read_suite
from bot.tickets.routing import SURE, chances_in, route
from knowledge_base.content.units import Unit, Units
from nlu.matching.match import Match
from nlu.matching.matcher import HybridMatcher
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.text.analyser import Analyser

_FOLDS = 4
_UNITS, _DEALS = 3, 10  # a base's categories are dealt to this many units, this many times
_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, math.inf)
_OFFICES = ("pmb", "keuangan", "akademik", "perpustakaan")

Method = Callable[[Match, Mapping[str, str]], Mapping[str, float]]  # gives each category's chance


@dataclass(frozen=True)
class Campus:
    """A base with categories, and ways to share those among units."""

    suite: Suite
    sharings: list[Units]


@dataclass(frozen=True)
class Asked:
    """A question, as matched against a base that lacks a quarter of its entries."""

    text: str
    kind: str  # withheld, stored or off topic
    category: str | None  # of the right entry
    match: Match
    category_of: Mapping[str, str]


def dealt(suite: Suite) -> Campus:
    """Deals one base's categories to units at random, so that related categories often fall to different units."""
    chance, names = random.Random(suite.name), sorted({topic.category or "" for topic in suite.topics})
    ids = [f"unit {number}" for number in range(_UNITS)]
    deals = (dict(zip(chance.sample(names, len(names)), cycle(ids))) for _ in range(_DEALS))
    return Campus(suite, [_units(deal) for deal in deals])


def joined(name: str, offices: Sequence[Suite]) -> Campus:
    """Makes one campus of several offices' bases. Each is a unit with one category, and their subjects overlap."""
    topics = [replace(one, id=f"{own.name}/{one.id}", category=own.name) for own in offices for one in own.topics]
    questions = [
        replace(one, id=one.id and f"{own.name}/{one.id}")
        for own in offices
        for one in own.questions
        if one.id or one.kind == "far"
    ]
    return Campus(Suite(name, topics, questions), [_units({own.name: own.name for own in offices})])


def _units(categories: dict[str, str]) -> Units:
    return Units({id: Unit(id=id, name=id) for id in sorted(set(categories.values()))}, categories)


def ask(suite: Suite, build: Callable[..., HybridMatcher]) -> Iterator[Asked]:
    """Withholds each quarter of every category in turn. A question is asked once with its entry, and once without."""
    shuffled = random.Random(suite.name).sample(suite.topics, len(suite.topics))
    ordered = sorted(shuffled, key=lambda topic: topic.category or "")
    folds = {topic.id: place % _FOLDS for place, topic in enumerate(ordered)}
    categories = {topic.id: topic.category for topic in suite.topics}

    def kind_in(fold: int, question: Question) -> str | None:
        if question.id:
            return {fold: "withheld", (fold + 1) % _FOLDS: "stored"}.get(folds[question.id])
        return "off topic" if question.kind == "far" and fold == 0 else None

    for fold in range(_FOLDS):
        matcher = build([topic for topic in suite.topics if folds[topic.id] != fold])
        for one in suite.questions:
            if kind := kind_in(fold, one):
                yield Asked(one.text, kind, categories.get(one.id), matcher.match(one.text), matcher.categories)


def routed(campus: Campus, asked: Sequence[Asked], kind: str, method: Method = chances_in) -> list[tuple[float, bool]]:
    """Gives the likeliest unit's chance, and whether it is the right one, for each question and each sharing."""
    found = [(one.category, method(one.match, one.category_of)) for one in asked if one.kind == kind]
    routes = ((route(units, chances), units.of_category(own)) for units in campus.sharings for own, chances in found)
    return [(one.chance, one.units[0] == right) for one, right in routes]


def shares(results: Sequence[tuple[float, bool]], threshold: float) -> tuple[float, float]:
    """Gives the percentage that is routed without asking, and the percentage of those that is right."""
    unasked = [is_right for chance, is_right in results if chance >= threshold]
    return 100 * len(unasked) / len(results), 100 * sum(unasked) / max(len(unasked), 1)


def report(measured: Sequence[tuple[Campus, list[Asked]]]) -> None:
    """Prints each campus at the shipped threshold, and then the mean of the campuses at every threshold."""
    print(f"routed unasked / right of those, in percent, from a chance of {SURE}")
    for campus, asked in measured:
        withheld, stored, far = (routed(campus, asked, kind) for kind in ("withheld", "stored", "off topic"))
        print(
            f"{campus.suite.name:20}{len(withheld) // len(campus.sharings):5} questions",
            "withheld {:.1f} / {:.1f}".format(*shares(withheld, SURE)),
            f"likeliest right {shares(withheld, 0)[1]:.1f}",
            "stored {:.1f} / {:.1f}".format(*shares(stored, SURE)),
            f"off topic {shares(far, SURE)[0]:.1f}",
            sep="   ",
        )
    methods: dict[str, Method] = {"Loket": chances_in, "the RVM alone": lambda match, _: match.categories}
    for name, method in methods.items():
        results = [routed(campus, asked, "withheld", method) for campus, asked in measured]
        print(f"\n{name}, on withheld entries: threshold, mean of the campuses, and right from here to the next")
        for threshold, higher in pairwise(_THRESHOLDS):
            unasked, right = map(statistics.mean, zip(*(shares(one, threshold) for one in results), strict=True))
            bands = ([is_right for chance, is_right in one if threshold <= chance < higher] for one in results)
            band = map(statistics.mean, filter(None, bands))
            print(f"{threshold:5}{unasked:7.1f} / {right:.1f}{100 * statistics.mean(band):7.1f}")


def show_errors(campus: Campus, asked: Sequence[Asked]) -> None:
    """Prints the questions that go unasked to a wrong unit, under the first sharing."""
    units = campus.sharings[0]
    for one in asked:
        found = route(units, chances_in(one.match, one.category_of))
        if found.is_sure and found.units[0] != units.of_category(one.category):
            print(f"{campus.suite.name}, {one.kind}: {one.text} ({one.category}) -> {found.units[0].name}")


def campuses(folders: Sequence[Path]) -> list[Campus]:
    """Makes a campus of each suite given, and three from the practice bases."""
    return [
        *(dealt(read_suite(folder)) for folder in [*folders, PRACTICE / "pascasarjana"]),
        joined("four offices", [read_suite(PRACTICE / name) for name in _OFFICES]),
        joined("five offices", judge_campuses(taught=False)),
    ]


def measure(found: Sequence[Campus]) -> list[tuple[Campus, list[Asked]]]:
    """Matches every campus's questions with the default models."""
    models = load_models(cache_dir=user_cache_path("loket"))
    embeddings = EmbeddingCache(models.encoder, None)
    build = partial(HybridMatcher.build, analyser=Analyser(), embeddings=embeddings, judge=models.judge)
    return [(campus, list(ask(campus.suite, build))) for campus in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", type=Path, nargs="*")
    parser.add_argument("--show", action="store_true", help="prints each question that goes to a wrong unit unasked")
    options = parser.parse_args()
    measured = measure(campuses(options.suites))
    for campus, asked in measured if options.show else ():
        show_errors(campus, asked)
    report(measured)


if __name__ == "__main__":
    main()
