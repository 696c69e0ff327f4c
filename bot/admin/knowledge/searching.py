"""The page that searches all that students can be sent, to find every place that states a figure."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import APIRouter, Response

from bot.admin.paging import ListPage
from bot.admin.request import StaffRequest, Viewer
from bot.admin.settings.text_labels import label_of
from bot.office.pause import current_pause
from bot.office.texts import Texts
from knowledge_base.content.record_stores import ARTICLES, ENTRIES, read_preferences
from knowledge_base.content.search import SearchTerms, read_attachment, texts_of
from knowledge_base.records import Article, Entry, Status

router = APIRouter()


@dataclass(frozen=True)
class _Searched:
    """One thing that the search looks through."""

    kind: str  # as staff call it
    title: str
    texts: tuple[str, ...]
    record: Entry | Article | None = None  # on whose page it is changed
    address: str = ""  # of the page where it is changed, if it belongs to no record
    is_unread: bool = False  # an attachment with no text to search, such as a picture


@router.get("/cari")
def search(request: Viewer, q: str = "", hal: int = 1) -> Response:
    """Lists the entries, attachments, fixed texts and articles that hold the words, with retired ones last."""
    query = SearchTerms.parse(q)
    everything = list(_everything(request)) if query.terms else []
    found = [one for one in everything if query.is_in(one.texts)]
    found.sort(key=lambda one: bool(one.record and one.record.status is Status.RETIRED))
    unread = [one for one in everything if one.is_unread and one.record and one.record.status is not Status.RETIRED]
    kinds = Counter(one.kind for one in found)
    return request.page(
        "knowledge/search.html", q=q, query=query, page=ListPage.of(found, hal), kinds=kinds, unread=unread
    )


def _everything(request: StaffRequest) -> Iterator[_Searched]:
    with request.database.read() as transaction:
        entries, articles = ENTRIES.all(transaction), ARTICLES.all(transaction)
        texts, pause = Texts.from_preferences(read_preferences(transaction)), current_pause(transaction)
    for entry in entries:
        yield _Searched("entri", entry.title, texts_of(entry), entry)
        if entry.attachment:
            name, text = read_attachment(request.database, entry.attachment)
            yield _Searched("lampiran", f"{name}, pada “{entry.title}”", (text, name), entry, is_unread=not text)
    for name, text in vars(texts).items():
        yield _Searched("teks bot", label_of(name), (text,), address="/admin/pengaturan/teks")
    if pause:
        yield _Searched("teks bot", "Pesan selama bot dijeda", (pause.notice,), address="/admin/")
    for article in articles:
        yield _Searched("artikel", article.title or article.id, texts_of(article), article)
