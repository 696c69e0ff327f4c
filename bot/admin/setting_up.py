"""The set-up guide, which the home page shows to admins until a new office is ready for students."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from fastapi import APIRouter, Response

from bot.admin.request import Admin, StaffRequest
from bot.admin.settings.telegram import TelegramConnection
from bot.admin.settings.whatsapp import WhatsAppConnection
from bot.answering.reply import Outcome
from bot.channels.web.channel import is_open
from bot.channels.web.website import Website
from bot.office.hours import DEFAULTS, Office
from bot.settings import Settings
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

router = APIRouter()

_IN_USE_FROM = 30  # logged messages; fewer may all be the office's own trials


class Noted(StrEnum):
    """What staff have done in the guide that leaves no other trace in the base."""

    LINK_IS_ENOUGH = "link_is_enough"
    TRIED = "tried"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class Channels:
    """The ways in which students can reach the bot."""

    is_web_open: bool
    website: Website
    telegram: TelegramConnection
    whatsapp: WhatsAppConnection

    @classmethod
    def read(cls, transaction: Transaction, settings: Settings) -> Self:
        chat_services = TelegramConnection.read(transaction, settings), WhatsAppConnection.read(transaction, settings)
        return cls(is_open(transaction, settings), Website.stored(transaction), *chat_services)

    @property
    def uses_telegram(self) -> bool:
        return self.telegram.is_allowed and self.telegram.has_token

    @property
    def is_any_connected(self) -> bool:
        """Whether the office has set up more than the chat page, which is there from the start."""
        return self.uses_telegram or bool(self.whatsapp.phone_id) or (self.is_web_open and bool(self.website.origins))


def guide_steps(transaction: Transaction, office: Office, channels: Channels, *, has_content: bool) -> dict[str, bool]:
    """Says of each of this office's steps whether it is done. It is empty once all are, or the guide is hidden."""
    noted = switches.read(transaction, Switch.SET_UP) or {}
    latest = recent_exchanges(transaction, limit=_IN_USE_FROM)
    is_in_use = len(latest) == _IN_USE_FROM
    has_answered = any(one.outcome in (Outcome.ANSWER, Outcome.ARTICLE) for one in latest)
    steps = {
        "office": office.campus != DEFAULTS["campus"] and bool(office.satgas),
        "content": has_content,
        "channel": channels.is_any_connected or is_in_use or Noted.LINK_IS_ENOUGH in noted,
        **({"group": bool(channels.telegram.group or channels.telegram.unit_groups)} if channels.uses_telegram else {}),
        "trial": has_content and (is_in_use or has_answered or Noted.TRIED in noted),
    }
    return {} if Noted.HIDDEN in noted or all(steps.values()) else steps


def note(request: StaffRequest, done: Noted) -> None:
    """Remembers a step. Only the first time writes anything."""
    with request.database.read() as transaction:
        if done in (switches.read(transaction, Switch.SET_UP) or {}):
            return
    with request.database.write() as transaction:
        switches.put(transaction, Switch.SET_UP, (switches.read(transaction, Switch.SET_UP) or {}) | {done: True})


@router.post("/siapkan/tautan")
def keep_to_the_link(request: Admin) -> Response:
    """Completes the guide's step on channels, for an office that shares only the chat page's link."""
    note(request, Noted.LINK_IS_ENOUGH)
    return request.redirect("/admin/", "Saluran lain dapat ditambahkan kapan saja di Pengaturan.")


@router.post("/siapkan/tutup")
def hide_guide(request: Admin) -> Response:
    note(request, Noted.HIDDEN)
    return request.redirect("/admin/", "Panduan ditutup. Semua langkahnya ada di Pengaturan dan Impor & ekspor.")
