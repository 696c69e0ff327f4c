"""Retires, revives, re-dates or categorises many entries at once, after showing what would change."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.availability import Filter
from bot.admin.knowledge.entry_form import check_entry, new_names
from bot.admin.request import Editor, Refusal, StaffRequest, own_path
from bot.quality.checks.regressions import regressions
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, Status

router = APIRouter()

_ACTIONS = {
    "nonaktif": "Nonaktifkan",
    "aktif": "Aktifkan",
    "tanggal": "Ubah masa berlaku",
    "kategori": "Ubah kategori",
}


@router.post("/entri/massal")
def change_many(request: Editor) -> Response:
    """Shows what would change, then any warnings, and saves once the editor has seen both."""
    action, back = request.text("aksi"), own_path(request.text("kembali"), "/admin/entri")
    entries, categories = _selected(request)
    if action not in _ACTIONS or not entries:
        return request.redirect(back, "Centang dulu entri yang akan diubah.", kind="warn")
    title = f"{_ACTIONS[action]} {len(entries)} entri"

    def page(status: int = 200, **findings: object) -> Response:
        context = {"title": title, "action": action, "back": back, "entries": entries, "categories": categories}
        return request.page("knowledge/bulk.html", status=status, posted=request.text, **context, **findings)

    if not request.text("lanjut"):
        return page()
    try:
        values = _values(request, action, categories)
        changed = [_changed(entry, values) for entry in entries]
    except Refusal as refusal:
        return page(400, error=refusal.message)
    if request.text("diperiksa") != fingerprint(values):
        published = [pair for pair in zip(entries, changed, strict=True) if pair[0].status is not pair[1].status]
        names = [name for pair in published for name in new_names(*pair)] if action == "aktif" else []
        if (spoilt := regressions(request.live_base, changed)) or names:
            return page(regressions=spoilt, names=list(dict.fromkeys(names)), checked=fingerprint(values))
    with request.editing(title) as edit:  # read again, so that what others have edited meanwhile stays
        stored = ENTRIES.find(edit.transaction, [entry.id for entry in entries])
        tally = edit.put(ENTRIES, [_changed(entry, values) for entry in stored.values()])
    return forms.saved(request, back, f"{tally.changed} entri diubah.", changed=tally.changed)


def _selected(request: StaffRequest) -> tuple[list[Entry], list[str]]:
    """Loads the ticked entries, or all that the filter finds. The second step lists their ids in `daftar`."""
    with request.database.read() as transaction:
        base, categories = ENTRIES.all(transaction), list(entry_counts(transaction))
    if request.text("semua"):
        chosen = Filter(request.text("q"), request.text("saring_kategori"), request.text("status"))
        return chosen.apply(base, request.office.today()), categories
    ids = {*request.texts("id"), *request.text("daftar").split("\n")}
    return [entry for entry in base if entry.id in ids], categories


def _values(request: StaffRequest, action: str, categories: list[str]) -> dict[str, Any]:
    if action == "kategori":
        return {"category": forms.typed_category(request, categories)}
    if action != "tanggal":
        return {"status": Status.LIVE if action == "aktif" else Status.RETIRED}
    values = {}
    for field, name, label in (("valid_from", "mulai", "Tanggal mulai"), ("valid_until", "sampai", "Tanggal akhir")):
        if (day := forms.typed_date(request, name, label)) or request.text(f"tanpa_{name}"):
            values[field] = day
    if not values:
        raise Refusal("Isi sedikitnya satu tanggal, atau centang batas yang akan dihapus.")
    return values


def _changed(entry: Entry, values: dict[str, Any]) -> Entry:
    changed = replace(entry, **values)
    try:
        if changed.status is not Status.RETIRED and "category" not in values:
            check_entry(changed)
    except Refusal as refusal:
        raise Refusal(f"“{shorten(entry.title)}”: {refusal.message}") from None
    return changed
