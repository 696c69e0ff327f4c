"""The try-it box: the live bot's reply to a question, and why. Nothing is logged."""

from fastapi import APIRouter, Response

from bot.admin.previews import show_reply
from bot.admin.rendering import url
from bot.admin.request import Viewer
from bot.admin.setting_up import Noted, note
from bot.answering.cascade import OUT_OF_SCOPE
from bot.answering.reply import Reason
from bot.channels.web.channel import is_open
from bot.conversation import respond
from bot.conversation.announcing import Announcer
from bot.conversation.events import Written
from bot.office.pause import current_pause
from bot.quality.explaining.explanation import explain
from bot.quality.explaining.sentences import Says, Sentence, percent
from bot.quality.reports.labels import OUTCOMES
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.formats.notices import Language
from knowledge_base.records import Status

router = APIRouter()

# Replies that their outcome's label would misname.
_KINDS = {
    Reason.ANNOUNCED: OUTCOMES["announced"],
    Reason.TOPICS: "Daftar topik",
    Reason.UNFINISHED: "Diminta melanjutkan",
    Reason.EMERGENCY: "Diarahkan ke bantuan",
    Reason.REFERRAL: "Diarahkan ke bantuan",
    Reason.WANTS_STAFF: "Meminta petugas",
    Reason.PERSONAL_RECORDS: "Data pribadi",
}


@router.get("/coba")
def try_it(request: Viewer, q: str = "") -> Response:
    """Answers the question as the first message of a student's conversation."""
    cascade, is_command = request.live_base.cascade, Written.typed(q).command is not None
    is_question = bool(q.strip()) and not is_command
    parts = Announcer.of(request.live_base).added_to(respond(cascade, q, history=())).parts if is_question else ()
    with request.database.read() as transaction:
        entries = {entry.id: entry for entry in ENTRIES.all(transaction)} if parts else {}
        context = {
            "articles": ARTICLES.find(transaction, {id for part in parts for id in part.articles}),
            "is_behind": bool(parts) and cascade.revision < current_revision(transaction),
            "pause": current_pause(transaction),
            "is_web_open": is_open(transaction, request.site.settings),
        }
    if parts and not cascade.is_empty:
        note(request, Noted.TRIED)
    elif context["is_behind"]:  # a new office's first question should not be met with "I don't know"
        parts = ()
    unsent = [entry for entry in entries.values() if entry.status is not Status.LIVE]
    return request.page(
        "trying.html",
        status=200,
        q=q,
        is_command=is_command,
        kinds=_KINDS,
        parts=[(part, show_reply(request, part), explain(cascade, part, unsent)) for part in parts],
        entries=entries,
        declined=OUT_OF_SCOPE,
        language=Language.INDONESIAN,
        percent=percent,
        page_for=_page_for,
        **context,
    )


def _page_for(step: Sentence, question: str) -> str:
    """Gives the page on which an editor takes a next step."""
    match step.says:
        case Says.FILL_BASE:
            return "/admin/impor"
        case Says.CHECK_ANNOUNCEMENT:
            return "/admin/pengumuman"
        case Says.ADD_SYNONYM:
            return "/admin/sinonim"
        case Says.ADD_PHRASING:
            return url("/admin/entri/ubah", id=step.entry, pertanyaan=question[:300])
        case Says.NEW_ENTRY | Says.OWN_ENTRY:
            return url("/admin/entri/baru", pertanyaan=question[:300])
    return url("/admin/entri/ubah", id=step.entry)
