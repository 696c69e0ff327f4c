"""Takes the review guide's screenshots on the simulated history: `python -m docs.chat_screenshots`. Needs Chromium."""

import shutil
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from bot.demo import demo_settings, load_sample
from bot.desk import Desk
from bot.resources import open_database
from bot.sample.history import simulate_history
from bot.settings import Settings
from tests.support.admin import page_for, serving


def main() -> None:
    with ExitStack() as stack:
        enter = stack.enter_context
        settings = demo_settings(Settings(), Path(enter(tempfile.TemporaryDirectory())))
        database = enter(closing(open_database(settings)))
        load_sample(database)
        desk = Desk.open(settings, database)
        simulate_history(desk)
        browser = enter(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        url = enter(serving(desk, telegram_token=None))
        page = enter(page_for(browser, url, database, "admin", {"width": 1180, "height": 720}))
        for name in ("tinjau", "nilai", "laporan"):
            page.goto(f"/admin/{name}")
            page.screenshot(path=Path(__file__).with_name("images") / f"{name}.png")


if __name__ == "__main__":
    main()
