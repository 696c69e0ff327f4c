import re
from pathlib import Path

from bot.cli import main
from bot.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_command_and_setting_is_documented():
    commands, manual = (ROOT / "docs/commands.md").read_text(), "".join(page.read_text() for page in PAGES)
    assert [name for name in main.commands if f"`loket {name}" not in commands] == []
    assert [name for name in Settings.model_fields if f"LOKET_{name.upper()}" not in manual] == []


def test_every_link_between_pages_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    assert {page.name for page in PAGES[1:]} <= {Path(link).name for page, link in links if page == PAGES[0]}
