import pytest

from bot.office.clock import now
from bot.tickets import linking
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.outbox import claim
from knowledge_base.storage.tables import outbox
from knowledge_base.tickets.threads import notes_of
from tests.support.admin import client_for, words
from tests.support.chats import graded, open_ticket
from tests.support.forms import fields_of, send


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


def test_one_reply_reaches_a_whole_cluster_and_nobody_else(editor, database):
    for chat, question in enumerate(
        ["parkir motor di mana?", "kapan jas almamater dibagi", "tempat parkir motor dimana"]
    ):
        open_ticket(database, 100 + chat, question)
    parking, jacket = editor.read("/admin/tiket").select("main form")
    assert fields_of(parking)["tiket"] == ["1"]
    typed = {
        "tiket": [box["value"] for box in parking.select("[name=tiket]")],
        "balasan": "Di Gedung B.",
        "tutup": "on",
    }
    response = editor.submit("/admin/tiket/balas", fields_of(parking) | typed)
    assert "Balasan untuk 2 mahasiswa" in words(response)
    with database.read() as transaction:
        told = [row.student for row in transaction.execute(outbox.select()) if "Di Gedung B." in str(row.content)]
    assert told == ["student-100", "student-102"]
    (left,) = editor.read("/admin/tiket").select("main form")
    assert fields_of(left)["tiket"] == fields_of(jacket)["tiket"]
    assert len(editor.read("/admin/tiket/selesai").select("li.ticket")) == 2
    again = editor.submit("/admin/tiket/balas", fields_of(parking) | {"balasan": "Lagi"})
    assert "Tidak ada yang dikirim" in words(again)


def test_nothing_is_sent_or_closed_over_a_message_that_the_page_did_not_show(editor, live_base, database):
    path = f"/admin/tiket/{open_ticket(database, 7, 'ijazah saya hilang')}"
    stale = editor.get(path)
    open_ticket(database, 7, "transkripnya juga")
    refused = send(editor, stale, "Kirim balasan", balasan="Lapor ke BAAK.", tutup="on")
    assert "Belum dikirim. Ada pesan baru dari mahasiswa di tiket #1: “transkripnya juga”" in words(refused)
    assert "Belum ditutup" in words(send(editor, stale, "Tutup"))

    admin = client_for(live_base, "admin")
    send(admin, admin.get("/admin/tiket"), "Kirim balasan", balasan="Datang hari Senin.")
    refused = send(editor, refused, "Kirim balasan", balasan="Datang hari Rabu.")
    assert "admin sudah membalas tiket #1: “Datang hari Senin.”" in words(refused)
    send(editor, refused, "Kirim balasan", balasan="Bawa KTP.")
    with database.read() as transaction:
        replies = [note.text for note in notes_of(transaction, 1) if note.from_staff]
    assert replies == ["Datang hari Senin.", "Bawa KTP."]


def test_an_undelivered_reply_does_not_show_as_an_answer(editor, database):
    id = open_ticket(database, 7, "ijazah saya hilang")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "Lapor ke BAAK.", "tutup": "on"})
    with database.write() as transaction:
        (queued,) = claim(transaction, "telegram", now(), per_second=1)
        linking.undelivered(transaction, queued, "bot was blocked")
    assert "Balasan tidak sampai Ditutup tanpa balasan" in words(editor.get("/admin/tiket/selesai"))
    assert "Tidak sampai" in words(editor.get(f"/admin/tiket/{id}"))


def test_a_ticket_is_read_claimed_and_closed(editor, live_base):
    path = f"/admin/tiket/{open_ticket(live_base.database, 7, '<img src=x> NIM 20231234567')}"
    assert "<img src=x> NIM 20231234567" in words(editor.get(path))
    editor.submit(f"{path}/ambil")
    assert "sudah ditangani editor" in words(client_for(live_base, "admin").submit(f"{path}/ambil"))
    editor.submit(f"{path}/tutup")
    closed = words(editor.get(path))
    assert "NIM [nomor]" in closed
    assert "Nama 7" not in closed
    assert editor.get("/admin/tiket/99").status_code == 404


def test_a_reply_becomes_an_entry_only_once_an_editor_approves_it(editor, database):
    before = take_snapshot(database)
    id = open_ticket(database, 7, "Pagi kak, NIM 20231234567, parkir motor di mana?")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "NIM 20231234567: Gedung B.", "usulkan": "on"})
    assert len(editor.read("/admin/tiket/dibalas").select("li.ticket")) == 1
    form = editor.read("/admin/tiket/usulan").main.form
    assert "Masih ada [nomor]" in words(editor.submit(form["action"], fields_of(form)))
    assert take_snapshot(database) == before
    editor.submit(form["action"], fields_of(form) | {"jawaban": "Gedung B."})
    entry = take_snapshot(database).entries[-1]
    assert (entry.phrasings, entry.answer) == (("parkir motor di mana?",), "Gedung B.")
    assert editor.submit(form["action"], fields_of(form) | {"jawaban": "Gedung B.", "kunci": "lain"}).status_code == 409


def test_a_proposal_is_checked_before_it_is_published(editor, database):
    graded(editor, database, "uang daftar brp", "biaya-pendaftaran")
    before = take_snapshot(database)
    id = open_ticket(database, 7, "uang daftar brp")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "Gratis.", "usulkan": "on"})
    warned = send(editor, editor.get("/admin/tiket/usulan"), "Terbitkan")
    assert ("entri yang mirip" in words(warned), "Jadi salah" in words(warned)) == (True, True)
    assert take_snapshot(database) == before
    published = send(editor, warned, "Tetap simpan")
    assert take_snapshot(database).entries[-1].answer == "Gratis."
    send(editor, published, "Urungkan")
    assert take_snapshot(database).entries == before.entries


def test_with_no_bot_staff_are_told_why_a_file_cannot_be_opened(editor, database):
    with database.write() as transaction:
        ask_staff(
            transaction, Asker("student-7", Address("telegram", "7"), "Sari"), Content("bukti bayar", "photo", "file-1")
        )
    link = editor.read("/admin/tiket/1").select_one("a[href*=berkas]")
    assert "tidak dapat diambil" in words(editor.get(link["href"]))
