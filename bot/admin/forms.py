"""Helps the editing pages to read typed values, name a new record, ask first, and say that something was saved."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import Any

from fastapi import Response
from starlette.datastructures import UploadFile

from bot.admin.request import Refusal, StaffRequest
from bot.office.texts import written_date
from bot.quality.reports.notation import number
from knowledge_base.cleaning import one_line, tidy
from knowledge_base.content.categories import as_known
from knowledge_base.content.history import fingerprint, last_change_by, unused_id
from knowledge_base.content.record_stores import RecordStore
from knowledge_base.formats.dates import as_date
from knowledge_base.importing.uploads import Upload
from knowledge_base.records import MAX_TITLE_LENGTH, Published, Status
from knowledge_base.storage.database import Transaction

MAX_NAME = 100


class Unconfirmed(Exception):
    """Ends a request with a page that asks first. Its button posts the same form again."""

    def __init__(self, question: str, consequence: str, button: str) -> None:
        super().__init__(question)
        self.question, self.consequence, self.button = question, consequence, button


def confirm(request: StaffRequest, question: str, button: str, consequence: str = "") -> None:
    """Asks staff a question by raising `Unconfirmed`, unless they have agreed to it.

    Raising rolls back the transaction around it.
    """
    if fingerprint(question) not in request.texts("yakin"):
        raise Unconfirmed(question, consequence, button)


def typed(request: StaffRequest, name: str, label: str, most: int) -> str:
    """Reads a posted text of up to `most` characters. `label` names its field in a refusal."""
    return limited(tidy(request.text(name)), label, most)


def typed_title(request: StaffRequest) -> str:
    """Reads an entry's title, which may be empty."""
    return limited(one_line(tidy(request.text("judul"))), "Judul", MAX_TITLE_LENGTH)


def limited(text: str, label: str, most: int) -> str:
    """Returns a text, or refuses it if it has more than `most` characters."""
    if len(text) > most:
        raise Refusal(f"{label} terlalu panjang: paling banyak {number(most)} karakter.")
    return text


def typed_date(request: StaffRequest, name: str, label: str) -> date | None:
    """Reads a posted date in any usual spelling. An empty field gives None."""
    if not (text := request.text(name)):
        return None
    if (day := as_date(text)) is None or not 1900 <= day.year <= 2200:
        raise Refusal(f"{label} bukan tanggal yang wajar. Tulis seperti 17/08/2027 atau 17 Agustus 2027.")
    return day


def day_text(day: date | None) -> str:
    """Writes a date for a text field. A browser's own date field may put the month first."""
    return written_date(day) if day else ""


def typed_category(request: StaffRequest, known: Iterable[str], name: str = "kategori") -> str | None:
    """Reads a posted category, spelt as the known one that it matches, if any."""
    return as_known(typed(request, name, "Nama kategori", MAX_NAME), known)


def typed_status(request: StaffRequest) -> Status:
    """Reads a posted status. With none, the record is live."""
    try:
        return Status(request.text("status") or Status.LIVE)
    except ValueError:
        raise Refusal("Pilih salah satu status.") from None


def check_dates(record: Published) -> None:
    """Refuses a record that lapses before it starts."""
    if record.valid_from and record.valid_until and record.valid_until < record.valid_from:
        raise Refusal("Masa berlaku berakhir sebelum dimulai.")


def new_id(transaction: Transaction, record_store: RecordStore[Any], title: str) -> str:
    """Makes an id from the title's first words, numbered if any record has ever had them."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain)[:6])[:60]
    return unused_id(transaction, record_store.table.name, slug or "tanpa-nama")


def uploaded(request: StaffRequest, name: str) -> list[Upload]:
    """Reads a field's files, each named without the folders that a browser may send."""
    files = [one for one in request.form.getlist(name) if isinstance(one, UploadFile) and one.filename]
    names = (tidy(one.filename or "").replace("\\", "/").rpartition("/")[2][-200:] for one in files)
    return [Upload(name, one.file.read()) for name, one in zip(names, files, strict=True)]


def saved(request: StaffRequest, path: str, message: str, *, changed: object) -> Response:
    """Redirects with the message and a button to undo, or says that nothing changed."""
    if not changed:
        return request.redirect(path, "Tidak ada yang berubah.", kind="info")
    with request.database.read() as transaction:
        change = last_change_by(transaction, request.account.author)
    return request.redirect(path, message, undo=change.revision if change else None)
