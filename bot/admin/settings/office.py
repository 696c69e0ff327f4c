"""The campus's name, the office's hours, and the switch of the public chat page."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.visit import Admin, Editor, Visit, own_path
from bot.channels.web.answers import WEB_CHAT
from bot.office.clock import now
from bot.office.hours import DEFAULTS, Office
from bot.office.texts import DAYS
from knowledge_base.content.history import fingerprint
from knowledge_base.content.shelves import PREFERENCES
from knowledge_base.errors import LoketError
from knowledge_base.records import Preference
from knowledge_base.storage.database import Transaction

router = APIRouter()

LABELS = {
    "campus": "Nama kampus",
    "time_zone": "Zona waktu",
    "office_hours": "Jam layanan",
    "holidays": "Hari libur",
    "reply_hours": "Target membalas tiket",
    "retention_days": "Lama menyimpan teks percakapan",
    WEB_CHAT: "Obrolan web dan API",
}
_DEFAULTS = DEFAULTS | {WEB_CHAT: "on"}
_FAULTS = {
    "time_zone": "Zona waktu tidak dikenal. Pilih WIB, WITA, atau WIT.",
    "office_hours": (
        "Jam layanan tidak terbaca. Tulis hanya hari buka, dengan jam 24 yang tidak bertumpang tindih, "
        "misalnya: Senin-Jumat 08.00-16.00."
    ),
    "holidays": "Hari libur tidak terbaca. Tulis satu per baris, misalnya 17/08/2027 atau 08/03/2027 - 12/03/2027.",
    "reply_hours": "Target membalas tiket harus bilangan bulat dari 1 sampai 200.",
    "retention_days": "Lama menyimpan teks harus bilangan bulat dari 1 sampai 3650.",
}


@router.get("/pengaturan")
def settings(visit: Editor) -> Response:
    return visit.redirect("/admin/pengaturan/" + ("kantor" if visit.account.may("admin") else "teks"))


@router.get("/pengaturan/kantor")
def office(visit: Admin) -> Response:
    return _page(visit, {})


@router.post("/pengaturan/kantor")
def save_office(visit: Admin) -> Response:
    """Fields that the form lacks stay as they are, so the home page can ask for the name alone."""
    typed = {
        name: forms.typed(visit, name, label, forms.MAX_NAME if name == "campus" else 4000) or _DEFAULTS[name]
        for name, label in LABELS.items()
        if name in visit.form
    }
    if fault := next((_FAULTS[name] for name, value in typed.items() if not _is_readable(name, value)), None):
        return _page(visit, typed, 400, fault)
    with visit.editing("Ubah pengaturan kantor") as edit:
        stored = office_values(edit.transaction)
        forms.check_unchanged(visit, stored)
        edit.put(PREFERENCES, [Preference(name, value) for name, value in typed.items() if value != stored[name]])
    back = own_path(visit.text("kembali"), "/admin/pengaturan/kantor")
    return forms.saved(visit, back, "Pengaturan disimpan.", changed=edit.touched)


def office_values(transaction: Transaction) -> dict[str, str]:
    stored = PREFERENCES.find(transaction, _DEFAULTS)
    return _DEFAULTS | {name: preference.value for name, preference in stored.items() if preference.value}


def _is_readable(name: str, value: str) -> bool:
    try:
        Office.from_preferences({name: value})
    except LoketError:
        return False
    return True


def _page(visit: Visit, typed: dict[str, str], status: int = 200, error: str = "") -> Response:
    with visit.database.read() as transaction:
        stored = office_values(transaction)
    office = Office.from_preferences(stored)  # the running bot's may be a second behind
    week = {
        day: ", ".join("\u2013".join(_clock(edge.total_seconds()) for edge in span) for span in spans)
        for day, spans in zip(DAYS, office.hours, strict=True)
    }
    return visit.page(
        "settings/office.html",
        status=status,
        error=error,
        values=stored | typed,
        labels=LABELS,
        version=visit.text("versi") or fingerprint(stored),
        office=office,
        week=week,
        due=office.written(office.reply_due(now())),
        is_forced_off=not visit.site.settings.web_chat,
    )


def _clock(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}.{seconds % 3600 // 60:02.0f}"
