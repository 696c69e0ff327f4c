"""Connecting WhatsApp in Pengaturan, and what staff see of it elsewhere."""

import pytest

from bot.channels.whatsapp import health
from bot.channels.whatsapp.account import WhatsAppAccount, account_in_use
from bot.channels.whatsapp.faults import Trouble
from bot.channels.whatsapp.routes import PATH
from bot.office.clock import now
from bot.settings import Settings
from bot.tickets import staff_side
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.delivery import outbox
from knowledge_base.delivery.messages import Address
from knowledge_base.tickets import threads
from tests.support.admin import app_for, client_for, soup, words
from tests.support.whatsapp import APP_SECRET, NUMBER, PHONE_ID, TOKEN, VERIFY_TOKEN, StandIn

HERE = "/admin/pengaturan/whatsapp"
FORM = {"nomor": PHONE_ID, "token": f" {TOKEN}\u200b", "rahasia": APP_SECRET}


@pytest.fixture
def meta():
    with StandIn() as stand_in:
        yield stand_in
    assert stand_in.violations == []


def test_admin_connects_a_number_and_never_sees_its_secrets_again(live_base, database, meta):
    def stored():
        with database.read() as transaction:
            return account_in_use(transaction, Settings())

    admin = client_for(live_base, "admin", app=app_for(live_base, whatsapp_api_url=meta.url))
    for wrong, message in [
        ({"nomor": "0811-1000-200"}, "bukan dengan nomor teleponnya"),
        ({"nomor": TOKEN}, "bukan dengan nomor teleponnya"),
        ({"nomor": "628111000200"}, "tidak berhak memakai nomor ini"),
        ({"token": TOKEN[:-1]}, "Meta menolak token itu"),
        ({"token": "token é"}, "tanpa spasi"),
        ({"rahasia": "0" * 32}, "App secret itu salah"),
    ]:
        refused = admin.submit(f"{HERE}/akun", FORM | wrong)
        assert (refused.status_code, message in words(refused), TOKEN in refused.text) == (400, True, False)
    assert stored() is None

    saved = admin.submit(f"{HERE}/akun", FORM)
    assert stored() == WhatsAppAccount(PHONE_ID, TOKEN, APP_SECRET)
    assert NUMBER in words(saved) and TOKEN not in saved.text and APP_SECRET not in saved.text
    link, url, verify_token = (field["value"] for field in soup(saved).select("input[readonly]"))
    query = {"hub.mode": "subscribe", "hub.verify_token": verify_token, "hub.challenge": "7"}
    assert (url, admin.get(PATH, params=query).text) == (f"https://loket.test{PATH}", "7")
    assert link == "https://wa.me/628111000200"
    meta.token = f"{TOKEN}new"
    admin.submit(f"{HERE}/akun", FORM | {"token": meta.token, "rahasia": ""})
    assert stored() == WhatsAppAccount(PHONE_ID, meta.token, APP_SECRET)

    meta.is_registered, meta.is_subscribed, meta.templates = False, False, {}
    assert "enam angka" in words(admin.submit(f"{HERE}/selesaikan", {"pin": "12"}))
    assert "sedang ditinjau" in words(admin.submit(f"{HERE}/selesaikan", {"pin": "123456"}))
    assert (meta.is_registered, meta.is_subscribed, meta.templates) == (True, True, {"loket_balasan_tiket": "PENDING"})
    meta.templates["loket_balasan_tiket"] = "APPROVED"
    assert "sudah disetujui" in words(admin.submit(f"{HERE}/selesaikan"))
    assert "Belum dipasang" in words(admin.submit(f"{HERE}/putus")) and stored() is None


def test_account_from_the_settings_is_neither_shown_nor_replaced(live_base, meta):
    admin = client_for(live_base, "admin", app=app_for(live_base, **meta.settings))
    assert not any(secret in admin.get(HERE).text for secret in (TOKEN, APP_SECRET, VERIFY_TOKEN))
    assert admin.submit(f"{HERE}/akun", FORM).status_code == 400


def test_editor_sees_troubles_a_held_reply_and_the_students_files(live_base, database, meta):
    meta.media |= {"1": ("image/jpeg", b"bukti"), "2": ("image/svg+xml", b"<svg onload='alert(1)'/>")}
    with database.write() as transaction:
        for id in "123":
            asker = Asker("sari", Address("whatsapp", "ID.1"), "Sari")
            ask_staff(transaction, asker, Content("", "document", f"whatsapp:{id}"))
        staff_side.answer(transaction, [1], staff_side.Staff("a", "Budi"), Content("Sudah lunas."))
        outbox.hold(transaction, 1)
        health.note_trouble(transaction, Trouble.PAYMENT, "131042")
    editor = client_for(live_base, "editor", app=app_for(live_base, **meta.settings))
    for page in ("/admin/", "/admin/tiket", "/admin/tiket/1"):
        assert Trouble.PAYMENT.value.advice in words(editor.get(page))
    assert "Balasan ditahan" in words(editor.get("/admin/tiket/1"))
    assert "tidak tersambung" not in words(editor.get("/admin/tiket/1"))
    assert "WhatsApp tidak tersambung" in words(client_for(live_base, "editor").get("/admin/tiket/1"))

    links = [link["href"] for link in editor.read("/admin/tiket/1").select("a[href*=berkas]")]
    photo, drawing, gone = map(editor.get, links)
    assert (photo.content, photo.headers["content-type"]) == (b"bukti", "image/jpeg")
    assert drawing.headers["content-disposition"].startswith("attachment")
    assert (gone.status_code, "tujuh hari" in words(gone)) == (404, True)
    assert client_for(live_base, "viewer").get(links[0]).status_code == 403
    with database.write() as transaction:
        threads.seal_ticket(transaction, threads.find_ticket(transaction, 1), now())
    assert editor.get(links[0]).status_code == 404
