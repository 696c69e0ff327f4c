import re
from pathlib import Path

from bot.settings import Settings
from docs import command_table

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)


def test_the_table_of_commands_is_what_the_commands_say():
    assert command_table.PAGE.read_text() == command_table.current_page(), "Run `make docs`."


def test_every_option_that_a_page_gives_a_command_exists():
    for path, command in command_table.commands():
        for line in re.findall(rf"\b{path}(?= )[^`|#&\n]*", MANUAL):
            assert set(re.findall(r"--[a-z-]+", line)) <= {"--help", *command_table.options(command)}, line


def test_every_setting_is_documented():
    names = [field.validation_alias or f"LOKET_{name.upper()}" for name, field in Settings.model_fields.items()]
    assert [name for name in names if not re.search(rf"{name}\b", MANUAL)] == []


def test_every_link_between_pages_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    assert {page.name for page in PAGES[1:]} <= {Path(link).name for page, link in links if page == PAGES[0]}
