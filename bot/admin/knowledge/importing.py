"""The pages that import uploaded files after a preview, and export the base. Nothing here reaches another host."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from bot.admin import forms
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
from knowledge_base.importing import uploads
from knowledge_base.importing.articles import ArticlePlan, apply_articles, plan_articles
from knowledge_base.importing.entries import Plan, apply_import, plan_import
from knowledge_base.importing.exports import new_stamp

router = APIRouter()

_MOST_CHECKED = 500  # entries; trying more against the reviewed questions would hold the preview up

RecordKind = Literal["entri", "artikel"]
FilesRead = sheets.EntriesRead | documents.ArticleReading
Files = Annotated[list[str], Query(max_length=100)]


@router.get("/impor")
def start(request: Viewer) -> Response:
    return request.page(
        "knowledge/importing.html", sheets=sheets.SUFFIXES, documents=documents.SUFFIXES, most=FILE_BYTES // MEGABYTE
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
def upload(request: Editor, jenis: RecordKind = "entri") -> Response:
    if not (files := forms.uploaded(request, "berkas")):
        return request.redirect("/admin/impor", "Pilih dulu berkas yang akan diimpor.", kind="warn")
    with request.database.write() as transaction:
        query = "".join(f"&berkas={uploads.keep_upload(transaction, file)}" for file in files)
    return request.redirect(f"/admin/impor/pratinjau?jenis={jenis}{query}")


@router.get("/impor/pratinjau")
def preview(request: Editor, jenis: RecordKind, berkas: Files) -> Response:
    files = _files(request, berkas)
    return _preview(request, files, _plan(request, _read(jenis, files)))


@router.post("/impor/pratinjau")
def apply(request: Editor, jenis: RecordKind, berkas: Files) -> Response:
    """Makes the plan again, and carries it out with the editor's replies if it is the one that was shown."""
    files = _files(request, berkas)
    reading = _read(jenis, files)
    plan = shown = _plan(request, reading)
    if request.text("dilihat") != fingerprint(plan):
        return _preview(
            request, files, plan, 409, "Isi Loket berubah sejak pratinjau tadi. Periksa pratinjau baru ini."
        )
    if isinstance(shown, Plan) and shown.decisions:
        plan = _plan(request, reading, _replies(request, shown))
    if isinstance(shown, ArticlePlan) and shown.untitled:
        titles = {one.id: forms.typed(request, fingerprint(one.id), "Judul", 1000) for one in shown.untitled}
        plan = _plan(request, reading, titles=titles)
    if isinstance(plan, Plan) and plan.unsettled:
        return _preview(request, files, shown, 409, "Pilih dulu versi yang dipakai untuk setiap entri yang bentrok.")
    retired = _carry_out(request, plan)
    with request.database.write() as transaction:
        for id in berkas:
            uploads.drop_upload(transaction, id)
    also = f", {retired} dinonaktifkan" if retired else ""
    message = f"Impor selesai: {len(plan.added)} ditambahkan, {len(plan.changed)} diubah{also}."
    return forms.saved(request, f"/admin/{jenis}", message, changed=plan.added or plan.changed or retired)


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


def _read(kind: RecordKind, files: list[File]) -> FilesRead:
    return documents.read_articles(files) if kind == "artikel" else sheets.read_entries(files)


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
    request: StaffRequest, files: list[File], plan: Plan | ArticlePlan, status: int = 200, error: str = ""
) -> Response:
    entries = [*plan.added, *(one.new for one in plan.changed)] if isinstance(plan, Plan) and not plan.refused else []
    return request.page(
        "knowledge/import_preview.html",
        status=status,
        error=error,
        plan=plan,
        missing=plan.missing if isinstance(plan, Plan) else (),
        decisions=plan.decisions if isinstance(plan, Plan) else (),
        untitled=plan.untitled if isinstance(plan, ArticlePlan) else (),
        regressions=regressions(request.live_base, entries) if 0 < len(entries) <= _MOST_CHECKED else [],
        names=[file.name for file in files],
        language=Language.INDONESIAN,
    )
