"""The page of synonyms: groups of the campus's own words for one thing."""

import re

from fastapi import APIRouter, Response

from bot.admin import conflicts, forms
from bot.admin.paging import ListPage
from bot.admin.request import Editor, Refusal, StaffRequest, Viewer
from bot.quality.checks.regressions import regressions
from knowledge_base.cleaning import one_line
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import SYNONYMS
from knowledge_base.content.snapshot import current_revision
from knowledge_base.content.synonyms import groups_with, join_synonyms
from knowledge_base.markup import shorten
from knowledge_base.records import SynonymGroup

router = APIRouter()

_LIST = "/admin/sinonim"


@router.get("/sinonim")
def synonyms(request: Viewer, q: str = "", hal: int = 1) -> Response:
    return _page(request, q=q, number=hal)


@router.post("/sinonim")
def save_synonyms(request: Editor) -> Response:
    """Stores a group, joined with any that shares a term. It asks first if reviewed questions would go wrong."""
    id, text = request.text("id"), forms.typed(request, "istilah", "Daftar istilah", 2000)
    terms = [one_line(term) for term in re.split(r"[,;=\n]", text) if term.strip()]
    posted = {"id": id, "istilah": text, "versi": request.text("versi")}
    if len({term.casefold() for term in terms}) < 2:
        return _page(request, 400, posted=posted, error="Tulis sedikitnya dua istilah berbeda, dipisahkan koma.")
    is_checked = request.text("diperiksa") == fingerprint(terms)
    if not is_checked and (spoilt := regressions(request.live_base, synonyms=_trial(request, id, terms))):
        return _page(request, posted=posted, regressions=spoilt, checked=fingerprint(terms))
    with request.editing(f"{'Ubah' if id else 'Tambah'} sinonim “{shorten(', '.join(terms))}”") as edit:
        if stored := SYNONYMS.get(edit.transaction, id):
            opened = conflicts.as_opened(request, edit.transaction, SYNONYMS, id) or SynonymGroup(id, ())
            both = conflicts.merged(opened, SynonymGroup(id, tuple(terms)), stored)
            if len({term.casefold() for term in both.terms}) < 2:
                raise Refusal("Orang lain baru saja menghapus istilah dari kelompok ini. Periksa lagi.", 409)
            edit.put(SYNONYMS, [both])
            terms = list(both.terms)
        group = join_synonyms(edit, terms)
    changed = any(before != after for before, after in edit.touched.values())
    return forms.saved(request, _LIST, f"Disimpan: {' = '.join(group.terms)}.", changed=changed)


@router.post("/sinonim/hapus")
def remove_synonyms(request: Editor) -> Response:
    with request.editing("Hapus sinonim") as edit:
        if (group := SYNONYMS.get(edit.transaction, request.text("id"))) is None:
            raise Refusal("Sinonim ini sudah dihapus.", 404)
        if group != conflicts.as_opened(request, edit.transaction, SYNONYMS, group.id):
            raise Refusal("Orang lain baru saja mengubah sinonim ini. Periksa lagi sebelum menghapusnya.", 409)
        edit.remove(SYNONYMS, [group.id])
    return forms.saved(request, _LIST, f"Dihapus: {' = '.join(group.terms)}.", changed=True)


def _trial(request: StaffRequest, id: str, terms: list[str]) -> list[SynonymGroup]:
    """Gives the groups as saving would leave them: one with all the terms, and those that it absorbs emptied."""
    with request.database.read() as transaction:
        joined = [group for group in groups_with(transaction, terms) if group.id != id]
    together = (*(term for group in joined for term in group.terms), *terms)
    return [SynonymGroup(id, together), *(SynonymGroup(group.id, ()) for group in joined)]


def _page(request: StaffRequest, status: int = 200, *, q: str = "", number: int = 1, **findings: object) -> Response:
    with request.database.read() as transaction:
        version = current_revision(transaction)
        groups = [
            group for group in SYNONYMS.all(transaction) if q.strip().casefold() in " ".join(group.terms).casefold()
        ]
    page = ListPage.of(sorted(groups, key=lambda group: group.terms[0].casefold()), number)
    return request.page("knowledge/synonyms.html", status=status, page=page, q=q, version=version, **findings)
