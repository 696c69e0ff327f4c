"""`loket tune`."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import opening, searching

if TYPE_CHECKING:
    from bot.tuning.exams import Question
    from bot.tuning.recipes import Part
    from knowledge_base.database import Database

_progress = partial(click.echo, err=True)


@click.command()
@click.argument("file", required=False, type=Path)
@click.option(
    "--minutes", default=5.0, show_default=True, type=click.FloatRange(0, 24 * 60, min_open=True), help="The budget."
)
@click.option("--rounds", default=10, show_default=True, type=click.IntRange(1), help="The most rounds to search.")
@searching.quota_option
@click.option("--encoder", is_flag=True, help="Fine-tune the bi-encoder instead. Needs the torch extra.")
@click.option("--status", is_flag=True, help="Show the live settings, the stored tables and any proposal.")
@click.option("--accept", is_flag=True, help="Adopt what the monitor proposes.")
@click.option("--dismiss", is_flag=True, help="Turn down what the monitor proposes or asks.")
@click.option("--undo", is_flag=True, help="Go back to the settings before the last adoption.")
@click.option("--reset", is_flag=True, help="Go back to the default settings.")
def tune(
    file: Path | None, minutes: float, rounds: int, quotas: searching.Quotas, encoder: bool, **flags: bool
) -> None:
    """Search for the settings that suit this base, and adopt them if they prove better.

    With no FILE, it tunes the matching of entries on graded chats, or else on the base's own phrasings. FILE may be
    a table of labelled questions, as for `loket eval`, or a folder in the BEIR layout, which tunes article search.
    """
    from bot.tuning.search import TooLittle

    actions = [name for name, is_set in flags.items() if is_set]
    if actions and (len(actions) > 1 or file or quotas or encoder):
        raise click.UsageError(f"--{actions[0]} stands alone.")
    if math.isnan(minutes):
        raise click.UsageError("--minutes takes a number.")
    if quotas and (encoder or not (file and file.is_dir())):
        raise click.UsageError("--quota is for a search on a folder in the BEIR layout.")
    database = opening.database()
    if actions:
        return _act(database, actions[0])
    part, given = _read(file, database)
    try:
        if encoder:
            _fine_tune(database, part, given, 60 * minutes)
        else:
            _search(database, part, given, 60 * minutes, rounds, quotas)
    except TooLittle as lack:
        click.echo(f"{lack} Nothing was changed.")


def _read(file: Path | None, database: "Database") -> tuple["Part", list["Question"]]:
    from bot.settings import Method
    from bot.tuning.exams import Question
    from bot.tuning.recipes import Part
    from knowledge_base.errors import LoketError
    from knowledge_base.formats.beir import check_judged_articles, read_judged
    from knowledge_base.formats.files import File
    from knowledge_base.formats.labelled import read_labelled
    from knowledge_base.snapshot import take_snapshot

    if file and file.is_dir():
        queries = read_judged(file)
        check_judged_articles(queries, take_snapshot(database).articles)
        return Part.ARTICLES, [Question(query.text, query.relevant) for query in queries]
    if opening.settings().method is Method.PAPER:
        raise LoketError("The paper's method has no settings to tune. Unset LOKET_METHOD.")
    labelled = read_labelled(File.read(file)) if file else []
    ids = {None, *(entry.id for entry in take_snapshot(database).entries)}
    if stray := next((one for one in labelled if one.entry not in ids), None):
        raise LoketError(f'"{stray.question}" is labelled {stray.entry}, and no entry has that id.')
    return Part.ENTRIES, list(map(Question.of, labelled))


def _search(
    database: "Database",
    part: "Part",
    given: Sequence["Question"],
    seconds: float,
    rounds: int,
    quotas: searching.Quotas,
) -> None:
    from bot.resources import open_runtime
    from bot.tuning import search, summaries
    from bot.tuning.adoption import live_recipes

    with database.read() as transaction:
        suggested = [searching.with_quotas(live_recipes(transaction).articles, quotas)] if quotas else []
    result = search.tune(
        database,
        open_runtime(opening.settings()),
        part,
        given,
        seconds=seconds,
        rounds=rounds,
        author=opening.AUTHOR,
        suggested=suggested,
        progress=_progress,
    )
    click.echo(summaries.of_search(result))


def _fine_tune(database: "Database", part: "Part", given: Sequence["Question"], seconds: float) -> None:
    from bot.resources import open_runtime
    from bot.tuning import summaries
    from bot.tuning.training import Trainer

    settings = opening.settings()
    trainer = Trainer(open_runtime(settings), settings.encoder, _progress)
    verdict = trainer.tune(database, part, given, seconds=seconds, author=opening.AUTHOR)
    click.echo(summaries.of_decision("the fine-tuned encoder", verdict))


def _act(database: "Database", action: str) -> None:
    from bot.tuning import adoption, summaries
    from knowledge_base.errors import LoketError

    with database.read() as transaction:
        advice = [one for one in adoption.advice(transaction) if one.proposal or action == "dismiss"]
    if action in ("accept", "dismiss") and not advice:
        raise LoketError(f"The monitor has left nothing to {action}.")
    match action:
        case "undo":
            adoption.undo(database, author=opening.AUTHOR)
        case "reset":
            adoption.reset(database, author=opening.AUTHOR)
        case "accept":
            for one in advice:
                adoption.accept(database, one.part, author=opening.AUTHOR)
        case "dismiss":
            for one in advice:
                adoption.dismiss(database, one.part)
    with database.read() as transaction:
        click.echo(summaries.of_state(transaction) if action == "status" else summaries.of_settings(transaction))
