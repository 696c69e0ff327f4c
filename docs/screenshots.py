"""Takes the staff guide's screenshots on the demo's data: `python -m docs.screenshots`.

It needs Chromium and a font with emoji.
"""

import shutil
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from bot.answering.live_base import LiveBase
from bot.answering.resources import open_database
from bot.sample.demo import demo_settings, load_sample
from bot.sample.history import simulate_history
from bot.settings import Settings
from tests.support.admin import page_for, serving

IMAGES = Path(__file__).with_name("images")
PAGES = {
    "entri": "/admin/entri/ubah?id=biaya-pendaftaran",
    "coba": "/admin/coba?q=kak biaya pendaftarannya brp ya?",
    "tinjau": "/admin/tinjau",
    "nilai": "/admin/nilai",
    "laporan": "/admin/laporan",
}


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
        tour(enter(page_for(browser, url, database, "admin", {"width": 1280, "height": 760})))


def tour(page: Page) -> None:
    for name, path in PAGES.items():
        page.goto(path)
        page.screenshot(path=IMAGES / f"{name}.png")
    page.goto("/admin/entri?kategori=Biaya")
    for box in page.locator("input[name=id]").all()[:2]:
        box.check()
    page.screenshot(path=IMAGES / "daftar.png")


if __name__ == "__main__":
    main()
