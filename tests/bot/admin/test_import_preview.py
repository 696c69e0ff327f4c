"""The preview asks what an import cannot settle alone."""

from tests.support.admin import client_for, page_for, serving, soup, words
from tests.support.importing import Base


def upload(page, name, content):
    page.goto("/admin/impor")
    page.get_by_label("Berkas tanya jawab").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Lihat pratinjau").first.click()


def test_editor_settles_a_conflict_and_says_that_two_questions_are_one(browser, live_base):
    base = Base(live_base.database)
    base.load("id,q,a / sepeda,Sewa sepeda?,Rp4.444", "sepeda.csv")
    export = base.export().content.replace(b"Rp4.444", b"Rp5.555")
    base.edit("sepeda", answer="Rp6.666")
    base.load("q,a / Sewa loker?,Tarifnya per bulan Rp1")
    with serving(live_base) as url, page_for(browser, url, live_base.database, "editor") as page:
        for name, content, reply in [
            ("ekspor.csv", export, "Pakai versi berkas"),
            ("faq.csv", b"q,a\nOngkos lemari?,Tarifnya per bulan Rp2", "Pertanyaannya sama"),
        ]:
            upload(page, name, content)
            page.get_by_label(reply).check()
            page.get_by_role("button", name="Terapkan impor").click()
            page.get_by_text("0 ditambahkan, 1 diubah").wait_for()
    assert (base["sepeda"].answer, base["sewa-loker"].title) == ("Rp5.555", "Ongkos lemari?")


def test_nothing_is_imported_until_each_conflict_has_a_reply(live_base):
    base, client = Base(live_base.database), client_for(live_base, "editor")
    base.load("id,q,a / sepeda,Sewa sepeda?,Rp4.444")
    export = base.export().content.replace(b"Rp4.444", b"Rp5.555")
    base.edit("sepeda", answer="Rp6.666")
    preview = client.submit("/admin/impor", files={"berkas": ("ekspor.csv", export)})
    form = {"dilihat": soup(preview).select_one("[name=dilihat]")["value"]}
    assert "Pilih dulu versi" in words(client.submit(str(preview.url), form))
    assert base["sepeda"].answer == "Rp6.666"
    client.submit(str(preview.url), form | {"semua": "berkas"})
    assert base["sepeda"].answer == "Rp5.555"
