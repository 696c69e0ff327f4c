"""Where tuning's questions come from: a file, graded chats or the base's own phrasings."""

from collections.abc import Sequence
from pathlib import Path

from bot.answering.recipes import Part
from bot.quality.evaluation.trials import graded_questions
from bot.quality.tuning.question_sets import (
    LEAST_ANSWERABLE,
    KnownQuestion,
    QuestionSet,
    QuestionSource,
    make_question_set,
)
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.errors import LoketError
from knowledge_base.formats.beir import check_judged_articles, read_judged
from knowledge_base.formats.files import File
from knowledge_base.formats.labelled import read_labelled
from knowledge_base.storage.database import Database


class TooLittle(Exception):
    """Raised when there is too little data or time to tell better settings from luck. Its text says what would help."""


def read_questions(database: Database, part: Part, path: Path) -> list[KnownQuestion]:
    """Reads a folder in the BEIR layout for articles, or a table of labelled questions for entries."""
    snapshot = take_snapshot(database)
    if part is Part.ARTICLES:
        queries = read_judged(path)
        check_judged_articles(queries, snapshot.articles)
        return [KnownQuestion(query.text, query.relevant) for query in queries]
    labelled, ids = read_labelled(File.read(path)), {entry.id for entry in snapshot.entries}
    if stray := next((one for one in labelled if one.entry and one.entry not in ids), None):
        raise LoketError(f'"{stray.question}" is labelled {stray.entry}, and no entry has that id.')
    return list(map(KnownQuestion.of, labelled))


def choose_questions(database: Database, part: Part, given: Sequence[KnownQuestion] = ()) -> QuestionSet:
    """Takes the questions given, or else graded chats if there are enough, or else the base's own phrasings."""
    snapshot = take_snapshot(database)
    if given:
        return make_question_set(part, QuestionSource.FILE, snapshot, given)
    graded = list(map(KnownQuestion.of, graded_questions(database)))
    question_set = make_question_set(part, QuestionSource.GRADES, snapshot, graded)
    if question_set.answerable_in_a_half >= LEAST_ANSWERABLE:
        return question_set
    return make_question_set(part, QuestionSource.PHRASINGS, snapshot)


def require_enough(answerable: int, source: QuestionSource) -> None:
    """Raises `TooLittle` if there are too few answerable questions to tell a gain from luck."""
    if answerable < LEAST_ANSWERABLE:
        raise TooLittle(
            f"Too little data: the {source} leave {answerable} answerable questions for a test that needs "
            f"{LEAST_ANSWERABLE}. Add phrasings, grade more chats, or give more labelled questions."
        )
