"""Walks every page of the admin site, so a new one is covered as soon as it is listed."""

from bot.answering.live_base import LiveBase
from tests.support.admin import PHONE, account_for, every_page, page_for, serving
from tests.support.chats import ask, open_ticket

# No font is this wide, so the layout holds with whichever the machine has.
WIDEN = """() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { font-family: monospace !important; letter-spacing: .06em !important }");
  document.adoptedStyleSheets = [sheet];
  for (const part of document.querySelectorAll("details")) part.open = true;
}"""
MISFITS = """() => {
  const shown = [...document.querySelectorAll("main *, .topbar *")].filter((one) => one.checkVisibility());
  const scrolls = (one) => one && (getComputedStyle(one).overflowX === "auto" || scrolls(one.parentElement));
  const sticksOut = (one) => one.getBoundingClientRect().right > innerWidth + 1 && !scrolls(one.parentElement);
  const isSliver = (one) => one.matches("input:not([type=checkbox], [type=radio]), select, textarea")
    && one.offsetWidth < (one.type === "date" ? 150 : 70);
  const found = shown.filter((one) => sticksOut(one) || isSliver(one)).map((one) => one.outerHTML.slice(0, 80));
  return document.documentElement.scrollWidth > innerWidth ? [...found, "the page scrolls sideways"] : found;
}"""


def test_every_page_fits_a_tablet_and_a_phone_in_a_wide_font(browser, live_base):
    ask(live_base.database, "parkir motor di mana", "tempat parkir motor dimana", "x" * 200)
    open_ticket(live_base.database, 7, "x" * 300)
    account_for(live_base.database, "editor", "nama.pengguna.yang.sangat.panjang@kampus.example")
    misfits = {}
    with serving(live_base) as url, page_for(browser, url, live_base.database, "admin") as page:
        for path in every_page(live_base.database):
            page.goto(path)
            page.evaluate(WIDEN)
            for width in (900, 390, 320):
                page.set_viewport_size({"width": width, "height": 800})
                if found := page.evaluate(MISFITS):
                    misfits[path, width] = found[-3:]
    assert not misfits


def test_new_office_goes_from_the_guide_to_its_first_answer_on_a_phone(browser, database, builder):
    sheet = b"Keluhan,Variasi,Solusi\nKapan wisuda?,Wisuda bulan apa?,Setiap bulan Maret\n"
    with serving(LiveBase.on(database, builder)) as url, page_for(browser, url, database, "admin", PHONE) as page:
        page.goto("/admin/")
        page.set_input_files("[name=berkas]", {"name": "faq.csv", "mimeType": "text/csv", "buffer": sheet})
        for button in ("Unggah", "Baca dengan kolom ini", "Terapkan impor"):
            page.get_by_role("button", name=button).wait_for()
            page.wait_for_load_state()
            page.evaluate(WIDEN)
            assert not page.evaluate(MISFITS), button
            page.get_by_role("button", name=button).click()
        page.get_by_role("textbox", name="Pertanyaan").fill("wisuda bulan apa")
        page.get_by_role("button", name="Tanyakan").click()
        page.get_by_text("Setiap bulan Maret").wait_for()
