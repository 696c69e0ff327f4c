"""One search of entries and articles, for finding every place that states a figure."""

from fastapi import APIRouter, Response

from bot.admin.paging import Page
from bot.admin.visit import Viewer
from knowledge_base.content.search import Query
from knowledge_base.content.shelves import ARTICLES, ENTRIES
from knowledge_base.records import Article, Entry, Status

router = APIRouter()


@router.get("/cari")
def search(visit: Viewer, q: str = "", hal: int = 1) -> Response:
    query = Query.parse(q)
    with visit.database.read() as transaction:
        records: list[Entry | Article] = [*ENTRIES.all(transaction), *ARTICLES.all(transaction)] if query.terms else []
    found = sorted(filter(query.matches, records), key=lambda record: record.status is Status.RETIRED)
    entries = sum(isinstance(record, Entry) for record in found)
    return visit.page("knowledge/search.html", q=q, query=query, page=Page.of(found, hal), entries=entries)
