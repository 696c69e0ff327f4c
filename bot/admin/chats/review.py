"""/admin/tinjau: the review queue, and what has been marked out of scope."""

import re
from collections.abc import Callable, Collection

from fastapi import APIRouter, BackgroundTasks, Response

from bot.admin import forms
from bot.admin.chats.checking import out_of_scope_warning, warning
from bot.admin.chats.picking import NOT_PICKED, entry_options, picked_entry
from bot.admin.paging import Page
from bot.admin.visit import Editor, Refusal, Viewer, Visit, own_path
from bot.office.clock import now
from bot.quality.review import filing
from bot.quality.review.filing import Filing, Selection
from bot.quality.review.queue import (
    MOST_QUESTIONS,
    QueueCounts,
    cluster_wordings,
    group_wordings,
    questions_before,
    suggestions,
)
from bot.quality.review.topics import by_topic
from bot.quality.review.wordings import MAX_WORDING, bare_wording
from bot.tickets.answering import MAX_ANSWER
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.review_queue import SUMMARY, WaitingQuestion, are_waiting, mark_reviewed, waiting_questions
from knowledge_base.content.shelves import CATEGORIES, ENTRIES, OUT_OF_SCOPE
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, OutOfScope, Status
from knowledge_base.storage.database import Transaction

router = APIRouter(prefix="/tinjau")

CLUSTERS_A_PAGE = 10
WORDINGS_SHOWN = 8
# A mark's questions are students' own words. They stay out of its id and of the history's line, which viewers read.
_MARK_ID = "tanda"


@router.get("")
def queue(visit: Viewer, later: BackgroundTasks, hal: int = 1) -> Response:
    """Shows editors the questions themselves, and viewers only their topics and counts."""
    return _queue_page(visit, later, hal) if visit.account.may("editor") else _summary_page(visit, hal)


@router.post("")
def dismiss(visit: Editor, later: BackgroundTasks, hal: int = 1) -> Response:
    """Takes questions out of the queue. The history has no record of it, so the page carries what undoing needs."""
    exchanges = _ticked_exchanges(visit)
    with visit.database.write() as transaction:
        _check_waiting(visit, transaction, exchanges)
        mark_reviewed(transaction, exchanges)
    return _queue_page(visit, later, hal, dismissed=exchanges)


@router.post("/kembalikan")
def bring_back(visit: Editor) -> Response:
    with visit.database.write() as transaction:
        mark_reviewed(transaction, _ids_in(visit.text("percakapan")), None)
    return visit.redirect(_back(visit), "Pertanyaannya kembali ke antrean.")


@router.post("/masukkan")
def file_under(visit: Editor) -> Response:
    def picked(transaction: Transaction, _selection: Selection) -> Entry:
        entries = (entry for entry in ENTRIES.all(transaction) if entry.status is not Status.RETIRED)
        if entry := picked_entry(entries, visit.text("entri") or visit.text("cari")):
            return entry
        raise Refusal(NOT_PICKED)

    return _file(visit, "tambah pertanyaan ke", picked)


@router.post("/baru")
def start_entry(visit: Editor) -> Response:
    def new(transaction: Transaction, selection: Selection) -> Entry:
        known = CATEGORIES.get(transaction, visit.text("kategori"))
        status = Status.DRAFT if visit.text("draf") else Status.LIVE
        id = forms.new_id(transaction, ENTRIES, selection.title)
        return Entry(id=id, phrasings=(), answer=answer, category=known.id if known else None, status=status)

    if not 0 < len(answer := visit.text("jawaban")) <= MAX_ANSWER:
        raise Refusal("Tulis jawabannya dahulu, paling banyak 20.000 karakter.")
    return _file(visit, "entri baru", new)


@router.post("/luar-cakupan")
def mark_out_of_scope(visit: Editor) -> Response:
    selection = _selection(visit)
    mark = OutOfScope("", tuple(map(bare_wording, selection.wordings)))
    if page := out_of_scope_warning(visit, mark, selection.exchanges):
        return page
    with visit.editing(f"{SUMMARY}di luar cakupan") as edit:
        _check_waiting(visit, edit.transaction, selection.exchanges)
        filed = filing.mark_out_of_scope(edit, selection, forms.new_id(edit.transaction, OUT_OF_SCOPE, _MARK_ID))
    return _done(visit, filed, "Ditandai di luar cakupan. Bot akan mengarahkan pertanyaan serupa ke petugas.")


@router.get("/luar-cakupan")
def marks(visit: Editor, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        return visit.page("chats/marks.html", page=Page.of(OUT_OF_SCOPE.all(transaction), hal))


@router.post("/luar-cakupan/hapus")
def remove_mark(visit: Editor) -> Response:
    with visit.editing("Hapus tanda di luar cakupan") as edit:
        edit.remove(OUT_OF_SCOPE, [visit.text("id")])
    return forms.saved(visit, "/admin/tinjau/luar-cakupan", "Tanda dihapus.", changed=edit.touched)


def _waiting(visit: Visit) -> tuple[list[WaitingQuestion], dict[str, int]]:
    """Reads the queue, and what its notices need to know of it."""
    catch_up(visit.database)
    with visit.database.read() as transaction:
        waiting = waiting_questions(transaction, since=now() - visit.office.retention, limit=MOST_QUESTIONS)
    newest_only = len(waiting) if len(waiting) == MOST_QUESTIONS else 0
    return waiting, {"simulated": any(one.simulated for one in waiting), "newest_only": newest_only}


def _summary_page(visit: Visit, number: int) -> Response:
    waiting, notices = _waiting(visit)
    with visit.database.read() as transaction:
        rows = [(topic, QueueCounts.of(times)) for topic, times in by_topic(transaction, waiting).items()]
    return visit.page("chats/queue_summary.html", page=Page.of(rows, number), **notices)


def _queue_page(visit: Visit, later: BackgroundTasks, number: int, dismissed: Collection[int] = ()) -> Response:
    waiting, notices = _waiting(visit)
    with visit.database.read() as transaction:
        entries, categories = ENTRIES.all(transaction), CATEGORIES.all(transaction)
    clusterer, wordings = visit.site.clusterer, group_wordings(waiting)
    page = Page.of(cluster_wordings(clusterer, wordings), number, CLUSTERS_A_PAGE)
    unclear = (asked for cluster in page.items for asked in cluster.wordings[:WORDINGS_SHOWN] if not asked.has_subject)
    with visit.database.read() as transaction:
        before = {asked.text: questions_before(transaction, asked) for asked in unclear}
    unread = clusterer.unread([asked.text for asked in wordings])
    later.add_task(clusterer.read_ahead, [asked.text for asked in wordings])
    return visit.page(
        "chats/queue.html",
        page=page,
        before=before,
        suggestions=[suggestions(visit.desk.cascade, cluster) for cluster in page.items],
        options=entry_options(entry for entry in entries if entry.status is not Status.RETIRED),
        categories=[category.id for category in categories],
        unread=len(unread),
        shown=WORDINGS_SHOWN,
        max_wording=MAX_WORDING,
        dismissed=dismissed,
        **notices,
    )


def _file(visit: Visit, what: str, target: Callable[[Transaction, Selection], Entry]) -> Response:
    """Checks and files the selection. The check is too slow to hold the write lock, so the target is found twice."""
    selection = _selection(visit)
    with visit.database.read() as transaction:
        _check_waiting(visit, transaction, selection.exchanges)
        old = target(transaction, selection)
        entry = filing.as_filed(transaction, selection, old)
        unlike = [] if old.phrasings else ENTRIES.all(transaction)  # only a new entry can be a duplicate
    if entry != old and (page := warning(visit, entry, unlike=unlike)):
        return page
    with visit.editing(f"{SUMMARY}{what} “{shorten(entry.title, 80)}”") as edit:
        _check_waiting(visit, edit.transaction, selection.exchanges)
        entry = target(edit.transaction, selection)
        filed = filing.file_under(edit, selection, entry)
    where = f"“{shorten(entry.title, 80)}”" if entry.phrasings else "entri baru"
    dormant = "" if entry.is_current(visit.office.today()) else " Entri itu sedang tidak dikirim ke mahasiswa."
    return _done(visit, filed, f"{filed.learnt} pertanyaan ditambahkan ke {where}.{dormant}")


def _ticked_exchanges(visit: Visit) -> list[int]:
    lists = " ".join(visit.text(f"percakapan-{place}") for place in set(visit.texts("pilih")))
    if not (ids := _ids_in(lists)):
        raise Refusal("Centang sedikitnya satu pertanyaan.")
    return ids


def _ids_in(text: str) -> list[int]:
    return [int(id) for id in re.findall(r"[0-9]{1,18}", text)[:MOST_QUESTIONS]]


def _selection(visit: Visit) -> Selection:
    texts = (visit.text(f"teks-{place}") for place in dict.fromkeys(visit.texts("pilih")))
    wordings = [text for text in texts if len(text) > MAX_WORDING or bare_wording(text)]
    if not wordings or max(map(len, wordings)) > MAX_WORDING:
        raise Refusal(
            f"Centang sedikitnya satu pertanyaan, dan ringkas yang lebih panjang dari {MAX_WORDING} karakter."
        )
    return Selection(wordings, _ticked_exchanges(visit))


def _check_waiting(visit: Visit, transaction: Transaction, exchanges: Collection[int]) -> None:
    if not are_waiting(transaction, exchanges, since=now() - visit.office.retention):
        raise Refusal("Pertanyaan ini sudah ditinjau, atau dihapus oleh penanyanya. Muat ulang antreannya.", 409)


def _back(visit: Visit) -> str:
    return own_path(visit.text("kembali"), "/admin/tinjau")


def _done(visit: Visit, filed: Filing, message: str) -> Response:
    message = message if filed.learnt else "Tidak ada pertanyaan baru untuk ditambahkan."
    for text, entry in filed.taken[:1]:
        message += (
            f" “{shorten(text, 60)}” tidak ikut, karena sudah ada di entri {entry.id}. Ubah entri itu jika keliru."
        )
    return visit.redirect(_back(visit), message, kind="warn" if filed.taken else "good", undo=filed.revision)
