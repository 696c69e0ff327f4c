"""The page that gives the line to paste into the campus's site, and lists the sites on which it works."""

import re

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Admin, Refusal, StaffRequest
from bot.channels.web.channel import is_open
from bot.channels.web.website import COLOUR, ORIGINS, Website, is_readable, origin_of
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.markup import shorten
from knowledge_base.records import Preference

router = APIRouter()

_HERE = "/admin/pengaturan/situs"
_MOST_CHARACTERS = 2000  # the list goes into a header, and a proxy may take only 4 kB of those


@router.get("/pengaturan/situs")
def website(request: Admin) -> Response:
    return _page(request)


@router.post("/pengaturan/situs")
def save_website(request: Admin) -> Response:
    """Stores the sites and the colour. It refuses to overwrite a colleague's change unseen."""
    try:
        mine = _read(request)
    except Refusal as refusal:
        return _page(request, 400, refusal.message)
    with request.editing("Ubah pengaturan situs web") as edit:
        theirs = Website.stored(edit.transaction)
        if request.text("versi") != _version(theirs) and theirs != mine:
            listed = ", ".join(theirs.origins) or "kosong"
            message = f"Orang lain baru saja mengubahnya, dan daftarnya kini: {listed}. Simpan lagi untuk menimpanya."
            return _page(request, 409, message)
        if theirs != mine:
            edit.put(PREFERENCES, [Preference(ORIGINS, "\n".join(mine.origins)), Preference(COLOUR, mine.colour)])
    return forms.saved(request, _HERE, "Disimpan. Situs kampus mengikutinya dalam satu menit.", changed=edit.touched)


def _read(request: StaffRequest) -> Website:
    origins = []
    for address in re.findall(r"[^\s,;]+", forms.typed(request, "situs", "Daftar situs", _MOST_CHARACTERS)):
        if not (origin := origin_of(address)):
            raise Refusal(
                f"“{shorten(address)}” bukan alamat situs. Tulis setiap situs dengan lengkap, tanpa tanda bintang, "
                "misalnya https://pmb.kampus.ac.id."
            )
        origins.append(origin)
    forms.limited(" ".join(origins), "Daftar situs", _MOST_CHARACTERS)
    if not is_readable(colour := request.text("warna").lower()):
        raise Refusal("Tulisan putih sulit dibaca di atas warna itu. Pilih warna yang lebih gelap.")
    return Website(tuple(dict.fromkeys(origins)), colour)


def _version(website: Website) -> str:
    return fingerprint(repr(website))


def _page(request: StaffRequest, status: int = 200, error: str = "") -> Response:
    with request.database.read() as transaction:
        stored, is_on = Website.stored(transaction), is_open(transaction, request.site.settings)
    return request.page(
        "settings/website.html",
        status=status,
        error=error,
        stored=stored,
        is_on=is_on,
        origins=request.text("situs") if error else "\n".join(stored.origins),
        colour=request.text("warna") if error else stored.colour,
        version=request.text("versi") if status == 400 else _version(stored),
    )
