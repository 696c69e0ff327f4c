from datetime import timedelta

import pytest

from bot.office.clock import now
from bot.server.upkeep import expire, review_tickets
from bot.tickets import staff_side
from bot.tickets.group import new_link_code, spend_link_code
from bot.tickets.proposing import propose
from bot.tickets.staff_side import Staff
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.chats.chat_log import Exchange, find_exchange, log_exchange
from knowledge_base.chats.feedback import feedback_on, record_vote
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import approve, waiting_proposals

BUDI = Staff("account:1", "Budi")


@pytest.fixture
def transaction(database):
    with database.write() as opened:
        yield opened


def opened(transaction, text="ijazah saya hilang", student="a"):
    ask_staff(transaction, Asker(student, Address("telegram", "5"), "Sari"), Content(text))
    return threads.open_ticket_of(transaction, student).id


def test_disabled_accounts_tickets_can_be_claimed_again(transaction):
    id, citra = opened(transaction), Staff("account:2", "Citra")
    staff_side.claim(transaction, id, BUDI)
    assert staff_side.claim(transaction, id, citra).owner_name == "Budi"
    threads.free_tickets(transaction, BUDI.key)
    assert staff_side.claim(transaction, id, citra).owner_name == "Citra"


def test_draft_keeps_the_offices_contacts_and_not_the_students(transaction):
    id = opened(transaction, "Halo kak, ijazah hilang, wa +62 812-3456-7890")
    reply = Content("NIM 10119001 kami telepon di 081234567890. Surel: baak@example.org")
    (note,) = staff_side.answer(transaction, [id], BUDI, reply)
    assert propose(transaction, id, note.id, BUDI)
    (draft,) = waiting_proposals(transaction)
    assert draft.question == "ijazah hilang"
    assert draft.answer == "NIM [nomor] kami telepon di [telepon]. Surel: baak@example.org"


def test_closing_keeps_the_offices_phone_and_bank_account_for_a_draft(transaction):
    id, reply = opened(transaction), "Hubungi 0811-2233-4455, lalu transfer ke rekening BNI 0123456789."
    (note,) = staff_side.answer(transaction, [id], BUDI, Content(reply), close=True)
    assert propose(transaction, id, note.id, BUDI)
    assert (waiting_proposals(transaction)[0].answer, threads.notes_of(transaction, id)[-1].text) == (reply, reply)


def test_each_draft_of_a_ticket_has_the_question_that_its_reply_answers(database, loket):
    with database.write() as transaction:
        id = opened(transaction)
        for follow_ups, reply in [((), "Lapor ke BAAK"), (("makasih", "syarat legalisir transkrip?"), "Bawa aslinya")]:
            for text in follow_ups:
                opened(transaction, text)
            (note,) = staff_side.answer(transaction, [id], BUDI, Content(reply))
            propose(transaction, id, note.id, BUDI), propose(transaction, id, note.id, BUDI)
        drafts = [(one.question, one.answer) for one in waiting_proposals(transaction)]
    assert drafts == [("ijazah saya hilang", "Lapor ke BAAK"), ("syarat legalisir transkrip?", "Bawa aslinya")]
    assert (loket("drafts", "reject", id).exit_code, loket("drafts", "approve", id).exit_code) == (0, 0)
    with database.read() as transaction:
        assert [entry.answer for entry in ENTRIES.all(transaction)] == ["Bawa aslinya"]


def test_draft_with_a_name_is_approved_only_in_the_editors_words(database, loket):
    with database.write() as transaction:
        id = opened(transaction)
        staff_side.answer(transaction, [id], BUDI, Content("Temui Ibu Ratna Dewi di BAAK."))
        propose(transaction, id, None, BUDI)
    assert "Ratna Dewi" in loket("drafts", "approve", id).stderr
    assert loket("drafts", "approve", id, "--answer", "Datang ke BAAK.").exit_code == 0


def test_answered_ticket_closes_after_silence_and_a_waiting_one_does_not(transaction):
    answered, waiting = opened(transaction), opened(transaction, student="b")
    staff_side.answer(transaction, [answered], BUDI, Content("Lapor ke BAAK"))
    review_tickets(transaction, now() + timedelta(days=4))
    assert [ticket.id for ticket in threads.open_tickets(transaction)] == [waiting]


def test_text_expires_and_counts_remain(transaction):
    exchange = Exchange(channel="web", student="a", question="resep rendang", reply="Maaf", outcome="unknown")
    id, ticket = log_exchange(transaction, exchange), opened(transaction)
    record_vote(transaction, id, helpful=False)
    staff_side.answer(transaction, [ticket], BUDI, Content("Lapor ke BAAK"))
    assert propose(transaction, ticket, None, BUDI, entry="ijazah")
    for days, question in [(89, "resep rendang"), (91, "")]:
        review_tickets(transaction, now() + timedelta(days))
        expire(transaction, now() + timedelta(days))
        assert find_exchange(transaction, id).question == question
    assert (find_exchange(transaction, id).outcome, feedback_on(transaction, [id])[id].helpful) == ("unknown", False)
    sealed = threads.find_ticket(transaction, ticket)
    assert (sealed.name, sealed.address, threads.notes_of(transaction, ticket)) == ("", "", [])
    assert (waiting_proposals(transaction), outbox.waiting(transaction)) == ([], 0)


def test_second_file_reaches_the_ticket_and_the_same_one_only_once(transaction):
    for file in ("ktm", "ktm", "slip"):
        ask_staff(transaction, Asker("a", Address("telegram", "5"), "Sari"), Content("", "photo", file))
    notes = threads.notes_of(transaction, threads.open_ticket_of(transaction, "a").id)
    assert [note.file_id for note in notes] == ["ktm", "slip"]


def test_approved_draft_never_takes_the_id_of_an_entry_that_was_removed(database):
    ids = []
    for _ in range(2):
        with editing(database, author="test", summary="test") as edit:
            ticket = opened(edit.transaction)
            (note,) = staff_side.answer(edit.transaction, [ticket], BUDI, Content("Lapor ke BAAK"))
            propose(edit.transaction, ticket, note.id, BUDI)
            ids.append(approve(edit, waiting_proposals(edit.transaction)[0]).id)
        with editing(database, author="test", summary="test") as edit:
            edit.remove(ENTRIES, ids)
    assert ids == ["tiket-1", "tiket-1-2"]


def test_draft_with_no_subject_is_approved_only_in_the_editors_words(database, loket):
    with database.write() as transaction:
        ticket = opened(transaction, "biayanya berapa?")
        (note,) = staff_side.answer(transaction, [ticket], BUDI, Content("Rp1"))
        propose(transaction, ticket, note.id, BUDI)
    assert "no subject" in loket("drafts", "approve", ticket).stderr
    assert loket("drafts", "approve", ticket, "--question", "Berapa biaya toga?").exit_code == 0


def test_shorter_retention_asks_before_it_erases(database, loket):
    old = Exchange(at=now() - timedelta(40), channel="web", student="a", question="tanya", reply="", outcome="unknown")
    with database.write() as transaction:
        log_exchange(transaction, old)
    refused = loket("office", "--retention-days", 30, input="n\n")
    assert (refused.exit_code, "text of 1 exchanges" in refused.output) == (1, True)
    assert "Retention days: 90" in loket("office").output
    assert "Retention days: 60" in loket("office", "--retention-days", 60).output
    assert "Retention days: 30" in loket("office", "--retention-days", 30, "--yes").output


def test_link_code_lapses(transaction, monkeypatch):
    code = new_link_code(transaction)
    monkeypatch.setattr("bot.tickets.group.now", lambda: now() + timedelta(minutes=61))
    assert not spend_link_code(transaction, code)


def test_commands_work_before_the_bot_has_ever_connected(loket, database):
    assert "loket serve" in loket("telegram", "link").stderr
    loket("telegram", "pause", "Sedang direvisi")
    assert loket("telegram", "status").output.splitlines()[::3] == [
        "Telegram: off.",
        "Automatic answers: paused by command line",
    ]
    for command in (["tickets", "show"], ["tickets", "close"], ["drafts", "approve"], ["drafts", "reject"]):
        result = loket(*command, 7)
        assert (result.exit_code, "icket 7" in result.stderr) == (1, True)
