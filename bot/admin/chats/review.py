"""/admin/tinjau: the review queue, and what has been marked out of scope."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from fastapi import APIRouter, BackgroundTasks, Response

from bot.admin import forms
from bot.admin.chats.checking import out_of_scope_warning, warning
from bot.admin.chats.picking import NOT_PICKED, entry_options, picked_entry
from bot.admin.paging import ListPage
from bot.admin.rendering import url
from bot.admin.request import Editor, Refusal, StaffRequest, Viewer, own_path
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
    title_for,
)
from bot.quality.review.sections import draft_from, likely_sections
from bot.quality.review.titles import suggest_title
from bot.quality.review.topics import by_topic
from bot.tickets.staff_side import MAX_ANSWER
from bot.tickets.wordings import MAX_WORDING, bare_wording
from knowledge_base.accounts.visibility import visibility_of
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.review_queue import SUMMARY, WaitingQuestion, are_waiting, mark_reviewed, waiting_questions
from knowledge_base.content.record_stores import CATEGORIES, ENTRIES, OUT_OF_SCOPE
from knowledge_base.markup import shorten
from knowledge_base.records import Entry, OutOfScope, Status
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.visibility import EVERY_TICKET, Visibility, hidden_exchanges

router = APIRouter(prefix="/tinjau")

CLUSTERS_A_PAGE = 10
WORDINGS_SHOWN = 8
# A mark's questions are students' own words. They stay out of its id and of the history's line, which viewers read.
_MARK_ID = "tanda"


@router.get("")
def queue(request: Viewer, later: BackgroundTasks, hal: int = 1) -> Response:
    """Shows editors the questions themselves, and viewers only their topics and counts."""
    return _queue_page(request, later, hal) if request.account.may("editor") else _summary_page(request, hal)


@router.post("")
def dismiss(request: Editor, later: BackgroundTasks, hal: int = 1) -> Response:
    """Takes questions out of the queue. The history has no record of it, so the page carries what undoing needs."""
    exchanges = _ticked_exchanges(request)
    with request.database.write() as transaction:
        _check_waiting(request, transaction, exchanges)
        mark_reviewed(transaction, exchanges)
    return _queue_page(request, later, hal, dismissed=exchanges)


@router.post("/kembalikan")
def bring_back(request: Editor) -> Response:
    with request.database.write() as transaction:
        mark_reviewed(transaction, _ids_in(request.text("percakapan")), None)
    return request.redirect(_back(request), "Pertanyaannya kembali ke antrean.")


@router.post("/masukkan")
def file_under(request: Editor) -> Response:
    def picked(transaction: Transaction, _selection: Selection) -> Entry:
        entries = (entry for entry in ENTRIES.all(transaction) if entry.status is not Status.RETIRED)
        if entry := picked_entry(entries, request.text("entri") or request.text("cari")):
            return entry
        raise Refusal(NOT_PICKED)

    return _file(request, "tambah pertanyaan ke", picked)


@router.post("/baru")
def start_entry(request: Editor) -> Response:
    def new(transaction: Transaction, selection: Selection) -> Entry:
        known = CATEGORIES.get(transaction, request.text("kategori"))
        status = Status.DRAFT if request.text("draf") else Status.LIVE
        category = known.id if known else None
        title = forms.typed_title(request) or suggest_title(selection.wordings, answer)
        id = forms.new_id(transaction, ENTRIES, title or selection.first)
        return Entry(id=id, phrasings=(), answer=answer, given_title=title, category=category, status=status)

    if not 0 < len(answer := request.text("jawaban")) <= MAX_ANSWER:
        raise Refusal("Tulis jawabannya dahulu, paling banyak 20.000 karakter.")
    return _file(request, "entri baru", new)


@router.post("/dari-bagian")
def draft_from_section(request: Editor) -> Response:
    """Drafts an entry whose answer is a section of an article, and opens it for the editor to word and publish."""

    def new(transaction: Transaction, selection: Selection) -> Entry:
        if entry := draft_from(request.live_base.cascade, request.text("bagian")):
            title = suggest_title(selection.wordings, entry.answer)
            return replace(entry, id=forms.new_id(transaction, ENTRIES, title or selection.first), given_title=title)
        raise Refusal("Bagian artikel itu sudah berubah. Muat ulang antreannya.", 409)

    return _file(request, "draf entri", new, opens=True)


@router.post("/luar-cakupan")
def mark_out_of_scope(request: Editor) -> Response:
    selection = _selection(request)
    mark = OutOfScope("", tuple(map(bare_wording, selection.wordings)))
    with request.database.read() as transaction:
        _check_waiting(request, transaction, selection.exchanges)
    if page := out_of_scope_warning(request, mark, selection.exchanges):
        return page
    with request.editing(f"{SUMMARY}di luar cakupan") as edit:
        _check_waiting(request, edit.transaction, selection.exchanges)
        filed = filing.mark_out_of_scope(edit, selection, forms.new_id(edit.transaction, OUT_OF_SCOPE, _MARK_ID))
    return _done(request, filed, "Ditandai di luar cakupan. Bot akan mengarahkan pertanyaan serupa ke petugas.")


@router.get("/luar-cakupan")
def marks(request: Editor, hal: int = 1) -> Response:
    with request.database.read() as transaction:
        return request.page("chats/marks.html", page=ListPage.of(OUT_OF_SCOPE.all(transaction), hal))


@router.post("/luar-cakupan/hapus")
def remove_mark(request: Editor) -> Response:
    with request.editing("Hapus tanda di luar cakupan") as edit:
        edit.remove(OUT_OF_SCOPE, [request.text("id")])
    return forms.saved(request, "/admin/tinjau/luar-cakupan", "Tanda dihapus.", changed=edit.touched)


def _waiting(request: StaffRequest, visibility: Visibility) -> tuple[list[WaitingQuestion], dict[str, int]]:
    """Reads the queue, and what its notices need to know of it."""
    catch_up(request.database)
    with request.database.read() as transaction:
        waiting = waiting_questions(transaction, since=now() - request.office.retention, limit=MOST_QUESTIONS)
        hidden = hidden_exchanges(transaction, visibility, [one.exchange for one in waiting])
    newest_only = len(waiting) if len(waiting) == MOST_QUESTIONS else 0
    waiting = [one for one in waiting if one.exchange not in hidden]
    return waiting, {"simulated": any(one.simulated for one in waiting), "newest_only": newest_only}


def _summary_page(request: StaffRequest, number: int) -> Response:
    waiting, notices = _waiting(request, EVERY_TICKET)  # it shows nobody's words
    with request.database.read() as transaction:
        rows = [(topic, QueueCounts.of(times)) for topic, times in by_topic(transaction, waiting).items()]
    return request.page("chats/queue_summary.html", page=ListPage.of(rows, number), **notices)


def _queue_page(
    request: StaffRequest, later: BackgroundTasks, number: int, dismissed: Collection[int] = ()
) -> Response:
    with request.database.read() as transaction:
        entries, categories = ENTRIES.all(transaction), CATEGORIES.all(transaction)
        visibility = visibility_of(transaction, request.account)
    waiting, notices = _waiting(request, visibility)
    clusterer, wordings = request.site.clusterer, group_wordings(waiting)
    page = ListPage.of(cluster_wordings(clusterer, wordings), number, CLUSTERS_A_PAGE)
    unclear = (asked for cluster in page.items for asked in cluster.wordings[:WORDINGS_SHOWN] if not asked.has_subject)
    with request.database.read() as transaction:
        before = {asked.text: questions_before(transaction, asked, visibility) for asked in unclear}
    unread = clusterer.unread([asked.text for asked in wordings])
    later.add_task(clusterer.read_ahead, [asked.text for asked in wordings])
    likely = [suggestions(request.live_base.cascade, cluster) for cluster in page.items]
    return request.page(
        "chats/queue.html",
        page=page,
        before=before,
        suggestions=likely,
        proposed_titles=list(map(title_for, page.items, likely)),
        sections=[likely_sections(request.live_base.cascade, cluster) for cluster in page.items],
        options=entry_options(entry for entry in entries if entry.status is not Status.RETIRED),
        categories=[category.id for category in categories],
        unread=len(unread),
        shown=WORDINGS_SHOWN,
        max_wording=MAX_WORDING,
        dismissed=dismissed,
        **notices,
    )


def _file(
    request: StaffRequest, what: str, target: Callable[[Transaction, Selection], Entry], *, opens: bool = False
) -> Response:
    """Checks and files the selection. The check is too slow to hold the write lock, so the target is found twice."""
    selection = _selection(request)
    with request.database.read() as transaction:
        _check_waiting(request, transaction, selection.exchanges)
        old = target(transaction, selection)
        entry = filing.as_filed(transaction, selection, old)
        unlike = [] if old.phrasings else ENTRIES.all(transaction)  # only a new entry can be a duplicate
    if entry != old and (page := warning(request, entry, unlike=unlike)):
        return page
    with request.editing(f"{SUMMARY}{what} “{shorten(entry.title, 80)}”") as edit:
        _check_waiting(request, edit.transaction, selection.exchanges)
        entry = target(edit.transaction, selection)
        filed = filing.file_under(edit, selection, entry)
    if opens and filed.learnt:
        message = "Draf dibuat. Rapikan jawabannya, lalu ubah statusnya menjadi Aktif."
        return request.redirect(url("/admin/entri/ubah", id=entry.id), message, undo=filed.revision)
    where = f"“{shorten(entry.title, 80)}”" if entry.phrasings else "entri baru"
    dormant = "" if entry.is_current(request.office.today()) else " Entri itu sedang tidak dikirim ke mahasiswa."
    return _done(request, filed, f"{filed.learnt} pertanyaan ditambahkan ke {where}.{dormant}")


def _ticked_exchanges(request: StaffRequest) -> list[int]:
    lists = " ".join(request.text(f"percakapan-{place}") for place in set(request.texts("pilih")))
    if not (ids := _ids_in(lists)):
        raise Refusal("Centang sedikitnya satu pertanyaan.")
    return ids


def _ids_in(text: str) -> list[int]:
    return [int(id) for id in re.findall(r"[0-9]{1,18}", text)[:MOST_QUESTIONS]]


def _selection(request: StaffRequest) -> Selection:
    texts = (request.text(f"teks-{place}") for place in dict.fromkeys(request.texts("pilih")))
    wordings = [text for text in texts if len(text) > MAX_WORDING or bare_wording(text)]
    if not wordings or max(map(len, wordings)) > MAX_WORDING:
        raise Refusal(
            f"Centang sedikitnya satu pertanyaan, dan ringkas yang lebih panjang dari {MAX_WORDING} karakter."
        )
    return Selection(wordings, _ticked_exchanges(request))


def _check_waiting(request: StaffRequest, transaction: Transaction, exchanges: Collection[int]) -> None:
    is_foreign = hidden_exchanges(transaction, visibility_of(transaction, request.account), exchanges)
    if is_foreign or not are_waiting(transaction, exchanges, since=now() - request.office.retention):
        raise Refusal("Pertanyaan ini sudah ditinjau, dihapus, atau menjadi tiket. Muat ulang antreannya.", 409)


def _back(request: StaffRequest) -> str:
    return own_path(request.text("kembali"), "/admin/tinjau")


def _done(request: StaffRequest, filed: Filing, message: str) -> Response:
    message = message if filed.learnt else "Tidak ada pertanyaan baru untuk ditambahkan."
    for text, entry in filed.taken[:1]:
        message += (
            f" “{shorten(text, 60)}” tidak ikut, karena sudah ada di entri {entry.id}. Ubah entri itu jika keliru."
        )
    return request.redirect(_back(request), message, kind="warn" if filed.taken else "good", undo=filed.revision)
