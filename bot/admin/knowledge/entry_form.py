"""Converts an entry to the fields of its form, and back."""

from dataclasses import dataclass, replace
from typing import Self

from bot.admin import forms
from bot.admin.request import Refusal, StaffRequest
from bot.quality.checks.names import likely_names
from knowledge_base.cleaning import one_line, tidy
from knowledge_base.content import attachments
from knowledge_base.errors import LoketError
from knowledge_base.formats import limits
from knowledge_base.formats.answers import clean_answer
from knowledge_base.importing.matching import phrasing_key
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, Status

BLANK = Entry(id="", phrasings=(), answer="")
MAX_PHRASINGS = 5000
MAX_FOLLOW_UPS = 20


@dataclass(frozen=True)
class EntryFields:
    """The form's fields as they were typed, so that a form which is sent back loses nothing."""

    pertanyaan: str
    jawaban: str
    judul: str
    kategori: str
    status: str
    mulai: str
    sampai: str
    berikut: str
    berikut_mulai: str
    lampiran: str
    lanjutan: tuple[str, ...]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            "\n".join(entry.phrasings),
            entry.answer,
            entry.given_title,
            entry.category or "",
            entry.status,
            forms.day_text(entry.valid_from),
            forms.day_text(entry.valid_until),
            entry.next_answer,
            forms.day_text(entry.next_answer_from),
            entry.attachment or "",
            entry.follow_ups,
        )

    @classmethod
    def posted(cls, request: StaffRequest) -> Self:
        texts = {name: request.text(name) for name in cls.__dataclass_fields__ if name != "lanjutan"}
        return cls(**texts, lanjutan=tuple(dict.fromkeys(filter(None, request.texts("lanjutan")))))


def with_upload(request: StaffRequest, fields: EntryFields) -> EntryFields:
    """Stores an uploaded attachment at once, since a browser would not send it again with a form that comes back."""
    for upload in forms.uploaded(request, "berkas")[:1]:
        with request.database.write() as transaction:
            try:
                return replace(fields, lampiran=attachments.store_attachment(transaction, upload.name, upload.content))
            except LoketError:
                megabytes = attachments.MAX_BYTES // limits.MEGABYTE
                raise Refusal(f"Lampiran harus berupa PDF, PNG, atau JPEG, paling besar {megabytes} MB.") from None
    return fields


def read_entry(
    request: StaffRequest, fields: EntryFields, old: Entry, base: dict[str, Entry], categories: list[str]
) -> Entry:
    """Applies the posted fields to the entry that the form was opened on, or refuses them."""
    entry = replace(
        old,
        phrasings=_phrasings(fields.pertanyaan, old),
        answer=read_answer(fields.jawaban, old),
        given_title=old.given_title if fields.judul == old.given_title else forms.typed_title(request),
        category=forms.typed_category(request, categories),
        status=forms.typed_status(request),
        valid_from=forms.typed_date(request, "mulai", "Tanggal mulai"),
        valid_until=forms.typed_date(request, "sampai", "Tanggal akhir"),
        next_answer=read_answer(fields.berikut, old),
        next_answer_from=forms.typed_date(request, "berikut_mulai", "Tanggal jawaban terjadwal"),
        follow_ups=tuple(dict.fromkeys(_follow_up(text, old, base) for text in fields.lanjutan[:MAX_FOLLOW_UPS])),
        attachment=fields.lampiran or None,
    )
    check_entry(entry)
    if entry.next_answer_from and entry.next_answer_from <= request.office.today():
        raise Refusal("Tanggal jawaban terjadwal harus setelah hari ini. Untuk berlaku sekarang, tulis di Jawaban.")
    return entry


def read_answer(text: str, old: Entry = BLANK) -> str:
    """Cleans a typed answer. An unchanged one is left alone, since it may have been imported verbatim."""
    text = forms.limited(tidy(text), "Jawaban", limits.ANSWER_CHARACTERS)
    return text if text in (old.answer, old.next_answer) else clean_answer(text)


def check_entry(entry: Entry) -> None:
    """Refuses an entry that lacks a question or an answer, or whose dates contradict each other."""
    forms.check_dates(entry)
    if not entry.phrasings:
        raise Refusal("Tulis sedikitnya satu pertanyaan.")
    if bool(entry.next_answer) != bool(entry.next_answer_from):
        raise Refusal("Jawaban terjadwal memerlukan teks dan tanggal mulainya.")
    if entry.status is Status.LIVE and not (entry.answer or entry.next_answer):
        raise Refusal("Entri aktif memerlukan jawaban. Tulis jawabannya, atau simpan sebagai draf.")
    if entry.next_answer_from and entry.valid_until and entry.valid_until < entry.next_answer_from:
        raise Refusal("Jawaban terjadwal baru mulai setelah masa berlaku entri berakhir. Perpanjang masa berlakunya.")


def new_names(old: Entry, new: Entry) -> list[str]:
    """Lists the likely personal names in an entry, except those that it has published already."""
    before, after = ("\n".join([one.given_title, *one.phrasings, one.answer, one.next_answer]) for one in (old, new))
    return likely_names(after, already_in=before if old.status is Status.LIVE else "")


def _phrasings(text: str, old: Entry) -> tuple[str, ...]:
    if (text := tidy(text)) == "\n".join(old.phrasings):
        return old.phrasings
    distinct: dict[str, str] = {}
    stored = {one_line(phrasing) for phrasing in old.phrasings}  # a ticket's question may be over the limit
    for line in filter(None, (one_line(line) for line in text.splitlines())):
        if line not in stored:
            forms.limited(line, "Satu pertanyaan", limits.PHRASING_CHARACTERS)
        distinct.setdefault(phrasing_key(line), line)
    if len(distinct) > MAX_PHRASINGS:
        raise Refusal(f"Satu entri memuat paling banyak {MAX_PHRASINGS} pertanyaan.")
    return tuple(distinct.values())


def _follow_up(text: str, old: Entry, base: dict[str, Entry]) -> str:
    """Finds the id of the entry that a text names by id, title or first phrasing. A live entry comes first."""
    if text in base or text in old.follow_ups:
        return text
    key = phrasing_key(text)
    named = [entry for entry in base.values() if key in map(phrasing_key, (entry.title, entry.first_phrasing))]
    if not named:
        raise Refusal(f"Tidak ada entri “{shorten(text)}”. Pilih pertanyaan lanjutan dari daftar yang muncul.")
    return min(named, key=lambda entry: (entry.status is not Status.LIVE, phrasing_key(entry.title) != key)).id
