"""`loket eval` measures how well entries or articles are found."""

from pathlib import Path

import click

from bot.cli.search_options import METHODS, Quotas, expand_option, quota_option


@click.command("eval")
@click.argument("file", required=False, type=Path)
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(["default", "paper", *METHODS]),
    help="Give several to compare them. The first two match entries, and the rest rank articles.",
)
@click.option("--graded", is_flag=True, help="Replay the questions that staff have graded on the admin site.")
@expand_option
@quota_option
@click.option("--sample", type=click.IntRange(1), help="Try this many judged queries, the same each time.")
@click.option("--show", default=10, show_default=True, type=click.IntRange(0), help="Failures and pairs to list.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each method, with every failure.")
def evaluate(
    file: Path | None,
    methods: tuple[str, ...],
    graded: bool,
    expand: str | None,
    quotas: Quotas,
    sample: int | None,
    show: int,
    as_json: bool,
) -> None:
    """Measure the bot on FILE, or by cross-validation on the base's own phrasings.

    FILE is a table with the columns pertanyaan and id. An empty id means that the base holds no answer.
    A folder in the BEIR layout measures article search instead.
    """
    from bot.cli.evaluating_articles import evaluate_articles
    from bot.cli.evaluating_entries import evaluate_entries

    if file and graded:
        raise click.UsageError("Give either FILE or --graded.")
    if file and file.is_dir():
        evaluate_articles(file, methods, expand=expand, quotas=quotas, sample=sample, as_json=as_json)
    elif expand or quotas or sample or set(methods) & set(METHODS):
        raise click.UsageError("Options for article search need a folder in the BEIR layout as FILE.")
    else:
        evaluate_entries(file, methods, graded=graded, show=show, as_json=as_json)
