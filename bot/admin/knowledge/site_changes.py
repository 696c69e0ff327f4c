"""The page on which an editor accepts or declines what has changed on the watched websites."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.paging import ListPage
from bot.admin.request import Editor, StaffRequest, Viewer, own_path
from knowledge_base.formats.notices import Language
from knowledge_base.importing.history import import_summary
from knowledge_base.sites.changes import accept, decline, waiting_changes
from knowledge_base.sites.schedule import watched_sites

router = APIRouter()

_PATH = "/admin/artikel/situs"
_SHOWN = 20


@router.get("/artikel/situs")
def site_changes(request: Viewer, hal: int = 1) -> Response:
    """Lists the changes that wait, and how each site's last crawl went."""
    with request.database.read() as transaction:
        changes, sites = waiting_changes(transaction), watched_sites(transaction)
    page = ListPage.of(changes, hal, _SHOWN)
    return request.page("knowledge/site_changes.html", page=page, sites=sites, language=Language.INDONESIAN)


@router.post("/artikel/situs/terima")
def accept_changes(request: Editor) -> Response:
    """Makes the posted changes. The history counts them as an import, since they are no editor's own words."""
    keys = request.texts("perubahan")
    with request.editing(import_summary(["perubahan situs"])) as edit:
        count = accept(edit, keys, keep_edits=not request.text("apa_adanya"))
    if count < len(keys):
        return _overtaken(request, count, "diterima")
    return forms.saved(request, _back(request), f"{count} perubahan diterima.", changed=edit.touched)


@router.post("/artikel/situs/tolak")
def decline_changes(request: Editor) -> Response:
    keys = request.texts("perubahan")
    with request.database.write() as transaction:
        count = decline(transaction, keys)
    if count < len(keys):
        return _overtaken(request, count, "ditolak")
    return request.redirect(_back(request), f"{count} perubahan ditolak, dan baru muncul lagi jika halamannya berubah.")


def _overtaken(request: StaffRequest, count: int, done: str) -> Response:
    opening = f"{count} perubahan {done}. Yang lain" if count else f"Belum {done}. Perubahan itu"
    message = f"{opening} sudah diputuskan orang lain, atau halaman atau artikelnya baru saja berubah. Periksa lagi."
    return request.redirect(_back(request), message, kind="warn")


def _back(request: StaffRequest) -> str:
    return own_path(request.origin, _PATH)
