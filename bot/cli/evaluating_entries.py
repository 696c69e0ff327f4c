"""`loket eval` on labelled questions, graded chats or the base's own phrasings."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
from tqdm import tqdm

from bot.answering.building import Builder
from bot.answering.resources import open_runtime
from bot.cli import opening
from bot.quality.evaluation.scorecard import Scorecard, Share
from bot.quality.evaluation.trials import Trial, cross_validate, try_questions
from bot.quality.review.grading import graded_questions
from bot.settings import Method
from knowledge_base.content.snapshot import Snapshot, take_snapshot
from knowledge_base.formats.files import File
from knowledge_base.formats.labelled import read_labelled
from knowledge_base.formats.notices import printable

_MEANINGS = {
    "classification_accuracy": "answerable questions whose category the RVM finds",
    "answer_accuracy": "answerable questions whose best entry is right",
    "precision": "direct answers that are right",
    "coverage": "answerable questions that get the right answer directly",
    "reach": "the same, or among the choices",
}


def evaluate_entries(file: Path | None, methods: Sequence[str], *, graded: bool, show: int, as_json: bool) -> None:
    questions = read_labelled(File.read(file)) if file else None
    settings = opening.settings()
    database = opening.database(settings)
    snapshot, runtime = take_snapshot(database), open_runtime(settings)
    if graded:
        questions = graded_questions(database, snapshot)
    cards = {}
    for method in dict.fromkeys(map(Method, methods or [settings.method])):
        builder = Builder(runtime, method)
        trials = try_questions(builder.cascade(snapshot), questions) if questions else cross_validate(builder, snapshot)
        cards[method] = Scorecard.of(list(tqdm(trials, method, unit=" questions", leave=False, disable=None)))
    if as_json:
        click.echo("\n".join(_as_json(method, card) for method, card in cards.items()))
        return
    _print(cards, show)
    if not questions:
        _print_limits_of_cross_validation(snapshot)


def _print(cards: Mapping[Method, Scorecard], show: int) -> None:
    click.echo(f"{'':24}" + "".join(f"{method:>22}" for method in cards))
    for figure, meaning in _MEANINGS.items():
        shares = "".join(f"{_written(card.figures[figure]):>22}" for card in cards.values())
        click.echo(f"{figure.replace('_', ' '):24}{shares}  {meaning}")
    for method, card in cards.items():
        if confused := card.confused[:show]:
            click.echo(f"\nEntries most confused with each other ({method}):")
            click.echo("\n".join(f"{count:5}  {' and '.join(pair)}" for pair, count in confused))
        if failures := card.failures[:show]:
            click.echo(f"\nFailures ({method}), {len(card.failures)} in all, wrong answers first:")
            click.echo("\n".join(map(_failure, failures)))


def _print_limits_of_cross_validation(snapshot: Snapshot) -> None:
    click.echo("\nEvery held-out phrasing has an answer, so precision on students' questions will be lower.")
    if lone := sum(len(entry.phrasings) == 1 for entry in snapshot.entries):
        click.echo(f"{lone} of the {len(snapshot.entries)} entries have one phrasing, and so were not tested.")
    click.echo("`loket eval --graded` replays students' questions that staff have graded.")


def _written(share: Share) -> str:
    return "-" if share.percent is None else f"{share.percent}% ({share.hits}/{share.of})"


def _failure(trial: Trial) -> str:
    reply = trial.reply
    given = f"{reply.outcome}, {reply.articles[0] if reply.articles else reply.id} at {reply.confidence:.2f}"
    return f"  {printable(trial.question)}\n      wanted {trial.expected or 'no answer'}; {given}"


def _as_json(method: Method, card: Scorecard) -> str:
    figures = {name: share.percent for name, share in card.figures.items()}
    confused = [{"entries": pair, "count": count} for pair, count in card.confused]
    failures = [{"question": one.question, "expected": one.expected, **one.reply.as_json()} for one in card.failures]
    return json.dumps({"method": method, **figures, "confused": confused, "failures": failures})
