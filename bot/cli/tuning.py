"""`loket tune` searches for settings that suit this base better than the defaults."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import opening
from bot.cli.options import refuse_nan
from bot.cli.search_options import Quotas, quota_option, with_quotas
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.storage.database import Database

_MINUTES = click.FloatRange(0, 24 * 60, min_open=True)
_progress = partial(click.echo, err=True)


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--minutes", default=5.0, show_default=True, type=_MINUTES, callback=refuse_nan, help="The budget.")
@click.option("--rounds", default=10, show_default=True, type=click.IntRange(1), help="The most rounds to search.")
@quota_option
@click.option("--encoder", is_flag=True, help="Fine-tune the bi-encoder instead. Needs the torch extra.")
@click.option("--status", is_flag=True, help="Show the live settings, the stored tables and any proposal.")
@click.option("--accept", is_flag=True, help="Adopt what the monitor proposes.")
@click.option("--dismiss", is_flag=True, help="Turn down what the monitor proposes or asks.")
@click.option("--undo", is_flag=True, help="Go back to the settings before the last adoption.")
@click.option("--reset", is_flag=True, help="Go back to the default settings.")
def tune(file: Path | None, minutes: float, rounds: int, quotas: Quotas, encoder: bool, **actions: bool) -> None:
    """Search for the settings that suit this base, and adopt them if they prove better.

    With no FILE, it tunes the matching of entries on graded chats, or else on the base's own phrasings. FILE may be
    a table of labelled questions, as for `loket eval`, or a folder in the BEIR layout, which tunes article search.
    """
    from bot.quality.tuning.question_sources import TooLittle

    if chosen := [name for name, is_set in actions.items() if is_set]:
        if len(chosen) > 1 or file or quotas or encoder:
            raise click.UsageError(f"--{chosen[0]} stands alone.")
        click.echo(_manage(**actions))
        return
    if quotas and (encoder or not (file and file.is_dir())):
        raise click.UsageError("--quota is for a search on a folder in the BEIR layout.")
    try:
        click.echo(_tune(file, seconds=60 * minutes, rounds=rounds, quotas=quotas, encoder=encoder))
    except TooLittle as lack:
        click.echo(f"{lack} Nothing was changed.")


def _tune(file: Path | None, *, seconds: float, rounds: int, quotas: Quotas, encoder: bool) -> str:
    from bot.answering.recipes import Part, live_recipes
    from bot.answering.resources import open_runtime
    from bot.quality.tuning import search, summaries
    from bot.quality.tuning.question_sources import read_questions
    from bot.quality.tuning.training import Trainer
    from bot.settings import MatchingMethod

    settings, part = opening.settings(), Part.ARTICLES if file and file.is_dir() else Part.ENTRIES
    if part is Part.ENTRIES and settings.method is MatchingMethod.PAPER:
        raise LoketError("The paper's method has no settings to tune. Unset LOKET_METHOD.")
    database, runtime = opening.database(settings), open_runtime(settings)
    given = read_questions(database, part, file) if file else []
    if encoder:
        trainer = Trainer(runtime, settings.encoder, _progress)
        comparison = trainer.tune(database, part, given, seconds=seconds, author=opening.AUTHOR)
        return summaries.of_decision("the fine-tuned encoder", comparison)
    with database.read() as transaction:
        suggested = [with_quotas(live_recipes(transaction).articles, quotas)] if quotas else []
    result = search.tune(
        database,
        runtime,
        part,
        given,
        seconds=seconds,
        rounds=rounds,
        author=opening.AUTHOR,
        suggested=suggested,
        progress=_progress,
    )
    return summaries.of_search(result)


def _manage(*, status: bool, accept: bool, dismiss: bool, undo: bool, reset: bool) -> str:
    from bot.answering.resources import open_runtime
    from bot.quality.tuning import adoption, summaries

    settings = opening.settings()
    database = opening.database(settings)
    if accept:
        _accept(database)
    elif dismiss:
        _dismiss(database)
    elif undo:
        adoption.undo(database, author=opening.AUTHOR)
    elif reset:
        adoption.reset(database, author=opening.AUTHOR)
    summary = summaries.of_state if status else summaries.of_settings
    with database.read() as transaction:
        return summary(transaction, open_runtime(settings))


def _accept(database: "Database") -> None:
    from bot.quality.tuning.adoption import accept, advice

    with database.read() as transaction:
        parts = [one.part for one in advice(transaction) if one.proposal]
    if not parts:
        raise LoketError("The monitor has left nothing to accept.")
    for part in parts:
        accept(database, part, author=opening.AUTHOR)


def _dismiss(database: "Database") -> None:
    from bot.quality.tuning.adoption import advice, dismiss

    with database.read() as transaction:
        parts = [one.part for one in advice(transaction)]
    if not parts:
        raise LoketError("The monitor has left nothing to dismiss.")
    for part in parts:
        dismiss(database, part)
