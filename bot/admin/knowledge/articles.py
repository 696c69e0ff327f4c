"""Listing, writing and editing articles. Files come in through `importing`."""

import re
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from bot.admin import forms
from bot.admin.knowledge.recipients import misled_by
from bot.admin.paging import Page
from bot.admin.rendering import url
from bot.admin.standing import Filter
from bot.admin.visit import Editor, Refusal, Viewer, Visit
from knowledge_base.content import history
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.history import fingerprint
from knowledge_base.content.shelves import ARTICLES
from knowledge_base.formats.files import tidy
from knowledge_base.markup import shorten
from knowledge_base.records import Article

router = APIRouter()

_BLANK = Article(id="", text="")
_PAGE_BREAK = "--- halaman baru ---"  # a form feed cannot be seen, and page numbers are counted from them
_MAX_TEXT = 3_000_000


@router.get("/artikel")
def articles(visit: Viewer, chosen: Annotated[Filter, Depends()], hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        stored = ARTICLES.all(transaction)
    categories = sorted({article.category for article in stored if article.category})
    page = Page.of(chosen.apply(reversed(stored), visit.office.today()), hal)
    return visit.page("knowledge/articles.html", page=page, chosen=chosen, categories=categories, is_empty=not stored)


@router.get("/artikel/baru")
def new_article(visit: Editor) -> Response:
    return _form(visit, _BLANK, _fields(_BLANK))


@router.get("/artikel/ubah")
def edit_article(visit: Viewer, id: str) -> Response:
    if (article := _stored(visit, id)) is _BLANK:
        raise Refusal("Artikel ini tidak ada. Mungkin sudah dihapus.", 404)
    return _form(visit, article, _fields(article))


@router.post("/artikel/baru")
@router.post("/artikel/ubah")
def save_article(visit: Editor, id: str = "") -> Response:
    old, fields = _stored(visit, id), {name: visit.text(name) for name in _fields(_BLANK)}
    try:
        article = _read(visit, old)
    except Refusal as refusal:
        return _form(visit, old, fields, 400, error=refusal.message)
    with visit.editing(f"{'Ubah' if old.id else 'Tambah'} artikel “{shorten(article.title or id)}”") as edit:
        now = ARTICLES.get(edit.transaction, id) or _BLANK
        if is_current := not id or fingerprint(old) == fingerprint(now) == visit.text("versi"):
            new_id = old.id or forms.new_id(edit.transaction, ARTICLES, article.title)
            edit.put(ARTICLES, [replace(article, id=new_id)])
    if not is_current:
        return _form(visit, now, fields, 409, mine=article, version=fingerprint(now))
    return forms.saved(visit, url("/admin/artikel/ubah", id=new_id), "Artikel disimpan.", changed=edit.touched)


def _stored(visit: Visit, id: str) -> Article:
    with visit.database.read() as transaction:
        return ARTICLES.get(transaction, id) or _BLANK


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
    }


def _read(visit: Visit, old: Article) -> Article:
    text = forms.typed(visit, "isi", "Isi artikel", _MAX_TEXT)
    with visit.database.read() as transaction:
        categories = entry_counts(transaction)
    article = replace(
        old,
        title=forms.typed(visit, "judul", "Judul", 1000),
        text=old.text if text == tidy(_fields(old)["isi"]) else re.sub(rf"\n?{_PAGE_BREAK}\n?", "\f", text),
        summary=forms.typed(visit, "ringkasan", "Ringkasan", 30_000),
        source=forms.typed(visit, "sumber", "Sumber", 2000),
        published=forms.typed_date(visit, "terbit", "Tanggal terbit"),
        category=forms.typed_category(visit, categories),
        status=forms.typed_status(visit),
        valid_from=forms.typed_date(visit, "mulai", "Tanggal mulai"),
        valid_until=forms.typed_date(visit, "sampai", "Tanggal akhir"),
    )
    forms.check_dates(article)
    if not article.text.strip() or not (article.title or old.id):
        raise Refusal("Artikel memerlukan judul dan isi.")
    return article


def _form(visit: Visit, article: Article, fields: dict[str, str], status: int = 200, **findings: object) -> Response:
    with visit.database.read() as transaction:
        context = {
            "article": article,
            "fields": fields,
            "categories": list(entry_counts(transaction)),
            "changes": history.list_changes(transaction, ("articles", article.id), limit=5),
            "version": visit.text("versi") or fingerprint(article),
            "page_break": _PAGE_BREAK,
        }
    misled = misled_by(visit, "articles", article.id)
    return visit.page("knowledge/article.html", status=status, misled=misled, **context | findings)
