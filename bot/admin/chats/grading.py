"""The pages under /admin/nilai, where staff grade a random sample of questions and see the grades so far."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from bot.admin.chats.periods import ChosenPeriod, PeriodChoice
from bot.admin.chats.picking import NOT_PICKED, entry_options, picked_entry
from bot.admin.paging import ListPage
from bot.admin.rendering import url
from bot.admin.request import Editor, Refusal, StaffRequest
from bot.quality.review.grading import Judgement, colleagues_grade, frame_of, record_grade, reserve_next
from knowledge_base.accounts.visibility import visibility_of
from knowledge_base.chats.chat_log import CONVERSATION_GAP, Exchange, find_exchange
from knowledge_base.chats.counts import catch_up
from knowledge_base.chats.grades import Verdict, drop_test, find_grade, grades_in
from knowledge_base.chats.review_queue import asked_before
from knowledge_base.chats.sampling import sample_of
from knowledge_base.content.history import fingerprint
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry, Status
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.visibility import hidden_exchanges

router = APIRouter(prefix="/nilai")

Id = Annotated[int, Path(ge=1, lt=2**63)]
_CANDIDATES = 4
_GONE = "Percakapan itu sudah dihapus atau teksnya sudah kedaluwarsa."


@router.get("")
def next_question(request: Editor, chosen: ChosenPeriod) -> Response:
    """Shows the next question of the sample, and reserves it for this grader."""
    catch_up(request.database)
    with request.database.write() as transaction:
        frame = frame_of(transaction, request.office, chosen.period.slots)
        visibility = visibility_of(transaction, request.account)
        exchange = reserve_next(transaction, frame, request.account.staff_key, visibility)
    return _screen(request, chosen, exchange)


@router.get("/daftar")
def given(request: Editor, chosen: ChosenPeriod, hal: int = 1) -> Response:
    """Lists the period's grades, the newest first."""
    with request.database.read() as transaction:
        page = ListPage.of(grades_in(transaction, chosen.period.slots)[::-1], hal)
        entries = ENTRIES.find(transaction, {grade.entry for grade in page.items if grade.entry})
        logged = {grade.exchange: find_exchange(transaction, grade.exchange) for grade in page.items}
        hidden = hidden_exchanges(transaction, visibility_of(transaction, request.account), logged)
    return request.page("chats/grades.html", chosen=chosen, page=page, entries=entries, logged=logged, hidden=hidden)


@router.get("/{id}")
def graded_question(request: Editor, chosen: ChosenPeriod, id: Id) -> Response:
    """Shows a question again. It must have a grade already, so that staff cannot pick what to grade."""
    with request.database.read() as transaction:
        _check_visible(request, transaction, id)
        exchange = find_exchange(transaction, id) if find_grade(transaction, id) else None
    if not exchange or not exchange.question:
        raise Refusal(_GONE, 404)
    return _screen(request, chosen, exchange)


@router.post("/{id}")
def grade(request: Editor, chosen: ChosenPeriod, id: Id) -> Response:
    """Records a grade. A colleague's grade is replaced only from a screen that showed it."""
    onward, again = url("/admin/nilai", **chosen.query), url(f"/admin/nilai/{id}", **chosen.query)
    entry = request.text("entri")
    if request.text("putusan") not in {"", *Verdict}:
        raise Refusal()
    verdict = Verdict(request.text("putusan") or Verdict.ENTRY)
    with request.database.write() as transaction:
        _check_visible(request, transaction, id)
        if verdict is Verdict.ENTRY and not entry:
            if not (picked := picked_entry(_gradable(ENTRIES.all(transaction)), request.text("cari"))):
                return request.redirect(again if find_grade(transaction, id) else onward, NOT_PICKED, kind="bad")
            entry = picked.id
        theirs = colleagues_grade(transaction, id, request.account.name)
        if theirs and request.text("dilihat") != fingerprint(theirs):
            if (theirs.verdict, theirs.entry or "") == (verdict, entry):
                return request.redirect(onward)
            message = f"{theirs.grader} lebih dahulu menilai ini, dengan hasil lain. Pilihan Anda belum disimpan."
            return request.redirect(again, message, kind="warn")
        judgement = Judgement(verdict, entry, as_test=bool(request.text("uji")))
        frame = frame_of(transaction, request.office, chosen.period.slots)
        recorded = record_grade(transaction, id, judgement, frame=frame, grader=request.account.name)
    return request.redirect(onward, "" if recorded else _GONE, kind="warn")


@router.post("/{id}/hapus-soal")
def forget_words(request: Editor, chosen: ChosenPeriod, id: Id) -> Response:
    """Deletes the text that a grade keeps as a test question. The grade still counts."""
    with request.database.write() as transaction:
        _check_visible(request, transaction, id)
        drop_test(transaction, id)
    return request.redirect(url("/admin/nilai/daftar", **chosen.query), "Soal uji dihapus. Nilainya tetap dihitung.")


def _check_visible(request: StaffRequest, transaction: Transaction, id: int) -> None:
    if hidden_exchanges(transaction, visibility_of(transaction, request.account), [id]):
        raise Refusal("Pertanyaan ini bagian dari tiket unit lain.", 404)


def _screen(request: StaffRequest, chosen: PeriodChoice, exchange: Exchange | None) -> Response:
    with request.database.read() as transaction:
        grades = grades_in(transaction, chosen.period.slots)
        sample = sample_of(transaction, chosen.period.slots, among=grades)
        entries = {entry.id: entry for entry in ENTRIES.all(transaction)}
        earlier = exchange and find_grade(transaction, exchange.id)
        before = exchange and asked_before(transaction, exchange, within=CONVERSATION_GAP)
        visibility = visibility_of(transaction, request.account)
        if before and hidden_exchanges(transaction, visibility, [before.id]):
            before = None
    own = [grade for grade in grades if grade.grader == request.account.name]
    return request.page(
        "chats/grading.html",
        chosen=chosen,
        exchange=exchange,
        before=before,
        earlier=earlier,
        entries=entries,
        previous=own[-1].exchange if own else None,
        graded=sum(grade.verdict is not Verdict.SKIPPED for grade in sample.grades),
        surplus=sample.surplus,
        is_limited=visibility.units is not None,
        candidates=_candidates(exchange, entries) if exchange else [],
        options=entry_options(_gradable(list(entries.values()))),
    )


def _gradable(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.status is not Status.DRAFT]


def _candidates(exchange: Exchange, entries: dict[str, Entry]) -> list[Entry]:
    """Lists the entries that the bot weighed, its best first."""
    weighed = (found["id"] for found in exchange.evidence.get("candidates", ()))
    ids = dict.fromkeys([exchange.entry, *exchange.choices, *weighed])
    return [entries[id] for id in ids if id in entries][:_CANDIDATES]
