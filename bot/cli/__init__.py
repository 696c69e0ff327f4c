"""The `loket` command. Commands import what they need when they run, so that `--help` is instant."""

import click

from bot.cli import (
    answering,
    articles,
    backups,
    entries,
    evaluating,
    front_office,
    rasa,
    reporting,
    searching,
    serving,
    tickets,
    tuning,
    users,
    vocabulary,
)
from knowledge_base.errors import LoketError
from nlu.errors import ModelError


class _Loket(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (LoketError, ModelError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Loket, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="loket")
def main() -> None:
    """Answers students' questions from a front office's Q&A base and articles."""


for command in (
    answering.ask,
    answering.chat,
    articles.articles,
    backups.backup,
    backups.restore,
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
    tickets.drafts,
    tickets.tickets,
    tuning.tune,
    users.users,
    vocabulary.synonyms,
    vocabulary.texts,
):
    main.add_command(command)
