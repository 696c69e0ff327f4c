from pypdfium2 import PdfDocument

from tests.support.admin import PHONE, page_for, serving
from tests.support.chats import ask, converse, open_ticket


def test_an_editor_clears_clusters_grades_by_keyboard_and_opens_the_report(browser, live_base):
    from playwright.sync_api import expect

    ask(live_base.database, "parkir motor di mana", "tempat parkir motor dimana", "jas almamater kapan dibagikan")
    converse(live_base, "Berapa biaya wisuda?")
    open_ticket(live_base.database, 7, "x" * 300)
    with serving(live_base) as url, page_for(browser, url, live_base.database, "editor") as page:
        page.goto("/admin/tinjau")
        page.get_by_role("button", name="Centang semua").click()
        page.get_by_label("Cari entri").first.fill("alamat kampus")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("2 pertanyaan ditambahkan ke “Di mana alamat kampus?”")
        page.get_by_role("button", name="Entri baru").click()
        page.keyboard.type("Dibagikan saat orientasi.")
        page.get_by_role("button", name="Terbitkan").click()
        expect(page.get_by_text("Antrean kosong")).to_be_visible()

        page.get_by_role("link", name="Nilai jawaban").click()
        for count in range(4):
            expect(page.locator("#sampel")).to_have_text(str(count))
            page.wait_for_load_state()
            question = page.locator("#pertanyaan").inner_text()
            if "parkir" in question:
                page.keyboard.type("calamat kampus\n")
            else:
                page.keyboard.press("1" if "wisuda" in question else "t")
        expect(page.get_by_text("Tidak ada yang perlu dinilai")).to_be_visible()

        page.get_by_role("link", name="Lihat laporan").click()
        expect(page.locator("#answer_accuracy")).to_contain_text("1 dari 4")
        expect(page.locator("#coverage")).to_contain_text("1 dari 3")
        assert page.locator(".plot rect.answer").first.bounding_box()["width"] < 50
        with page.expect_download() as download:
            page.get_by_role("link", name="Excel").click()
        assert download.value.suggested_filename.endswith(".xlsx")

        page.get_by_label("Bulan").select_option(index=1)
        page.get_by_role("button", name="Lihat", exact=True).click()
        expect(page.locator(".cautions")).to_contain_text("masih berjalan")
        page.evaluate("() => { window.print = () => (document.title = 'printed'); }")
        page.wait_for_load_state()
        page.get_by_role("button", name="Cetak").click()
        expect(page).to_have_title("printed")
        with PdfDocument(page.pdf(prefer_css_page_size=True)) as printed:
            first, *rest = (sheet.get_textpage().get_text_range() for sheet in printed)
        assert all(text in first for text in ("Laporan layanan mahasiswa", "4 pertanyaan", "Halaman 1 dari"))
        assert not any(text in first for text in ("Beranda", "Menu", "Excel", "Pakai"))
        assert "Suara mahasiswa" in "".join(rest)

        page.set_viewport_size(PHONE)
        for path in ("laporan", "nilai/daftar", "tiket", "tiket/1"):
            page.goto(f"/admin/{path}")
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
