"""The admin site as an application of its own, mounted at /admin."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from bot.desk import Desk
from bot.settings import Settings
from bot.web.admin import errors, grading, home, logging_in, reports, review, tickets
from bot.web.admin.gate import Gate
from bot.web.admin.visit import Site

ROUTERS = (
    home.router,
    logging_in.router,
    grading.router,
    reports.router,
    review.router,
    tickets.router,
)


def create_admin(desk: Desk, settings: Settings) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers=errors.HANDLERS)
    app.state.site = Site(desk, settings)
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Gate, database=desk.database)
    return app
