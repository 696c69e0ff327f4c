"""`loket eval`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.cli import opening, ranking, searching

if TYPE_CHECKING:
    from bot.evaluation.scorecard import Scorecard, Share

_MEANINGS = {
    "classification_accuracy": "answerable questions whose category the RVM finds",
    "answer_accuracy": "answerable questions whose best entry is right",
    "precision": "direct answers that are right",
    "coverage": "answerable questions that get the right answer directly",
    "reach": "the same, or among the choices",
}


@click.command("eval")
@click.argument("file", required=False, type=Path)
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(["default", "paper", *searching.METHODS]),
    help="Give several to compare them. The first two match entries, and the rest rank articles.",
)
@click.option("--graded", is_flag=True, help="Replay the questions that staff have graded on the admin site.")
@ranking.options
@click.option("--show", default=10, show_default=True, type=click.IntRange(0), help="Failures and pairs to list.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each method, with every failure.")
def evaluate(
    file: Path | None, methods: tuple[str, ...], graded: bool, show: int, as_json: bool, **of_articles: Any
) -> None:
    """Measure the bot on FILE, or by cross-validation on the base's own phrasings.

    FILE is a table with the columns pertanyaan and id. An empty id means that the base holds no answer.
    A folder in the BEIR layout measures article search instead.
    """
    if file and graded:
        raise click.UsageError("Give either FILE or --graded.")
    if file and file.is_dir():
        ranking.evaluate(file, methods, as_json=as_json, **of_articles)
        return
    if any(of_articles.values()) or set(methods) & set(searching.METHODS):
        raise click.UsageError("Options for article search need a folder in the BEIR layout as FILE.")
    from tqdm import tqdm

    from bot.building import Builder
    from bot.evaluation.scorecard import Scorecard
    from bot.evaluation.trials import cross_validate, try_questions
    from bot.resources import open_runtime
    from bot.review.grading import graded_questions
    from bot.settings import Method
    from knowledge_base.formats.files import File
    from knowledge_base.formats.labelled import read_labelled
    from knowledge_base.snapshot import take_snapshot

    questions = read_labelled(File.read(file)) if file else None
    settings = opening.settings()
    database = opening.database(settings)
    snapshot = take_snapshot(database)
    if graded:
        questions = graded_questions(database, snapshot)
    runtime = open_runtime(settings)
    cards = {}
    for method in dict.fromkeys(map(Method, methods or [settings.method])):
        builder = Builder(runtime, method)
        trials = try_questions(builder.cascade(snapshot), questions) if questions else cross_validate(builder, snapshot)
        cards[str(method)] = Scorecard.of(list(tqdm(trials, method, unit=" questions", leave=False, disable=None)))
    if as_json:
        for name, card in cards.items():
            click.echo(json.dumps({"method": name, **_as_json(card)}))
        return
    _print(cards, show)
    if not questions:
        click.echo("\nEvery held-out phrasing has an answer, so precision on students' questions will be lower.")
        if lone := sum(len(entry.phrasings) == 1 for entry in snapshot.entries):
            click.echo(f"{lone} of the {len(snapshot.entries)} entries have one phrasing, and so were not tested.")
        click.echo("`loket eval --graded` replays students' questions that staff have graded.")


def _print(cards: dict[str, "Scorecard"], show: int) -> None:
    click.echo(f"{'':24}" + "".join(f"{name:>22}" for name in cards))
    for figure, meaning in _MEANINGS.items():
        shares = "".join(f"{_written(card.figures[figure]):>22}" for card in cards.values())
        click.echo(f"{figure.replace('_', ' '):24}{shares}  {meaning}")
    for name, card in cards.items():
        if card.confused[:show]:
            click.echo(f"\nEntries most confused with each other ({name}):")
            click.echo("\n".join(f"{count:5}  {' and '.join(pair)}" for pair, count in card.confused[:show]))
        if card.failures[:show]:
            click.echo(f"\nFailures ({name}), {len(card.failures)} in all, wrong answers first:")
        for trial in card.failures[:show]:
            reply = trial.reply
            given = reply.articles[0] if reply.articles else reply.id
            click.echo(f"  {' '.join(trial.question.split())}")
            click.echo(
                f"      wanted {trial.expected or 'no answer'}; {reply.outcome}, {given} at {reply.confidence:.2f}"
            )


def _written(share: "Share") -> str:
    return "-" if share.percent is None else f"{share.percent}% ({share.hits}/{share.of})"


def _as_json(card: "Scorecard") -> dict[str, Any]:
    return {
        **{name: share.percent for name, share in card.figures.items()},
        "confused": [{"entries": pair, "count": count} for pair, count in card.confused],
        "failures": [
            {"question": trial.question, "expected": trial.expected, **trial.reply.as_json()} for trial in card.failures
        ],
    }
