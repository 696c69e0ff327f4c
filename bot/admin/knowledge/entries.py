"""The page that lists entries, and the route that serves their attachments."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from bot.admin.availability import Filter
from bot.admin.paging import ListPage
from bot.admin.request import Refusal, Viewer
from bot.channels.web.downloads import attachment_response
from knowledge_base.content.attachments import load_attachment
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.record_stores import ENTRIES

router = APIRouter()


@router.get("/entri")
def entries(request: Viewer, chosen: Annotated[Filter, Depends()], hal: int = 1) -> Response:
    with request.database.read() as transaction:
        base, categories = ENTRIES.all(transaction), entry_counts(transaction)
    page = ListPage.of(chosen.apply(reversed(base), request.office.today()), hal)
    return request.page("knowledge/entries.html", page=page, chosen=chosen, categories=categories, is_empty=not base)


@router.get("/lampiran/{id}")
def attachment(request: Viewer, id: str) -> Response:
    with request.database.read() as transaction:
        if (found := load_attachment(transaction, id)) is None:
            raise Refusal(status=404)
    return attachment_response(found)
