"""The pages that show who changed what and when, and undo a change."""

from functools import partial
from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.paging import ListPage
from bot.admin.request import Editor, Refusal, StaffRequest, Viewer, own_path
from bot.admin.settings.office import LABELS, confirm_shorter_retention, office_values
from bot.admin.settings.text_labels import label_of
from bot.answering import recipes
from bot.office.texts import PREFERENCE_PREFIX
from knowledge_base.chats.review_queue import SUMMARY
from knowledge_base.content import history
from knowledge_base.content.history import Change, Item, Overtaken
from knowledge_base.importing.history import is_import
from knowledge_base.sites import changes as site_changes
from knowledge_base.tickets import proposals

router = APIRouter()

_UNDONE, _REDONE = ": diurungkan", ": dipulihkan"
_KINDS = {
    "entries": "Entri",
    "articles": "Artikel",
    "synonyms": "Sinonim",
    "categories": "Kategori",
    "out_of_scope": "Di luar cakupan",
    "preferences": "Pengaturan",
}


@router.get("/riwayat")
def changes(request: Viewer, jenis: str = "", id: str = "", hal: int = 1) -> Response:
    """Lists the changes to the whole base, or to one record."""
    record = (jenis, id) if id else None
    with request.database.read() as transaction:
        total = history.count_changes(transaction, record)
        page = ListPage.fetched(partial(history.list_changes, transaction, record), total, hal)
    return request.page("knowledge/changes.html", page=page, id=id)


@router.get("/riwayat/{revision}")
def change(request: Viewer, revision: int, hal: int = 1) -> Response:
    return _page(request, _find(request, revision), hal)


@router.post("/riwayat/{revision}/urungkan")
def undo(request: Editor, revision: int) -> Response:
    """Takes back one change, unless a later one has touched the same things."""
    change = _find(request, revision)
    try:
        with request.editing(_summary(change.summary)) as edit:
            items = history.items_of(edit.transaction, revision)
            if any(map(_is_for_admins, items)) and not request.account.may("admin"):
                raise Refusal("Hanya admin yang dapat mengurungkan perubahan pengaturan kantor.", 403)
            settings = office_values(edit.transaction)
            history.undo(edit, items)
            proposals.follow_undo(edit, revision)
            if is_import(change.summary):
                site_changes.follow_undo(edit.transaction, items)
            confirm_shorter_retention(request, edit.transaction, settings)
    except Overtaken as error:
        return _page(request, change, 1, 409, overtaken=error.items)
    return forms.saved(request, _back(request, change, items), f"{_summary(change.summary)}.", changed=edit.touched)


def _back(request: StaffRequest, change: Change, items: list[Item]) -> str:
    """Names the page that the button was on. If that was the page of a record which is now gone, names its list."""
    page = own_path(request.text("kembali"), "/admin/riwayat")
    address, removed = urlsplit(page), {item.id for item in items if item.before is None}
    if not (address.path.endswith("/ubah") and dict(parse_qsl(address.query)).get("id") in removed):
        return page
    return "/admin/tinjau" if change.summary.startswith(SUMMARY) else address.path.removesuffix("/ubah")


def _summary(undone: str) -> str:
    """Names an undo. It starts as the original does, so a later import can tell it from an editor's own work."""
    if undone.endswith(_UNDONE):
        return undone.removesuffix(_UNDONE) + _REDONE
    return undone.removesuffix(_REDONE) + _UNDONE


def _is_for_admins(item: Item) -> bool:
    return item.kind == "preferences" and not item.id.startswith(PREFERENCE_PREFIX)


def _find(request: StaffRequest, revision: int) -> Change:
    with request.database.read() as transaction:
        if (found := history.find_change(transaction, revision)) is None:
            raise Refusal(status=404)
    return found


def _name(item: Item) -> str:
    record = item.after or item.before
    match item.kind:
        case "entries" | "articles":
            return str(record.title or item.id)
        case "synonyms":
            return " = ".join(record.terms)
        case "out_of_scope":
            return str(next(iter(record.questions), item.id))
        case "preferences" if item.id == recipes.PREFERENCE:
            return "Setelan pencocokan dan pencarian"
        case "preferences":
            return LABELS.get(item.id) or label_of(item.id.removeprefix(PREFERENCE_PREFIX))
    return item.id


def _page(request: StaffRequest, change: Change, number: int, status: int = 200, **findings: object) -> Response:
    with request.database.read() as transaction:
        page = ListPage.fetched(partial(history.items_of, transaction, change.revision), change.size, number)
    return request.page(
        "knowledge/change.html", status=status, change=change, page=page, name=_name, kinds=_KINDS, **findings
    )
