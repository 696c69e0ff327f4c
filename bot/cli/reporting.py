"""`loket report` sums up a period's questions, accuracy and tickets."""

from datetime import date
from pathlib import Path

import click

from bot.cli import opening
from knowledge_base.errors import LoketError
from knowledge_base.formats.dates import as_date


def _day(text: str) -> date:
    if day := as_date(text):
        return day
    raise click.BadParameter(f"{text} is not a date. Write it as 2027-01-31 or 31/01/2027.")


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--month", metavar="MONTH", help='A calendar month: 2027-01, "Januari 2027", this or last.')
@click.option("--from", "first", type=_day, metavar="DAY", help="The first day.  [default: 29 days before the last]")
@click.option("--to", "last", type=_day, metavar="DAY", help="The last day, which is included.  [default: today]")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON, and write no file unless FILE is given.")
def report(file: Path | None, month: str | None, first: date | None, last: date | None, as_json: bool) -> None:
    """Write a report on the logged chats to FILE, which ends in .html, .xlsx or .json.

    With no FILE, it writes laporan-FROM-TO.html. Days are the office's, written as 2027-01-31 or 31/01/2027.
    A calendar month is compared with the month before, and any other period with as many days before it.
    """
    from bot.office.hours import read_office
    from bot.quality.reports.files import FORMATS, file_name
    from bot.quality.reports.period import Period, read_month
    from bot.quality.reports.report import make_report
    from knowledge_base.formats.files import write_whole

    if month is not None and (first or last):
        raise LoketError("Give either --month, or --from and --to.")
    suffix = file.suffix[1:].lower() if file else "html"
    if suffix not in FORMATS:
        raise LoketError(f"Cannot write a report as {file}. Name a file that ends in .html, .xlsx or .json.")
    database = opening.database()
    with database.read() as transaction:
        office = read_office(transaction)
    if month is None:
        period = Period.chosen(office, first, last)
    else:
        period = Period.month_of(office, read_month(month, office.today()))
    made = make_report(database, office, period)
    if as_json:
        click.echo(made.as_json(), nl=False)
    if file or not as_json:
        file = file or Path(file_name(made, suffix))
        write_whole(file, FORMATS[suffix].write(made))
        graded = f"{made.accuracy.graded} graded" if made.accuracy else "no graded sample, so no accuracy"
        click.echo(f"Wrote {file}: {made.questions:,} questions, {graded}.", err=as_json)
