"""The three files that a report can be."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.quality.reports.page import report_file
from bot.quality.reports.report import Report
from bot.quality.reports.workbook import report_workbook

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class ReportFormat:
    """One kind of file, and how to write a report as it."""

    media_type: str
    write: Callable[[Report], bytes]


FORMATS = {
    "html": ReportFormat("text/html", lambda report: report_file(report).encode()),
    "xlsx": ReportFormat(XLSX, report_workbook),
    "json": ReportFormat("application/json", lambda report: report.as_json().encode()),
}


def file_name(report: Report, suffix: str) -> str:
    """Names a report's file by its period."""
    return f"laporan-{report.first}-{report.last}.{suffix}"
