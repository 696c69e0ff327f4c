"""The home page."""

from fastapi import APIRouter, Response

from bot.web.admin.visit import Viewer

router = APIRouter()


@router.get("/")
def home(visit: Viewer) -> Response:
    return visit.page("home.html")
