"""Tickets through `/api/ask` and `/api/replies`, and who can read them."""

import pytest
from starlette.testclient import TestClient

from bot.channels.web.keys import new_key
from bot.office.texts import Texts
from bot.tickets import staff_side
from bot.tickets.group import StaffGroup, new_link_code, store_group
from bot.tickets.student_side import Content
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.tickets import threads
from tests.support.admin import app_for, client_for, words
from tests.support.server import wait_until
from tests.support.telegram import TOKEN
from tests.support.telegram_people import Person

GUESSABLE = "mahasiswa-0000001"
BUDI = staff_side.Staff("account:1", "Budi")


@pytest.fixture
def editor(small_base):
    return client_for(small_base, "editor")


def post(client, path, **body):
    return client.post(f"/api/{path}", json=body).raise_for_status().json()


def erase(client, key):
    (confirmation,) = post(client, "ask", text="/hapus", key=key)["bubbles"][0]["actions"]
    return post(client, "ask", choice=confirmation["id"], key=key)["erased"]


def answer(editor, text, **options):
    editor.submit("/admin/tiket/balas", {"tiket": 1, "balasan": text, **options}).raise_for_status()


def test_reply_waits_on_any_replica_until_it_is_received(small_base, editor):
    told = post(editor, "ask", text="/petugas ijazah saya hilang")
    assert told["text"].startswith("Tiket #1 · ")
    assert "Perkiraan balasan: sebelum" in told["text"]
    assert "ijazah saya hilang" in words(editor.get("/admin/tiket"))
    replica, key = client_for(small_base), told["key"]
    assert post(replica, "replies", key=key) == {"text": "", "bubbles": [], "ticket": 1}
    answer(editor, "Lapor ke BAAK.", tutup="on")
    found = post(replica, "replies", key=key)
    assert ("Lapor ke BAAK." in found["text"], found["ticket"]) == (True, None)
    assert post(replica, "replies", key=key) == found
    assert "Belum dibuka" in words(editor.get("/admin/tiket/1"))
    assert post(replica, "replies", key=key, received=[found["bubbles"][0]["id"]])["bubbles"] == []
    assert "Belum dibuka" not in words(editor.get("/admin/tiket/1"))


def test_guessing_a_conversation_reads_nothing_of_its_ticket(editor, database):
    post(editor, "ask", text="ijazah hilang, NIM 2110511099", conversation=GUESSABLE)
    key = post(editor, "ask", text="/petugas ijazah hilang", conversation=GUESSABLE)["key"]
    answer(editor, "Sandi barunya melati.")
    (waiting,) = post(editor, "replies", key=key)["bubbles"]
    for text in ("/petugas", "/petugas halo", "mau bicara dengan petugas", "halo"):
        for keyed in ({}, {"key": new_key()}):
            told = post(editor, "ask", text=text, conversation=GUESSABLE, **keyed)
            assert not any(secret in repr(told) for secret in ("ijazah", "melati", key))
            assert post(editor, "replies", key=told["key"], received=[waiting["id"]])["bubbles"] == []
    assert editor.post("/api/replies", json={"key": GUESSABLE}).status_code == 400
    assert post(editor, "replies", key=key)["bubbles"] == [waiting]
    with database.read() as transaction:
        assert key.removeprefix("loket-") not in repr(threads.open_tickets(transaction))


def test_bringing_a_key_to_a_guessed_conversation_hands_over_none_of_its_questions(editor):
    post(editor, "ask", text="resep rendang", conversation=GUESSABLE)
    for asked in ({"text": "/petugas"}, {"choice": "staff:1:"}):
        assert "rendang" not in post(editor, "ask", **asked, conversation=GUESSABLE, key=new_key())["text"]


def test_erasing_takes_the_reply_that_was_never_collected(editor):
    key = post(editor, "ask", text="/petugas ijazah saya hilang")["key"]
    answer(editor, "Lapor ke BAAK.")
    assert not post(editor, "ask", choice="erase:1:old", key=key)["erased"]
    assert erase(editor, key)
    assert post(editor, "replies", key=key) == {"text": "", "bubbles": [], "ticket": None}


def test_staff_group_answers_with_a_file_whose_link_dies_on_erasing(small_base, database, telegram, channel):
    student = client_for(small_base, app=app_for(small_base, telegram_api_url=telegram.url, telegram_token=TOKEN))
    with database.write() as transaction:
        code = new_link_code(transaction)
    with channel(telegram_token=TOKEN):
        staff = Person(telegram, "Budi", group=-100)
        staff.ask(f"/hubungkan {code}")
        key = post(student, "ask", text="/petugas minta denah")["key"]
        card, photo = staff.read("minta denah"), telegram.file("photo")
        assert "dari pengunjung web" in card.text
        staff.write(reply_to=card, photo=photo, caption="Ini denahnya")
        said, file = wait_until(lambda: post(student, "replies", key=key)["bubbles"])
    assert ("Ini denahnya" in repr(said), "Budi" in repr(said), file["picture"]) == (True, False, True)
    address, download = file["attachment"], student.get(file["attachment"])
    assert (download.status_code, download.headers["Content-Type"]) == (200, "image/jpeg")
    assert student.get(address[:20] + address[20:].swapcase()).status_code == 404
    assert client_for(small_base).get(address).text == Texts.chat_file_gone  # a replica that has no token
    assert erase(student, key)
    assert student.get(address).status_code == 404


def test_open_ticket_and_its_waiting_reply_outlive_a_restore(editor, loket, tmp_path):
    loket("backup", tmp_path / "before.gz")
    key = post(editor, "ask", text="/petugas ijazah saya hilang")["key"]
    answer(editor, "Lapor ke BAAK.")
    assert loket("restore", tmp_path / "before.gz").exit_code == 0
    found = post(editor, "replies", key=key)
    assert ("Lapor ke BAAK." in found["text"], found["ticket"]) == (True, 1)


def test_one_address_cannot_flood_staff_by_changing_its_key_or_its_replica(small_base):
    replicas = [app_for(small_base, web_ticket_limit=3) for _ in range(2)]

    def is_refused(number, address="192.0.2.1"):
        client = TestClient(replicas[number % 2], client=(address, 1))
        return post(client, "ask", text=f"/petugas nomor {number}")["text"] == Texts.ticket_too_many

    assert [is_refused(number) for number in range(5)] == [False, False, False, True, True]
    assert not is_refused(5, "192.0.2.2")


def test_clearing_a_flood_lets_in_no_other_and_answering_does(small_base, database):
    client = client_for(small_base, app=app_for(small_base, web_ticket_limit=2))
    for number in range(2):
        post(client, "ask", text=f"/petugas nomor {number}")
    with database.write() as transaction:
        staff_side.close(transaction, 1, BUDI)
    assert post(client, "ask", text="/petugas lagi")["text"] == Texts.ticket_too_many
    with database.write() as transaction:
        staff_side.answer(transaction, [2], BUDI, Content("Ya"), close=True)
    assert post(client, "ask", text="/petugas lagi")["text"].startswith("Tiket #3")


def test_one_ticket_cannot_fill_the_staff_group_by_many_messages_or_long_ones(editor, database):
    key, group = new_key(), Address("telegram", "-100")
    with database.write() as transaction:
        store_group(transaction, StaffGroup(group, "Petugas"))
    assert "4096 karakter" in post(editor, "ask", text=f"/petugas {'kata ' * 820}", key=key)["text"]
    for number in range(6):
        post(editor, "ask", text=f"/petugas nomor {number}", key=key)
    assert "4096 karakter" in post(editor, "ask", text="kata " * 820, key=key, ticket=1)["text"]
    with database.read() as transaction:
        assert len(threads.notes_of(transaction, 1)) == 6
        *shown, notice = outbox.waiting_for(transaction, group)
    assert (len(shown), "/tiket 1" in repr(notice)) == (3, True)


def test_menus_text_lists_its_topics_and_an_answers_text_is_the_answer_alone(editor):
    assert post(editor, "ask", text="/menu")["text"] == "Pilih topik:\n- Akademik\n- Biaya\n- Kampus\n- Lainnya"
    assert "\n- Berapa UKT per semester?" in post(editor, "ask", choice="menu:0:Biaya")["text"]
    assert post(editor, "ask", choice="ukt")["text"] == "UKT Rp5.000.000."
