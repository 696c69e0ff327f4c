"""Retiring, reviving, re-dating and categorising many entries at once. Each is shown before it is done."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.knowledge.entry_form import check_entry, new_names
from bot.admin.standing import Filter
from bot.admin.visit import Editor, Refusal, Visit, own_path
from bot.quality.checks.regressions import regressions
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.history import fingerprint
from knowledge_base.content.shelves import ENTRIES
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
def change_many(visit: Editor) -> Response:
    action, back = visit.text("aksi"), own_path(visit.text("kembali"), "/admin/entri")
    entries, categories = _selected(visit)
    if action not in _ACTIONS or not entries:
        return visit.redirect(back, "Centang dulu entri yang akan diubah.", kind="warn")
    title = f"{_ACTIONS[action]} {len(entries)} entri"

    def page(status: int = 200, **findings: object) -> Response:
        context = {"title": title, "action": action, "back": back, "entries": entries, "categories": categories}
        return visit.page("knowledge/bulk.html", status=status, posted=visit.text, **context, **findings)

    if not visit.text("lanjut"):
        return page()
    try:
        values = _values(visit, action, categories)
        changed = [_changed(entry, values) for entry in entries]
    except Refusal as refusal:
        return page(400, error=refusal.message)
    if visit.text("diperiksa") != fingerprint(values):
        published = [pair for pair in zip(entries, changed, strict=True) if pair[0].status is not pair[1].status]
        names = [name for pair in published for name in new_names(*pair)] if action == "aktif" else []
        if (spoilt := regressions(visit.desk, changed)) or names:
            return page(regressions=spoilt, names=list(dict.fromkeys(names)), checked=fingerprint(values))
    with visit.editing(title) as edit:  # read again, so that what others have edited meanwhile stays
        stored = ENTRIES.find(edit.transaction, [entry.id for entry in entries])
        tally = edit.put(ENTRIES, [_changed(entry, values) for entry in stored.values()])
    return forms.saved(visit, back, f"{tally.changed} entri diubah.", changed=tally.changed)


def _selected(visit: Visit) -> tuple[list[Entry], list[str]]:
    """Loads the ticked entries, or all that the filter finds. The second step lists their ids in `daftar`."""
    with visit.database.read() as transaction:
        base, categories = ENTRIES.all(transaction), list(entry_counts(transaction))
    if visit.text("semua"):
        chosen = Filter(visit.text("q"), visit.text("saring_kategori"), visit.text("status"))
        return chosen.apply(base, visit.office.today()), categories
    ids = {*visit.texts("id"), *visit.text("daftar").split("\n")}
    return [entry for entry in base if entry.id in ids], categories


def _values(visit: Visit, action: str, categories: list[str]) -> dict[str, Any]:
    if action == "kategori":
        return {"category": forms.typed_category(visit, categories)}
    if action != "tanggal":
        return {"status": Status.LIVE if action == "aktif" else Status.RETIRED}
    values = {}
    for field, name, label in (("valid_from", "mulai", "Tanggal mulai"), ("valid_until", "sampai", "Tanggal akhir")):
        if (day := forms.typed_date(visit, name, label)) or visit.text(f"tanpa_{name}"):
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
