"""The `loket` command. Commands import what they need when they run, so that `--help` is instant."""

import os

import click

from bot.cli import (
    announcements,
    answering,
    articles,
    backups,
    checking,
    entries,
    evaluating,
    front_office,
    rasa,
    reporting,
    searching,
    serving,
    sites,
    tickets,
    tuning,
    units,
    users,
    vocabulary,
)
from knowledge_base.errors import LoketError
from nlu.errors import ModelError


class _Loket(click.Group):
    """Turns each fault that the user can mend into one line and an exit code."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for argument in args:  # a file's name may be in any encoding, but text that is stored may not
            if (shown := click.format_filename(argument)) != argument and not os.access(argument, os.F_OK):
                raise click.ClickException(f'"{shown}" is not UTF-8 text. Set the terminal to UTF-8.')
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (LoketError, ModelError) as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:  # not about a path: click ends quietly on a closed pipe
                raise
            raise click.FileError(str(error.filename), error.strerror) from error


@click.group(cls=_Loket, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="loket")
def main() -> None:
    """Answers students' questions from a front office's Q&A base and articles."""


for command in (
    announcements.announcements,
    answering.ask,
    answering.chat,
    articles.articles,
    backups.backup,
    backups.restore,
    checking.check,
    entries.export,
    entries.import_,
    evaluating.evaluate,
    rasa.rasa_actions,
    reporting.report,
    front_office.office,
    front_office.telegram,
    searching.search,
    serving.demo,
    serving.serve,
    sites.sites,
    tickets.drafts,
    tickets.tickets,
    tuning.tune,
    units.units,
    users.users,
    vocabulary.synonyms,
    vocabulary.texts,
):
    main.add_command(command)
