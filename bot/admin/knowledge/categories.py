"""The page of categories, which also suggests one for each entry that has none."""

from dataclasses import replace

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.paging import ListPage
from bot.admin.request import Editor, Refusal, Viewer
from bot.quality.checks.suggestions import suggest_categories
from knowledge_base.content.categories import entry_counts, move_category
from knowledge_base.content.record_stores import CATEGORIES, ENTRIES
from knowledge_base.content.units import read_units
from knowledge_base.records import Category, Entry, Status

router = APIRouter()

_LIST = "/admin/kategori"


@router.get("/kategori")
def categories(request: Viewer, q: str = "", hal: int = 1) -> Response:
    with request.database.read() as transaction:
        counts, loose = entry_counts(transaction), _loose(ENTRIES.all(transaction))
        units = read_units(transaction)
    found = [(name, count) for name, count in counts.items() if q.strip().casefold() in name.casefold()]
    return request.page("knowledge/categories.html", page=ListPage.of(found, hal), q=q, loose=len(loose), units=units)


@router.post("/kategori")
def add_category(request: Editor) -> Response:
    with request.editing(f"Tambah kategori “{request.text('nama')}”") as edit:
        if not (name := forms.typed_category(request, entry_counts(edit.transaction), "nama")):
            raise Refusal("Tulis nama kategorinya.")
        edit.put(CATEGORIES, [Category(name)])
    return forms.saved(request, _LIST, f"Kategori {name} ditambahkan.", changed=edit.touched)


@router.post("/kategori/ubah")
def rename_category(request: Editor) -> Response:
    """Renames a category. If another has the new name, the two are merged."""
    old = request.text("lama")
    with request.editing(f"Ubah kategori “{old}” menjadi “{request.text('nama')}”") as edit:
        known = entry_counts(edit.transaction)
        if known.pop(old, None) is None:
            raise Refusal("Kategori ini baru saja diubah atau dihapus orang lain.", 409)
        if not (name := forms.typed_category(request, known, "nama")):
            raise Refusal("Tulis nama kategorinya.")
        units = read_units(edit.transaction)
        move_category(edit, old, name)
    message = f"{old} digabungkan ke {name}." if name in known else f"{old} kini bernama {name}."
    if units.are_several and name in known and (unit := units.of_category(name)) != units.of_category(old):
        message += f" Tiket barunya masuk ke {unit.name}." if unit else " Kategori ini belum punya unit."
    return forms.saved(request, _LIST, message, changed=edit.touched)


@router.post("/kategori/hapus")
def remove_category(request: Editor) -> Response:
    """Removes a category, and leaves its entries with none."""
    name = forms.typed(request, "lama", "Nama kategori", 2000)
    with request.editing(f"Hapus kategori “{name}”") as edit:
        move_category(edit, name, None)
    return forms.saved(request, _LIST, f"Kategori {name} dihapus. Entrinya tetap ada.", changed=edit.touched)


@router.get("/kategori/saran")
def suggestions(request: Editor, hal: int = 1) -> Response:
    """Suggests a category for each entry that has none."""
    with request.database.read() as transaction:
        base, known = ENTRIES.all(transaction), list(entry_counts(transaction))
    page = ListPage.of(_loose(base), hal)
    suggested = suggest_categories(request.live_base.cascade.matcher, base, page.items)
    return request.page("knowledge/suggestions.html", page=page, suggestions=suggested, categories=known)


@router.post("/kategori/saran")
def accept_suggestions(request: Editor) -> Response:
    """Files entries under their suggested categories. One that somebody has filed meanwhile keeps their choice."""
    with request.editing("Beri kategori pada entri") as edit:
        known, filed = list(entry_counts(edit.transaction)), []
        for entry in ENTRIES.find(edit.transaction, request.texts("id")).values():
            if not entry.category and (name := forms.typed_category(request, known, f"kategori:{entry.id}")):
                known.append(name)
                filed.append(replace(entry, category=name))
        edit.put(ENTRIES, filed)
    return forms.saved(request, f"{_LIST}/saran", f"{len(filed)} entri diberi kategori.", changed=filed)


def _loose(base: list[Entry]) -> list[Entry]:
    return [entry for entry in base if not entry.category and entry.status is not Status.RETIRED]
