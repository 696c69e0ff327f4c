"""The admin site as an application of its own, mounted at /admin."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from bot.admin import announcements, errors, freshness, home, setting_up, trying
from bot.admin.access import accounts, logging_in
from bot.admin.chats import grading, proposals, reports, review, ticket_files, tickets
from bot.admin.gate import Gate
from bot.admin.knowledge import (
    articles,
    bulk,
    categories,
    entries,
    entry_editor,
    history,
    importing,
    recipients,
    searching,
    site_changes,
    sources,
    synonyms,
)
from bot.admin.request import AdminSite
from bot.admin.sent_forms import RecordOutcomes
from bot.admin.settings import office, telegram, texts, tuning, units, website, whatsapp
from bot.answering.live_base import LiveBase
from bot.settings import Settings

ROUTERS = (
    accounts.router,
    announcements.router,
    articles.router,
    bulk.router,
    categories.router,
    entries.router,
    entry_editor.router,
    freshness.router,
    grading.router,
    history.router,
    home.router,
    importing.router,
    logging_in.router,
    office.router,
    proposals.router,  # before the tickets, whose "/tiket/{id}" would take its address
    recipients.router,
    reports.router,
    review.router,
    searching.router,
    site_changes.router,
    setting_up.router,
    sources.router,
    synonyms.router,
    telegram.router,
    texts.router,
    ticket_files.router,
    tickets.router,
    trying.router,
    tuning.router,
    units.router,
    website.router,
    whatsapp.router,
)


def create_admin(live_base: LiveBase, settings: Settings) -> FastAPI:
    """Joins the pages, behind the check of the session and of the size of a request."""
    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers=errors.HANDLERS)
    app.state.site = AdminSite(live_base, settings)
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(RecordOutcomes)
    app.add_middleware(Gate, database=live_base.database)
    return app
