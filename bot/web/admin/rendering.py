"""The templates, and the filters that write values the Indonesian way."""

import hashlib
from collections.abc import Mapping
from datetime import date, datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from starlette.requests import Request

from bot.cli.opening import AUTHOR
from bot.texts import MONTHS
from bot.web.admin.differences import differences
from bot.web.admin.standing import STANDINGS, STATUSES, standing
from knowledge_base.history import fingerprint
from knowledge_base.markup import parse, unmarked
from knowledge_base.records import Article, Entry

_FOLDER = Path(__file__).parent

ROLES = {"admin": "Admin", "editor": "Editor", "viewer": "Pengamat"}
OUTCOMES = {
    "answer": "Dijawab",
    "choices": "Diberi pilihan",
    "article": "Kutipan artikel",
    "smalltalk": "Sapaan",
    "unknown": "Tidak terjawab",
    "paused": "Sedang dijeda",
}


def render(template: str, context: Mapping[str, object]) -> str:
    return _environment.get_template(template).render(context)


def number(value: float, decimals: int = 0) -> str:
    return f"{value:,.{decimals}f}".translate(str.maketrans(",.", ".,"))


def percent(share: float, decimals: int = 0) -> str:
    return f"{number(100 * share, decimals)}%"


def day(value: date) -> str:
    return f"{value.day} {MONTHS[value.month - 1][:3]} {value.year}"


def url(path: str, **query: object) -> str:
    """Leaves out what is empty."""
    given = urlencode({name: value for name, value in query.items() if value not in ("", None)}, quote_via=quote)
    return f"{path}?{given}" if given else path


@pass_context
def _moment(context: Context, value: datetime) -> str:
    local = value.astimezone(context["office"].zone)
    return f"{day(local)}, {local:%H.%M}"


def _here(request: Request, **changes: object) -> str:
    return url(request.url.path, **{**request.query_params, **changes})


def _page_of(record: Entry | Article) -> str:
    return url("/admin/entri/ubah" if isinstance(record, Entry) else "/admin/artikel/ubah", id=record.id)


def _author(name: str) -> str:
    return "baris perintah" if name == AUTHOR else name


@cache
def _static(name: str) -> str:
    """The address changes with the content, so that no browser keeps an old one."""
    return url(f"/admin/static/{name}", v=hashlib.sha256((_FOLDER / "static" / name).read_bytes()).hexdigest()[:8])


_environment = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters.update(number=number, percent=percent, day=day, moment=_moment, spans=parse, plain=unmarked)
_environment.filters.update(page=_page_of, author=_author, fingerprint=fingerprint)
_environment.globals.update(differences=differences, standing=standing, STANDINGS=STANDINGS, STATUSES=STATUSES)
_environment.globals.update(url=url, here=_here, static=_static, ROLES=ROLES, OUTCOMES=OUTCOMES)
