import math
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.announcing.rushes import MOST_AT_ONCE, UNLIKELY, look_for_rushes, open_rushes
from bot.office.clock import now
from bot.tickets import linking
from bot.tickets.group import StaffGroup
from knowledge_base.chats import feedback
from knowledge_base.chats.retention import erase_student
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.markup import plain_text
from nlu.announcing.surprise import PRIOR_MISSED, PRIOR_OTHERS, chance_of_run
from tests.support.announcements import OUTAGE, announce
from tests.support.chats import ask, log

GROUP = Address("telegram", "-100")


@pytest.fixture
def look(live_base, database):
    """Looks for rushes, and gives those that are open and all that the staff group has been told."""
    with database.write() as transaction:
        linking.link(transaction, StaffGroup(GROUP, "Petugas"))

    def look(later=timedelta(0)):
        look_for_rushes(database, live_base.coverage, now() + later)
        with database.read() as transaction:
            told = [plain_text(one.message.spans) for one in outbox.waiting_for(transaction, GROUP)]
            return open_rushes(transaction, now() + later), [text for text in told if text.startswith("Lonjakan")]

    return look


def test_rush_is_told_once_in_shared_words_and_goes_on_growing(look, database):
    ask(database, *OUTAGE[:4])
    assert look() == ([], [])
    ask(database, *OUTAGE[4:], "resep rendang")
    (rush,), (told,) = look()
    assert (rush.students, "6 mahasiswa" in told, "“portal”" in told) == (6, True, True)
    assert not any(word in told.lower() for word in ("budi", "wulandari", "0812", "lemot", "rendang"))
    assert not any(word in " ".join(rush.wordings) for word in ("Budi", "0812"))
    with database.write() as transaction:
        for number in range(12):
            log(transaction, "portal masih error", student=str(number), at=now() + timedelta(hours=3))
    (rush,), told = look(timedelta(hours=3))
    assert (rush.students, len(told)) == (18, 1)
    assert look(timedelta(hours=16))[0] == []


@pytest.mark.parametrize(
    "fields",
    [{"student": "one"}, {"outcome": "answer"}, {"outcome": "paused"}, {"reason": "out_of_scope"}, {"hours_apart": 1}],
    ids=str,
)
def test_what_is_no_rush(look, database, fields):
    fields = dict(fields)
    apart = timedelta(hours=fields.pop("hours_apart", 0))
    with database.write() as transaction:
        for number, text in enumerate(OUTAGE):
            log(transaction, text, **{"student": str(number), "at": now() - number * apart, **fields})
    assert look() == ([], [])


def test_answers_that_students_turn_down_count_as_missed(look, database):
    with database.write() as transaction:
        for text in OUTAGE:
            feedback.record_vote(transaction, log(transaction, text, "answer", student=text), helpful=False)
    assert len(look()[0]) == 1


def test_words_of_grammar_are_no_subject(look, database):
    ask(database, *(f"{subject} masih belum ada" for subject in ("lift", "kantin", "parkir", "wifi", "asrama", "toga")))
    assert look() == ([], [])


def test_what_is_missed_every_day_is_no_rush(look, database):
    with database.write() as transaction:
        for number in range(60):
            at = now() - timedelta(hours=2 + number)
            log(transaction, OUTAGE[number % 6], student=str(number), at=at)
            log(transaction, "kapan wisuda", "answer", student=str(number), at=at)
    ask(database, *OUTAGE)
    assert look() == ([], [])


def test_staff_are_told_of_only_a_few_rushes_at_once(look, database):
    for subject in ("lift", "kantin", "parkir", "wifi", "asrama"):
        ask(database, *[subject] * 10)
        look()
    assert len(look()[1]) == MOST_AT_ONCE


def test_related_announcement_settles_a_rush_and_another_does_not(look, live_base, database):
    ask(database, *OUTAGE)
    look()
    announce(live_base, "Wisuda diundur ke April.")
    assert len(look()[0]) == 1
    announce(live_base, "Portal sedang gangguan.")
    rushes, told = look()
    assert (rushes, len(told)) == ([], 1)


def test_erased_question_leaves_its_rush(look, database):
    ask(database, *OUTAGE)
    look()
    with database.write() as transaction:
        erase_student(transaction, f"{OUTAGE[0]}-0")
    assert OUTAGE[0] not in look()[0][0].wordings


def test_rush_stands_out_in_a_new_offices_first_hour(look, database):
    ask(database, *("lift", "kantin", "parkir", "wifi", "asrama") * 4, *OUTAGE)
    assert [one.students for one in look()[0]] == [6]


@given(st.sets(st.integers(0, 200), min_size=5), st.integers(0, 100), st.integers(0, 1000))
def test_run_is_likelier_the_more_was_missed_before_and_the_longer_ago_it_began(places, before, others):
    def chance(before, since):
        places_now = sorted(place + since for place in places)
        return chance_of_run(places_now, before, 302 + others + since, shortest=5)

    assert 0 <= chance(before, 0) <= min(chance(before + 1, 0), chance(before, 1)) + 1e-9 <= 1 + 1e-9


@pytest.mark.parametrize(("one_in", "is_rush"), [(10, False), (3, True)])
def test_in_a_busy_office_a_share_that_merely_doubles_is_no_rush(one_in, is_rush):
    chance = chance_of_run(range(0, 600, one_in), missed_before=250, asked=5600, shortest=5)  # one in 20 before
    assert (chance < UNLIKELY) == is_rush


def test_chance_of_a_run_with_nothing_before_it_is_the_product_of_its_draws():
    draws = [(PRIOR_MISSED + drawn) / (PRIOR_MISSED + PRIOR_OTHERS + drawn) for drawn in range(5)]
    assert chance_of_run(range(5), 0, 5, shortest=5) == pytest.approx(math.prod(draws), rel=1e-3)
