"""The pages that import uploaded files after a preview, and export the base. Nothing here reaches another host."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from bot.admin import forms
from bot.admin.knowledge.import_batches import COLUMNS, POINTABLE, Batch, RecordKind, kind_of
from bot.admin.request import Editor, Refusal, StaffRequest, Viewer
from bot.channels.web.downloads import download_response
from bot.quality.checks.regressions import regressions
from bot.quality.reports.files import XLSX
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.articles import reading as documents
from knowledge_base.formats.entries import reading as sheets
from knowledge_base.formats.entries.writing import export_bytes, template_bytes
from knowledge_base.formats.files import File
from knowledge_base.formats.limits import FILE_BYTES, MEGABYTE
from knowledge_base.formats.notices import Language
from knowledge_base.formats.sheets import column_letter
from knowledge_base.importing import uploads
from knowledge_base.importing.articles import ArticlePlan, apply_articles, plan_articles
from knowledge_base.importing.entries import Plan, apply_import, plan_import
from knowledge_base.importing.exports import new_stamp

router = APIRouter()

_MOST_CHECKED = 500  # entries; trying more against the reviewed questions would hold the preview up

_STALE = "Isi Loket berubah sejak pratinjau tadi. Periksa pratinjau baru ini."
_UNSETTLED = "Pilih dulu versi yang dipakai untuk setiap entri yang bentrok."
_REROUTED = {
    "artikel": "Isinya bukan daftar tanya jawab, jadi dibaca sebagai artikel: bot akan mengutip bagian yang menjawab.",
    "entri": "Isinya bukan dokumen, jadi dibaca sebagai tanya jawab.",
}

FilesRead = sheets.EntriesRead | documents.ArticleReading


@router.get("/impor")
def start(request: Viewer) -> Response:
    return request.page(
        "knowledge/importing.html",
        suffixes=sorted({*sheets.SUFFIXES, *documents.SUFFIXES}),
        most=FILE_BYTES // MEGABYTE,
    )


@router.get("/impor/ekspor")
def export(request: Viewer) -> Response:
    today = request.office.today()
    name = f"tanya-jawab-{today}.xlsx"
    with request.database.read() as transaction:
        entries, stamp = ENTRIES.all(transaction), new_stamp(transaction, today)
    return download_response(name, export_bytes(entries, name, stamp), XLSX)


@router.get("/impor/templat")
def template(request: Viewer) -> Response:
    return download_response("templat-tanya-jawab.xlsx", template_bytes("templat.xlsx"), XLSX)


@router.post("/impor")
def upload(request: Editor, jenis: RecordKind = "entri", panduan: bool = False) -> Response:
    """Keeps the files for a preview. Each goes in as what it holds, whichever form it came from."""
    if not (uploaded := forms.uploaded(request, "berkas")):
        return request.redirect("/admin/impor", "Pilih dulu berkas yang akan diimpor.", kind="warn")
    kinds = [kind_of(File(one.name, one.content), jenis) for one in uploaded]
    with request.database.write() as transaction:
        waiting = [f"{kind}:{uploads.keep_upload(transaction, one)}" for kind, one in zip(kinds, uploaded, strict=True)]
    batch = Batch.first_of(waiting, from_guide=panduan)
    return request.redirect(batch.address, "" if batch.jenis == jenis else _REROUTED[batch.jenis], kind="info")


@router.get("/impor/pratinjau")
def preview(request: Editor, batch: Annotated[Batch, Query()]) -> Response:
    reading = _read(request, batch)
    return _preview(request, batch, reading, _plan(request, reading))


@router.post("/impor/pratinjau")
def apply(request: Editor, batch: Annotated[Batch, Query()]) -> Response:
    """Makes the plan again, and carries it out with the editor's replies if it is the one that was shown."""
    reading = _read(request, batch)
    plan = shown = _plan(request, reading)
    if request.text("dilihat") != fingerprint(plan):
        return _preview(request, batch, reading, plan, _STALE)
    if isinstance(shown, Plan) and shown.decisions:
        plan = _plan(request, reading, _replies(request, shown))
    if isinstance(shown, ArticlePlan) and shown.untitled:
        titles = {one.id: forms.typed(request, fingerprint(one.id), "Judul", 1000) for one in shown.untitled}
        plan = _plan(request, reading, titles=titles)
    if isinstance(plan, Plan) and plan.unsettled:
        return _preview(request, batch, reading, shown, _UNSETTLED)
    retired = _carry_out(request, plan)
    with request.database.write() as transaction:
        for id in batch.berkas:
            uploads.drop_upload(transaction, id)
    also = f", {retired} dinonaktifkan" if retired else ""
    message = f"Impor selesai: {len(plan.added)} ditambahkan, {len(plan.changed)} diubah{also}."
    return forms.saved(request, batch.afterwards, message, changed=plan.added or plan.changed or retired)


def _replies(request: StaffRequest, plan: Plan) -> dict[str, bool]:
    """Whether to overwrite each entry in question. "Semua" replies for conflicts that have no reply yet."""
    replies = {
        decision.id: request.text(fingerprint(decision))
        or (request.text("semua") if decision.overwrite is None else "")
        for decision in plan.decisions
    }
    return {id: reply == "berkas" for id, reply in replies.items() if reply}


def _carry_out(request: StaffRequest, plan: Plan | ArticlePlan) -> int:
    """Applies the plan, and returns how many missing entries were retired."""
    if isinstance(plan, ArticlePlan):
        apply_articles(request.database, plan, author=request.account.author)
        return 0
    retire = bool(request.text("nonaktifkan"))
    apply_import(request.database, plan, author=request.account.author, retire_missing=retire)
    return len(plan.missing) if retire else 0


def _files(request: StaffRequest, ids: list[str]) -> list[File]:
    with request.database.read() as transaction:
        found = [uploads.find_upload(transaction, id) for id in dict.fromkeys(ids)]
    if None in found:
        raise Refusal("Berkas ini sudah diimpor, atau sudah terlalu lama menunggu. Unggah lagi.", 404)
    return [File(one.name, one.content) for one in found if one]


def _read(request: StaffRequest, batch: Batch) -> FilesRead:
    files = _files(request, batch.berkas)
    return documents.read_articles(files) if batch.jenis == "artikel" else sheets.read_entries(files, batch.pointers)


def _plan(
    request: StaffRequest,
    reading: FilesRead,
    replies: dict[str, bool] | None = None,
    titles: dict[str, str] | None = None,
) -> Plan | ArticlePlan:
    with request.database.read() as transaction:
        if isinstance(reading, sheets.EntriesRead):
            return plan_import(transaction, reading, today=request.office.today(), overwrite=replies)
        return plan_articles(transaction, reading, titles=titles, today=request.office.today())


def _preview(
    request: StaffRequest, batch: Batch, reading: FilesRead, plan: Plan | ArticlePlan, conflict: str = ""
) -> Response:
    with request.database.read() as transaction:
        names = uploads.upload_names(transaction, batch.ids)
    glimpses = reading.glimpses if isinstance(reading, sheets.EntriesRead) and len(batch.berkas) == 1 else ()
    other_suffixes = documents.SUFFIXES if batch.jenis == "entri" else sheets.SUFFIXES
    entries = [*plan.added, *(one.new for one in plan.changed)] if isinstance(plan, Plan) and not plan.refused else []
    return request.page(
        "knowledge/import_preview.html",
        status=409 if conflict else 200,
        error=conflict,
        plan=plan,
        missing=plan.missing if isinstance(plan, Plan) else (),
        decisions=plan.decisions if isinstance(plan, Plan) else (),
        untitled=plan.untitled if isinstance(plan, ArticlePlan) else (),
        regressions=regressions(request.live_base, entries) if 0 < len(entries) <= _MOST_CHECKED else [],
        batch=batch,
        names=names,
        may_be_other_kind=all(names.get(id, "").lower().endswith(other_suffixes) for id in batch.berkas),
        glimpses=glimpses,
        columns=COLUMNS,
        pointable=POINTABLE,
        letter=column_letter,
        language=Language.INDONESIAN,
    )
