from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from bot.quality.review.grading import Judgement, record_grade
from knowledge_base.chats import sampling
from knowledge_base.chats.counts import Slots, catch_up, counts
from knowledge_base.chats.grades import Verdict, drop_test, find_grade, grades, regression_set
from knowledge_base.chats.retention import erase_student, expire_text
from knowledge_base.chats.sampling import next_to_grade, population, sample_of
from knowledge_base.content.editing import editing
from knowledge_base.content.shelves import ENTRIES
from knowledge_base.formats.labelled import Labelled
from knowledge_base.records import Entry, Status
from tests.support.chats import log

START = datetime(2026, 3, 2, tzinfo=UTC)
WEEK = timedelta(weeks=1)
FIRST, SECOND = Slots.between(START, START + WEEK), Slots.between(START + WEEK, START + 2 * WEEK)
BOTH = Slots(FIRST.first, SECOND.end)
NO_ANSWER = Judgement(Verdict.NO_ANSWER)


def two_weeks(database, each=40, seed=0):
    with database.write() as transaction:
        ids = [[log(transaction, at=START + week * WEEK, student=f"w{week}") for _ in range(each)] for week in (0, 1)]
    catch_up(database, Random(seed).random)
    return ids


def grade(transaction, slots, count):
    for _ in range(count):
        assert record_grade(transaction, next_to_grade(transaction, slots).exchange, NO_ANSWER, frame=slots, grader="x")


@pytest.mark.parametrize("few", [1, 2000], ids=["walking the lots", "sorting the period"])
def test_sample_is_the_lowest_lots_however_unevenly_its_weeks_were_graded(database, monkeypatch, few):
    monkeypatch.setattr(sampling, "_FEW", few)
    two_weeks(database)
    with database.write() as transaction:
        grade(transaction, FIRST, 30)
        grade(transaction, SECOND, 5)
        by_lot = [row.exchange for row in transaction.execute(counts.select().order_by(counts.c.lot))]
        sample = sample_of(transaction, BOTH)
        taken = {one.exchange for one in sample.grades}
        assert taken == set(by_lot[: len(taken)])
        assert (len(taken) + sample.surplus, population(transaction, sample)) == (35, 80)
        assert 5 <= len(taken) < 20
        assert len(sample_of(transaction, FIRST).grades) == 30


def test_a_deeply_graded_week_weighs_no_more_than_its_share(database):
    first, _ = two_weeks(database, each=20)
    from_first = taken = 0
    with database.write() as transaction:
        for seed in range(25):
            random = Random(seed)
            transaction.execute(grades.delete())
            for id in range(1, 41):
                transaction.execute(counts.update().where(counts.c.exchange == id).values(lot=random.random()))
            grade(transaction, FIRST, 16)
            grade(transaction, BOTH, 4)
            sample = sample_of(transaction, BOTH).grades
            from_first, taken = from_first + sum(one.exchange in first for one in sample), taken + len(sample)
    assert from_first / taken == pytest.approx(0.5, abs=0.1)  # pooling every grade would give 0.8


def test_sample_speaks_only_for_what_it_was_drawn_from(database):
    two_weeks(database)
    with database.write() as transaction:
        grade(transaction, FIRST, 10)
        for _ in range(40):
            log(transaction, at=START)
    catch_up(database)
    with database.read() as transaction:
        sample = sample_of(transaction, BOTH)
        assert (len(sample.grades), sample.frames, population(transaction, sample)) == (10, [FIRST], 40)


def test_a_week_that_expired_half_graded_still_limits_the_sample(database):
    two_weeks(database)
    with database.write() as transaction:
        grade(transaction, FIRST, 4)
        expire_text(transaction, START + WEEK)
        grade(transaction, SECOND, 40)
        assert next_to_grade(transaction, BOTH) is None
        assert 4 <= len(sample_of(transaction, BOTH).grades) < 20


def test_only_questions_are_drawn(database):
    with database.write() as transaction:
        log(transaction, outcome="answer", reason="chosen", at=START)
        log(transaction, "", reason="out_of_date", at=START)
        log(transaction, outcome="answer", reason="courtesy", at=START)
        log(transaction, outcome="paused", at=START)
    catch_up(database)
    with database.write() as transaction:
        assert next_to_grade(transaction, BOTH) is None
        assert not record_grade(transaction, 1, NO_ANSWER, frame=BOTH, grader="x")


def graded(database, *cases):
    """Each case is a question, its judgement, and perhaps the reason for its reply."""
    with database.write() as transaction:
        ids = [log(transaction, text, at=START, reason=next(iter(rest), None)) for text, _, *rest in cases]
    catch_up(database)
    with database.write() as transaction:
        for id, (_, judgement, *_) in zip(ids, cases, strict=True):
            assert record_grade(transaction, id, judgement, frame=BOTH, grader="x")
    return ids


def put(database, **fields):
    with editing(database, author="x", summary="x") as edit:
        edit.put(ENTRIES, [Entry(**{"id": "ukt", "phrasings": ("Berapa UKT?",), "answer": "Rp1", **fields})])


def replayed(database):
    with database.read() as transaction:
        return regression_set(transaction, date(2027, 1, 4))


def test_regression_set_leaves_out_what_would_test_nothing(database):
    put(database)
    fee = Judgement(Verdict.ENTRY, "ukt")
    graded(
        database,
        ("Halo kak, NIM 20231234567, bayar kuliah brp?", fee),
        ("resep rendang", fee),
        ("Resep rendang!", NO_ANSWER),
        ("kalau S2?", fee, "follow_up"),
        ("ukt si Budi", Judgement(Verdict.ENTRY, "ukt", as_test=False)),
        ("hmm", Judgement(Verdict.SKIPPED)),
    )
    assert replayed(database) == [Labelled("bayar kuliah brp?", "ukt"), Labelled("Resep rendang", None)]
    put(database, phrasings=("Berapa UKT?", "Bayar kuliah brp"))
    assert replayed(database) == [Labelled("Resep rendang", None)]
    put(database, status=Status.RETIRED)
    assert replayed(database) == [Labelled("Resep rendang", None)]


def test_grades_counts_and_tests_outlast_erasure_and_name_nobody(database):
    kept, private = graded(
        database, ("resep rendang", NO_ANSWER), ("rahasia", Judgement(Verdict.NO_ANSWER, None, False))
    )
    with database.write() as transaction:
        log(transaction, "belum dinilai", at=START)
    catch_up(database)
    with database.write() as transaction:
        erase_student(transaction, "s")
        sample = sample_of(transaction, BOTH)
        assert [(one.exchange, one.question) for one in sample.grades] == [(kept, "resep rendang"), (private, "")]
        rows = transaction.execute(counts.select()).all()
        assert len(rows) == 3
        assert not {"s", "rahasia", "belum dinilai"} & {value for row in rows for value in row}
        drop_test(transaction, kept)
        assert regression_set(transaction, date(2027, 1, 4)) == []
        assert find_grade(transaction, kept).verdict is Verdict.NO_ANSWER


def test_renaming_a_category_makes_no_old_prediction_wrong(database):
    put(database, category="Biaya")
    put(database, category="Keuangan")
    (id,) = graded(database, ("ukt brp", Judgement(Verdict.ENTRY, "ukt")))
    with database.read() as transaction:
        assert find_grade(transaction, id).category == "Biaya"


def test_each_exchange_is_counted_once_by_racing_processes_even_if_it_committed_late(database, monkeypatch):
    monkeypatch.setattr("knowledge_base.chats.counts._BATCH", 7)
    with database.write() as transaction:
        ids = [log(transaction) for _ in range(60)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(catch_up, [database] * 3))
    with database.write() as transaction:
        assert transaction.execute(counts.delete().where(counts.c.exchange == ids[5])).rowcount
    catch_up(database)
    with database.read() as transaction:
        assert sorted(row.exchange for row in transaction.execute(counts.select())) == ids
