"""`loket search`, and the options for article search that other commands share."""

import json
import shutil
import textwrap
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from bot.cli.answering import json_option, questions
from retrieval.recipe import ArticleRecipe, Expansion, Method

if TYPE_CHECKING:
    from bot.settings import Settings
    from knowledge_base.snapshot import Snapshot
    from retrieval.search import ArticleIndex, Hit

METHODS = [method.value for method in Method]
LARGEST_QUOTA = 1000
_COMPARED = {Method.BM25: "BM25", Method.DENSE: "Bi-encoder", Method.RERANK: "Cross-encoder"}

Quotas = dict[str, int]


def _read_quotas(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> Quotas:
    quotas = {}
    for value in values:
        source, _, count = value.rpartition("=")
        if not source:
            raise click.BadParameter(f"write {value} as SOURCE=COUNT, such as bm25=7.")
        quotas[source.lower() if source.lower() in METHODS else source] = click.IntRange(0, LARGEST_QUOTA)(count) or 0
    if wrong := quotas.keys() & set(METHODS) - {Method.BM25, Method.DENSE}:
        raise click.BadParameter(f"{min(wrong)} has no quota. Name bm25, dense or an encoder.")
    return quotas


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


@click.command()
@click.argument("text", required=False)
@json_option
@click.option("--top", default=5, show_default=True, type=click.IntRange(1, 1000), help="How many articles.")
@click.option("--method", type=click.Choice(METHODS), help="How they are ranked.  [default: rerank]")
@expand_option
@quota_option
@click.option("--compare", is_flag=True, help="Show BM25, the bi-encoder and the cross-encoder side by side.")
def search(
    text: str | None, as_json: bool, top: int, method: str | None, expand: str | None, quotas: Quotas, compare: bool
) -> None:
    """Rank the articles for TEXT, or for each line of standard input."""
    from knowledge_base.snapshot import take_snapshot

    if compare and method:
        raise click.UsageError("--compare has its own three methods, so it takes no --method.")
    methods = list(_COMPARED) if compare else [Method(method or Method.RERANK)]
    settings = opening.settings()
    index = open_index(settings, take_snapshot(opening.database(settings)), expand, quotas)
    for one in methods:
        index.warm_up(one)
    for question in questions(text):
        start = time.perf_counter()
        found = {one: index.search(question, top=top, method=one) for one in methods}
        ms = round(1000 * (time.perf_counter() - start), 2)
        if as_json:
            lists = {one if compare else "hits": [vars(hit) for hit in hits] for one, hits in found.items()}
            click.echo(json.dumps({**lists, "ms": ms}))
        else:
            click.echo(_side_by_side(found) if compare else _listed(found[methods[0]]))


def open_index(settings: "Settings", snapshot: "Snapshot", expand: str | None, quotas: Quotas) -> "ArticleIndex":
    """As the bot searches the snapshot's articles, but for what the options change."""
    from bot.building import Builder
    from bot.resources import open_runtime
    from bot.tuning.recipes import Recipes
    from nlu.models.generative import GenerativeReranker

    recipes = Recipes.from_preferences(snapshot.preferences)
    recipe = replace(with_quotas(recipes.articles, quotas), expansion=Expansion(expand or recipes.articles.expansion))
    index = Builder(open_runtime(settings)).article_index(replace(recipes, articles=recipe).within(snapshot))
    answers = settings.generative_answers.replace(",", " ").split()
    return index.with_generative(
        GenerativeReranker(settings.generative_model, prompt=settings.generative_prompt, answers=answers)
    )


def with_quotas(recipe: ArticleRecipe, quotas: Quotas) -> ArticleRecipe:
    from nlu.models.sources import lasting_name

    further = dict(recipe.further_encoders)
    further |= {lasting_name(name): quota for name, quota in quotas.items() if name not in METHODS}
    return replace(
        recipe,
        keyword_quota=quotas.get(Method.BM25, recipe.keyword_quota),
        dense_quota=quotas.get(Method.DENSE, recipe.dense_quota),
        further_encoders=tuple((name, quota) for name, quota in further.items() if quota),
    )


def _listed(hits: Sequence["Hit"]) -> str:
    lines = (f"{hit.score:.2f}  {hit.id}  {hit.title}\n      {' '.join(hit.passage.split())}" for hit in hits)
    return "\n".join(lines) or "No article found."


def _side_by_side(found: dict[Method, list["Hit"]]) -> str:
    width = max(shutil.get_terminal_size((120, 24)).columns // len(found) - 3, 20)

    def cell(rank: int, hit: "Hit") -> list[str]:
        heading = textwrap.wrap(f"{rank}. {hit.title or hit.id}", width, max_lines=2, placeholder="…")
        passage = textwrap.wrap(" ".join(hit.passage.split()), width, max_lines=2, placeholder="…")
        return [*heading, f"{hit.score:.2f}  {hit.id}"[:width], *passage]

    columns = [
        [[_COMPARED[method], "-" * width], *([cell(*pair) for pair in enumerate(hits, 1)] or [["No article found."]])]
        for method, hits in found.items()
    ]
    rows = (zip_longest(*cells, fillvalue="") for cells in zip_longest(*columns, fillvalue=()))
    return "\n\n".join(
        "\n".join("   ".join(part.ljust(width) for part in line).rstrip() for line in row) for row in rows
    )
