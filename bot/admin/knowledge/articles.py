"""The pages that list, write and edit articles. Files come in through `importing`."""

import re
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from bot.admin import conflicts, forms
from bot.admin.availability import Filter
from bot.admin.conflicts import Conflict
from bot.admin.knowledge.recipients import misled_by
from bot.admin.paging import ListPage
from bot.admin.rendering import url
from bot.admin.request import Editor, Refusal, StaffRequest, Viewer
from bot.channels.web.downloads import download_response
from bot.quality.checks.names import likely_names
from knowledge_base.cleaning import tidy
from knowledge_base.content import history
from knowledge_base.content.article_files import load_article_file
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.editions import edition_pairs
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.markup import shorten
from knowledge_base.records import Article
from knowledge_base.sites.schedule import watched_sites

router = APIRouter()

_BLANK = Article(id="", text="")
_PAGE_BREAK = "--- halaman baru ---"  # a form feed cannot be seen, and page numbers are counted from them
_MAX_TEXT = 3_000_000


@router.get("/artikel")
def articles(request: Viewer, chosen: Annotated[Filter, Depends()], hal: int = 1) -> Response:
    with request.database.read() as transaction:
        stored, has_sites = ARTICLES.all(transaction), bool(watched_sites(transaction))
    categories = sorted({article.category for article in stored if article.category})
    page = ListPage.of(chosen.apply(reversed(stored), request.office.today()), hal)
    pairs = edition_pairs(stored, request.office.today())
    held = {pair.other.id: pair for pair in pairs if pair.is_settled}
    return request.page(
        "knowledge/articles.html",
        page=page,
        chosen=chosen,
        categories=categories,
        pairs=pairs,
        held=held,
        has_sites=has_sites,
        is_empty=not stored,
    )


@router.get("/artikel/berkas/{id}")
def article_file(request: Editor, id: str) -> Response:
    """Sends an article's original file."""
    with request.database.read() as transaction:
        if not (file := load_article_file(transaction, id)):
            raise Refusal("Berkas ini tidak ada.", 404)
    return download_response(file.name, file.content, file.media_type)


@router.get("/artikel/baru")
def new_article(request: Editor) -> Response:
    return _form(request, "")


@router.get("/artikel/ubah")
def edit_article(request: Viewer, id: str) -> Response:
    return _form(request, id)


@router.post("/artikel/baru")
@router.post("/artikel/ubah")
def save_article(request: Editor, id: str = "") -> Response:
    """Stores a new or edited article, merged with colleagues' changes. It asks first about a likely name."""
    fields = {name: request.text(name) for name in _fields(_BLANK)}
    with request.database.read() as transaction:
        opened = conflicts.as_opened(request, transaction, ARTICLES, id) or _BLANK
        revision = current_revision(transaction)
    try:
        mine = _read(request, opened)
        if request.text("diperiksa") != fingerprint(mine) and (names := _new_names(opened, mine)):
            return _form(request, id, fields, names=names, checked=fingerprint(mine))
        with request.editing(f"{'Ubah' if opened.id else 'Tambah'} artikel “{shorten(mine.title or id)}”") as edit:
            article = conflicts.merged(opened, mine, ARTICLES.get(edit.transaction, id) or _BLANK)
            article = replace(article, id=article.id or forms.new_id(edit.transaction, ARTICLES, article.title))
            edit.put(ARTICLES, [article])
    except Refusal as refusal:
        return _form(request, id, fields, 400, error=refusal.message)
    except Conflict as conflict:
        return _form(request, id, _fields(conflict.merged), 409, conflict=conflict, version=revision)
    return forms.saved(request, url("/admin/artikel/ubah", id=article.id), "Artikel disimpan.", changed=edit.touched)


def _new_names(old: Article, new: Article) -> list[str]:
    """Reads only the lines that were typed, since an imported document is long and names its signatories."""
    before, after = ("\n".join([one.title, one.summary, one.text]) for one in (old, new))
    known = set(before.splitlines())
    return likely_names("\n".join(line for line in after.splitlines() if line not in known), already_in=before)


def _fields(article: Article) -> dict[str, str]:
    return {
        "judul": article.title,
        "isi": article.text.replace("\f", f"\n{_PAGE_BREAK}\n"),
        "ringkasan": article.summary,
        "sumber": article.source,
        "terbit": forms.day_text(article.published),
        "kategori": article.category or "",
        "status": article.status,
        "mulai": forms.day_text(article.valid_from),
        "sampai": forms.day_text(article.valid_until),
        "bagikan": "1" if article.shares_file else "",
        "mandiri": "1" if article.stands_alone else "",
    }


def _read(request: StaffRequest, old: Article) -> Article:
    text = forms.typed(request, "isi", "Isi artikel", _MAX_TEXT)
    with request.database.read() as transaction:
        categories = entry_counts(transaction)
    article = replace(
        old,
        title=forms.typed(request, "judul", "Judul", 1000),
        text=old.text if text == tidy(_fields(old)["isi"]) else re.sub(rf"\n?{_PAGE_BREAK}\n?", "\f", text),
        summary=forms.typed(request, "ringkasan", "Ringkasan", 30_000),
        source=forms.typed(request, "sumber", "Sumber", 2000),
        published=forms.typed_date(request, "terbit", "Tanggal terbit"),
        category=forms.typed_category(request, categories),
        status=forms.typed_status(request),
        valid_from=forms.typed_date(request, "mulai", "Tanggal mulai"),
        valid_until=forms.typed_date(request, "sampai", "Tanggal akhir"),
        shares_file=bool(old.file and request.text("bagikan")),
        stands_alone=bool(request.text("mandiri")),
    )
    forms.check_dates(article)
    if not article.text.strip() or not (article.title or old.id):
        raise Refusal("Artikel memerlukan judul dan isi.")
    return article


def _form(
    request: StaffRequest, id: str, fields: dict[str, str] | None = None, status: int = 200, **findings: object
) -> Response:
    """Draws the article's form. Without `fields`, it is filled in from the stored article."""
    with request.database.read() as transaction:
        article = ARTICLES.get(transaction, id) or _BLANK
        if id and article is _BLANK and not fields:
            raise Refusal("Artikel ini tidak ada. Mungkin sudah dihapus.", 404)
        pairs = edition_pairs(ARTICLES.all(transaction), request.office.today()) if article.id else []
        context = {
            "pairs": [pair for pair in pairs if article.id in (pair.quoted.id, pair.other.id)],
            "article": article,
            "fields": fields or _fields(article),
            "categories": list(entry_counts(transaction)),
            "changes": history.list_changes(transaction, ("articles", article.id), limit=5),
            "version": request.text("versi") or current_revision(transaction),
            "page_break": _PAGE_BREAK,
        }
    misled = misled_by(request, "articles", article.id)
    return request.page("knowledge/article.html", status=status, misled=misled, **context | findings)
