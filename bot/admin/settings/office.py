"""The page that sets the campus's name and the office's hours, and switches the public chat on or off."""

from fastapi import APIRouter, Response

from bot.admin import conflicts, forms
from bot.admin.request import Admin, Editor, StaffRequest, own_path
from bot.channels.web.channel import WEB_CHAT
from bot.office.clock import now
from bot.office.hours import DEFAULTS, Office, checked_changes, with_defaults
from bot.office.texts import DAYS
from bot.quality.reports.notation import number
from knowledge_base.chats.retention import count_expiring
from knowledge_base.content.history import records_at
from knowledge_base.content.record_stores import PREFERENCES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.errors import LoketError
from knowledge_base.records import Preference
from knowledge_base.storage.database import Transaction

router = APIRouter()

LABELS = {
    "campus": "Nama kampus",
    "time_zone": "Zona waktu",
    "office_hours": "Jam layanan",
    "holidays": "Hari libur kantor",
    "open_days": "Tetap buka pada",
    "reply_hours": "Target membalas tiket",
    "retention_days": "Lama menyimpan teks percakapan",
    "satgas": "Kontak Satgas PPKPT",
    "records_place": "Tempat mahasiswa melihat nilai dan tagihannya",
    WEB_CHAT: "Obrolan web dan API",
}
_DEFAULTS = DEFAULTS | {WEB_CHAT: "on"}
_FAULTS = {
    "time_zone": "Zona waktu tidak dikenal. Pilih WIB, WITA, atau WIT.",
    "office_hours": (
        "Jam layanan tidak terbaca. Tulis hanya hari buka, dengan jam 24 yang tidak bertumpang tindih, "
        "dalam satu zona waktu, misalnya: Senin-Jumat 08.00-16.00."
    ),
    "holidays": (
        "Hari libur kantor tidak terbaca. Tulis satu per baris, dengan tahunnya dan tanpa koma, "
        "misalnya 03/05/2027 Dies Natalis atau 27/12/2027 - 31/12/2027."
    ),
    "open_days": (
        "“Tetap buka pada” tidak terbaca. Tulis satu per baris: tanggal seperti 09/03/2027, "
        "“cuti bersama”, atau “libur nasional”."
    ),
    "reply_hours": "Target membalas tiket harus bilangan bulat dari 1 sampai 200.",
    "retention_days": "Lama menyimpan teks harus bilangan bulat dari 1 sampai 3650.",
}


@router.get("/pengaturan")
def settings(request: Editor) -> Response:
    """Leads to the first page of settings that this account may open."""
    return request.redirect("/admin/pengaturan/" + ("kantor" if request.account.may("admin") else "teks"))


@router.get("/pengaturan/kantor")
def office(request: Admin) -> Response:
    return _page(request, {})


@router.post("/pengaturan/kantor")
def save_office(request: Admin) -> Response:
    """Saves the settings that this form changed. The set-up guide's form has only some."""
    typed = {
        name: forms.typed(request, name, label, forms.MAX_NAME if name == "campus" else 4000) or _DEFAULTS[name]
        for name, label in LABELS.items()
        if name in request.form
    }
    with request.editing("Ubah pengaturan kantor") as edit:
        stored = office_values(edit.transaction)
        opened = _values(records_at(edit.transaction, PREFERENCES, conflicts.opened_at(request), _DEFAULTS))
        mine = {name: value for name, value in typed.items() if value not in (opened[name], stored[name])}
        if fault := _fault(stored, mine):
            return _page(request, typed, 400, fault)
        if clashes := [f"{LABELS[name]} menjadi “{stored[name]}”" for name in mine if stored[name] != opened[name]]:
            message = f"Orang lain baru saja mengubah {', '.join(clashes)}. Simpan lagi untuk menimpanya."
            return _page(request, mine, 409, message)
        edit.put(PREFERENCES, [Preference(*change) for change in checked_changes(stored, mine).items()])
        confirm_shorter_retention(request, edit.transaction, stored)
    back = own_path(request.text("kembali"), "/admin/pengaturan/kantor")
    return forms.saved(request, back, "Pengaturan disimpan.", changed=edit.touched)


def office_values(transaction: Transaction) -> dict[str, str]:
    """Reads the office's settings, with the default for each that is not stored."""
    return _values(PREFERENCES.find(transaction, _DEFAULTS))


def confirm_shorter_retention(request: StaffRequest, transaction: Transaction, before: dict[str, str]) -> None:
    """Asks first if this transaction has cut the retention period, since what that erases cannot be brought back."""
    old, new = (Office.from_preferences(values).retention for values in (before, office_values(transaction)))
    if new < old:
        questions, messages = count_expiring(transaction, now() - new)
        consequence = (
            f"Teks {number(questions)} percakapan dan {number(messages)} pesan tiket yang lebih tua dari itu akan "
            "segera dihapus selamanya. “Urungkan” tidak dapat mengembalikannya."
        )
        forms.confirm(
            request, f"Kurangi masa simpan dari {old.days} menjadi {new.days} hari?", "Ya, kurangi", consequence
        )


def _values(preferences: dict[str, Preference]) -> dict[str, str]:
    chosen = {name: preference.value for name, preference in preferences.items() if preference.value}
    return _DEFAULTS | chosen | with_defaults(chosen)


def _fault(stored: dict[str, str], changes: dict[str, str]) -> str:
    """Says in Indonesian why the changes are refused, if they are."""
    try:
        for name, value in changes.items():
            fault = _FAULTS.get(name, "")
            checked_changes({}, {name: value})
        fault = "Zona waktu yang tertulis di Jam layanan berbeda dari yang dipilih. Samakan keduanya."
        checked_changes(stored, changes)
    except LoketError:
        return fault
    return ""


def _page(request: StaffRequest, typed: dict[str, str], status: int = 200, error: str = "") -> Response:
    with request.database.read() as transaction:
        stored, revision = office_values(transaction), current_revision(transaction)
    office = Office.from_preferences(stored)  # the running bot's may be a second behind
    week = {
        day: ", ".join("\u2013".join(_clock(edge.total_seconds()) for edge in span) for span in spans)
        for day, spans in zip(DAYS, office.hours, strict=True)
    }
    return request.page(
        "settings/office.html",
        status=status,
        error=error,
        values=stored | typed,
        labels=LABELS,
        version=conflicts.opened_at(request) if status == 400 else revision,
        office=office,
        week=week,
        due=office.written(office.reply_due(now())),
        is_forced_off=not request.site.settings.web_chat,
    )


def _clock(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}.{seconds % 3600 // 60:02.0f}"
