"""Runs `loket eval` on labelled questions, graded chats or the base's own phrasings."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
from tqdm import tqdm

from bot.answering.building import Builder
from bot.answering.resources import open_runtime
from bot.cli import opening
from bot.quality.evaluation import figures
from bot.quality.evaluation.trials import (
    Trial,
    confused_entries,
    cross_validate,
    failures,
    graded_questions,
    try_questions,
)
from bot.settings import MatchingMethod
from knowledge_base.cleaning import printable_line
from knowledge_base.content.snapshot import Snapshot, take_snapshot
from knowledge_base.errors import LoketError
from knowledge_base.formats.files import File
from knowledge_base.formats.labelled import read_labelled

# Each figure under the name that is printed, with what it counts.
_FIGURES = {
    "classification_accuracy": (figures.CLASSIFICATION_ACCURACY, "answerable questions whose category the RVM finds"),
    "answer_accuracy": (figures.ANSWER_ACCURACY_OF_ANSWERABLE, "answerable questions whose best entry is right"),
    "precision": (figures.PRECISION, "direct answers that are right"),
    "coverage": (figures.COVERAGE, "answerable questions that get the right answer directly"),
    "reach": (figures.REACH, "the same, or among the choices"),
}


def evaluate_entries(file: Path | None, methods: Sequence[str], *, graded: bool, show: int, as_json: bool) -> None:
    """Prints each method's figures, most confused entries and failures."""
    questions = read_labelled(File.read(file)) if file else None
    settings = opening.settings()
    database = opening.database(settings)
    snapshot, runtime = take_snapshot(database), open_runtime(settings)
    if graded and not (questions := graded_questions(database)):
        raise LoketError("There is nothing to replay: no question is graded and not yet a phrasing. See /admin/nilai.")
    runs = {}
    for method in dict.fromkeys(map(MatchingMethod, methods or [settings.method])):
        builder = Builder(runtime, method)
        trials = try_questions(builder.cascade(snapshot), questions) if questions else cross_validate(builder, snapshot)
        runs[method] = list(tqdm(trials, method, unit=" questions", leave=False, disable=None))
    if as_json:
        click.echo("\n".join(_as_json(method, run) for method, run in runs.items()))
        return
    _print(runs, show)
    if not questions:
        _print_limits_of_cross_validation(snapshot)


def _print(runs: Mapping[MatchingMethod, Sequence[Trial]], show: int) -> None:
    click.echo(f"{'':24}" + "".join(f"{method:>22}" for method in runs))
    for name, (figure, meaning) in _FIGURES.items():
        shares = "".join(f"{_written(figure.of(one.result for one in run)):>22}" for run in runs.values())
        click.echo(f"{name.replace('_', ' '):24}{shares}  {meaning}")
    for method, run in runs.items():
        if confused := confused_entries(run)[:show]:
            click.echo(f"\nEntries most confused with each other ({method}):")
            click.echo("\n".join(f"{count:5}  {' and '.join(pair)}" for pair, count in confused))
        if (failed := failures(run))[:show]:
            click.echo(f"\nFailures ({method}), {len(failed)} in all, wrong answers first:")
            click.echo("\n".join(map(_failure, failed[:show])))


def _print_limits_of_cross_validation(snapshot: Snapshot) -> None:
    click.echo("\nEvery held-out phrasing has an answer, so precision on students' questions will be lower.")
    if lone := sum(len(entry.phrasings) == 1 for entry in snapshot.entries):
        click.echo(f"{lone} of the {len(snapshot.entries)} entries have one phrasing, and so were not tested.")
    click.echo("`loket eval --graded` replays students' questions that staff have graded.")


def _written(share: figures.Share) -> str:
    return "-" if share.percent is None else f"{share.percent}% ({share.hits}/{share.of})"


def _failure(trial: Trial) -> str:
    reply = trial.reply
    given = f"{reply.outcome}, {reply.articles[0] if reply.articles else reply.id} at {reply.confidence:.2f}"
    return f"  {printable_line(trial.question)}\n      wanted {trial.expected or 'no answer'}; {given}"


def _as_json(method: MatchingMethod, run: Sequence[Trial]) -> str:
    shares = {name: figure.of(one.result for one in run).percent for name, (figure, _) in _FIGURES.items()}
    confused = [{"entries": pair, "count": count} for pair, count in confused_entries(run)]
    failed = [{"question": one.question, "expected": one.expected, **one.reply.as_json()} for one in failures(run)]
    return json.dumps({"method": method, **shares, "confused": confused, "failures": failed})
