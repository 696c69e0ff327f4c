"""Takes the staff guide's screenshots on the sample university: `python -m docs.screenshots`. Needs Chromium."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from bot.demo import load_sample
from bot.desk import Desk
from bot.resources import open_database
from bot.settings import Settings
from tests.support.admin import page_for, serving

IMAGES = Path(__file__).with_name("images")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder), database_url=None)
        with closing(open_database(settings)) as database, sync_playwright() as playwright:
            load_sample(database)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            with (
                serving(Desk.open(settings, database), telegram_token=None) as url,
                page_for(browser, url, database, "admin", {"width": 1280, "height": 760}) as page,
            ):
                tour(page)


def tour(page: Page) -> None:
    for name, path in {
        "entri": "/admin/entri/ubah?id=biaya-pendaftaran",
        "coba": "/admin/coba?q=kak biaya pendaftarannya brp ya?",
    }.items():
        page.goto(path)
        page.screenshot(path=IMAGES / f"{name}.png")
    page.goto("/admin/entri?kategori=Biaya")
    for box in page.locator("input[name=id]").all()[:2]:
        box.check()
    page.screenshot(path=IMAGES / "daftar.png")


if __name__ == "__main__":
    main()
