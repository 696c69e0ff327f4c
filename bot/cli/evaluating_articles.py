"""Runs `loket eval` on a folder in the BEIR layout."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
from tqdm import tqdm

from bot.cli import opening
from bot.cli.search_options import Quotas, open_index
from bot.quality.evaluation.rankings import Measured, measure
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.formats.beir import check_judged_articles, read_corpus, read_judged
from retrieval.metrics import CUTOFF
from retrieval.recipe import Method

_HEADINGS = ("MRR", "mAP", "nDCG@10", "precision", "recall", "F1", "median ms", "95% ms")


def evaluate_articles(
    folder: Path, methods: Sequence[str], *, expand: str | None, quotas: Quotas, sample: int | None, as_json: bool
) -> None:
    """Prints each method's quality and speed on a folder's judged queries."""
    chosen = _chosen(methods)
    queries = [query for query in read_judged(folder) if query.relevant]
    settings = opening.settings()
    snapshot = take_snapshot(opening.database(settings))
    snapshot = replace(snapshot, articles=read_corpus(folder) or snapshot.articles)
    check_judged_articles(queries, snapshot.articles)
    queries = random.Random(0).sample(queries, min(sample or len(queries), len(queries)))
    index = open_index(settings, snapshot, expand, quotas)
    if not as_json:
        click.echo(f"{len(queries)} judged queries, and the first {CUTOFF} articles for each\n")
        click.echo(f"{'method':11}" + "".join(f"{heading:>11}" for heading in _HEADINGS))
    for method in chosen:
        row = measure(index, method, tqdm(queries, method, unit=" queries", leave=False, disable=None))
        click.echo(_as_json(method, len(queries), row) if as_json else _line(method, row))


def _chosen(names: Sequence[str]) -> list[Method]:
    """Lists the methods to evaluate. With none named, they are all that need no extra package."""
    if "paper" in names:
        raise click.UsageError("The paper's method matches entries, and ranks no articles.")
    named = dict.fromkeys(Method.RERANK if name == "default" else Method(name) for name in names)
    return list(named) or [method for method in Method if method is not Method.GENERATIVE]


def _line(method: Method, row: Measured) -> str:
    figures = "".join(f"{figure:11.3f}" for figure in row.quality)
    return f"{method:11}{figures}{row.median_ms:11.1f}{row.slow_ms:11.1f}"


def _as_json(method: Method, queries: int, row: Measured) -> str:
    times = {"ms_p50": row.median_ms, "ms_p95": row.slow_ms}
    return json.dumps({"method": method, "queries": queries, **row.quality._asdict(), **times})
