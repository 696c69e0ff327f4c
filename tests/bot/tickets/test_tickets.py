from datetime import timedelta

import pytest

from bot.office.clock import now
from bot.server.upkeep import expire, review_tickets
from bot.tickets import answering
from bot.tickets.answering import Staff
from bot.tickets.asking import Asker, Words, ask_staff, question_for_staff
from bot.tickets.group import new_link_code, spend_link_code
from knowledge_base.chats.chat_log import Exchange, find_exchange, log_exchange
from knowledge_base.chats.feedback import feedback_on, record_vote
from knowledge_base.content.editing import editing
from knowledge_base.content.shelves import ENTRIES
from knowledge_base.delivery import outbox
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import approve, waiting_proposals

BUDI = Staff("account:1", "Budi")


@pytest.fixture
def transaction(database):
    with database.write() as opened:
        yield opened


def opened(transaction, text="ijazah saya hilang", student="a"):
    ask_staff(transaction, Asker(student, "5", "Sari"), Words(text))
    return threads.open_ticket_of(transaction, student).id


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("Tanya petugas", ""),
        ("halo min, bs chat dgn admin ga? makasih", ""),
        ("tlg sambungin ke cs", ""),
        ("pengen ngobrol sm orang asli aja", ""),
        ("talk to a human", ""),
        ("mau tanya petugas soal ijazah hilang", "soal ijazah hilang"),
        ("tanya petugas: KRS saya terkunci", "KRS saya terkunci"),
        ("Petugas, kapan libur?", None),
        ("mau tanya admin", None),
        ("mau tanya petugas perpustakaan siapa", None),
        ("nomor untuk hubungi petugas berapa?", None),
        ("cara jadi petugas upacara", None),
        ("", None),
    ],
)
def test_asking_for_a_person_is_told_from_asking_about_one(message, question):
    assert question_for_staff(message) == question


def test_disabled_accounts_tickets_can_be_claimed_again(transaction):
    id, citra = opened(transaction), Staff("account:2", "Citra")
    answering.claim(transaction, id, BUDI)
    assert answering.claim(transaction, id, citra).owner_name == "Budi"
    threads.free_tickets(transaction, BUDI.key)
    assert answering.claim(transaction, id, citra).owner_name == "Citra"


def test_draft_keeps_the_offices_contacts_and_not_the_students(transaction):
    id = opened(transaction, "Halo kak, ijazah hilang, wa +62 812-3456-7890")
    reply = Words("NIM 10119001 kami telepon di 081234567890. Surel: baak@example.org")
    (note,) = answering.answer(transaction, [id], BUDI, reply)
    assert answering.propose_entry(transaction, id, note.id, BUDI)
    (draft,) = waiting_proposals(transaction)
    assert draft.question == "ijazah hilang, wa [telepon]"
    assert draft.answer == "NIM [nomor] kami telepon di [telepon]. Surel: baak@example.org"


def test_answered_ticket_closes_after_silence_and_a_waiting_one_does_not(transaction):
    answered, waiting = opened(transaction), opened(transaction, student="b")
    answering.answer(transaction, [answered], BUDI, Words("Lapor ke BAAK"))
    review_tickets(transaction, now() + timedelta(days=4))
    assert [ticket.id for ticket in threads.open_tickets(transaction)] == [waiting]


def test_text_expires_and_counts_remain(transaction):
    exchange = Exchange(channel="web", student="a", question="resep rendang", reply="Maaf", outcome="unknown")
    id, ticket = log_exchange(transaction, exchange), opened(transaction)
    record_vote(transaction, id, helpful=False)
    answering.propose_phrasing(transaction, ticket, "ijazah", BUDI)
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
        ask_staff(transaction, Asker("a", "5", "Sari"), Words("", "photo", file))
    notes = threads.notes_of(transaction, threads.open_ticket_of(transaction, "a").id)
    assert [note.file_id for note in notes] == ["ktm", "slip"]


def test_approved_draft_never_takes_the_id_of_an_entry_that_was_removed(database):
    ids = []
    for _ in range(2):
        with editing(database, author="test", summary="test") as edit:
            ticket = opened(edit.transaction)
            (note,) = answering.answer(edit.transaction, [ticket], BUDI, Words("Lapor ke BAAK"))
            answering.propose_entry(edit.transaction, ticket, note.id, BUDI)
            ids.append(approve(edit, ticket).id)
        with editing(database, author="test", summary="test") as edit:
            edit.remove(ENTRIES, ids)
    assert ids == ["tiket-1", "tiket-1-2"]


def test_draft_with_no_subject_is_approved_only_in_the_editors_words(database, loket):
    with database.write() as transaction:
        ticket = opened(transaction, "biayanya berapa?")
        (note,) = answering.answer(transaction, [ticket], BUDI, Words("Rp1"))
        answering.propose_entry(transaction, ticket, note.id, BUDI)
    assert "no subject" in loket("drafts", "approve", ticket).stderr
    assert loket("drafts", "approve", ticket, "--question", "Berapa biaya toga?").exit_code == 0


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
