"""/admin/tinjau: the review queue, and what has been marked out of scope."""

import re

from fastapi import APIRouter, BackgroundTasks, Response

from bot.background import now
from bot.review import filing
from bot.review.clustering import Clusterer
from bot.review.filing import Filed, Lesson
from bot.review.queue import MOST_QUESTIONS, cluster_wordings, group_wordings, suggestions
from bot.review.wordings import bare_wording
from bot.telegram.formatting import shorten
from bot.web.admin.paging import Page
from bot.web.admin.picking import NOT_PICKED, entry_options, picked_entry
from bot.web.admin.visit import Editor, Refusal, Viewer, Visit, own_path
from knowledge_base.counts import catch_up
from knowledge_base.database import Transaction
from knowledge_base.records import Status
from knowledge_base.review_queue import SUMMARY, are_waiting, mark_reviewed, waiting_questions
from knowledge_base.shelves import CATEGORIES, ENTRIES, OUT_OF_SCOPE
from knowledge_base.snapshot import current_revision

router = APIRouter(prefix="/tinjau")

CLUSTERS_A_PAGE = 10
WORDINGS_SHOWN = 8
MAX_WORDING = 300
MAX_ANSWER = 20_000


@router.get("")
def queue(visit: Viewer, later: BackgroundTasks, hal: int = 1) -> Response:
    catch_up(visit.database)
    with visit.database.read() as transaction:
        waiting = waiting_questions(transaction, since=now() - visit.office.retention, limit=MOST_QUESTIONS)
        entries, categories = ENTRIES.all(transaction), CATEGORIES.all(transaction)
    clusterer, wordings = site_clusterer(visit), group_wordings(waiting)
    page = Page.of(cluster_wordings(clusterer, wordings), hal, CLUSTERS_A_PAGE)
    unread = clusterer.unread([asked.text for asked in wordings])
    later.add_task(clusterer.read_ahead, [asked.text for asked in wordings])
    return visit.page(
        "chats/queue.html",
        page=page,
        suggestions=[suggestions(visit.desk.cascade, cluster) for cluster in page.items],
        options=entry_options(entry for entry in entries if entry.status is not Status.RETIRED),
        categories=[category.id for category in categories],
        simulated=any(one.simulated for one in waiting),
        newest_only=len(waiting) if len(waiting) == MOST_QUESTIONS else 0,
        unread=len(unread),
        shown=WORDINGS_SHOWN,
        max_wording=MAX_WORDING,
    )


@router.post("/masukkan")
def file_under(visit: Editor) -> Response:
    lesson = _lesson(visit)
    with visit.editing(_summary("tambah pertanyaan", lesson)) as edit:
        _check_waiting(visit, edit.transaction, lesson)
        entries = (entry for entry in ENTRIES.all(edit.transaction) if entry.status is not Status.RETIRED)
        if not (entry := picked_entry(entries, visit.text("entri") or visit.text("cari"))):
            return visit.redirect(_back(visit), NOT_PICKED, kind="bad")
        filed = filing.file_under(edit, lesson, entry)
    dormant = "" if entry.is_current(visit.office.today()) else " Entri itu sedang tidak dikirim ke mahasiswa."
    return _done(visit, filed, f"{filed.learnt} pertanyaan ditambahkan ke “{shorten(entry.title, 80)}”.{dormant}")


@router.post("/baru")
def start_entry(visit: Editor) -> Response:
    lesson, answer = _lesson(visit), visit.text("jawaban")
    status = Status.DRAFT if visit.text("draf") else Status.LIVE
    if not 0 < len(answer) <= MAX_ANSWER:
        raise Refusal("Tulis jawabannya dahulu, paling banyak 20.000 karakter.")
    with visit.editing(_summary("entri baru", lesson)) as edit:
        _check_waiting(visit, edit.transaction, lesson)
        category = CATEGORIES.get(edit.transaction, visit.text("kategori"))
        filed = filing.start_entry(
            edit, lesson, answer=answer, category=category.id if category else None, status=status
        )
    state = "disimpan sebagai draf" if status is Status.DRAFT else "diterbitkan"
    return _done(visit, filed, f"Entri baru {state}, dengan {filed.learnt} pertanyaan.")


@router.post("/luar-cakupan")
def mark_out_of_scope(visit: Editor) -> Response:
    lesson = _lesson(visit)
    with visit.editing(_summary("di luar cakupan", lesson)) as edit:
        _check_waiting(visit, edit.transaction, lesson)
        filed = filing.mark_out_of_scope(edit, lesson)
    return _done(visit, filed, "Ditandai di luar cakupan. Bot akan mengarahkan pertanyaan serupa ke petugas.")


@router.post("/abaikan")
def dismiss(visit: Editor) -> Response:
    with visit.database.write() as transaction:
        mark_reviewed(transaction, _ticked_exchanges(visit))
    return visit.redirect(_back(visit), "Dikeluarkan dari antrean. Bot tidak berubah.")


@router.get("/luar-cakupan")
def marks(visit: Viewer, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        return visit.page("chats/marks.html", page=Page.of(OUT_OF_SCOPE.all(transaction), hal))


@router.post("/luar-cakupan/hapus")
def remove_mark(visit: Editor) -> Response:
    with visit.editing(f"Hapus tanda di luar cakupan {shorten(visit.text('id'), 60)}") as edit:
        revision = current_revision(edit.transaction) + 1 if edit.remove(OUT_OF_SCOPE, [visit.text("id")]) else None
    return visit.redirect("/admin/tinjau/luar-cakupan", "Tanda dihapus.", undo=revision)


def site_clusterer(visit: Visit) -> Clusterer:
    """One for the whole site, so that a question is embedded once."""
    state = visit.request.app.state
    if not hasattr(state, "clusterer"):
        state.clusterer = Clusterer(visit.desk.builder.runtime.models.encoder)
    clusterer: Clusterer = state.clusterer
    return clusterer


def _ticked_exchanges(visit: Visit) -> list[int]:
    lists = " ".join(visit.text(f"percakapan-{place}") for place in set(visit.texts("pilih")))
    if not (ids := re.findall(r"[0-9]{1,18}", lists)[:MOST_QUESTIONS]):
        raise Refusal("Centang sedikitnya satu pertanyaan.")
    return list(map(int, ids))


def _lesson(visit: Visit) -> Lesson:
    texts = (visit.text(f"teks-{place}") for place in dict.fromkeys(visit.texts("pilih")))
    wordings = [text for text in texts if len(text) > MAX_WORDING or bare_wording(text)]
    if not wordings or max(map(len, wordings)) > MAX_WORDING:
        raise Refusal(
            f"Centang sedikitnya satu pertanyaan, dan ringkas yang lebih panjang dari {MAX_WORDING} karakter."
        )
    return Lesson(wordings, _ticked_exchanges(visit))


def _check_waiting(visit: Visit, transaction: Transaction, lesson: Lesson) -> None:
    if not are_waiting(transaction, lesson.exchanges, since=now() - visit.office.retention):
        raise Refusal("Pertanyaan ini sudah ditinjau, atau dihapus oleh penanyanya. Muat ulang antreannya.", 409)


def _summary(what: str, lesson: Lesson) -> str:
    return f"{SUMMARY}{what} “{shorten(bare_wording(lesson.wordings[0]), 80)}”"


def _back(visit: Visit) -> str:
    return own_path(visit.text("kembali"), "/admin/tinjau")


def _done(visit: Visit, filed: Filed, message: str) -> Response:
    message = message if filed.learnt else "Tidak ada pertanyaan baru untuk ditambahkan."
    for text, entry in filed.taken[:1]:
        message += (
            f" “{shorten(text, 60)}” tidak ikut, karena sudah ada di entri {entry.id}. Ubah entri itu jika keliru."
        )
    return visit.redirect(_back(visit), message, kind="warn" if filed.taken else "good", undo=filed.revision)
