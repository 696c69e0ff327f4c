from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.quality.review.grading import Judgement, record_grade
from knowledge_base.chats import sampling
from knowledge_base.chats.counts import Slots, catch_up
from knowledge_base.chats.grades import Verdict, drop_test, find_grade, regression_set
from knowledge_base.chats.retention import erase_student, expire_text
from knowledge_base.chats.sampling import next_to_grade, population, sample_of
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.labelled import Labelled
from knowledge_base.records import Entry, Status
from knowledge_base.storage.tables import counts, exchanges, grades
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


def drawn_from(transaction, sample):
    """The questions that the sample claims to speak for, the lowest lot first."""
    rows = transaction.execute(counts.select().where(counts.c.exchange <= sample.last_exchange).order_by(counts.c.lot))
    return [row.exchange for row in rows if any(row.slot in slots for slots in sample.stretches)]


@pytest.mark.parametrize("few", [1, 2000], ids=["walking the lots", "sorting the period"])
def test_a_deeply_graded_week_speaks_for_itself_until_the_rest_has_caught_up(database, monkeypatch, few):
    monkeypatch.setattr(sampling, "_FEW", few)
    two_weeks(database)
    with database.write() as transaction:
        grade(transaction, FIRST, 26)
        grade(transaction, BOTH, 1)
        sample = sample_of(transaction, BOTH)
        assert (len(sample.grades), sample.surplus, sample.stretches) == (26, 1, [FIRST])
        assert population(transaction, sample) == 40
        grade(transaction, BOTH, 19)
        sample = sample_of(transaction, BOTH)
        assert (sample.stretches, population(transaction, sample)) == ([BOTH], 80)
        assert {one.exchange for one in sample.grades} == set(drawn_from(transaction, sample)[: len(sample.grades)])


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 2**32).map(Random))
def test_one_more_grade_never_shrinks_the_sample_which_is_always_the_lowest_lots(database, random):
    """Questions keep coming, while graders choose periods, skip, and work past a question that a colleague holds."""
    with database.write() as transaction:
        for table in (grades, counts, exchanges):
            transaction.execute(table.delete())
    size = 0
    for day in range(1, 15, 3):
        with database.write() as transaction:
            for hour in sorted(random.sample(range(72), 8)):
                log(transaction, at=START + timedelta(day - 1, hours=hour))
        catch_up(database, random.random)
        with database.write() as transaction:
            for _ in range(4):
                first = random.randrange(day + 2)
                frame = Slots.between(START + timedelta(first), START + timedelta(random.randint(first + 1, day + 2)))
                held = next_to_grade(transaction, frame) if random.random() < 0.2 else None
                if drawn := next_to_grade(transaction, frame, besides=[held.exchange] if held else []):
                    judgement = Judgement(Verdict.SKIPPED) if random.random() < 0.2 else NO_ANSWER
                    record_grade(transaction, drawn.exchange, judgement, frame=frame, grader="x")
                sample = sample_of(transaction, BOTH)
                before, size = size, sum(one.verdict is not Verdict.SKIPPED for one in sample.grades)
                assert size >= before
                lowest = drawn_from(transaction, sample)[: len(sample.grades)]
                assert {one.exchange for one in sample.grades} == set(lowest)


def test_questions_that_came_later_join_the_sample_without_cutting_it(database):
    two_weeks(database)
    with database.write() as transaction:
        grade(transaction, FIRST, 10)
        for _ in range(40):
            log(transaction, at=START)
    catch_up(database, Random(1).random)
    with database.write() as transaction:
        grade(transaction, FIRST, 1)
        sample = sample_of(transaction, BOTH)
        assert (len(sample.grades), sample.stretches, population(transaction, sample)) == (10, [FIRST], 40)
        grade(transaction, FIRST, 20)
        assert population(transaction, sample_of(transaction, BOTH)) == 80


def test_a_week_that_expired_half_graded_is_not_spoken_for(database):
    two_weeks(database)
    with database.write() as transaction:
        grade(transaction, FIRST, 4)
        expire_text(transaction, START + WEEK)
        grade(transaction, SECOND, 40)
        assert next_to_grade(transaction, BOTH) is None
        sample = sample_of(transaction, BOTH)
        assert (len(sample.grades), sample.stretches, sample.surplus) == (40, [SECOND], 4)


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
        question = log(transaction, at=START)
    catch_up(database)
    with database.write() as transaction:
        assert record_grade(transaction, question, NO_ANSWER, frame=BOTH, grader="x")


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
