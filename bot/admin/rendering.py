"""Sets up the templates, with the filters and values that all of them may use."""

import hashlib
import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import pass_context
from jinja2.runtime import Context
from starlette.requests import Request

from bot.admin.availability import AVAILABILITIES, STATUSES, availability
from bot.admin.differences import differences
from bot.office.authors import COMMAND_LINE
from bot.office.texts import written_days
from bot.quality.reports.labels import OUTCOMES
from bot.quality.reports.notation import day, templates_in
from knowledge_base.chats.counts import SIMULATED
from knowledge_base.content.history import fingerprint
from knowledge_base.markup import unmarked
from knowledge_base.records import MAX_TITLE_LENGTH, Article, Entry

_FOLDER = Path(__file__).parent

ROLES = {"admin": "Admin", "editor": "Editor", "viewer": "Pengamat"}


def render(template: str, context: Mapping[str, object]) -> str:
    return _environment.get_template(template).render(context)


def url(path: str, /, **query: object) -> str:
    """Adds a query string to a path, leaving out empty values."""
    given = urlencode({name: value for name, value in query.items() if value not in ("", None)}, quote_via=quote)
    return f"{path}?{given}" if given else path


@pass_context
def _moment(context: Context, value: datetime) -> str:
    local = value.astimezone(context["office"].zone)
    return f"{day(local)}, {local:%H.%M}"


def _here(request: Request, /, **changes: object) -> str:
    return url(request.url.path, **{**request.query_params, **changes})


def _page_of(record: Entry | Article) -> str:
    return url("/admin/entri/ubah" if isinstance(record, Entry) else "/admin/artikel/ubah", id=record.id)


def _opening(text: str) -> str:
    """An article's first words, without the marks of its headings and pages."""
    return " ".join(text[:300].replace("#", "").split())


def _author(name: str) -> str:
    return "baris perintah" if name == COMMAND_LINE else name


@cache
def _static(name: str) -> str:
    """Gives a static file's address, which changes with its content so that no browser keeps an old copy."""
    return url(f"/admin/static/{name}", v=hashlib.sha256((_FOLDER / "static" / name).read_bytes()).hexdigest()[:8])


_environment = templates_in(_FOLDER / "templates")
_environment.filters.update(moment=_moment, plain=unmarked, page=_page_of, author=_author, fingerprint=fingerprint)
_environment.filters.update(opening=_opening)
_environment.globals.update(url=url, here=_here, static=_static, differences=differences, availability=availability)
_environment.globals.update(written_days=written_days, days=timedelta)
_environment.globals.update(new_key=lambda: secrets.token_urlsafe(16), MAX_TITLE_LENGTH=MAX_TITLE_LENGTH)
_environment.globals.update(
    ROLES=ROLES, OUTCOMES=OUTCOMES, AVAILABILITIES=AVAILABILITIES, STATUSES=STATUSES, SIMULATED=SIMULATED
)
