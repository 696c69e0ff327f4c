"""`loket eval` on a folder in the BEIR layout."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from bot.cli import opening, searching
from retrieval.recipe import Method

_HEADINGS = ("MRR", "mAP", "nDCG@10", "precision", "recall", "F1", "median ms", "95% ms")


def options(command: Callable[..., None]) -> Callable[..., None]:
    sample = click.option("--sample", type=click.IntRange(1), help="Try this many judged queries, the same each time.")
    return searching.expand_option(searching.quota_option(sample(command)))


def evaluate(
    folder: Path, methods: Sequence[str], *, as_json: bool, expand: str | None, quotas: searching.Quotas, sample: int
) -> None:
    from tqdm import tqdm

    from bot.evaluation.rankings import measure
    from knowledge_base.formats.beir import check_judged_articles, read_corpus, read_judged
    from knowledge_base.snapshot import take_snapshot

    if "paper" in methods:
        raise click.UsageError("The paper's method matches entries, and ranks no articles.")
    chosen = [Method(method.replace("default", Method.RERANK)) for method in methods]
    queries = [query for query in read_judged(folder) if query.relevant]
    settings = opening.settings()
    snapshot = take_snapshot(opening.database(settings))
    snapshot = replace(snapshot, articles=read_corpus(folder) or snapshot.articles)
    check_judged_articles(queries, snapshot.articles)
    queries = random.Random(0).sample(queries, min(sample or len(queries), len(queries)))
    index = searching.open_index(settings, snapshot, expand, quotas)
    if not as_json:
        click.echo(f"{len(queries)} judged queries, and the first 10 articles for each\n")
        click.echo(f"{'method':11}" + "".join(f"{heading:>11}" for heading in _HEADINGS))
    for method in dict.fromkeys(chosen or [one for one in Method if one is not Method.GENERATIVE]):
        row = measure(index, method, tqdm(queries, method, unit=" queries", leave=False, disable=None))
        if as_json:
            times = {"ms_p50": row.median_ms, "ms_p95": row.slow_ms}
            click.echo(json.dumps({"method": method, "queries": len(queries), **row.quality._asdict(), **times}))
        else:
            figures = "".join(f"{figure:11.3f}" for figure in row.quality)
            click.echo(f"{method:11}{figures}{row.median_ms:11.1f}{row.slow_ms:11.1f}")
