"""`loket check` tries each channel from the server that Loket runs on."""

from typing import TYPE_CHECKING

import click

from bot.cli import opening, terminal
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from bot.tickets.oversights import Oversights


@click.command()
@click.option("--url", help="This server's public address. The web chat is tried there, and WhatsApp must post there.")
def check(url: str | None) -> None:
    """Try each channel's credentials and webhook, and say what is wrong and how to mend it.

    Run it where `loket serve` runs, with the same settings. It sends no message, and exits with 1 on a fault.
    """
    import asyncio
    import logging

    from bot.channels.findings import Level
    from bot.channels.logs import redact
    from bot.channels.telegram.checking import check_telegram
    from bot.channels.web.checking import check_web_chat
    from bot.channels.web.website import origin_of
    from bot.channels.whatsapp.checking import check_whatsapp
    from bot.tickets.oversights import Oversights

    origin = url and origin_of(url)
    if url and not origin:
        raise click.BadParameter("Write it as https://loket.kampus.ac.id.", param_hint="--url")
    logging.getLogger("telegram").addHandler(logging.NullHandler())  # or it prints a proxy's whole error page
    settings = opening.settings()
    database = opening.database(settings)

    async def count_faults() -> int:
        faults = 0
        checks = {
            "Web chat": check_web_chat(settings, database, origin),
            "Telegram": check_telegram(settings, database),
            "WhatsApp": check_whatsapp(settings, database, origin),
        }
        for channel, findings in checks.items():
            click.echo(channel)
            async for finding in findings:
                terminal.echo(f"  {finding.level:<8}{redact(finding.text)}")
                faults += finding.level is Level.FAULT
        return faults

    faults = asyncio.run(count_faults())
    with database.read() as transaction:
        warnings = _on_units(Oversights.find(transaction))
    if warnings:
        terminal.echo("\n".join(["Units", *(f"  {Level.WARNING:<8}{warning}" for warning in warnings)]))
    if faults:
        raise LoketError(f"Found {faults} fault{'s' * (faults > 1)}.")


def _on_units(found: "Oversights") -> list[str]:
    warnings = [
        (found.unstaffed, "Only admins see the tickets of {}. Give each an editor or a staff group."),
        (found.exposed, "Reports of violence go to {}, whose group other units read. Link a group for it alone."),
        (found.loose_editors, "These editors are in no unit, and see no new ticket: {}."),
        (found.loose_categories, "These categories have no unit, so students are asked to pick one: {}."),
    ]
    return [text.format(", ".join(names)) for names, text in warnings if names]
