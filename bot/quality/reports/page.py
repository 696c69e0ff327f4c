"""A report as HTML: the body that the admin site shows, or one file that loads nothing."""

from collections import Counter
from pathlib import Path

from markupsafe import Markup

from bot.office.texts import DAYS
from bot.quality.reports import charts, labels
from bot.quality.reports.notation import templates_in
from bot.quality.reports.period import Period
from bot.quality.reports.report import Report
from bot.quality.reports.summary import Summary

STYLESHEET = Path(__file__).with_name("templates") / "report.css"
_MOST_COLUMNS = 62

_environment = templates_in(STYLESHEET.parent)
_environment.globals.update(labels=labels, DAYS=DAYS, HEIGHT=charts.HEIGHT)


def report_body(report: Report) -> Markup:
    """Draws a report as a part of the admin site's page."""
    return Markup(_render("body.html", report))


def report_file(report: Report) -> str:
    """Draws a report as a whole HTML file."""
    return _render("file.html", report)


def _render(template: str, report: Report) -> str:
    period, stacks = report.period, []
    for part in period.parts(_MOST_COLUMNS):
        counts: Counter[str] = Counter()
        for one in part.days:
            counts.update(report.days[one.isoformat()])
        stacks.append((part.title, part.label, counts))
    parts = [Period(point.first, point.last, period.zone) for point in report.accuracy_over_time]
    places = charts.places([part.label for part in parts])
    return _environment.get_template(template).render(
        report=report,
        summary=Summary.of(report),
        volume=charts.stacked(stacks),
        trend=list(zip(report.accuracy_over_time, parts, places, strict=True)),
    )
