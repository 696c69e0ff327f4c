"""`--expand` and `--quota`, which change how articles are searched for one command."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from retrieval.recipe import ArticleRecipe, Expansion, Method

if TYPE_CHECKING:
    from bot.settings import Settings
    from knowledge_base.content.snapshot import Snapshot
    from retrieval.search import ArticleIndex

METHODS = [method.value for method in Method]
_LARGEST_QUOTA = 1000

Quotas = dict[str, int]  # by "bm25", "dense" or a further encoder's name


def _read_quotas(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> Quotas:
    quotas = {}
    for value in values:
        source, _, count = value.rpartition("=")
        if not (source and count.isdecimal() and int(count) <= _LARGEST_QUOTA):
            raise click.BadParameter(f"write {value} as SOURCE=COUNT, such as bm25=7, up to {_LARGEST_QUOTA}.")
        quotas[_source(source)] = int(count)
    return quotas


def _source(typed: str) -> str:
    from nlu.models.sources import lasting_name

    if typed.lower() in (Method.BM25, Method.DENSE):
        return typed.lower()
    if typed.lower() in METHODS:
        raise click.BadParameter(f"{typed} has no quota. Name bm25, dense or an encoder.")
    if Path(typed).is_absolute() and not Path(typed).is_dir():
        raise click.BadParameter(f"there is no folder {typed}.")
    return lasting_name(typed)


expand_option = click.option(
    "--expand",
    type=click.Choice([kind.value for kind in Expansion]),
    help="Add related words, or words of the first passages found, to the keywords.",
)
quota_option = click.option(
    "--quota",
    "quotas",
    multiple=True,
    metavar="SOURCE=COUNT",
    callback=_read_quotas,
    help="How many passages bm25, dense or a further encoder, by name or folder, puts forward for reranking.",
)


def with_quotas(recipe: ArticleRecipe, quotas: Quotas) -> ArticleRecipe:
    """Sets the given quotas in a recipe. A quota of 0 drops a further encoder."""
    further = dict(recipe.further_encoders) | {name: quota for name, quota in quotas.items() if name not in METHODS}
    return replace(
        recipe,
        keyword_quota=quotas.get(Method.BM25, recipe.keyword_quota),
        dense_quota=quotas.get(Method.DENSE, recipe.dense_quota),
        further_encoders=tuple((name, quota) for name, quota in further.items() if quota),
    )


def open_index(settings: "Settings", snapshot: "Snapshot", expand: str | None, quotas: Quotas) -> "ArticleIndex":
    """Builds the index with which the bot would search the snapshot's articles, changed as the options ask."""
    from bot.answering.building import Builder
    from bot.answering.encoders import Encoders
    from bot.answering.recipes import Recipes
    from bot.answering.resources import open_runtime
    from nlu.models.generative import GenerativeReranker

    runtime = open_runtime(settings)
    live = Encoders(runtime).usable(Recipes.from_preferences(snapshot.preferences)).articles
    recipe = replace(with_quotas(live, quotas), expansion=Expansion(expand or live.expansion))
    index = Builder(runtime).article_index(Recipes(articles=recipe).within(snapshot))
    answers = settings.generative_answers.replace(",", " ").split()
    return index.with_generative(
        GenerativeReranker(settings.generative_model, prompt=settings.generative_prompt, answers=answers)
    )
