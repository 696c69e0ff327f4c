from datetime import timedelta

import pytest

from bot.office.clock import now
from bot.office.texts import Texts
from bot.server.upkeep import expire, review_tickets
from bot.tickets import staff_side
from bot.tickets.group import new_link_code, spend_link_code, store_group
from bot.tickets.proposing import propose
from bot.tickets.staff_side import Staff
from bot.tickets.student_side import MOST_UNANSWERED, Allowance, Asker, Content, ask_staff, follow_up
from knowledge_base.chats.chat_log import Exchange, find_exchange, log_exchange
from knowledge_base.chats.feedback import feedback_on, record_vote
from knowledge_base.chats.retention import erase_student
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.markup import plain_text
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
    assert (waiting_proposals(transaction), outbox.waiting(transaction, "telegram")) == ([], 0)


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
    reworded = ("drafts", "approve", ticket, "--question", "Berapa biaya toga?", "--title")
    assert "at most 80" in loket(*reworded, "x" * 81).stderr
    assert loket(*reworded, "Biaya toga").exit_code == 0
    assert take_snapshot(database).entries[-1].given_title == "Biaya toga"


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


def asked_on_the_web(transaction, student, text="ijazah saya hilang", allowance=None):
    asker = Asker(student, Address("web", student), "", allowance)
    return plain_text(ask_staff(transaction, asker, Content(text)).spans)


def test_time_is_promised_with_no_staff_group_unless_one_was_lost(transaction):
    assert "Perkiraan balasan: sebelum" in asked_on_the_web(transaction, "a")
    store_group(transaction, None, lost="kicked")
    assert Texts.ticket_unseen in asked_on_the_web(transaction, "b")


def test_source_has_a_few_tickets_waiting_and_only_staff_free_a_place(transaction):
    def is_refused(student, source="ab12"):
        return asked_on_the_web(transaction, student, allowance=Allowance(source, 2)) == Texts.ticket_too_many

    assert [is_refused(student) for student in "abca"] == [False, False, True, False]
    assert not is_refused("d", source="ab13")
    erase_student(transaction, "a")
    assert is_refused("c")
    staff_side.answer(transaction, [threads.open_ticket_of(transaction, "b").id], BUDI, Content("Ya"))
    assert [is_refused(student) for student in "ce"] == [False, True]


def test_ticket_takes_a_resent_message_once_and_no_endless_stream(transaction):
    ticket = threads.find_ticket(transaction, opened(transaction))
    told = [follow_up(transaction, ticket, Content(f"pesan {number // 2}")) for number in range(2 * MOST_UNANSWERED)]
    assert [note.text for note in threads.notes_of(transaction, ticket.id)][1:4] == ["pesan 0", "pesan 1", "pesan 2"]
    assert len(threads.notes_of(transaction, ticket.id)) == MOST_UNANSWERED
    assert plain_text(told[-1].spans) == Texts.ticket_full


@pytest.mark.parametrize("command", [("answer", "Sudah", "--close"), ("close",)])
def test_command_line_closes_no_ticket_over_a_message_that_it_never_showed(database, loket, command):
    def write(text, student="a"):
        with database.write() as transaction:
            return opened(transaction, text, student)

    def close(id, *options):
        return loket("tickets", command[0], id, *command[1:], *options)

    id = write("ijazah saya hilang")
    loket("tickets", "show", id), write("transkrip juga")
    assert [f"loket tickets show {id}" in close(id).output for _ in range(2)] == [True, True]
    assert "Sudah" not in loket("tickets", "show", id).output
    assert close(id).exit_code == close(write("satu saja", "b")).exit_code == 0
    assert close([write("satu", "c"), write("dua", "c")][0], "--force").exit_code == 0
