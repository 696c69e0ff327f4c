"""The page on which admins reword the bot's fixed texts."""

from string import Template

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Editor, Refusal, StaffRequest
from bot.admin.settings.text_labels import GROUPS, group_of, label_of
from bot.office.texts import PREFERENCE_PREFIX, Texts
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import PREFERENCES, read_preferences
from knowledge_base.records import Preference
from knowledge_base.storage.database import Transaction

router = APIRouter()

_DEFAULTS: dict[str, str] = vars(Texts())
_BLANKS = {
    "names": "fakultas, prodi, atau jenjang yang ditanyakan",
    "campus": "nama kampus",
    "limit": "batas panjang pesan",
    "page": "nomor halaman",
    "source": "alamat atau nama berkas",
    "days": "lama penyimpanan",
    "opens": "waktu kantor buka",
    "satgas": "kontak Satgas PPKPT",
    "place": "tempat melihat data pribadi",
    "due": "batas waktu balasan",
}


@router.get("/pengaturan/teks")
def texts(request: Editor) -> Response:
    return _page(request)


@router.post("/pengaturan/teks")
def save_text(request: Editor) -> Response:
    """Stores one reworded text, or brings its default back. It refuses to overwrite a colleague's change unseen."""
    if (name := request.text("nama")) not in _DEFAULTS:
        raise Refusal(status=404)
    try:
        text = "" if request.text("bawaan") else _read(request, name)
    except Refusal as refusal:
        return _page(request, 400, refusal.message)
    with request.editing(f"Ubah teks bot “{label_of(name)}”") as edit:
        theirs = _current(edit.transaction)[name]
        if request.text("versi") != fingerprint(theirs) and theirs != (text or _DEFAULTS[name]):
            return _page(
                request, 409, f"Orang lain baru saja mengubahnya menjadi “{theirs}”. Simpan lagi untuk menimpanya."
            )
        if text in ("", _DEFAULTS[name]):
            edit.remove(PREFERENCES, [PREFERENCE_PREFIX + name])
        else:
            edit.put(PREFERENCES, [Preference(PREFERENCE_PREFIX + name, text)])
    return forms.saved(request, "/admin/pengaturan/teks", f"Teks “{label_of(name)}” disimpan.", changed=edit.touched)


def _read(request: StaffRequest, name: str) -> str:
    is_short = name.startswith(("button_", "command_")) or name == "voted"
    text = forms.typed(request, "teks", "Teks ini", 100 if is_short else 2000)
    if unknown := sorted(set(Template(text).get_identifiers()) - _blanks(name).keys()):
        raise Refusal(f"${unknown[0]} tidak akan diisi oleh bot dalam teks ini. Periksa ejaannya, atau hapus.")
    return text


def _blanks(name: str) -> dict[str, str]:
    return {blank: _BLANKS.get(blank, blank) for blank in Template(_DEFAULTS[name]).get_identifiers()}


def _current(transaction: Transaction) -> dict[str, str]:
    return vars(Texts.from_preferences(read_preferences(transaction)))


def _page(request: StaffRequest, status: int = 200, error: str = "") -> Response:
    with request.database.read() as transaction:
        current = _current(transaction)
    groups = {group: [name for name in labels if name in _DEFAULTS] for group, labels in GROUPS.items()}
    groups["Lainnya"] = [name for name in _DEFAULTS if group_of(name) not in GROUPS]
    return request.page(
        "settings/texts.html",
        status=status,
        error=error,
        posted=request.text,
        version=request.text("versi") if status != 409 else "",
        groups=groups,
        current=current,
        defaults=_DEFAULTS,
        label_of=label_of,
        blanks=_blanks,
    )
