import re
from contextlib import closing
from pathlib import Path

from bot.answering.resources import open_database
from bot.settings import Settings
from docs import command_table
from knowledge_base.content.record_stores import ENTRIES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)


def links_of(page):
    """Each link to a file of the project, as the file and the heading that it names."""
    prose = re.sub(r"`[^`\n]*`", "", page.read_text())
    found = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose)
    return [((page.parent / path).resolve() if path else page, heading) for path, heading in found]


def headings_of(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_table_of_commands_is_what_the_commands_say():
    assert command_table.PAGE.read_text() == command_table.current_page(), "Run `make docs`."


def test_every_option_that_a_page_gives_a_command_exists():
    for path, command in command_table.commands():
        for line in re.findall(rf"\b{path}(?= )[^`|#&\n]*", MANUAL):
            assert set(re.findall(r"--[a-z-]+", line)) <= {"--help", *command_table.options(command)}, line


def test_every_setting_is_documented():
    names = [field.validation_alias or f"LOKET_{name.upper()}" for name, field in Settings.model_fields.items()]
    assert [name for name in names if not re.search(rf"{name}\b", MANUAL)] == []


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "benchmarks/README.md"]:
        for target, heading in links_of(page):
            assert target.exists(), page.name
            assert not heading or heading in headings_of(target), page.name


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {target for target, _ in links_of(PAGES[0])}


def test_every_path_in_the_code_that_the_manual_names_exists():
    paths = re.findall(r"`((?:bot|knowledge_base|nlu|retrieval|tests)/[\w./]+)`", MANUAL)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_python_example_imports_its_entry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKET_DATA", str(tmp_path))
    monkeypatch.delenv("LOKET_DATABASE_URL", raising=False)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/importing.md").read_text(), re.DOTALL)
    exec(example, {})
    with closing(open_database(Settings())) as database, database.read() as transaction:
        assert [entry.answer for entry in ENTRIES.all(transaction)] == ["Maret."]
