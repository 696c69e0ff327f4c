"""The search of Sawarkar and Mulkalwar (2019): in each round, recipes above the mean stay and the rest are replaced."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean
from typing import Any

from bot.answering.recipes import Recipe
from bot.quality.tuning.scoring import Figures
from nlu.matching.recipe import Classifier, EntryRecipe, Feature
from retrieval.recipe import Expansion, Formula

# These are set by hand, not fitted.
POPULATION = 8
# The paper divides accuracy by delay, which would always choose the quickest. Here twice the delay costs this much.
POINTS_A_DOUBLING = 0.5
# This share of the newcomers is drawn afresh, and the rest differ from a kept recipe in one or two choices.
FRESH = 0.25
_DRAWS = 200  # in a round, to find recipes that have not been tried
_LEAST_MS = 0.1  # a coarse clock can read zero

Choices = Mapping[str, Sequence[Any]]

ENTRY_CHOICES: Choices = {
    "classifier": tuple(Classifier),
    "features": tuple(some for count in range(1, len(Feature) + 1) for some in combinations(Feature, count)),
    "classifier_weight": (0.15, 0.3, 0.5, 0.7),
    "meaning_weight": (0.4, 0.7, 1.0, 1.3, 1.6),
    "depth": (0, 2, 3, 5),
}
ARTICLE_CHOICES: Choices = {
    "keywords": tuple(Formula),
    "expansion": tuple(Expansion),
    "dense_weight": (0.0, 0.5, 1.0, 1.5, 2.5),
    "reranker_weight": (0.5, 0.75, 1.0, 1.5),
    "depth": (6, 12, 24, 36),
}


def fitness(figures: Figures) -> float:
    """Gives the score, less a penalty for being slow."""
    return figures.score - POINTS_A_DOUBLING * math.log2(max(figures.ms, _LEAST_MS))


def explore(
    starts: Sequence[Recipe], measure: Callable[[Recipe], Figures], *, rounds: int
) -> Iterator[tuple[int, Recipe, Figures]]:
    """Measures recipes, none twice, and yields each with its round's number and its figures."""
    chance = random.Random(0)
    tried: dict[Recipe, Figures] = {}
    kept = list(dict.fromkeys(starts))
    for number in range(1, rounds + 1):
        draws = [_varied(chance.choice(kept), chance) for _ in range(_DRAWS)]
        newcomers = [recipe for recipe in draws if recipe not in tried]
        population = list(dict.fromkeys(kept + newcomers))[:POPULATION]
        for recipe in population:
            if recipe not in tried:
                tried[recipe] = measure(recipe)
                yield number, recipe, tried[recipe]
        population.sort(key=lambda recipe: -fitness(tried[recipe]))
        threshold = fmean(fitness(tried[recipe]) for recipe in population)
        kept = population[:1] + [one for one in population[1 : POPULATION // 2] if fitness(tried[one]) > threshold]


def _varied(recipe: Recipe, chance: random.Random) -> Recipe:
    choices = ENTRY_CHOICES if isinstance(recipe, EntryRecipe) else ARTICLE_CHOICES
    names = list(choices) if chance.random() < FRESH else chance.sample(list(choices), chance.choice([1, 2]))
    varied = replace(recipe, **{name: chance.choice(choices[name]) for name in names})
    if isinstance(varied, EntryRecipe) and varied.classifier is Classifier.NONE:  # these two then mean nothing
        return replace(varied, features=EntryRecipe.features, classifier_weight=EntryRecipe.classifier_weight)
    return varied
