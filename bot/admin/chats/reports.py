"""The page /admin/laporan, which shows a period's report and offers it as files."""

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from bot.admin.chats.periods import ChosenPeriod
from bot.admin.request import Refusal, Viewer
from bot.channels.web.downloads import download_response
from bot.quality.reports.files import FORMATS, file_name
from bot.quality.reports.page import STYLESHEET, report_body
from bot.quality.reports.report import make_report

router = APIRouter(prefix="/laporan")


@router.get("")
def show(request: Viewer, chosen: ChosenPeriod) -> Response:
    report = make_report(request.database, request.office, chosen.period)
    return request.page("chats/report.html", chosen=chosen, body=report_body(report))


@router.get("/gaya.css")
def stylesheet(_visit: Viewer) -> Response:
    return FileResponse(STYLESHEET, headers={"Cache-Control": "no-cache"})


@router.get("/unduh/{suffix}")
def download(request: Viewer, chosen: ChosenPeriod, suffix: str) -> Response:
    if suffix not in FORMATS:
        raise Refusal(status=404)
    report = make_report(request.database, request.office, chosen.period)
    return download_response(file_name(report, suffix), FORMATS[suffix].write(report), FORMATS[suffix].media_type)
