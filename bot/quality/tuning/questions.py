"""Where an exam's questions come from: a file, graded chats or the base's own phrasings."""

from collections.abc import Sequence
from pathlib import Path

from bot.answering.recipes import Part
from bot.quality.evaluation.trials import graded_questions
from bot.quality.tuning.exams import LEAST_ANSWERABLE, Exam, KnownQuestion, Source, set_exam
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.errors import LoketError
from knowledge_base.formats.beir import check_judged_articles, read_judged
from knowledge_base.formats.files import File
from knowledge_base.formats.labelled import read_labelled
from knowledge_base.storage.database import Database


class TooLittle(Exception):
    """Of data or of time to tell better settings from luck. Its text says what would help."""


def read_questions(database: Database, part: Part, path: Path) -> list[KnownQuestion]:
    """For articles, a folder in the BEIR layout. For entries, a table of labelled questions."""
    snapshot = take_snapshot(database)
    if part is Part.ARTICLES:
        queries = read_judged(path)
        check_judged_articles(queries, snapshot.articles)
        return [KnownQuestion(query.text, query.relevant) for query in queries]
    labelled, ids = read_labelled(File.read(path)), {entry.id for entry in snapshot.entries}
    if stray := next((one for one in labelled if one.entry and one.entry not in ids), None):
        raise LoketError(f'"{stray.question}" is labelled {stray.entry}, and no entry has that id.')
    return list(map(KnownQuestion.of, labelled))


def choose_exam(database: Database, part: Part, given: Sequence[KnownQuestion] = ()) -> Exam:
    """The questions given, or else graded chats if there are enough, or else the base's own phrasings."""
    snapshot = take_snapshot(database)
    if given:
        return set_exam(part, Source.FILE, snapshot, given)
    exam = set_exam(part, Source.GRADES, snapshot, list(map(KnownQuestion.of, graded_questions(database))))
    return exam if exam.answerable_in_a_half >= LEAST_ANSWERABLE else set_exam(part, Source.PHRASINGS, snapshot)


def require_enough(answerable: int, source: Source) -> None:
    if answerable < LEAST_ANSWERABLE:
        raise TooLittle(
            f"Too little data: the {source} leave {answerable} answerable questions for a test that needs "
            f"{LEAST_ANSWERABLE}. Add phrasings, grade more chats, or give more labelled questions."
        )
