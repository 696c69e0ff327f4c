"""Tickets from WhatsApp: files, the 24-hour window, and failures that come late."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.channels.whatsapp.courier import WhatsAppCourier
from bot.channels.whatsapp.faults import BAD_FILE, Trouble
from bot.channels.whatsapp.health import health
from bot.channels.whatsapp.statuses import Ledger
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.texts import Texts
from bot.server.upkeep import expire
from bot.tickets import staff_side
from bot.tickets.group import StaffGroup, store_group
from bot.tickets.student_side import Content
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.retention import drop_spent_state
from knowledge_base.delivery import outbox, windows
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.delivery.receipts import MessageCounts, count_messages
from knowledge_base.markup import Span
from knowledge_base.storage.tables import metadata, ticket_receipts
from knowledge_base.tickets import threads
from tests.support import whatsapp
from tests.support.server import wait_until
from tests.support.telegram import TOKEN, Silence
from tests.support.telegram_people import Person
from tests.support.whatsapp import DAY, LateFailure, Refusal
from tests.support.whatsapp_people import Student
from tests.support.whatsapp_server import chat_server

TEXTS, BUDI = Texts(), staff_side.Staff("account:1", "Budi")


def fail(meta, fault):
    def mishap(request):
        raise fault

    meta.mishap = mishap


def mend(meta):
    meta.mishap = lambda request: None


@pytest.fixture
def ticket(student, settled):
    assert student.ask("/petugas ijazah saya hilang").text.startswith(f"Tiket #1 · {TEXTS.ticket_opened}")
    settled()
    return 1


@pytest.fixture
def reply(ticket, database, meta, student):
    def answer(text, **options):
        with database.write() as transaction:
            staff_side.answer(transaction, [ticket], BUDI, Content(text), **options)
        student.send("reaction", {}, hours_ago=99)  # it wakes the sender, which would otherwise look in a second

    return answer


@pytest.fixture
def a_day_later(ticket, meta, student, small_base):
    meta.written[student.chat] -= DAY + 1
    with small_base.database.write() as transaction:
        window = Ledger(transaction, small_base.secret).window(Address("whatsapp", student.chat))
        windows.keep(transaction, replace(window, written=window.written - timedelta(days=1)))


def counted(read):
    return read(count_messages, now() - timedelta(hours=1), now())


def test_reply_to_a_tickets_message_goes_to_staff_though_the_bot_knows_the_answer(student, reply, settled, read):
    reply("Kapan hilangnya?")
    answer = student.read()
    assert answer.text.startswith("Tiket #1 · *Balasan petugas*\n\nKapan hilangnya?")
    assert TEXTS.ticket_added in student.ask("Kapan latihan catur?", reply_to=answer).text
    both = student.ask("Resep rendang apa? Kapan latihan catur?").text
    assert both.startswith(f"Klub catur berlatih tiap Sabtu.\n\nTiket #1 · {TEXTS.ticket_added}")
    settled()
    assert len(read(threads.notes_of, 1)) == 4
    assert "Kapan hilangnya" not in repr(read(lambda within: within.execute(ticket_receipts.select()).all()))


def test_late_replies_are_announced_once_and_delivered_when_the_student_responds(
    a_day_later, student, reply, settled, read
):
    reply("Lapor ke polisi."), reply("Lalu ke BAAK.", close=True)
    notice = student.read()
    assert notice.request["template"]["components"][0]["parameters"] == [{"type": "text", "text": "1"}]
    settled()
    assert (student.unread, read(outbox.tickets_held)) == ([], {1})
    student.tap(notice)
    settled()
    assert [sent.text.split("\n\n")[1] for sent in student.unread] == ["Lapor ke polisi.", "Lalu ke BAAK."]
    assert counted(read) == MessageCounts(sent=4, delivered=4, failed=0, templates=1, billable=4)


@pytest.mark.parametrize("how", ["at once", "late", "ahead of the 200"])
def test_reply_is_held_when_meta_says_that_the_window_has_closed(how, meta, student, reply, settled, read):
    def refuse(request):
        if request["type"] != "template":
            raise Refusal(131047) if how == "at once" else LateFailure(131047)

    meta.mishap, meta.is_status_early = refuse, how == "ahead of the 200"
    reply("Lapor ke BAAK. " * 400)
    assert student.read().kind == "template"
    settled(), mend(meta)
    student.write("Kapan latihan catur?")
    settled()
    *pieces, answer = [sent.text for sent in student.unread]
    assert (" ".join(pieces).count("Lapor ke BAAK."), answer[:10]) == (400, "Klub catur")
    assert not read(threads.notes_of, 1)[-1].undelivered


@pytest.mark.parametrize("is_late", [False, True])
def test_staff_learn_that_the_template_failed_and_the_reply_still_waits(
    is_late, a_day_later, meta, student, reply, settled, read
):
    fail(meta, LateFailure(132015) if is_late else Refusal(132001))
    reply("Lapor ke BAAK.")
    settled(), mend(meta)
    assert Trouble.TEMPLATE.value.advice in read(threads.notes_of, 1)[-1].undelivered
    assert (read(threads.find_ticket, 1).answered, list(read(health).troubles)) == (None, [Trouble.TEMPLATE])
    assert "Lapor ke BAAK." in student.ask("Kapan latihan catur?").text
    settled()
    after = read(threads.find_ticket, 1)
    assert (read(threads.notes_of, 1)[-1].undelivered, after.due, bool(after.answered)) == (None, None, True)
    assert list(read(health).troubles) == [Trouble.TEMPLATE]


def test_late_payment_fault_reopens_the_ticket_and_shows_until_a_delivery(meta, student, reply, settled, read):
    fail(meta, LateFailure(131042))
    reply("Lapor ke BAAK.")
    settled(), mend(meta)
    assert "metode pembayaran" in read(threads.notes_of, 1)[-1].undelivered
    assert (bool(read(threads.find_ticket, 1).due), list(read(health).troubles)) == (True, [Trouble.PAYMENT])
    student.ask("Kapan latihan catur?"), settled()
    assert (read(health).troubles, counted(read).failed) == ({}, 1)


def test_statuses_in_any_order_count_a_delivered_message_once(meta, student, reply, settled, read, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(meta, "report", lambda *_: None)
        reply("Lapor ke BAAK.")
        sent = student.read()
    meta.report(sent, "failed", 131026), settled()
    assert "memblokir" in read(threads.notes_of, 1)[-1].undelivered
    for status in ("read", "sent", "read"):
        meta.report(sent, status)
    meta.report(sent, "failed", 131026), settled()
    assert (read(threads.notes_of, 1)[-1].undelivered, counted(read)) == (None, MessageCounts(2, 2, 0, 0, 2))


def test_messages_wait_out_an_expired_token(meta, student, read):
    meta.token = "another"
    student.write("Kapan latihan catur?")
    wait_until(lambda: Trouble.TOKEN in read(health).troubles)
    meta.token = whatsapp.TOKEN
    assert student.read().text.startswith("Klub catur")
    wait_until(lambda: not read(health).troubles)


def test_secret_that_meta_repeats_in_an_error_is_neither_logged_nor_stored(meta, reply, settled, read, caplog):
    secrets = whatsapp.TOKEN, whatsapp.APP_SECRET
    fail(meta, Refusal(190, f"Malformed access token {' '.join(secrets)}"))
    reply("Lapor ke BAAK.")
    wait_until(lambda: Trouble.TOKEN in read(health).troubles)
    stored = repr(read(health))
    fail(meta, Refusal(100, f"Invalid parameter {' '.join(secrets)}")), settled()
    stored += repr(read(threads.notes_of, 1))
    for text in (stored, caplog.text):
        assert text.count("[secret] [secret]") == 2 and not any(secret in text for secret in secrets)


def test_changed_app_secret_is_noticed_and_no_send_hides_it(small_base, read):
    with whatsapp.StandIn(200) as meta, chat_server(small_base, meta, whatsapp_app_secret="the one before"):
        wait_until(lambda: Trouble.APP_SECRET in read(health).troubles)
        student = Student(meta)
        student.value("text", {})
        with small_base.database.write() as transaction:
            Ledger(transaction, small_base.secret).open_window(address := Address("whatsapp", student.chat), now())
            outbox.enqueue(transaction, address, Message((Span("Lapor ke BAAK."),)))
        wait_until(lambda: counted(read).sent)
        assert list(read(health).troubles) == [Trouble.APP_SECRET]


def test_photos_sent_together_all_reach_the_ticket_and_share_a_receipt(ticket, meta, student, settled, read):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(WhatsAppCourier, "gap", lambda *_: 0.5)
        meta.push(*(student.value("image", {"id": str(number)}) for number in range(6)))
        wait_until(lambda: len(read(threads.notes_of, ticket)) == 7)
    settled()
    assert 1 <= len(student.unread) <= 3 and TEXTS.ticket_added in student.unread[-1].text


def test_staff_learn_that_whatsapp_does_not_take_their_file(ticket, meta, database, settled, read):
    meta.media["7"] = "application/zip", b"PK"
    with database.write() as transaction:
        staff_side.answer(transaction, [ticket], BUDI, Content("", "document", "whatsapp:7"))
    settled()
    assert read(threads.notes_of, ticket)[-1].undelivered.startswith(BAD_FILE)


def test_hapus_and_retention_reach_held_replies_and_files(a_day_later, student, reply, settled, database, read):
    def stored():
        with database.write() as transaction:
            drop_spent_state(transaction, now() + timedelta(minutes=1))
            return repr([transaction.execute(table.select()).all() for table in metadata.sorted_tables])

    reply("Lapor ke polsek.", close=True), student.read(), settled()
    assert student.user_id in stored()
    with database.write() as transaction:
        expire(transaction, now() + timedelta(days=91))
    assert not any(detail in stored() for detail in (student.user_id, "polsek"))

    student.ask("/petugas ktm hilang")
    file = student.send_file("image", "image/jpeg", b"bukti")
    student.read(), fail(student.meta, LateFailure(131026))
    with database.write() as transaction:
        staff_side.answer(transaction, [2], BUDI, Content("Lapor ke satpam."))
    settled(), mend(student.meta)
    student.tap(student.ask("/hapus")), student.read(), settled()
    assert not any(detail in stored() for detail in (student.user_id, student.name, file, "satpam"))


def test_send_whose_answer_was_lost_is_not_repeated_once_its_status_is_in(meta, student, settled, read):
    fail(meta, Silence(0.5, delivered=True))
    student.ask("Kapan latihan catur?"), settled(), mend(meta)
    assert student.ask("Kapan latihan debat?").text.startswith("Klub debat")


def test_accepted_message_is_not_sent_again_whatever_id_it_is_given(meta, student, settled, monkeypatch):
    questions = [student.value("text", {"body": f"Kapan latihan {club}?"}) for club in ("catur", "debat")]
    monkeypatch.setattr(meta, "new_id", lambda: "wamid.same")
    meta.push(*questions), settled()
    assert len(student.unread) == 2


@pytest.mark.parametrize(("code", "tries"), [(131026, 1), (1, 4)])
def test_refused_reply_is_given_up_and_staff_are_told(code, tries, meta, reply, settled, read):
    def refuse(request):
        tried.append(request)
        raise Refusal(code)

    meta.mishap, tried = refuse, []
    reply("Lapor ke BAAK."), settled()
    assert (f"({code}: Refused)" in read(threads.notes_of, 1)[-1].undelivered, len(tried)) == (True, tries)


def test_ticket_and_history_follow_a_student_to_a_new_number(student, reply, settled, read):
    student.ask("Kapan latihan catur?")
    moved = student.change_number()
    moved.ask("Kapan latihan debat?"), reply("Lapor ke BAAK.")
    assert "Lapor ke BAAK." in moved.read().text
    moved.tap(moved.ask("/hapus"))
    assert moved.read().text == TEXTS.erased
    settled()
    assert (read(recent_exchanges), read(threads.open_tickets), counted(read).sent) == ([], [], 6)


def test_files_cross_between_whatsapp_and_the_staff_group(small_base, telegram):
    staff = Person(telegram, "Budi", group=-100)
    with small_base.database.write() as transaction:
        store_group(transaction, StaffGroup(Address("telegram", "-100"), "Petugas"))
    chosen = {"telegram_token": TOKEN, "telegram_api_url": telegram.url, "telegram_speed": telegram.speed}
    with whatsapp.StandIn(200) as meta, chat_server(small_base, meta, **chosen):
        student = Student(meta, has_phone=False)
        student.send_file("image", "image/jpeg", b"bukti", caption="resep rendang")
        student.tap(student.read(), TEXTS.button_staff)
        card, photo = staff.read(), staff.read()
        assert "Sari (@sari)" in card.text and "resep rendang" in card.text
        assert photo.request["photo"] == ("berkas.jpg", b"bukti")

        student.read()
        student.send("document", {"id": "404", "mime_type": "application/pdf"})  # older than Meta keeps them
        staff.read(staff_texts.FILE_UNAVAILABLE), student.read()

        file = telegram.file("document")
        staff.write(reply_to=photo, document=file)
        sent = student.read()
        assert meta.media[sent.file["id"]] == ("application/pdf", f"documents/{file['file_id']}.pdf".encode())
        assert sent.text == f"Tiket #1 · {TEXTS.ticket_answer}"

        fail(meta, LateFailure(131042))
        staff.write("Lapor ke BAAK", reply_to=photo)
        staff.read(f"WhatsApp: {Trouble.PAYMENT.value.advice}"), staff.read("Balasan tidak sampai")
    assert meta.violations == telegram.violations == []
