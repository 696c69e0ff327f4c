"""The preview asks what an import cannot settle alone."""

import pytest

from knowledge_base.content.snapshot import take_snapshot
from tests.support.admin import client_for, page_for, serving, soup, words
from tests.support.forms import fields_of, send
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


def test_editor_points_at_the_columns_and_sees_each_phrasing(live_base):
    client = client_for(live_base, "editor")
    sheet = "Loket;Keluhan;Mirip;Solusi\nTI;Kenapa sepeda dikunci?;sepeda digembok;Parkirlah di tempat yang tersedia"
    page = client.submit("/admin/impor", files={"berkas": ("a.csv", sheet)})
    fields = fields_of(soup(page).select_one(".glimpse").find_parent("form"))
    assert (fields["kolom"], fields["mulai"]) == (["", "pertanyaan", "", "jawaban"], ["2"])
    half = client.get(page.url.path, params=fields | {"kolom": ["kategori", "pertanyaan", "", ""]})
    assert "perlu satu kolom jawaban" in words(half)
    assert soup(half).select_one("option[selected]").text == "Kategori"
    page = client.get(page.url.path, params=fields | {"kolom": ["kategori", "pertanyaan", "pertanyaan", "jawaban"]})
    assert soup(page).select_one(".phrasings").text == "sepeda digembok"
    send(client, page, "Terapkan impor")
    entry = Base(live_base.database)["kenapa-sepeda-dikunci"]
    assert (entry.category, entry.phrasings) == ("TI", ("Kenapa sepeda dikunci?", "sepeda digembok"))


@pytest.mark.parametrize("form", ["entri", "artikel"])
def test_each_file_goes_in_as_what_it_holds_whichever_form_took_it(live_base, form):
    client = client_for(live_base, "editor")
    rule = "PERATURAN SEPEDA\n\nPasal 1\nSepeda dipinjam paling lama dua jam, dan dikembalikan ke pos semula."
    files = [("berkas", ("sepeda.txt", rule)), ("berkas", ("faq.csv", "q,a\nSewa sepeda?,Gratis"))]
    first = client.submit(f"/admin/impor?jenis={form}&panduan=1", files=files)
    assert "sepeda.txt, sebagai artikel" in words(first)
    second = send(client, first, "Terapkan impor")
    assert "faq.csv, sebagai tanya jawab" in words(second)
    assert send(client, second, "Terapkan impor").url.path == "/admin/"
    base = take_snapshot(live_base.database)
    assert {"sepeda.txt", "sewa-sepeda"} <= {one.id for one in (*base.articles, *base.entries)}
