"""Takes the README's and the staff guide's screenshots on the demo's data: `python -m docs.screenshots`.

It needs Chromium, the font Inter and a font with emoji.
"""

import shutil
import tempfile
from contextlib import ExitStack, closing
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from bot.answering.live_base import LiveBase
from bot.answering.resources import open_database
from bot.sample.demo import demo_settings, load_sample
from bot.sample.history import simulate_history
from bot.settings import Settings
from tests.support.admin import page_for, serving

IMAGES = Path(__file__).with_name("images")
HEIGHT, CHAT_WIDTH = 760, 560
PAGES = {
    "entri": "/admin/entri/ubah?id=biaya-pendaftaran",
    "coba": "/admin/coba?q=kak spp bisa dicicil ga?",
    "tinjau": "/admin/tinjau",
    "nilai": "/admin/nilai",
    "laporan": "/admin/laporan",
}
CONVERSATION = ("kak ukt s1 berapa ya?", "kalau s2?", "masa studi s2 maksimal brp semester?")


def main() -> None:
    with ExitStack() as stack:
        enter = stack.enter_context
        settings = demo_settings(Settings(), Path(enter(tempfile.TemporaryDirectory())))
        database = enter(closing(open_database(settings)))
        load_sample(database)
        live_base = LiveBase.open(settings, database)
        simulate_history(live_base)
        browser = enter(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        url = enter(serving(live_base, telegram_token=None))
        tour(enter(page_for(browser, url, database, "admin", {"width": 1280, "height": HEIGHT})))
        chat(browser.new_page(base_url=url, viewport={"width": CHAT_WIDTH, "height": HEIGHT}, device_scale_factor=1.5))


def tour(page: Page) -> None:
    for name, path in PAGES.items():
        page.goto(path)
        save(page, name)
    page.goto("/admin/entri?kategori=Biaya")
    for box in page.locator("input[name=id]").all()[:2]:
        box.check()
    save(page, "daftar")


def chat(page: Page) -> None:
    """Holds a conversation on the students' page, in a window just tall enough to show it without the greeting."""
    page.goto("/")
    page.evaluate("document.body.style.fontFamily = 'Inter'")  # in place of this machine's system font
    for number, question in enumerate(CONVERSATION):
        page.get_by_role("textbox").fill(question)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Tidak membantu").nth(number).wait_for()
    page.get_by_role("textbox").blur()
    spare = page.locator("#log").evaluate(
        "log => log.clientHeight - log.scrollHeight + log.querySelector('.student').offsetTop"
    )
    page.set_viewport_size({"width": CHAT_WIDTH, "height": HEIGHT - spare + 9})
    page.locator("#log").evaluate("log => log.scrollTop = log.scrollHeight")
    save(page, "chat")


def save(page: Page, name: str) -> None:
    """Saves the window in 256 colours, which takes a third of the space."""
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
