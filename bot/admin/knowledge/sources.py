"""Lets an editor check an entry whose source passage a new edition has changed."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Editor, Refusal, StaffRequest, own_path
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.sources import Source, sources_of, tied_to
from knowledge_base.markup import shorten
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction

router = APIRouter()


def source_of(request: StaffRequest, transaction: Transaction, entry: Entry | None) -> Source | None:
    """Finds where an entry's passage stands today, if it was drafted from an article."""
    if not (entry and entry.source_article):
        return None
    return next(iter(sources_of([entry], ARTICLES.all(transaction), request.office.today())), None)


@router.post("/entri/sumber")
def confirm_checked(request: Editor) -> Response:
    """Ties the entry to the passage as it now stands, which is the one that the editor was shown."""
    with request.editing(f"Cocokkan entri {shorten(request.text('id'))} dengan sumbernya") as edit:
        source = source_of(request, edit.transaction, ENTRIES.get(edit.transaction, request.text("id")))
        if source is None or fingerprint(source.passage) != request.text("dilihat"):
            raise Refusal("Entri atau sumbernya baru saja berubah. Kembali, lalu muat ulang halamannya.", 409)
        edit.put(ENTRIES, [tied_to(source.entry, source.article)])
    return forms.saved(request, own_path(request.text("kembali")), "Ditandai sudah diperiksa.", changed=edit.touched)
