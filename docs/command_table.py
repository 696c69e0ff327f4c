"""Writes the table in commands.md from the commands themselves: `make docs`."""

from collections.abc import Iterator
from pathlib import Path

import click

from bot.cli import main

PAGE = Path(__file__).with_name("commands.md")
START, END = "<!-- Written by `make docs`. -->\n", "<!-- End of what it writes. -->\n"
PAGES = {
    "answering": ["ask", "search"],
    "articles": ["articles", "sites"],
    "channels": ["chat", "check", "rasa-actions", "telegram", "texts"],
    "importing": ["export", "import"],
    "office": ["announcements", "drafts", "office", "tickets", "units"],
    "quality": ["eval", "report", "tune"],
    "running": ["backup", "restore", "serve", "users"],
}


def commands(group: click.Group = main, path: str = "loket") -> Iterator[tuple[str, click.Command]]:
    """Yields each command that can be run, after the words that run it."""
    for name, command in sorted(group.commands.items()):
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def options(command: click.Command) -> list[str]:
    return [name for parameter in command.params if isinstance(parameter, click.Option) for name in parameter.opts]


def row(path: str, command: click.Command) -> str:
    """Writes one command's row, linked to the page that explains it."""
    _, *arguments = command.collect_usage_pieces(click.Context(command))
    summary = " ".join(command.help.split("\n\n")[0].split())
    usage = f"`{' '.join([path, *arguments])}`"
    page = next((page for page, names in PAGES.items() if path.split()[1] in names), None)
    linked = f"[{usage}]({page}.md)" if page else usage
    cells = [" ".join([linked, *(f"`{name}`" for name in options(command))]), summary]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def current_page() -> str:
    """Gives the page with its table as the commands now stand."""
    before, _, rest = PAGE.read_text().partition(START)
    table = "| command and options | does |\n| --- | --- |\n" + "".join(row(*one) for one in commands())
    return f"{before}{START}\n{table}\n{END}{rest.partition(END)[2]}"


if __name__ == "__main__":
    PAGE.write_text(current_page())
