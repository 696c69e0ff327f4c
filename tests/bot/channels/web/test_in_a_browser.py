"""The chat page, and the widget on a second origin, in Chromium. One server has them all, with no Telegram."""

import json
import re
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.channels.web.website import ORIGINS
from bot.office import announcements
from bot.office.clock import now
from bot.office.texts import Texts
from bot.tickets import staff_side
from bot.tickets.student_side import Content
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.feedback import feedback_on
from knowledge_base.content.announcements import Announcement
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES, PREFERENCES
from knowledge_base.delivery import outbox
from knowledge_base.records import Entry, Preference
from knowledge_base.storage.database import Database
from knowledge_base.tickets import threads
from tests.bot.channels.conftest import fill_base
from tests.support.admin import page_for, serving
from tests.support.server import wait_until

TEXTS = Texts()
FEE, FEE_IS = "Berapa UKT per semester?", "UKT Rp5.000.000."
HOUR = 3_600_000
SMALL_PHONE = {"width": 320, "height": 568}
HOST_STYLE = """
    button, iframe, dialog, loket-chat { display: none !important }
    body { color: rgb(1, 2, 3); height: 3000px; transform: translateZ(0) }
    html::after { content: "a banner"; position: fixed; inset: 80% 0 0; z-index: 2147483647 }
"""


@dataclass
class Site:
    url: str
    database: Database
    listed: str  # the campus's site
    unlisted: str

    def read(self, function, *arguments, **options):
        with self.database.read() as transaction:
            return function(transaction, *arguments, **options)

    def last_ticket(self):
        return self.read(threads.open_tickets)[-1].id

    def answer(self, text, **options):
        with self.database.write() as transaction:
            staff_side.answer(
                transaction, [self.last_ticket()], staff_side.Staff("a", "Budi"), Content(text), **options
            )


@contextmanager
def campus_site(loket):
    """Serves a page with hostile styles and a strict policy, on a host that is another site than 127.0.0.1."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Security-Policy", f"default-src 'self' {loket}; style-src 'nonce-own'")
            self.end_headers()
            script = f'<script src="{loket}/widget.js" async></script>'
            body = f'<style nonce="own">{HOST_STYLE}</style><a href="/">Kampus</a>{script}'
            self.wfile.write(f"<!doctype html>{body}".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory, empty_base, runtime):
    with empty_base(tmp_path_factory.mktemp("web")) as database:
        fill_base(database)
        contact = "<img src=x> di **sini**: [peta](https://example.org/peta), pmb.example.org/a, atau baak@example.org."
        with editing(database, author="test", summary="test") as edit:
            edit.put(ENTRIES, [Entry(id="kontak", phrasings=("Di mana kontak BAAK?",), answer=contact)])
            texts = [Preference("campus", "Universitas Uji"), Preference("text.flood", "**Sabar** dulu.")]
            edit.put(PREFERENCES, texts)
        live_base = LiveBase.on(database, Builder(runtime))
        with serving(live_base) as url, campus_site(url) as listed, campus_site(url) as unlisted:
            with editing(database, author="test", summary="test") as edit:
                edit.put(PREFERENCES, [Preference(ORIGINS, listed)])
            yield Site(url, database, listed, unlisted)


@pytest.fixture
def page(browser, site):
    with page_for(browser, site.url, site.database, viewport=SMALL_PHONE) as opened:
        opened.clock.install()
        opened.goto("/")
        yield opened


def write(chat, text):
    chat.get_by_role("textbox").fill(text)
    chat.get_by_role("textbox").press("Enter")


def button(chat, name):
    return chat.get_by_role("log").get_by_role("button", name=name).last


def log(chat):
    return expect(chat.get_by_role("log"))


def test_opens_light_with_the_campus_its_topics_and_common_questions(page, site):
    expect(page.get_by_role("heading")).to_have_text("Universitas Uji")
    expect(page.locator(".choice")).to_have_count(4)
    button(page, "Biaya").click()
    button(page, FEE).click()
    log(page).to_contain_text(FEE_IS)
    assert page.evaluate("[document.documentElement, log].every((one) => one.scrollWidth <= innerWidth)")
    loaded = [f"{site.url}/widget.js"]
    page.on("request", lambda request: "/api/" not in request.url and loaded.append(request.url))
    page.reload()
    assert 10_000 < sum(len(page.request.get(address).body()) for address in loaded) < 50_000


def test_conversation_and_votes_survive_a_reload_and_back(page, site):
    write(page, "Kapan latihan catur?")
    button(page, "👍").click()
    log(page).to_contain_text(TEXTS.voted)
    assert site.read(feedback_on, [last := site.read(recent_exchanges)[0].id])[last].helpful
    page.reload()
    page.goto("/healthz")
    page.go_back()
    expect(button(page, "👍")).to_have_attribute("aria-pressed", "true")
    write(page, "kalau renang?")
    log(page).to_contain_text(re.compile("Klub catur.*Klub renang"))


def test_announcement_is_in_view_for_a_new_student_and_for_one_who_comes_back(page, site):
    lift = Announcement(text="Lift rusak.", author="", written=now(), ends=now() + timedelta(hours=1))
    with site.database.write() as transaction:
        posted = announcements.post(transaction, lift)
    try:
        for question, answer in (("Apa isi tata tertib asrama?", "Pasal"), (FEE, FEE_IS)):
            page.reload()
            expect(page.get_by_text(lift.text)).to_be_in_viewport()
            write(page, question)
            log(page).to_contain_text(re.compile(f"{lift.text}.*{answer}"))
    finally:
        with site.database.write() as transaction:
            announcements.end(transaction, posted.id)
    page.reload()
    log(page).to_contain_text(FEE_IS)
    log(page).not_to_contain_text(lift.text)


def test_addresses_are_links_in_a_new_tab_and_nothing_else_is_markup(page):
    write(page, "Di mana kontak BAAK?")
    log(page).to_contain_text("<img src=x> di sini: peta,")
    links = page.get_by_role("link").evaluate_all("(all) => all.map((one) => [one.href, one.target])")
    addresses = ["https://example.org/peta", "https://pmb.example.org/a", "mailto:baak@example.org"]
    assert links == [[address, "_blank"] for address in addresses]


def test_refused_question_is_told_without_markup_and_holds_up_no_later_one(page):
    page.route("**/api/ask", lambda one: one.fulfill(status=429) if FEE in one.request.post_data else one.continue_())
    write(page, FEE)
    expect(page.locator(".trouble p")).to_have_text("Sabar dulu.")
    write(page, "teman saya pingsan")
    log(page).to_contain_text("119")
    expect(button(page, TEXTS.chat_retry)).to_be_visible()


def test_stalled_question_is_sent_again_by_keyboard_without_retyping(page):
    stalled = []
    page.route("**/api/ask", lambda route: stalled.append(route), times=1)
    with page.expect_request("**/api/ask"):
        write(page, FEE)
    page.clock.fast_forward(16_000)
    log(page).to_contain_text(TEXTS.chat_unsent)
    stalled[0].abort()
    page.reload()
    button(page, TEXTS.chat_retry).press("Enter")
    log(page).to_contain_text(FEE_IS)
    expect(page.locator(".student")).to_have_count(1)
    log(page).to_be_focused()


def test_question_sent_before_the_script_loads_stays_in_the_box_and_out_of_the_address(page):
    page.route("**/chat.js", lambda route: route.abort())
    page.reload()
    page.get_by_role("textbox").fill(FEE)
    page.get_by_role("button", name=TEXTS.chat_send).click()
    assert (page.get_by_role("textbox").input_value(), "?" in page.url) == (FEE, False)


def test_double_tap_sends_once(page):
    asked = []
    page.on("request", lambda request: "api/ask" in request.url and asked.append(request))
    page.get_by_role("textbox").fill("Apa akreditasi prodinya?")
    page.get_by_role("button", name=TEXTS.chat_send).dblclick()
    expect(button(page, TEXTS.button_none)).to_be_visible()
    button(page, "Farmasi").dblclick(delay=60)
    log(page).to_contain_text("Farmasi sudah Unggul.")
    assert len(asked) == 2


def test_long_reply_is_scrolled_to_its_start(page):
    write(page, "Apa isi tata tertib asrama?")
    log(page).to_contain_text("399.")
    expect(page.get_by_role("link", name="tautan").first).to_be_in_viewport()
    page.reload()
    expect(page.get_by_role("link", name="tautan").first).to_be_in_viewport()


def test_erasing_clears_every_tab_and_the_log_and_the_device_even_when_offline(page, site):
    other, before = page.context.new_page(), len(site.read(recent_exchanges))
    other.goto("/")
    write(page, FEE)
    log(other).to_contain_text(FEE_IS)
    page.route("**/api/ask", lambda route: route.abort(), times=1)
    page.get_by_role("button", name=TEXTS.command_erase).click()
    page.get_by_role("button", name=TEXTS.button_erase).click()
    log(page).to_contain_text(TEXTS.chat_half_erased)
    log(other).not_to_contain_text(FEE_IS)
    assert page.evaluate("localStorage.length") == 0
    button(page, TEXTS.chat_retry).click()
    log(page).to_contain_text(TEXTS.chat_erased)
    assert len(site.read(recent_exchanges)) == before


def test_shared_computer_keeps_no_cry_for_help_and_forgets_the_rest_overnight(page):
    write(page, "saya ingin bunuh diri")
    log(page).to_contain_text("119")
    write(page, "Kapan latihan catur?")
    log(page).to_contain_text("Klub catur")
    assert not re.search("ingin bunuh|Kapan latihan", page.evaluate("localStorage.loket"))
    page.clock.fast_forward(13 * HOUR)
    page.reload()
    expect(button(page, "Biaya")).to_be_visible()
    assert (page.locator(".student").count(), page.evaluate("localStorage.length")) == (0, 0)


def test_busy_shared_computer_forgets_each_day_and_keeps_only_a_ticket(page):
    write(page, FEE)
    log(page).to_contain_text(FEE_IS)
    write(page, "/petugas kartu saya hilang")
    log(page).to_contain_text(TEXTS.ticket_opened)
    for club in ("catur", "renang"):
        page.clock.fast_forward(7 * HOUR)
        page.reload()
        write(page, f"Kapan latihan {club}?")
        log(page).to_contain_text(f"Klub {club}")
    expect(page.locator(".student")).to_contain_text(["kartu saya hilang", "catur", "renang"])
    assert FEE_IS not in page.evaluate("localStorage.loket")


def test_staff_shortcut_offers_the_last_question_and_never_forwards_a_confidential_one(page):
    shortcut, box = page.locator("form").get_by_role("button", name=TEXTS.button_staff), page.get_by_role("textbox")
    write(page, FEE)
    button(page, "brosur").click()
    write(page, "makasih")
    log(page).to_contain_text(TEXTS.thanks)
    shortcut.click()
    expect(box).to_have_value(FEE)
    page.get_by_role("button", name=TEXTS.chat_cancel).click()
    write(page, "saya ingin bunuh diri")
    expect(button(page, TEXTS.button_forward)).to_be_visible()
    shortcut.click()
    expect(page.get_by_text(TEXTS.chat_to_staff)).to_be_visible()
    expect(box).to_have_value("")


def test_screen_reader_is_told_who_speaks(page):
    write(page, FEE)
    log(page).to_contain_text(f"{TEXTS.chat_you}: {FEE}{TEXTS.chat_role}: {FEE_IS}")


def test_tickets_round_trip_through_the_admin_site(page, browser, site):
    write(page, "resep rendang, NIM saya 2110511099")
    button(page, TEXTS.button_staff).click()
    log(page).to_contain_text("Perkiraan balasan: sebelum")
    with page_for(browser, site.url, site.database, "editor") as staff:
        staff.goto(f"/admin/tiket/{site.last_ticket()}")
        expect(staff.locator(".thread")).to_contain_text("resep rendang, NIM saya 2110511099")
        staff.get_by_label("Balasan").fill("Angkatan berapa?")
        staff.get_by_role("button", name="Kirim balasan").click()
        expect(staff.locator(".thread .chat")).to_contain_text("Angkatan berapa?")
        page.clock.fast_forward(3000)
        log(page).to_contain_text("Angkatan berapa?")
        write(page, FEE)  # which the bot could answer, but it is staff who asked
        log(page).to_contain_text(TEXTS.ticket_added)
        staff.goto("/")
        expect(button(staff, "Biaya")).to_be_visible()
        log(staff).not_to_contain_text("Angkatan")

    page.goto("/healthz")
    site.answer("Sudah kami urus.", close=True)
    page.clock.fast_forward(72 * HOUR)
    page.goto("/")
    log(page).to_contain_text("Sudah kami urus.")
    wait_until(lambda: page.clock.run_for(500) or not site.read(outbox.waiting, "web"))
    page.reload()
    expect(page.locator(".from-staff")).to_have_count(2)


@pytest.mark.parametrize("frame_has_storage", [False, True])
def test_widget_works_with_third_party_cookies_blocked(browser, site, tmp_path, frame_has_storage):
    """Chromium gives a frame a storage of its own. Playwright turns that off, which stands for older browsers."""
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default/Preferences").write_text(json.dumps({"profile": {"cookie_controls_mode": 1}}))
    options = {
        "executable_path": shutil.which("chromium") or shutil.which("chromium-browser"),
        "args": ["--disable-features=None"] if frame_has_storage else [],
    }
    with browser.browser_type.launch_persistent_context(tmp_path, **options) as context:
        page, chat = context.pages[0], context.pages[0].frame_locator("iframe")
        page.goto(site.listed)
        page.get_by_role("button", name=TEXTS.chat_open).press("Enter")
        chat.get_by_role("textbox").wait_for()
        wait_until(lambda: page.frames[1].evaluate("document.activeElement.name") == "text")
        page.keyboard.type(f"{FEE}\n")
        log(chat).to_contain_text(FEE_IS)
        assert page.frames[1].evaluate("document.cookie = 'a=1; SameSite=None; Secure', document.cookie") == ""
        chat.get_by_role("button", name=TEXTS.button_staff).click()
        write(chat, "ijazah saya hilang")
        log(chat).to_contain_text(TEXTS.ticket_opened)
        page.goto(f"{site.listed}/berita")
        log(chat).to_contain_text("ijazah saya hilang")
        chat.get_by_role("textbox").press("Escape")
        expect(page.get_by_role("button", name=TEXTS.chat_open)).to_be_focused()

        site.answer("Lapor ke BAAK.")
        page.reload()
        page.get_by_role("button", name=TEXTS.chat_new_reply).click()
        log(chat).to_contain_text("Lapor ke BAAK.")
        hosts = page.evaluate("JSON.stringify(localStorage)")
        assert bool(re.search("ijazah|BAAK|loket-[0-9a-f]{48}", hosts)) is not frame_has_storage
        assert page.evaluate("[document.styleSheets.length, getComputedStyle(document.body).color]") == [
            1,
            "rgb(1, 2, 3)",
        ]


def test_widget_fills_a_phone_and_is_not_on_an_unlisted_site(browser, site):
    with browser.new_context(viewport=SMALL_PHONE) as context:
        page = context.new_page()
        page.goto(site.listed)
        expect(page.get_by_role("button", name=TEXTS.chat_open)).to_be_in_viewport()
        page.get_by_role("button", name=TEXTS.chat_open).click()
        wait_until(lambda: page.locator("iframe").bounding_box() == {"x": 0, "y": 0, **SMALL_PHONE})
        assert not page.get_by_text("Kampus").evaluate("(covered) => (covered.focus(), covered.matches(':focus'))")
        page.frame_locator("iframe").get_by_role("button", name=TEXTS.chat_close).click()
        expect(page.locator("iframe")).to_be_hidden()
        expect(page.get_by_role("button", name=TEXTS.chat_open)).to_be_focused()

        with page.expect_console_message(lambda message: "is not listed" in message.text):
            page.goto(site.unlisted)
        assert page.locator("loket-chat").count() == 0
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.evaluate(
                "(src) => document.body.append(Object.assign(document.createElement('iframe'), {src}))",
                f"{site.url}/widget",
            )
