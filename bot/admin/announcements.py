"""The pages on which staff post, edit and end announcements, and deal with a rush of missed questions."""

from dataclasses import asdict, replace

from fastapi import APIRouter, Response
from markupsafe import Markup

from bot.admin.request import Editor, Refusal, StaffRequest, Viewer
from bot.announcing.previews import Preview, draft_for, preview, publish
from bot.announcing.rushes import open_rush, open_rushes
from bot.channels.telegram.formatting import as_messages
from bot.office import announcements
from bot.office.announcements import shown, text_to_edit
from bot.office.clock import now
from bot.office.end_times import read_end
from bot.office.relative_dates import as_read_on
from bot.office.texts import written_date
from knowledge_base.chats.rushes import settle_rush
from knowledge_base.content.announcements import Announcement, Reach, announcements_in_force, ended_announcements
from knowledge_base.content.history import fingerprint
from knowledge_base.errors import ChangeRefused
from knowledge_base.storage.database import Transaction

router = APIRouter()

_LIST = "/admin/pengumuman"
_ENDED_LISTED = 10


def in_force_and_rushes(request: StaffRequest, transaction: Transaction) -> dict[str, object]:
    """Gives what `announcements/parts.html` draws. Only editors read students' words."""
    current = [(one, text_to_edit(one, request.office)) for one in announcements_in_force(transaction, now())]
    return {
        "announcements": current,
        "rushes": open_rushes(transaction, now()) if request.account.may("editor") else [],
    }


@router.get("/pengumuman")
def list_announcements(request: Viewer) -> Response:
    """Shows those in force, the open rushes, and the last few that ended."""
    with request.database.read() as transaction:
        context = in_force_and_rushes(request, transaction)
        ended = ended_announcements(transaction, now(), limit=_ENDED_LISTED)
    return request.page("announcements/list.html", status=200, ended=ended, **context)


@router.get("/pengumuman/baru")
def new_announcement(request: Editor, lonjakan: int = 0) -> Response:
    """Opens a blank form, or one with a rush's questions as its samples."""
    with request.database.read() as transaction:
        rush = open_rush(transaction, lonjakan, now())
    if lonjakan and not rush:
        return request.redirect(_LIST, "Lonjakan itu sudah ditangani atau sudah reda.", kind="info")
    draft = draft_for(rush, request.account.author)
    return _form(request, _fields(draft) | {"lonjakan": str(lonjakan or "")})


@router.get("/pengumuman/ubah")
def edit_announcement(request: Editor, id: int) -> Response:
    """Opens the form with the text as it reads today, and its preview."""
    stored = _stored(request, id)
    tried = preview(request.live_base, stored)
    typed = {"teks": text_to_edit(stored, request.office), "sampai": _end_text(request, stored)}
    return _form(request, _fields(tried.announcement) | typed | {"versi": _version(stored)}, tried)


@router.post("/pengumuman/baru")
@router.post("/pengumuman/ubah")
def save_announcement(request: Editor) -> Response:
    """Shows what the announcement would cover. It is posted only once staff have seen that for these very words."""
    typed = {name: request.text(name) for name in _fields(draft_for(None, ""))}
    is_posting = request.text("aksi") == "umumkan"
    try:
        tried = preview(request.live_base, draft := _draft(request))
        if is_posting and request.text("diperiksa") == _checked(typed):
            return _post(request, replace(tried, announcement=draft))
    except ChangeRefused as refusal:
        return _form(request, typed, status=400, error=refusal.indonesian)
    return _form(request, typed | _reach_fields(tried.announcement.reach), tried, was_held=is_posting)


@router.post("/pengumuman/akhiri")
def end_announcement(request: Editor) -> Response:
    try:
        with request.database.write() as transaction:
            announcements.end(transaction, _number(request, "id"))
    except ChangeRefused as refusal:
        return request.redirect(_LIST, refusal.indonesian, kind="info")
    return request.redirect(_LIST, "Pengumuman diakhiri. Mahasiswa tidak menerimanya lagi.")


@router.post("/pengumuman/abaikan")
def dismiss_rush(request: Editor) -> Response:
    with request.database.write() as transaction:
        settle_rush(transaction, _number(request, "lonjakan"))
    return request.redirect(request.origin or _LIST, "Lonjakan diabaikan. Pertanyaannya tetap ada di Tinjau.")


def _draft(request: StaffRequest) -> Announcement:
    """Reads the form. A tick that differs from the last preview's is a correction."""
    id, office = _number(request, "id"), request.office
    stored = _stored(request, id) if id else draft_for(None, request.account.author)
    if id and request.text("versi") != _version(stored):
        raise Refusal("Orang lain baru saja mengubah pengumuman ini. Buka lagi untuk melihat perubahannya.", 409)
    keeps_its_end = id and request.text("sampai") == _end_text(request, stored)
    entries = tuple(filter(None, request.texts("entri")))
    decided = (*request.text("dilihat-entri").splitlines(), *request.text("dilihat-bukan-entri").splitlines())
    written = Reach(
        entries,
        tuple(one for one in decided if one not in entries),
        tuple(request.text("contoh").splitlines()),
        tuple(request.text("bukan").splitlines()),
    )
    ticked, covered = request.texts("tanya"), request.texts("dilihat-tanya")
    ticks = Reach(
        questions=tuple(text for text in ticked if text not in covered),
        spared_questions=tuple(text for text in covered if text not in ticked),
    )
    draft = replace(
        announcements.with_text(stored, request.text("teks"), office),
        author=request.account.author,
        ends=stored.ends if keeps_its_end else read_end(request.text("sampai"), office),
        greets=bool(request.text("sapa")),
        reach=Reach(),
    )
    return announcements.corrected(announcements.corrected(draft, written), ticks)


def _post(request: StaffRequest, tried: Preview) -> Response:
    with request.database.write() as transaction:
        posted = publish(transaction, tried, rush=_number(request, "lonjakan"))
    return request.redirect(_LIST, f"Pengumuman berlaku sampai {request.office.written(posted.ends)}.")


def _form(
    request: StaffRequest, typed: dict[str, str], tried: Preview | None = None, *, status: int = 200, **said: object
) -> Response:
    cascade, office = request.live_base.cascade, request.office
    if tried:
        draft, listed = tried.announcement, {one.entry.id for one in tried.entries}
        written, last = (
            at.astimezone(office.zone).date() for at in (draft.written, draft.ends - draft.ends.resolution)
        )
        later = as_read_on(draft.text, written, last)
        said |= {
            "bubbles": list(map(Markup, as_messages(shown([draft], cascade.wording.texts, office)))),
            "later": (last, later) if later != as_read_on(draft.text, written, office.today()) else None,
            "others": [(id, entry.title) for id, entry in cascade.wording.entries.items() if id not in listed],
            "checked": _checked(typed),
        }
    limit = announcements.MOST_CHARACTERS
    ticked = request.texts("entri")  # kept through a page that refuses the form
    return request.page(
        "announcements/form.html", status=status, typed=typed, preview=tried, limit=limit, ticked=ticked, **said
    )


def _fields(draft: Announcement) -> dict[str, str]:
    """Gives the form's text fields for a draft."""
    return {
        **dict.fromkeys(("teks", "sampai", "versi", "lonjakan"), ""),
        "id": str(draft.id or ""),
        "sapa": "on" if draft.greets else "",
        **_reach_fields(draft.reach),
    }


def _reach_fields(reach: Reach) -> dict[str, str]:
    """The last two are hidden. They list the entries that the page shows ticked, and those unticked earlier."""
    return {
        "contoh": "\n".join(reach.questions),
        "bukan": "\n".join(reach.spared_questions),
        "dilihat-entri": "\n".join(reach.entries),
        "dilihat-bukan-entri": "\n".join(reach.spared_entries),
    }


def _checked(typed: dict[str, str]) -> str:
    return fingerprint([typed[name] for name in ("teks", "contoh", "bukan")])


def _version(stored: Announcement) -> str:
    return fingerprint([stored.text, stored.ends.isoformat(), stored.greets, asdict(stored.reach)])


def _end_text(request: StaffRequest, stored: Announcement) -> str:
    ends = stored.ends.astimezone(request.office.zone)
    return f"{written_date(ends.date())} {ends:%H.%M}"


def _stored(request: StaffRequest, id: int) -> Announcement:
    try:
        with request.database.read() as transaction:
            return announcements.in_force(transaction, id)
    except ChangeRefused as refusal:
        raise Refusal(refusal.indonesian, 404) from None


def _number(request: StaffRequest, name: str) -> int:
    text = request.text(name)
    return int(text) if text.isdecimal() and len(text) < 10 else 0
