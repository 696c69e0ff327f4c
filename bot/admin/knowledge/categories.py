"""Categories, and suggestions for the entries that have none."""

from dataclasses import replace

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.paging import Page
from bot.admin.visit import Editor, Refusal, Viewer
from bot.quality.checks.suggestions import suggest_categories
from knowledge_base.content.categories import entry_counts, move_category
from knowledge_base.content.shelves import CATEGORIES, ENTRIES
from knowledge_base.records import Category, Entry, Status

router = APIRouter()

_LIST = "/admin/kategori"


@router.get("/kategori")
def categories(visit: Viewer, q: str = "", hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        counts, loose = entry_counts(transaction), _loose(ENTRIES.all(transaction))
    found = [(name, count) for name, count in counts.items() if q.strip().casefold() in name.casefold()]
    return visit.page("knowledge/categories.html", page=Page.of(found, hal), q=q, loose=len(loose))


@router.post("/kategori")
def add_category(visit: Editor) -> Response:
    with visit.editing(f"Tambah kategori “{visit.text('nama')}”") as edit:
        if not (name := forms.typed_category(visit, entry_counts(edit.transaction), "nama")):
            raise Refusal("Tulis nama kategorinya.")
        edit.put(CATEGORIES, [Category(name)])
    return forms.saved(visit, _LIST, f"Kategori {name} ditambahkan.", changed=edit.touched)


@router.post("/kategori/ubah")
def rename_category(visit: Editor) -> Response:
    old = visit.text("lama")
    with visit.editing(f"Ubah kategori “{old}” menjadi “{visit.text('nama')}”") as edit:
        known = entry_counts(edit.transaction)
        if known.pop(old, None) is None:
            raise Refusal("Kategori ini baru saja diubah atau dihapus orang lain.", 409)
        if not (name := forms.typed_category(visit, known, "nama")):
            raise Refusal("Tulis nama kategorinya.")
        move_category(edit, old, name)
    message = f"{old} digabungkan ke {name}." if name in known else f"{old} kini bernama {name}."
    return forms.saved(visit, _LIST, message, changed=edit.touched)


@router.post("/kategori/hapus")
def remove_category(visit: Editor) -> Response:
    name = forms.typed(visit, "lama", "Nama kategori", 2000)
    with visit.editing(f"Hapus kategori “{name}”") as edit:
        move_category(edit, name, None)
    return forms.saved(visit, _LIST, f"Kategori {name} dihapus. Entrinya tetap ada.", changed=edit.touched)


@router.get("/kategori/saran")
def suggestions(visit: Editor, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        base, known = ENTRIES.all(transaction), list(entry_counts(transaction))
    page = Page.of(_loose(base), hal)
    suggested = suggest_categories(visit.desk.cascade.matcher, base, page.items)
    return visit.page("knowledge/suggestions.html", page=page, suggestions=suggested, categories=known)


@router.post("/kategori/saran")
def accept_suggestions(visit: Editor) -> Response:
    """An entry that somebody has filed meanwhile keeps their choice."""
    with visit.editing("Beri kategori pada entri") as edit:
        known, filed = list(entry_counts(edit.transaction)), []
        for entry in ENTRIES.find(edit.transaction, visit.texts("id")).values():
            if not entry.category and (name := forms.typed_category(visit, known, f"kategori:{entry.id}")):
                known.append(name)
                filed.append(replace(entry, category=name))
        edit.put(ENTRIES, filed)
    return forms.saved(visit, f"{_LIST}/saran", f"{len(filed)} entri diberi kategori.", changed=filed)


def _loose(base: list[Entry]) -> list[Entry]:
    return [entry for entry in base if not entry.category and entry.status is not Status.RETIRED]
