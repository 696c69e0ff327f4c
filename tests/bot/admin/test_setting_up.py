import pytest

from bot.answering.live_base import LiveBase
from bot.channels.telegram import status
from bot.conversation import respond
from bot.tickets import linking
from bot.tickets.group import StaffGroup, spend_link_code
from knowledge_base.delivery.messages import Address
from knowledge_base.delivery.permission import forbid_chat_services
from tests.support.admin import app_for, client_for, soup, words
from tests.support.forms import send
from tests.support.telegram import TOKEN, StandIn

TELEGRAM = "/admin/pengaturan/telegram"


def test_home_walks_a_telegram_office_through_its_steps(database, builder):
    live_base = LiveBase.on(database, builder)
    with StandIn() as telegram:
        admin = client_for(live_base, "admin", app=app_for(live_base, telegram_api_url=telegram.url))
        assert "0 dari 4" in words(send(admin, admin.get("/admin/"), "Simpan", campus="Politeknik Contoh"))
        assert "1 dari 4" in words(send(admin, admin.get("/admin/"), "Simpan", satgas="satgas@example.org"))
        sheet = ("a.csv", "pertanyaan,jawaban\nAda kolam?,Ada")
        send(admin, admin.submit("/admin/impor", files={"berkas": sheet}), "Terapkan impor")
        assert "menolak token" in words(send(admin, admin.get(TELEGRAM), "Simpan token", token="1:salah"))
        assert TOKEN not in send(admin, admin.get(TELEGRAM), "Simpan token", token=TOKEN).text
    with database.write() as transaction:
        assert status.stored_token(transaction) == TOKEN
        status.report(transaction, status.ConnectionState.WORKING, "", "loket_bot")
    assert "3 dari 5" in words(admin.get("/admin/"))
    assert soup(admin.get(TELEGRAM)).select_one("a[href='https://t.me/loket_bot']")
    live_base.refresh()
    admin.get("/admin/coba?q=ada+kolam")
    command = soup(send(admin, admin.get(TELEGRAM), "Buat kode")).select_one("[readonly]")["value"]
    with database.write() as transaction:
        assert spend_link_code(transaction, command.split()[1])
        linking.link(transaction, StaffGroup(Address("telegram", "-1"), "Petugas"))
    home = words(admin.get("/admin/"))
    assert ("Siapkan Loket" in home, "Tersambung" in home) == (False, True)
    with database.write() as transaction:
        linking.chat_lost(transaction, Address("telegram", "-1"), "kicked")
    assert all("Grup terputus" in words(admin.get(path)) for path in ("/admin/", TELEGRAM))
    with database.write() as transaction:
        forbid_chat_services(transaction)
    assert "dipulihkan dari cadangan" in words(admin.get(TELEGRAM))


def test_office_without_telegram_is_guided_and_never_asked_for_it(database, builder):
    live_base = LiveBase.on(database, builder)
    admin = client_for(live_base, "admin", app=app_for(live_base, telegram=False))
    home = admin.get("/admin/")
    assert "0 dari 4" in words(home)
    assert "Telegram" not in words(home)
    assert soup(home).select_one(".steps a[href='/']")
    admin.get("/admin/coba?q=cuti")  # an empty base has nothing to try
    assert "1 dari 4" in words(send(admin, home, "Tautan saja cukup"))
    assert "Siapkan Loket" not in words(client_for(live_base, "editor").get("/admin/"))
    assert "Siapkan Loket" not in words(send(admin, home, "Tutup panduan"))


def test_office_that_chose_the_web_hears_no_more_of_telegram(database, builder):
    admin = client_for(LiveBase.on(database, builder), "admin")
    send(admin, admin.get("/admin/pengaturan/situs"), "Simpan", situs="kampus.example")
    home = words(admin.get("/admin/"))
    assert ("1 dari 4" in home, "Telegram" in home) == (True, False)


def test_question_on_the_empty_students_page_completes_no_step(database, builder):
    live_base = LiveBase.on(database, builder)
    admin = client_for(live_base, "admin")
    assert admin.post("/api/ask", json={"text": "ada kolam?"}).json()["outcome"] == "unknown"
    sheet = ("a.csv", "pertanyaan,jawaban\nAda kolam?,Ada")
    send(admin, admin.submit("/admin/impor", files={"berkas": sheet}), "Terapkan impor")
    assert "1 dari 4" in words(admin.get("/admin/"))
    live_base.refresh()
    admin.post("/api/ask", json={"text": "ada kolam?"})
    assert "2 dari 4" in words(admin.get("/admin/"))


@pytest.mark.parametrize("path", ["/admin/", "/admin/pengaturan/situs"])
def test_address_that_students_cannot_open_is_pointed_out(database, builder, path):
    admin = client_for(LiveBase.on(database, builder), "admin")
    session = "; ".join(f"{name}={value}" for name, value in admin.cookies.items())
    pages = [
        admin.get(path, headers={"Host": host, "Cookie": session}) for host in ("127.0.0.1:8000", "kampus.example")
    ]
    assert ["hanya terbuka di komputer Anda" in words(page) for page in pages] == [True, False]


def test_hours_are_checked_and_only_an_admin_undoes_them(live_base):
    admin = client_for(live_base, "admin")
    form = admin.get("/admin/pengaturan")
    assert "tidak terbaca" in words(send(admin, form, "Simpan", office_hours="kadang"))
    assert "Sabtu 09.00\u201312.00" in words(send(admin, form, "Simpan", office_hours="Senin-Jumat 8-16\nSabtu 9-12"))
    editor = client_for(live_base, "editor")
    assert send(editor, editor.get("/admin/riwayat"), "Urungkan").status_code == 403


def test_fixed_text_is_reworded(live_base):
    editor = client_for(live_base, "editor")
    form = editor.get("/admin/pengaturan")
    assert "$nama tidak akan diisi" in words(send(editor, form, "Simpan", teks="Maaf $nama"))
    send(editor, form, "Simpan", teks="Belum tahu, Kak.")
    live_base.refresh()
    assert respond(live_base.cascade, "resep rendang").text == "Belum tahu, Kak."
