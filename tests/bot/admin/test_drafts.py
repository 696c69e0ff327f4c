"""What staff type stays in the tab until the server has accepted it."""

import pytest

from knowledge_base.accounts import accounts
from knowledge_base.accounts.accounts import TokenKind
from tests.support.admin import PASSWORD, account_for, client_for, every_page, page_for, serving
from tests.support.chats import ask, open_ticket
from tests.support.forms import send

FIELDS = "main form[method=post] :is(textarea, input:not([type]))[name]"
TYPE_EVERYWHERE = """(fields) => fields.map((field, number) => {
  field.value = `ketikan ${number}`;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  return field.value;
})"""


@pytest.fixture
def page(browser, live_base):
    with serving(live_base) as url, page_for(browser, url, live_base.database, "admin") as opened:
        opened.on("dialog", lambda dialog: dialog.accept())
        yield opened


def press(within, name):
    with getattr(within, "page", within).expect_navigation():
        within.get_by_role("button", name=name, exact=True).first.click()


def log_in(page, username):
    page.get_by_label("Nama pengguna").fill(username)
    page.get_by_label("Kata sandi").fill(PASSWORD)
    press(page, "Masuk")


def end_session(page, database):
    with database.write() as transaction:
        token = next(one["value"] for one in page.context.cookies() if one["name"] == "loket_session")
        accounts.spend_token(transaction, token, TokenKind.SESSION)


def test_every_form_gets_its_own_typing_back(page, live_base):
    ask(live_base.database, "parkir motor di mana", "jas almamater kapan dibagikan")
    for chat, question in enumerate(["Kapan kartu saya jadi?", "Kapan kartu saya jadi ya?", "Dompet hilang"]):
        open_ticket(live_base.database, chat, question)
    admin = client_for(live_base, "admin")
    for path in every_page(live_base.database):
        if admin.read(path).select(FIELDS):
            page.goto(path)
            typed = page.eval_on_selector_all(FIELDS, TYPE_EVERYWHERE)
            page.reload()
            assert page.eval_on_selector_all(FIELDS, "(fields) => fields.map((one) => one.value)") == typed, path
            page.evaluate("sessionStorage.clear()")


def test_a_reply_outlives_claiming_an_ended_session_and_closing_but_not_sending(page, live_base):
    address = f"/admin/tiket/{open_ticket(live_base.database, 7, 'Kapan kartu saya jadi?')}"
    reply = page.locator("[name=balasan]")
    page.goto(address)
    reply.fill("Besok pagi.")
    press(page, "Saya tangani")
    end_session(page, live_base.database)
    press(page, "Kirim balasan")
    log_in(page, "admin")
    assert (page.url.endswith(address), reply.input_value()) == (True, "Besok pagi.")
    press(page, "Kirim balasan")
    assert (reply.input_value(), page.locator(".draft").count()) == ("", 0)

    reply.fill("Bawa KTP.")
    with page.expect_event("dialog", lambda asked: "tidak ikut dikirim" in asked.message):
        press(page, "Tutup")
    page.locator(".draft a").click()
    assert page.get_by_label("Ketikan Anda").input_value() == "Bawa KTP."


def test_a_draft_outlives_saving_another_text_and_still_meets_a_colleagues_change(page, live_base):
    page.goto("/admin/pengaturan/teks")
    texts = page.locator("details.text")
    for number in (0, 1):
        texts.nth(number).locator("summary").click()
        texts.nth(number).locator("textarea").fill(f"Teks {number}.")
    colleague = client_for(live_base, "editor")
    send(colleague, colleague.get("/admin/pengaturan/teks"), "Simpan", teks="Dari rekan.")
    press(texts.nth(1), "Simpan")
    assert (texts.first.locator("textarea").input_value(), page.locator(".draft").count()) == ("Teks 0.", 1)
    press(texts.first, "Simpan")
    assert "Dari rekan." in page.get_by_role("alert").inner_text()
    press(texts.first, "Simpan")
    assert (texts.first.locator("summary small").inner_text(), page.locator(".draft").count()) == ("Teks 0.", 0)


def test_a_choice_outlives_a_stale_preview_and_the_new_preview_applies(page, live_base):
    editor = client_for(live_base, "editor")
    rows = ["id,pertanyaan,jawaban", "a,Ada kolam renang?,Ada.", "b,Ada lapangan tenis?,Dua."]
    send(editor, editor.submit("/admin/impor", files={"berkas": ("a.csv", "\n".join(rows))}), "Terapkan impor")
    preview = editor.submit("/admin/impor", files={"berkas": ("a.csv", "\n".join(rows[:2]))})
    page.goto(preview.url.raw_path.decode())
    page.check("[name=nonaktifkan]")
    send(editor, editor.get("/admin/entri/ubah?id=b"), "Simpan", jawaban="Tiga.")
    press(page, "Terapkan impor")
    assert (page.get_by_role("alert").count(), page.is_checked("[name=nonaktifkan]")) == (1, True)
    press(page, "Terapkan impor")
    assert "1 dinonaktifkan" in page.get_by_role("status").inner_text()


def test_no_password_is_kept_and_the_next_person_finds_no_draft(page, live_base):
    account_for(live_base.database, "editor", "sari")
    page.goto("/admin/sandi")
    page.get_by_label("Kata sandi sekarang").fill(PASSWORD)
    assert page.evaluate("sessionStorage.length") == 0
    page.goto("/admin/artikel/baru")
    page.get_by_label("Judul", exact=True).fill("Rahasia")
    end_session(page, live_base.database)
    page.reload()
    log_in(page, "sari")
    assert (page.locator("[name=judul]").input_value(), page.evaluate("sessionStorage.length")) == ("", 0)
    page.locator("[name=judul]").fill("Rahasia")
    press(page, "Keluar")
    assert page.evaluate("sessionStorage.length") == 0
