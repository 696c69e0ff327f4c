"""Tickets from end to end, through the real `loket serve`."""

import itertools
import time
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.office import pause, staff_texts
from bot.office.clock import now
from bot.office.texts import Texts
from bot.server.upkeep import review_tickets
from bot.tickets import linking
from bot.tickets.group import new_link_code, staff_group
from bot.tickets.notices import ticket_named
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.content.snapshot import current_revision
from knowledge_base.tickets import threads
from knowledge_base.tickets.proposals import waiting_proposals
from tests.support.server import wait_until
from tests.support.telegram import BOT, Refusal, chat_of
from tests.support.telegram_people import Person

TEXTS = Texts()
_groups = itertools.count(-1_000_000_000_001, -1)


@pytest.fixture
def data_folder(serving):
    return serving.folder


@pytest.fixture(autouse=True)
def _clean_up(live):
    yield
    live.write(linking.unlink)
    live.write(pause.resume)
    for ticket in live.read(threads.open_tickets):
        live.write(threads.seal_ticket, ticket, now())


def link_group(live, **place):
    member = Person(live.telegram, "Budi", group=next(_groups), **place)
    assert staff_texts.LINKED in member.ask(f"/hubungkan {live.write(new_link_code)}").text
    return member


@pytest.fixture
def staff(live):
    return link_group(live)


@pytest.fixture
def student(live):
    return Person(live.telegram)


def open_ticket(student, staff, question="ijazah saya hilang"):
    student.ask(f"/petugas {question}")
    return staff.read(question)


def test_question_becomes_a_ticket_a_reply_an_entry_and_the_next_students_answer(live, loket, student):
    staff = Person(live.telegram, "Budi", group=next(_groups), topic=3)
    command = next(line for line in loket("telegram", "link").output.splitlines() if "/hubungkan" in line)
    staff.ask(command.strip())

    student.tap(student.ask("Apakah sepeda boleh dititipkan? WA saya 081234567890"), "Tanya petugas")
    assert "Perkiraan balasan: sebelum" in student.read().text
    card = staff.read()
    assert ("081234567890" in card.text, "Sari" in card.text, card.request["message_thread_id"]) == (True, True, 3)

    receipt = staff.ask("Boleh, di pos <satpam> & gratis. Telepon 021-5550123.", reply_to=card)
    assert "Boleh, di pos <satpam> & gratis." in student.read().text
    revision = live.read(current_revision)
    assert staff.tap(receipt, "Jadikan draf") == staff_texts.PROPOSED
    assert live.read(current_revision) == revision
    assert "Question: Apakah sepeda boleh dititipkan?\n" in loket("drafts", "list").output

    number = ticket_named(card.text)
    assert loket("drafts", "approve", number).exit_code == 0
    answer = "Boleh, di pos <satpam> & gratis. Telepon 021-5550123."
    wait_until(lambda: Person(live.telegram).ask("apakah sepeda boleh dititipkan").text == answer)
    with live.database.read() as transaction:
        assert "WA saya" not in repr(transaction.exec_driver_sql("SELECT * FROM change_items").all())


def test_question_can_become_a_phrasing_of_an_entry(live, loket, student, staff):
    card = open_ticket(student, staff, "jadwal klub catur main bidak")
    staff.tap(staff.ask("Tiap Sabtu.", reply_to=card), "catur")
    assert [(one.entry, one.question) for one in live.read(waiting_proposals)] == [
        ("catur", "jadwal klub catur main bidak")
    ]
    assert "catur" in loket("drafts", "approve", ticket_named(card.text)).output


def test_unlikely_entries_are_not_offered_for_a_tickets_question(student, staff):
    receipt = staff.ask("Masuk.", reply_to=open_ticket(student, staff, "tes"))
    assert ("Jadikan draf" in str(receipt.request), "Sama dengan" in str(receipt.request)) == (True, False)


@pytest.mark.parametrize("request_", ["/petugas", "kak saya mau ngomong sama petugas dong"])
def test_asking_for_staff_takes_the_last_question_or_else_the_next(live, student, staff, request_):
    student.ask("resep rendang")
    assert "“resep rendang”" in student.ask(request_).text
    staff.read("resep rendang")
    assert TEXTS.ticket_exists in student.ask(request_).text

    newcomer = Person(live.telegram)
    assert TEXTS.ticket_blank in newcomer.ask(request_).text
    assert TEXTS.ticket_added in newcomer.ask("Kapan latihan catur?").text
    staff.read("Kapan latihan catur?")


def test_follow_ups_and_files_go_both_ways_while_other_questions_are_answered(live, student, staff):
    card = open_ticket(student, staff)
    number = ticket_named(card.text)
    assert student.ask("Berapa UKT per semester?").text == "UKT Rp5.000.000."
    assert TEXTS.ticket_added in student.ask("resep rendang").text
    assert ticket_named(staff.read().text) == number

    document, photo = live.telegram.file("document"), live.telegram.file("photo")
    staff.write("ngobrol sendiri")
    staff.ask(reply_to=card, document=document, caption="Isi formulir ini")
    answer = student.read()
    assert ("Isi formulir ini" in answer.text, "Budi" in answer.text) == (True, False)
    assert student.read().request["document"] == document["file_id"]

    student.ask("makasih kak")
    staff.read("makasih kak")
    assert live.read(threads.find_ticket, number).due is None
    student.ask("Kapan latihan catur?", reply_to=answer)
    assert ticket_named(staff.read("Kapan latihan catur?").text) == number
    student.ask(photo=photo)
    staff.read()
    forwarded = staff.read()
    assert forwarded.request["photo"] == photo[0]["file_id"]

    reply = staff.write("Ambil hari Senin", reply_to=forwarded)
    student.read("hari Senin")
    staff.edit(reply, "Ambil hari Senin")
    staff.edit(reply, "Ambil hari Rabu")
    assert "Ralat: Ambil hari Rabu" in student.read().text


def test_ticket_is_claimed_raised_again_and_closed(live, student, staff):
    card = open_ticket(student, staff, "NIM 10119001 tidak aktif")
    number, colleague = ticket_named(card.text), Person(live.telegram, "Citra", group=staff.chat)
    staff.tap(card, "Ambil")
    assert "Budi" in colleague.tap(card, "Ambil")
    staff.read("Diambil oleh Budi")
    assert f"#{number} (menunggu, Budi)" in staff.ask("/tiket").text

    late = live.read(threads.find_ticket, number).due + timedelta(seconds=1)
    live.write(review_tickets, late), live.write(review_tickets, late)
    assert "lewat waktu" in staff.read().text
    assert "Ditutup oleh Budi" in staff.ask("/tutup", reply_to=card).text
    closing = student.read(TEXTS.ticket_closed)
    closed = live.read(threads.find_ticket, number)
    assert (closed.name, closed.address) == ("", "")
    assert live.read(threads.question_of, number) == "NIM [nomor] tidak aktif"
    assert staff.ask("terlambat", reply_to=card).text == staff_texts.GONE
    assert ticket_named(student.ask("masih belum aktif", reply_to=closing).text) == number + 1


def test_reply_to_a_message_from_an_earlier_database_reaches_nobody(student, staff):
    card = open_ticket(student, staff)
    older = replace(card, message=card.message | {"date": int(time.time()) - 3600})
    assert staff.ask("rahasia", reply_to=older).text == staff_texts.GONE
    assert student.unread == []


def test_pause_sends_staffs_notice_and_keeps_tickets_and_emergencies(student, staff):
    old = student.ask("Berapa UKT per semester?")
    staff.ask("/jeda Biaya <b>sedang</b> direvisi")
    notice = student.ask("Berapa UKT per semester?")
    assert notice.text == "Biaya <b>sedang</b> direvisi"
    student.tap(old, "brosur")
    assert student.read().text == notice.text
    student.write("saya ingin bunuh diri")
    student.read("119")
    student.tap(notice, "Tanya petugas")
    student.read("Tiket #"), staff.read("Berapa UKT per semester?")
    staff.ask("/lanjut")
    assert student.ask("Berapa UKT per semester?").text == old.text


def test_only_the_linked_group_has_power_and_it_can_be_relinked(live, student, staff):
    card, code = open_ticket(student, staff), live.write(new_link_code)
    assert student.ask(f"/hubungkan {code}").text == staff_texts.LINK_IN_GROUP
    assert student.ask("/jeda").text == TEXTS.unknown_command
    assert student.tap(student.ask("/menu"), data=card.buttons["Tutup tiket"]) == staff_texts.NOT_LINKED
    successor = Person(live.telegram, "Dewi", group=next(_groups))
    assert successor.ask("/hubungkan salah").text == staff_texts.BAD_CODE
    successor.ask(f"/hubungkan {code}")
    new_card = successor.read("ijazah saya hilang")

    assert staff.ask(f"/hubungkan {code}").text == staff_texts.BAD_CODE
    assert staff.ask("dari grup lama", reply_to=card).text == staff_texts.NOT_LINKED
    assert staff.ask(f"/jeda@{BOT['username']}").text == staff_texts.NOT_LINKED
    assert staff.tap(card, "Tutup") == staff_texts.NOT_LINKED
    successor.write("dari grup baru", reply_to=new_card)
    assert "dari grup baru" in student.read().text


def test_with_no_group_no_time_is_promised_and_one_reply_answers_several(live, loket):
    students = [Person(live.telegram) for _ in range(2)]
    told = [student.ask("/petugas kapan \x1b[2Jportal pulih?").text for student in students]
    assert all(TEXTS.ticket_unseen in text and "Perkiraan" not in text for text in told)
    numbers = [ticket_named(text) for text in told]
    assert loket("tickets", "list").output.count("waiting   kapan  [2Jportal pulih?") == 2
    assert "nothing was sent" in loket("tickets", "answer", *numbers, 9999, "Salah").stderr
    assert loket("tickets", "answer", *numbers, "Pukul 13.00", "--close").exit_code == 0
    assert all("Pukul 13.00" in student.read().text for student in students)
    assert loket("tickets", "list").output == "No ticket is open.\n"
    assert "Pukul 13.00" in loket("tickets", "show", numbers[0]).output


def test_hapus_withdraws_the_ticket_and_its_draft(live, student, staff):
    card = open_ticket(student, staff)
    staff.tap(staff.ask("Lapor ke BAAK", reply_to=card), "Jadikan draf")
    student.read("Lapor ke BAAK")
    student.tap(student.ask("/hapus"), "Ya, hapus")
    staff.read(staff_texts.WITHDRAWN)
    assert (live.read(threads.open_tickets), live.read(waiting_proposals)) == ([], [])


def refuse(live, chat, *refusal, **parameters):
    def mishap(method, request):
        if request.get("chat_id") == chat:
            raise Refusal(*refusal, **parameters)

    live.telegram.mishap = mishap


def test_staff_hear_when_a_student_has_blocked_the_bot(live, student, staff):
    card = open_ticket(student, staff)
    refuse(live, student.chat, 403, "Forbidden: bot was blocked by the user")
    staff.write("Halo", reply_to=card)
    number = ticket_named(staff.read("tidak sampai").text)
    ticket = live.read(threads.find_ticket, number)
    assert (number, ticket.answered, bool(ticket.due)) == (ticket_named(card.text), None, True)
    assert "blocked" in live.read(threads.notes_of, number)[-1].undelivered
    assert "catur" in Person(live.telegram).ask("Kapan latihan catur?").text


def test_student_hears_when_the_ticket_could_not_reach_the_group(live, student, staff):
    refuse(live, staff.chat, 403, "Forbidden: bot was kicked from the supergroup chat")
    student.ask("/petugas ijazah saya hilang")
    assert TEXTS.ticket_unseen in student.read().text
    assert live.read(staff_group) is None


def test_bot_removed_from_the_group_unlinks_it(live, staff):
    change = {"chat": chat_of(staff.chat), "from": staff.user, "date": 1}
    members = {"old_chat_member": {"status": "member", "user": BOT}, "new_chat_member": {"status": "left", "user": BOT}}
    live.telegram.push("my_chat_member", change | members)
    wait_until(lambda: live.read(staff_group) is None)


def test_ticket_follows_a_group_that_became_a_supergroup_unannounced(live, student, staff):
    moved = Person(live.telegram, group=next(_groups))
    live.telegram.migrated[staff.chat] = moved.chat
    moved.write("Lapor ke BAAK", reply_to=open_ticket(student, moved))
    assert "Lapor ke BAAK" in student.read().text
    moved.read("sedang dikirim")
    assert sum("ijazah saya hilang" in sent.text for sent in live.telegram.sent[moved.chat]) == 1


def test_reply_to_a_ticket_from_before_the_supergroup_arrives_or_staff_are_told(live, student, staff):
    card, moved = open_ticket(student, staff), Person(live.telegram, group=next(_groups))
    moved.write(migrate_from_chat_id=staff.chat)
    assert ticket_named(moved.read("ijazah saya hilang").text) == ticket_named(card.text)
    assert staff_texts.NO_TICKET in moved.ask("Tanpa kutipan", reply_to=card, quoted=False).text
    moved.write("Lapor ke BAAK", reply_to=card)
    assert "Lapor ke BAAK" in student.read().text


@pytest.mark.parametrize("fate", ["deleted_topics", "closed_topics"])
def test_tickets_go_to_the_group_itself_once_their_topic_is_gone(live, student, fate):
    staff = link_group(live, topic=3)
    first = open_ticket(Person(live.telegram), staff, "KTM saya patah")
    getattr(live.telegram, fate).add((staff.chat, 3))
    assert "message_thread_id" not in open_ticket(student, staff).request
    assert staff.read().text == staff_texts.MOVED
    assert ticket_named(staff.read().text) == ticket_named(first.text)


def test_status_says_so_when_the_bot_may_not_write_in_the_group(live, loket, student, staff):
    live.telegram.muted.add(staff.chat)
    student.ask("/petugas ijazah saya hilang")
    assert TEXTS.ticket_not_passed_on in student.read().text
    assert "none, since the bot cannot write in it (Not enough rights" in loket("telegram", "status").output
    live.telegram.muted.clear()
    assert staff.ask("/tiket").text == staff_texts.UNMUTED
    staff.write("Lapor ke BAAK", reply_to=staff.read("ijazah saya hilang"))
    assert "Lapor ke BAAK" in student.read().text


def test_muted_group_is_followed_when_it_becomes_a_supergroup(live, student, staff):
    live.telegram.muted.add(staff.chat)
    student.ask("/petugas ijazah saya hilang")
    assert TEXTS.ticket_not_passed_on in student.read().text
    moved = Person(live.telegram, group=next(_groups))
    moved.write(migrate_from_chat_id=staff.chat)
    moved.write("Lapor ke BAAK", reply_to=moved.read("ijazah saya hilang"))
    assert "Lapor ke BAAK" in student.read().text


def test_every_real_edit_of_a_reply_is_sent_as_a_correction(student, staff):
    reply = staff.write("Datang Senin", reply_to=open_ticket(student, staff))
    staff.react(reply), staff.edit(reply, "Datang Selasa"), staff.edit(reply, "Datang Senin")
    staff.edit(reply | {"entities": [{"type": "strikethrough", "offset": 0, "length": 12}]}, "Datang Senin")
    assert [student.read().text.split("\n\n")[1] for _ in range(4)] == [
        "Datang Senin",
        "Ralat: Datang Selasa",
        "Ralat: Datang Senin",
        f"Ralat: {staff_texts.TAKEN_BACK}",
    ]


def test_replaced_photo_and_edited_question_arrive(live, student, staff):
    question = student.write("/petugas sidang saya Senin?")
    reply = staff.write(reply_to=staff.read("Senin"), photo=live.telegram.file("photo"))
    student.edit(question, "/petugas sidang saya Selasa?")
    staff.read("sidang saya Selasa?")
    photo = live.telegram.file("photo")
    staff.react(reply | {"photo": photo})
    wait_until(lambda: photo[0]["file_id"] in [sent.request.get("photo") for sent in student.unread])


def test_struck_out_text_does_not_reach_the_student(student, staff):
    struck = {"type": "strikethrough", "offset": 12, "length": 9}  # in UTF-16 units, of which the emoji takes two
    staff.write("🙂 Biayanya Rp500.000 Rp750.000", reply_to=open_ticket(student, staff), entities=[struck])
    assert "\n🙂 Biayanya Rp750.000\n" in student.read().text


@pytest.mark.parametrize("request_", ["/petugas", "mau bicara dengan petugas"])
def test_staff_get_the_student_number_that_the_log_masks(live, student, staff, request_):
    student.ask("NIM saya 2110511099 kenapa tidak aktif")
    assert "2110511099" not in repr(live.read(recent_exchanges))
    student.write(request_)
    assert "NIM saya 2110511099" in staff.read().text


def test_name_that_telegram_shows_is_not_logged(live):
    Person(live.telegram, "Kusumawardhani").ask("kusumawardhani belum dapat jas almamater")
    logged = live.read(recent_exchanges)
    assert "kusumawardhani" not in repr(logged).lower()
    assert logged[0].question == "[nama] belum dapat jas almamater"


def sent_before(sent, seconds):
    return replace(sent, message=sent.message | {"date": sent.message["date"] - seconds})


def test_bare_jeda_asks_first(live, staff):
    question = staff.ask("/jeda")
    assert staff.tap(sent_before(question, 3600), "Ya") == staff_texts.OLD_BUTTON
    assert live.read(pause.current_pause) is None
    staff.tap(question, "Ya")
    assert live.read(pause.current_pause).by == "Budi"


def test_old_card_does_not_close_a_ticket_over_a_newer_message(live, student, staff):
    card = open_ticket(student, staff)
    number = ticket_named(card.text)
    student.ask("/petugas transkripnya juga")
    assert staff.tap(sent_before(card, 60), "Tutup") == staff_texts.UNREAD.format(number=number)
    assert staff.tap(staff.read("transkripnya juga"), "Tutup") == ""
    assert live.read(threads.find_ticket, number).closed


def test_reply_that_crosses_a_colleagues_waits_for_a_second_look(live, student, staff):
    card, colleague = sent_before(open_ticket(student, staff), 60), Person(live.telegram, "Citra", group=staff.chat)
    staff.ask("Ambil hari Senin", reply_to=card)
    colleague.edit(colleague.write("Ambil hari Rabu", reply_to=card), "Ambil hari Kamis")
    warning = colleague.read("Budi baru saja membalas:\n\nAmbil hari Senin")
    colleague.write("Bawa KTP juga", reply_to=warning)
    assert ["Senin" in student.read().text, "KTP" in student.read().text] == [True, True]


def test_one_students_follow_ups_cannot_fill_the_group(student, staff):
    card = open_ticket(student, staff)
    for number in range(15):
        student.write(f"/petugas tambahan {number}")
    staff.read(f"/tiket {ticket_named(card.text)}")
    wait_until(lambda: len(student.unread) == 15)
    assert "tambahan 14" in staff.ask("/tiket", reply_to=card).text
