"""Rebuilds the live cascade. If a part fails, the rest goes live, and nothing outdated is sent meanwhile."""

import logging
from dataclasses import dataclass, field, replace

from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.recipes import Part
from bot.office.hours import office_day
from knowledge_base.content.snapshot import Snapshot
from nlu.errors import first_line
from retrieval.search import ArticleIndex

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Built:
    """A cascade, and the cause for each part of it that could not be built in full."""

    cascade: Cascade
    failures: dict[Part, str] = field(default_factory=dict)


def rebuild(builder: Builder, snapshot: Snapshot, live: Cascade | None) -> Built:
    """Builds all that it can. At the start, with no `live` cascade to fall back on, the entries' failure is raised."""
    day, failures = office_day(snapshot.preferences), {}
    try:
        matcher = builder.matcher(snapshot, day)
    except Exception as error:
        if live is None:
            raise
        failures[Part.ENTRIES] = _logged(Part.ENTRIES, error)
        matcher, snapshot = live.matcher, _with_known_entries(snapshot, live)
    try:
        index = builder.article_index(snapshot, day)
    except Exception as error:
        failures[Part.ARTICLES] = _logged(Part.ARTICLES, error)
        snapshot = _with_known_articles(snapshot, live)
        try:
            index = builder.article_index(snapshot, day)
        except Exception:
            index, snapshot = ArticleIndex(None), replace(snapshot, articles=())
    return Built(builder.assemble(snapshot, day, matcher, index), failures)


def emptied(live: Cascade, revision: int, error: Exception) -> Built:
    """Makes a cascade that knows nothing, for when the base cannot be read and any answer could be outdated."""
    wording = replace(live.wording, day=live.office.today(), entries={}, articles={})
    cascade = replace(live, revision=revision, wording=wording, articles=ArticleIndex(None), courtesies={})
    return Built(cascade, dict.fromkeys(Part, _logged("entries and articles", error)))


def _with_known_entries(snapshot: Snapshot, live: Cascade) -> Snapshot:
    """Keeps the entries that the live matcher still finds by the right questions. They get today's answers."""
    known = live.wording.entries
    kept = (one for one in snapshot.entries if one.id in known and set(known[one.id].phrasings) <= set(one.phrasings))
    return replace(snapshot, entries=tuple(kept))


def _with_known_articles(snapshot: Snapshot, live: Cascade | None) -> Snapshot:
    """Keeps the articles that are unchanged since they were last indexed."""
    known = live.wording.articles if live else {}
    return replace(snapshot, articles=tuple(one for one in snapshot.articles if known.get(one.id) == one))


def _logged(what: str, error: Exception) -> str:
    logger.error("Could not rebuild the %s. What may be outdated is held back until that works.", what, exc_info=error)
    return first_line(error)
