from datetime import UTC, datetime

from bot.answering.recipes import Part
from bot.quality.tuning.question_sets import KnownQuestion, QuestionSource, make_question_set
from bot.quality.tuning.question_sources import choose_questions
from knowledge_base.chats.grades import Grade, Verdict, put_grade


def test_a_fold_holds_neither_its_questions_nor_the_entries_of_its_unanswerable_ones(sample):
    question_set = make_question_set(Part.ENTRIES, QuestionSource.PHRASINGS, sample)
    owners = {text: entry.id for entry in sample.entries for text in entry.phrasings}
    for fold in question_set.folds:
        stored = {text for entry in fold.snapshot.entries for text in entry.phrasings}
        ids = {entry.id for entry in fold.snapshot.entries if entry.phrasings}
        assert stored.isdisjoint(question.text for question in fold.questions)
        assert all(question.right == {owners[question.text]} & ids for question in fold.questions)
    assert 0.15 < sum(not question.right for question in question_set.questions) / len(question_set.questions) < 0.4


def test_a_question_stays_on_its_side_however_it_is_typed():
    sides = [KnownQuestion(f"biaya {number}", frozenset()).is_held_out for number in range(200)]
    assert sides == [KnownQuestion(f" Biaya  {number}?", frozenset("a")).is_held_out for number in range(200)]
    assert 70 < sum(sides) < 130


def test_answers_are_withheld_where_every_labelled_question_has_one(sample):
    known = [KnownQuestion(f"tanya {entry.id}", frozenset([entry.id])) for entry in sample.entries]
    (fold,) = make_question_set(Part.ENTRIES, QuestionSource.FILE, sample, known).folds
    withheld = {entry.id for entry in sample.entries} - {entry.id for entry in fold.snapshot.entries}
    assert withheld and withheld <= {one.text.removeprefix("tanya ") for one in fold.questions if not one.right}


def test_repeats_stored_phrasings_and_questions_whose_entry_is_gone_test_nothing(sample):
    entry = sample.entries[0]
    stray = KnownQuestion("resep rendang", frozenset())
    known = [
        stray,
        stray,
        KnownQuestion(entry.first_phrasing.upper(), frozenset([entry.id])),
        KnownQuestion("x", frozenset(["gone"])),
    ]
    assert make_question_set(Part.ENTRIES, QuestionSource.FILE, sample, known).questions == [stray]


def test_graded_chats_take_the_place_of_phrasings_once_there_are_enough(base, campus):
    assert choose_questions(base, Part.ENTRIES).source is QuestionSource.PHRASINGS
    frame = dict.fromkeys(["slot", "lot", "frame_first", "frame_end", "frame_last_exchange"], 0)
    common = {"at": datetime.now(UTC), "grader": "test", "outcome": "unknown", **frame}
    with base.write() as transaction:
        for number, one in enumerate(campus.questions):
            judged = {"verdict": Verdict.ENTRY if one.id else Verdict.NO_ANSWER, "entry": one.id or None}
            put_grade(transaction, Grade(exchange=number, question=one.text, **judged, **common))
    assert choose_questions(base, Part.ENTRIES).source is QuestionSource.GRADES
