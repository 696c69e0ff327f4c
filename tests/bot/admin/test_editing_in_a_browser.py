from tests.support.admin import PASSWORD, account_for, page_for, serving
from tests.support.server import wait_until

QUESTION = "Di mana kolam renang kampus?"


def test_log_in_add_an_entry_get_it_from_the_chat_page_and_undo_it(live_base, browser):
    account_for(live_base.database, "editor")
    with serving(live_base) as url, page_for(browser, url, live_base.database) as page:
        page.goto("/admin/entri")
        page.get_by_label("Nama pengguna").fill("editor")
        page.get_by_label("Kata sandi").fill(PASSWORD)
        page.get_by_role("button", name="Masuk").click()
        page.get_by_role("link", name="Tambah entri").click()
        page.fill("[name=pertanyaan]", QUESTION)
        page.fill("[name=jawaban]", "Di **belakang** <gedung> olahraga.")
        assert page.locator("#preview b").inner_text() == "belakang"
        page.get_by_role("button", name="Simpan", exact=True).click()
        page.get_by_text("Entri disimpan").wait_for()
        chat = page.context.new_page()

        def reply():
            chat.goto("/")
            chat.get_by_role("textbox").fill(QUESTION)
            chat.keyboard.press("Enter")
            return chat.locator(".student:nth-last-child(2) + .bot p").inner_text()

        wait_until(lambda: reply().splitlines()[0] == "Di belakang <gedung> olahraga.")
        page.get_by_role("button", name="Urungkan").click()
        wait_until(lambda: "<gedung>" not in reply())
