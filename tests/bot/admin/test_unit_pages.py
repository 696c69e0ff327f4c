"""Setting up units on the admin site, and what each editor then sees of tickets."""

import pytest

from bot.announcing.rushes import look_for_rushes
from bot.office.clock import now
from bot.tickets import organising, staff_side
from bot.tickets.proposing import propose
from bot.tickets.staff_side import Staff
from bot.tickets.student_side import Asker, Content, ask_staff, follow_up
from knowledge_base.chats.chat_log import find_exchange
from knowledge_base.content.units import members_of, read_units
from knowledge_base.delivery.messages import Address
from knowledge_base.storage.tables import notes, outbox, proposals, tickets
from knowledge_base.tickets.proposals import reject_proposal
from knowledge_base.tickets.threads import find_ticket
from tests.support.admin import account_for, client_for, every_page, routes, words
from tests.support.announcements import OUTAGE
from tests.support.chats import ask, log
from tests.support.forms import send
from tests.support.units import BAAK, FINANCE, Student, add_units

BUDI, SECRET = Staff("cli", "Budi"), "pinjol"
UNITS = "/admin/pengaturan/unit"


@pytest.fixture
def editor(live_base, database):
    """Works for BAAK, which has ticket 1. Keuangan's 2 to 4 are waiting, answered and closed, and 5 is in doubt."""
    account = account_for(database, "editor")
    with database.write() as transaction:
        add_units(transaction)
        organising.set_editors(transaction, BAAK, [account])
        Student().write(transaction, "ijazah saya hilang", Akademik=1.0)
        for name in ("dewi", "eka", "fajar"):
            Student(name).write(transaction, f"berapa {SECRET} kuliah saya", Biaya=1.0)
        Student("gita").write(transaction, f"cuti dengan {SECRET}", Akademik=0.5)
        follow_up(transaction, find_ticket(transaction, 2), Content(SECRET, "photo", "file-1"))
        for id in (3, 4):
            staff_side.answer(transaction, [id], BUDI, Content(f"Ada {SECRET}."), close=id == 4)
            assert propose(transaction, id, None, BUDI)
        reject_proposal(transaction, 2)
        log(transaction, f"saya terlilit {SECRET}", student="dewi")  # the bot passes on what it cannot answer
    return client_for(live_base, "editor")


def ticket_rows(database):
    with database.read() as transaction:
        return [transaction.execute(table.select()).all() for table in (tickets, notes, proposals, outbox)]


def test_no_page_shows_an_editor_another_units_words(editor, live_base, database):
    others = [f"/admin/tiket{tab}?unit={FINANCE.id}" for tab in ("", "/dibalas", "/selesai")]
    paths = [*every_page(database), *others, "/admin/cari?q=kuliah", "/admin/laporan/unduh/html"]
    assert [path for path in paths if SECRET in editor.get(path).text] == []
    admin = client_for(live_base, "admin")
    showing = [*others, *(f"/admin/{page}" for page in ("", "tiket/usulan", "tinjau", "nilai"))]
    assert [path for path in showing if SECRET not in admin.get(path).text] == []
    admin.submit("/admin/nilai/1", {"putusan": "no_answer", "uji": "on"}).raise_for_status()
    for path in ("/admin/nilai/daftar", "/admin/nilai/1"):
        assert [SECRET in one.get(path).text for one in (admin, editor)] == [True, False]
    assert "ijazah saya hilang" in words(editor.get("/admin/tiket"))
    assert "Tiket menunggu 1 " in (home := words(editor.get("/admin/"))) and "usulan dari tiket" not in home


def test_no_address_or_form_reaches_another_units_ticket(editor, database):
    before = ticket_rows(database)
    form = {"unit": BAAK.id, "pertanyaan": "Berapa tagihan?", "jawaban": "Lihat portal."}
    for method in ("GET", "POST"):
        for route in (one for one in routes(method) if one.startswith("/tiket") and "{id}" in one):
            for id in (1, 2) if "usulan" in route else (2, 3, 4, 5):
                path = "/admin" + route.format(id=id, note=6)
                response = editor.get(path) if method == "GET" else editor.submit(path, form)
                assert (response.status_code, SECRET in response.text) == (404, False), path
    answered = editor.submit("/admin/tiket/balas", {"tiket": [2, 3, 5], "balasan": "Halo", "tutup": "on"})
    assert ("Tidak ada yang dikirim" in words(answered), SECRET in answered.text) == (True, False)
    assert ticket_rows(database) == before


def test_review_queue_hides_only_what_was_written_for_another_units_ticket(editor, database):
    with database.write() as transaction:
        log(transaction, "kapan jas almamater dibagi", student="fajar")  # after their ticket was closed
        log(transaction, "legalisir ijazah berapa lama", student="sari")
        asked = find_exchange(transaction, log(transaction, "virtual account saya hangus", student="hana"))
    assert "hangus" in words(editor.get("/admin/tinjau"))
    with database.write() as transaction:
        asker = Asker("hana", Address("web", "hana"), "")
        ask_staff(transaction, asker, Content(asked.question), asked, categorise=lambda _: {"Biaya": 1.0})
    shown = editor.get("/admin/tinjau").text
    assert [word in shown for word in ("almamater", "legalisir ijazah berapa", "hangus")] == [True, True, False]
    ticked = {"pilih": "0", "percakapan-0": asked.id, "teks-0": "berapa?"}
    assert [editor.submit(f"/admin/tinjau{path}", ticked).status_code for path in ("", "/luar-cakupan")] == [409, 409]


def test_rush_and_an_announcements_preview_quote_no_units_ticket_to_anyone(editor, live_base, database):
    ask(database, *OUTAGE)
    with database.write() as transaction:
        for _ in range(2):
            log(transaction, f"portal error saat bayar {SECRET}", student="dewi")
    look_for_rushes(database, live_base.coverage, now())
    for client in (editor, client_for(live_base, "admin")):
        assert "Lonjakan: 7 mahasiswa" in words(client.get("/admin/"))
        form = client.get("/admin/pengumuman/baru?lonjakan=1")
        tried = client.submit("/admin/pengumuman/baru", {"teks": "Portal sedang error.", "sampai": "2 jam"})
        for page in (form, tried.raise_for_status()):
            assert (SECRET in page.text, "portal error dari tadi" in page.text) == (False, True)


def test_transferred_ticket_leaves_its_editors_sight(editor):
    moved = send(editor, editor.get("/admin/tiket/1"), "Alihkan", unit=FINANCE.id)
    assert "dialihkan ke Keuangan" in words(moved) and "ijazah" not in words(moved)
    assert editor.get("/admin/tiket/1").status_code == 404


def test_transferring_a_report_asks_first(editor, live_base, database):
    with database.write() as transaction:
        Student().write(transaction, "saya dilecehkan dosen")
    assert editor.get("/admin/tiket/1").status_code == 404
    admin = client_for(live_base, "admin")
    asked = send(admin, admin.get("/admin/tiket/1"), "Alihkan", unit=BAAK.id)
    assert "laporan kekerasan" in words(asked) and editor.get("/admin/tiket/1").status_code == 404
    send(admin, asked, "Ya, alihkan")
    assert "dilecehkan" in words(editor.get("/admin/tiket/1"))


def test_editor_who_leaves_their_unit_loses_their_claim_and_is_told_why_nothing_shows(editor, database):
    editor.submit("/admin/tiket/1/ambil")
    with database.write() as transaction:
        organising.set_editors(transaction, BAAK, [])
        assert find_ticket(transaction, 1).owner is None
    assert all("belum masuk unit" in words(editor.get(path)) for path in ("/admin/", "/admin/tiket"))


def test_with_one_unit_an_editor_sees_every_ticket_and_no_word_of_units(live_base, database):
    with database.write() as transaction:
        add_units(transaction, BAAK)
        Student().write(transaction, "ijazah saya hilang")
    editor = client_for(live_base, "editor")
    for path in ("/admin/", "/admin/tiket", "/admin/tiket/1"):
        shown = words(editor.get(path))
        assert "ijazah saya hilang" in shown and " unit" not in shown.lower() and "BAAK" not in shown
    editor.submit("/admin/tiket/1/ambil")
    with database.write() as transaction:
        add_units(transaction, FINANCE)
        assert find_ticket(transaction, 1).owner is None, "a second unit hides it from an editor of neither"


def test_admin_adds_changes_and_removes_a_unit(editor, live_base, database):
    admin = client_for(live_base, "admin")
    assert "Unit BAAK sudah ada" in words(admin.submit(UNITS, {"nama": " baak "}))
    page = admin.submit(UNITS, {"nama": "<b>PMB</b>"})
    chosen = {"kategori": ["Pendaftaran", "Biaya"], "editor": "editor"}
    refused = send(admin, page, "Simpan", jam="kapan saja", **chosen)
    assert "tidak terbaca" in words(refused)
    assert "<b>PMB</b> Kategori: Biaya, Pendaftaran" in words(send(admin, refused, "Simpan", jam="Sabtu 08.00-12.00"))
    with database.read() as transaction:
        unit = read_units(transaction).of_category("Biaya")
        assert (unit.hours, len(members_of(transaction, unit.id))) == ("Sabtu 08.00-12.00", 1)

    asked = send(admin, admin.get(f"{UNITS}/{FINANCE.id}"), "Hapus unit", pengganti=unit.id)
    assert "2 tiket terbuka" in words(asked) and editor.get("/admin/tiket/2").status_code == 404
    send(admin, asked, "Ya, hapus unit")
    assert [editor.get(f"/admin/tiket/{id}").status_code for id in (2, 3, 4)] == [200, 200, 404]
    assert "Keuangan" in words(admin.get("/admin/tiket/4"))


def test_renamed_category_keeps_its_unit_and_so_does_undoing_that(editor, database):
    def unit_of(category):
        with database.read() as transaction:
            return read_units(transaction).of_category(category)

    renamed = editor.submit("/admin/kategori/ubah", {"lama": "Biaya", "nama": "Pembayaran"})
    assert unit_of("Pembayaran") == FINANCE
    send(editor, renamed, "Urungkan").raise_for_status()
    assert unit_of("Biaya") == FINANCE
