"""What a restore does not turn back: erasures, open tickets, and which database is the live bot's."""

import random
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from knowledge_base.accounts import accounts
from knowledge_base.backups import erasure_list, restoring
from knowledge_base.backups.making import back_up
from knowledge_base.chats import erasures
from knowledge_base.chats.chat_log import Exchange, base_secret, log_exchange, pseudonym, recent_exchanges
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.retention import erase_student
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.delivery.permission import allow_chat_services, may_use_chat_services
from knowledge_base.markup import Span
from knowledge_base.storage import switches
from knowledge_base.storage.database import Database
from knowledge_base.storage.switches import Switch
from knowledge_base.storage.tables import proposals, tickets
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import waiting_proposals
from knowledge_base.tickets.threads import Note
from tests.support.bases import rows_of


@dataclass
class Office:
    """A database, and what students and staff do to it. A student's name is their chat's id."""

    database: Database
    folder: Path

    def do(self, function, *arguments):
        with self.database.write() as transaction:
            return function(transaction, *arguments)

    def student(self, name):
        return pseudonym(self.do(base_secret), "telegram", name)

    def ask(self, name, text):
        exchange = Exchange(channel="telegram", student=self.student(name), question=text, reply="", outcome="unknown")
        return self.do(log_exchange, exchange)

    def open_ticket(self, name, text):
        row = {"student": self.student(name), "address": name, "name": name, "exchange": self.ask(name, text)}
        row |= {"opened": datetime.now(UTC), "channel": "telegram"}
        id = self.do(lambda transaction: transaction.scalar(tickets.insert().returning(tickets.c.id), row))
        self.note(id, text)
        return id

    def note(self, ticket, text):
        self.do(threads.add_note, Note(ticket=ticket, at=datetime.now(UTC), text=text))

    def erase(self, name):
        self.do(erase_student, self.student(name))

    def back_up(self, name="backup"):
        back_up(self.database, path := self.folder / f"{name}.gz")
        return path

    def restore(self, file, **options):
        with restoring.opened(file, self.folder) as backup:
            return restoring.restore(backup, self.database, self.folder, **options)

    @property
    def questions(self):
        return {exchange.question for exchange in self.do(recent_exchanges)}

    @property
    def open_tickets(self):
        found = self.do(threads.open_tickets)
        return {one.id: (one.name, [note.text for note in self.do(threads.notes_of, one.id)]) for one in found}


@pytest.fixture
def office(database, tmp_path):
    return Office(database, tmp_path / "backups")


@pytest.fixture
def elsewhere(tmp_path):
    with closing(Database.open_file(tmp_path / "elsewhere.db")) as database:
        yield Office(database, tmp_path / "elsewhere")


def test_what_a_student_erased_stays_erased_and_what_they_wrote_later_stays(office):
    office.open_ticket("sari", "rahasia")
    office.ask("tono", "biasa")
    old = office.back_up("old")
    office.erase("sari")
    assert office.student("sari") not in repr(rows_of(office.database))
    ticket = office.open_ticket("sari", "baru")
    new = office.back_up("new")

    assert office.restore(old).erased == 1
    assert (office.questions, office.open_tickets) == ({"biasa"}, {ticket: ("sari", ["baru"])})
    assert (office.restore(new).erased, office.questions) == (0, {"biasa", "baru"})


def test_erasure_by_the_first_release_which_recorded_none_holds_too(office):
    office.ask("sari", "rahasia")
    office.ask("tono", "biasa")
    file = office.back_up()
    catch_up(office.database)
    office.erase("sari")
    office.do(lambda transaction: transaction.exec_driver_sql("DELETE FROM erasures"))
    office.restore(file)
    assert office.questions == {"biasa"}


def test_erasure_holds_when_the_database_is_lost(office, elsewhere):
    office.open_ticket("sari", "rahasia")
    file = office.back_up()
    office.erase("sari")
    erasure_list.add(office.folder, office.do(erasures.recorded))
    elsewhere.restore(file)
    assert "rahasia" not in repr(rows_of(elsewhere.database))
    assert office.student("sari") not in (office.folder / erasure_list.NAME).read_text()


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_backups_and_restores_brings_back_erased_words_or_drops_a_waiting_student(office, seed):
    chance, files = random.Random(seed), [office.back_up()]
    written, erased, waiting, numbers = {name: set() for name in "abc"}, set(), {}, []
    for step in range(30):
        name, text = chance.choice("abc"), f"kata {'x' * step}!"
        match chance.choice(["ask", "ask", "ticket", "erase", "back up", "restore"]):
            case "ask":
                office.ask(name, text)
                written[name].add(text)
            case "ticket" if name in waiting:
                office.do(threads.seal_ticket, office.do(threads.find_ticket, waiting.pop(name)), datetime.now(UTC))
            case "ticket":
                numbers.append(office.open_ticket(name, text))
                waiting[name] = numbers[-1]
                written[name].add(text)
            case "erase":
                office.erase(name)
                erased |= written[name]
                waiting.pop(name, None)
            case "back up":
                files.append(office.back_up(step))
            case "restore":
                files += filter(None, [office.restore(chance.choice(files)).replaced])
                stored = repr(rows_of(office.database))
                assert [text for text in erased if text in stored] == []
                assert office.open_tickets.keys() >= set(waiting.values())
    assert len(set(numbers)) == len(numbers)


def test_erasure_between_a_restore_and_its_undoing_holds(office):
    file = office.back_up()
    office.ask("sari", "rahasia")
    office.ask("tono", "biasa")
    undo = office.restore(file).replaced
    office.erase("sari")
    office.restore(undo)
    assert office.questions == {"biasa"}


def test_tickets_stay_as_they_are_today(office):
    continued, closed = office.open_ticket("sari", "satu"), office.open_ticket("tono", "dua")
    file = office.back_up()
    office.note(continued, "lanjutan")
    office.do(threads.seal_ticket, office.do(threads.find_ticket, closed), datetime.now(UTC))
    newer = office.open_ticket("wati", "tiga")
    proposal = {"ticket": newer, "at": datetime.now(UTC), "author": "Budi", "question": "tiga", "answer": "Ya."}
    office.do(lambda transaction: transaction.execute(proposals.insert(), proposal))
    before = rows_of(office.database)

    assert office.restore(file).kept_tickets == [(continued, continued), (newer, newer)]
    assert office.open_tickets == {continued: ("sari", ["satu", "lanjutan"]), newer: ("wati", ["tiga"])}
    assert rows_of(office.database)["ticket_notes"] == before["ticket_notes"]
    assert [one.ticket for one in office.do(waiting_proposals)] == [newer]
    assert [one.exchange for one in office.do(threads.open_tickets)] == [1, None]
    assert office.open_ticket("yoga", "empat") == newer + 1


def test_newer_backup_of_a_ticket_replaces_a_stale_copys(office, elsewhere):
    ticket = office.open_ticket("sari", "satu")
    elsewhere.restore(office.back_up())
    office.note(ticket, "lanjutan")
    elsewhere.restore(office.back_up())
    assert elsewhere.open_tickets == {ticket: ("sari", ["satu", "lanjutan"])}


def test_tickets_opened_on_an_empty_database_survive_and_no_number_means_two_students(office, elsewhere):
    assert elsewhere.open_ticket("sari", "lama") == office.open_ticket("tono", "baru") == 1
    assert office.restore(elsewhere.back_up()).kept_tickets == [(1, 1002), (1, 1003)]
    assert office.open_tickets == {1002: ("sari", ["lama"]), 1003: ("tono", ["baru"])}
    assert [one.exchange for one in office.do(threads.open_tickets)] == [1, None]
    office.erase("tono")
    assert list(office.open_tickets) == [1002]


def test_copy_stays_off_the_chat_services_until_it_is_turned_on(office, elsewhere):
    file = office.back_up()
    assert office.restore(file).may_use_chat_services
    assert [elsewhere.restore(file).may_use_chat_services for _ in range(2)] == [False, False]
    assert office.restore(elsewhere.back_up()).may_use_chat_services
    elsewhere.do(allow_chat_services)
    elsewhere.restore(file)
    assert elsewhere.do(may_use_chat_services)


def test_replies_that_await_their_student_survive_the_loss_of_the_database(office, elsewhere):
    chats = [Address("whatsapp", "ID.1"), Address("web", "key"), Address("telegram", "7")]
    for address in chats:
        office.do(partial(outbox.enqueue, ticket=1), address, Message((Span("Sudah lunas."),)))
    office.do(outbox.hold, office.do(outbox.waiting_for, chats[0])[0].id)
    file = office.back_up()
    assert (elsewhere.restore(file).queued, elsewhere.restore(file).queued) == (1, 3)
    assert [len(elsewhere.do(outbox.waiting_for, address)) for address in chats] == [1, 1, 0]
    assert elsewhere.do(outbox.tickets_held) == {1}


def test_whatsapps_account_is_restored_as_telegrams_token_is(office, elsewhere):
    both = Switch.TOKEN, Switch.WHATSAPP_ACCOUNT
    for switch in both:
        office.do(switches.put, switch, {"token": "revoked"})
    file = office.back_up()
    for switch in both:
        office.do(switches.put, switch, {"token": "current"})
    for one, token, is_live in [(office, "current", True), (elsewhere, "revoked", False)]:
        assert one.restore(file).may_use_chat_services is is_live
        assert [one.do(switches.read, switch) for switch in both] == [{"token": token}] * 2


def test_move_takes_over_the_chat_services(office, elsewhere):
    assert elsewhere.restore(office.back_up(), with_queues=True).may_use_chat_services


def test_replaced_group_and_disabled_account_get_no_powers_back(office, elsewhere):
    editor = office.do(accounts.add_account, "ratna", "Ratna", accounts.AccountRole.EDITOR)
    office.do(switches.put, Switch.STAFF_GROUP, {"title": "lama"})
    file = office.back_up()
    office.do(partial(accounts.set_disabled, disabled=True), editor)
    office.do(switches.put, Switch.STAFF_GROUP, {"title": "baru"})
    office.do(switches.put, Switch.PAUSE, {"notice": "Salah biaya", "by": "Ratna"})

    for one, title, is_changed in [(office, "baru", True), (elsewhere, "lama", False)]:
        one.restore(file)
        assert one.do(switches.read, Switch.STAFF_GROUP) == {"title": title}
        assert one.do(accounts.find_account, "ratna").disabled is is_changed
        assert bool(one.do(switches.read, Switch.PAUSE)) is is_changed
