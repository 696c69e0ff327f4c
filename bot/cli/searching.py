"""`loket search` shows which articles each method finds for a question."""

import json
import shutil
import textwrap
import time
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from bot.cli.options import json_option, questions
from bot.cli.search_options import METHODS, Quotas, expand_option, open_index, quota_option
from knowledge_base.cleaning import one_line
from retrieval.recipe import Method

if TYPE_CHECKING:
    from retrieval.search import Hit

_COMPARED = {Method.BM25: "BM25", Method.DENSE: "Bi-encoder", Method.RERANK: "Cross-encoder"}
_NOTHING = "No article found."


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
    from knowledge_base.content.snapshot import take_snapshot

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


def _listed(hits: Sequence["Hit"]) -> str:
    lines = (f"{hit.score:.2f}  {hit.id}  {hit.title}\n      {one_line(hit.passage)}" for hit in hits)
    return "\n".join(lines) or _NOTHING


def _side_by_side(found: dict[Method, list["Hit"]]) -> str:
    """Lays out the hits with a column for each method and a row for each rank."""
    width = max(shutil.get_terminal_size((120, 24)).columns // len(found) - 3, 20)
    columns = []
    for method, hits in found.items():
        cells = [_cell(rank, hit, width) for rank, hit in enumerate(hits, 1)] or [[_NOTHING]]
        columns.append([[_COMPARED[method], "-" * width], *cells])
    return "\n\n".join(_row(cells, width) for cells in zip_longest(*columns, fillvalue=()))


def _cell(rank: int, hit: "Hit", width: int) -> list[str]:
    heading = textwrap.wrap(f"{rank}. {hit.title or hit.id}", width, max_lines=2, placeholder="…")
    passage = textwrap.wrap(one_line(hit.passage), width, max_lines=2, placeholder="…")
    return [*heading, f"{hit.score:.2f}  {hit.id}"[:width], *passage]


def _row(cells: Sequence[Sequence[str]], width: int) -> str:
    lines = zip_longest(*cells, fillvalue="")
    return "\n".join("   ".join(part.ljust(width) for part in line).rstrip() for line in lines)
