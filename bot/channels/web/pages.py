"""The chat page, the same page for a frame on the campus's site, and the script that puts that frame there."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.templating import Jinja2Templates

from bot.answering.live_base import LiveBase
from bot.channels.web.channel import is_open
from bot.channels.web.drawing import bubble
from bot.channels.web.opening import Opening
from bot.channels.web.website import Website
from bot.office.hours import DEFAULTS
from bot.office.texts import TICKET
from bot.settings import Settings
from knowledge_base.delivery.messages import Message
from knowledge_base.markup import parse, unmarked

FRAMED_BY = "framed_by"  # where a request's state names the origins that may show its response in a frame

# The texts that the script shows by itself: as labels, and as messages.
_LABELS = (
    "button_menu button_staff chat_attachment chat_you chat_role chat_waiting chat_retry chat_reply chat_to_staff "
    "chat_new_reply"
)
_NOTICES = "chat_unsent chat_closed chat_come_back chat_erased chat_half_erased failure flood"

templates = Jinja2Templates(Path(__file__).with_name("templates"))
templates.env.filters["plain"] = unmarked


def routes(live_base: LiveBase, settings: Settings) -> APIRouter:
    """Makes the routes of the chat page, its framed copy and the widget's script."""
    router, opening = APIRouter(), Opening(live_base)

    def choices() -> tuple[bool, Website]:
        with live_base.database.read() as transaction:
            return is_open(transaction, settings), Website.stored(transaction)

    def page(request: Request, *, is_framed: bool) -> Response:
        (is_on, website), cascade = choices(), live_base.cascade
        texts, office = cascade.wording.texts, cascade.office
        messages = opening.messages() if is_on else [Message(parse(texts.chat_closed))]
        data = {
            "opening": [bubble(message) for message in messages],
            "announced": [bubble(message) for message in opening.announcements() if is_on],
            "labels": {name: unmarked(getattr(texts, name)) for name in _LABELS.split()} | {"ticket": TICKET},
            "notices": {name: bubble(Message(parse(getattr(texts, name))))["spans"] for name in _NOTICES.split()},
            "colour": website.colour,
            "retentionDays": office.retention.days,
        }
        title = "Loket" if office.campus == DEFAULTS["campus"] else office.campus
        context = {"texts": texts, "title": title, "data": data, "is_open": is_on, "is_framed": is_framed}
        setattr(request.state, FRAMED_BY, website.origins if is_framed else ())
        return templates.TemplateResponse(request, "chat.html", context, 200 if is_on else 404)

    @router.get("/")
    def own_page(request: Request) -> Response:
        return page(request, is_framed=False)

    @router.get("/widget")
    def framed_page(request: Request) -> Response:
        return page(request, is_framed=True)

    @router.get("/widget.js")
    def script(request: Request) -> Response:
        """Serves the widget's script. Every page of the campus's site loads it, so browsers keep it for a minute."""
        (is_on, website), texts = choices(), live_base.cascade.wording.texts
        labels = {name: unmarked(getattr(texts, f"chat_{name}")) for name in ("open", "close", "new_reply")}
        context = {"choices": {"origins": website.origins if is_on else (), "colour": website.colour, "labels": labels}}
        headers = {"Cache-Control": "max-age=60"}
        return templates.TemplateResponse(request, "widget.js", context, headers=headers, media_type="text/javascript")

    return router
