"""The page that adds or edits one entry, checks it before saving, and merges it with a colleague's edit."""

from dataclasses import dataclass, replace
from typing import Self

from fastapi import APIRouter, Response

from bot.admin import conflicts, forms
from bot.admin.conflicts import Conflict
from bot.admin.knowledge import entry_form
from bot.admin.knowledge.entry_form import BLANK, EntryFields
from bot.admin.knowledge.recipients import misled_by
from bot.admin.knowledge.sources import source_of
from bot.admin.previews import ReplyPreview, show_answer
from bot.admin.rendering import url
from bot.admin.request import Editor, Refusal, StaffRequest, Viewer
from bot.quality.checks.duplicates import namesakes, near_duplicates
from bot.quality.checks.regressions import regressions
from bot.quality.checks.subjects import subjectless
from knowledge_base.content import history
from knowledge_base.content.attachments import load_attachment
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.history import fingerprint
from knowledge_base.content.merging import with_schedule_applied
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.formats import limits
from knowledge_base.markup import shorten
from knowledge_base.records import Entry

router = APIRouter()

_UNSAVED = "(entri baru)"  # its id while it is checked, since an empty one would read as "no entry"


@dataclass(frozen=True)
class _Subject:
    """The entry being edited, which is blank for a new one, and the base around it."""

    old: Entry
    base: dict[str, Entry]
    categories: list[str]
    revision: int

    @classmethod
    def load(cls, request: StaffRequest, id: str) -> Self:
        with request.database.read() as transaction:
            base = {entry.id: entry for entry in ENTRIES.all(transaction)}
            return cls(base.get(id, BLANK), base, list(entry_counts(transaction)), current_revision(transaction))


@router.get("/entri/baru")
def new_entry(request: Editor, pertanyaan: str = "") -> Response:
    entry = replace(BLANK, phrasings=tuple(pertanyaan.splitlines()))
    return _form(request, _Subject.load(request, ""), EntryFields.of(entry))


@router.get("/entri/ubah")
def edit_entry(request: Viewer, id: str, pertanyaan: str = "") -> Response:
    """Shows an entry's form, with any `pertanyaan` added to its phrasings."""
    subject = _Subject.load(request, id)
    if subject.old is BLANK:
        raise Refusal("Entri ini tidak ada. Mungkin penambahannya sudah diurungkan.", 404)
    entry = with_schedule_applied(subject.old, request.office.today())
    entry = replace(entry, phrasings=tuple(dict.fromkeys([*entry.phrasings, *pertanyaan.splitlines()])))
    return _form(request, subject, EntryFields.of(entry))


@router.post("/entri/baru")
@router.post("/entri/ubah")
def save_entry(request: Editor, id: str = "") -> Response:
    """Checks the posted entry, and stores it merged with colleagues' changes."""
    subject, fields = _Subject.load(request, id), EntryFields.posted(request)
    with request.database.read() as transaction:
        opened = conflicts.as_opened(request, transaction, ENTRIES, id) or BLANK
    try:
        fields = entry_form.with_upload(request, fields)
        mine = entry_form.read_entry(request, fields, opened, subject.base, subject.categories)
        entry = _merged(request, opened, mine, subject.old)
        return _warning(request, subject, fields, entry) or _store(request, subject.old, entry)
    except Refusal as refusal:
        return _form(request, subject, fields, 400, error=refusal.message)
    except Conflict as conflict:
        return _form(
            request, subject, EntryFields.of(conflict.merged), 409, conflict=conflict, version=subject.revision
        )


@router.post("/entri/pratinjau")
def live_preview(request: Editor) -> Response:
    """Draws the part of the page that shows the answer as it is being typed."""
    fields = EntryFields.posted(request)
    return request.page("knowledge/entry_preview.html", fields=fields, previews=_previews(request, fields, BLANK))


def _warning(request: StaffRequest, subject: _Subject, fields: EntryFields, entry: Entry) -> Response | None:
    """Draws the form again with what the checks found, unless the editor has seen that for this very entry."""
    if entry == subject.old or request.text("diperiksa") == fingerprint(entry):
        return None
    tried = replace(entry, id=entry.id or _UNSAVED)
    alike = near_duplicates(request.live_base.cascade.matcher, list(subject.base.values()), tried)
    spoilt = regressions(request.live_base, [tried])
    unclear = subjectless(entry.phrasings, known=subject.old.phrasings)
    names = entry_form.new_names(subject.old, entry)
    twins = namesakes(subject.base.values(), tried, was=subject.old)
    findings = {"duplicates": alike, "regressions": spoilt, "unclear": unclear, "names": names, "namesakes": twins}
    if not any(findings.values()):
        return None
    return _form(request, subject, fields, 200, checked=fingerprint(entry), **findings)


def _merged(request: StaffRequest, opened: Entry, mine: Entry, theirs: Entry) -> Entry:
    """Compares entries as the form shows them, where a scheduled answer that is in force is the answer."""
    opened, theirs = (with_schedule_applied(entry, request.office.today()) for entry in (opened, theirs))
    entry = conflicts.merged(opened, mine, theirs)
    entry_form.check_entry(entry)
    return entry


def _store(request: StaffRequest, old: Entry, entry: Entry) -> Response:
    with request.editing(f"{'Ubah' if old.id else 'Tambah'} entri “{shorten(entry.title)}”") as edit:
        if old.id:  # the checks take a moment, in which somebody else may have saved
            entry = _merged(request, old, entry, ENTRIES.get(edit.transaction, old.id) or BLANK)
        else:
            entry = replace(entry, id=forms.new_id(edit.transaction, ENTRIES, entry.title))
        if entry.attachment and not load_attachment(edit.transaction, entry.attachment):
            raise Refusal("Lampirannya tidak ditemukan. Unggah lagi.")
        edit.put(ENTRIES, [entry])
    return forms.saved(request, url("/admin/entri/ubah", id=entry.id), "Entri disimpan.", changed=edit.touched)


def _form(
    request: StaffRequest, subject: _Subject, fields: EntryFields, status: int = 200, **findings: object
) -> Response:
    old = subject.old
    with request.database.read() as transaction:
        changes = history.list_changes(transaction, ("entries", old.id), limit=5)
        attachment = load_attachment(transaction, fields.lampiran)
        source = source_of(request, transaction, old)
    context = {
        "entry": old,
        "base": subject.base,
        "categories": subject.categories,
        "fields": fields,
        "attachment": attachment,
        "previews": _previews(request, fields, old),
        "version": request.text("versi") or subject.revision,
        "changes": changes,
        "source": source,
        "misled": misled_by(request, "entries", old.id),
    }
    return request.page("knowledge/entry.html", status=status, **context | findings)


def _previews(request: StaffRequest, fields: EntryFields, old: Entry) -> list[ReplyPreview | None]:
    """Shows the answer, and the scheduled one, as Telegram would."""
    entry = replace(BLANK, follow_ups=fields.lanjutan, attachment=fields.lampiran or None)
    answers = (text[: limits.ANSWER_CHARACTERS] for text in (fields.jawaban, fields.berikut))
    return [show_answer(request, replace(entry, answer=entry_form.read_answer(text, old))) for text in answers]
