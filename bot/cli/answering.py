"""`loket ask` answers single questions, and `loket chat` holds a conversation."""

import json

import click

from bot.cli import opening
from bot.cli.options import json_option, questions


@click.command()
@click.argument("text", required=False)
@json_option
@click.option(
    "--method", type=click.Choice(["default", "paper"]), help="How entries are matched. Overrides LOKET_METHOD."
)
@click.option("--explain", is_flag=True, help="Show the evidence for each reply.")
def ask(text: str | None, as_json: bool, method: str | None, explain: bool) -> None:
    """Answer TEXT, or each line of standard input as an unrelated question. Nothing is logged."""
    from bot.answering.live_base import LiveBase
    from bot.cli.explaining import explanation
    from bot.conversation import respond
    from bot.conversation.announcing import Announcer

    settings = opening.settings(method)
    live_base = LiveBase.open(settings, opening.database(settings))
    if not (live_base.cascade.wording.entries or live_base.cascade.wording.articles):
        click.echo(f"The base in {settings.data} is empty. Fill it with `loket import FILE`.", err=True)
    elif text is None:
        live_base.warm_up()
    announcer = Announcer.of(live_base)
    for question in questions(text):
        reply = announcer.added_to(respond(live_base.cascade, question))
        if as_json:
            evidence = {"normalised": reply.match.normalised, "evidence": reply.evidence()} if explain else {}
            click.echo(json.dumps(reply.as_json() | evidence))
        else:
            click.echo(f"{reply.text}\n\n{explanation(live_base.cascade, reply)}" if explain else reply.text)


@click.command()
def chat() -> None:
    """Talk to the bot in the terminal. The conversation is logged; Ctrl-D ends it."""
    from bot.answering.live_base import LiveBase
    from bot.channels.terminal import TerminalChat
    from bot.conversation.announcing import Announcer
    from bot.office.texts import fill
    from knowledge_base.markup import parse, plain_text

    settings = opening.settings()
    with LiveBase.open(settings, opening.database(settings)).watching() as live_base:
        terminal = TerminalChat(live_base)
        welcome = fill(live_base.cascade.wording.texts.chat_welcome, campus=live_base.cascade.office.campus)
        click.echo(f"{plain_text(Announcer.of(live_base).welcome(parse(welcome)))}\n\n> ", nl=False)
        for message in questions():
            click.echo(f"{terminal.say(message)}\n\n> ", nl=False)
        click.echo()
