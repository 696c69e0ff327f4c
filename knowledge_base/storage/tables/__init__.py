"""Every table. A test holds them equal to what the migrations build, and backups copy them all."""

from knowledge_base.storage.tables.announcing import announcements, rushes
from knowledge_base.storage.tables.campus import unit_categories, unit_members, units
from knowledge_base.storage.tables.chat_log import counts, erasures, exchanges, feedback, grades, originals, set_aside
from knowledge_base.storage.tables.columns import Moment, metadata
from knowledge_base.storage.tables.content import (
    article_files,
    articles,
    attachments,
    categories,
    change_items,
    changes,
    encoder_files,
    entries,
    out_of_scope,
    phrasings,
    preferences,
    state,
    synonyms,
    uploads,
)
from knowledge_base.storage.tables.freshness import date_checks, site_pages, sites
from knowledge_base.storage.tables.queues import (
    floods,
    inbox,
    lanes,
    leases,
    outbox,
    receipts,
    seen,
    switches,
    ticket_receipts,
    windows,
)
from knowledge_base.storage.tables.staff import accounts, attempts, passes, submissions
from knowledge_base.storage.tables.ticketing import notes, proposals, tickets

__all__ = [
    "Moment", "accounts", "announcements", "article_files", "articles", "attachments", "attempts", "categories",
    "change_items", "changes", "counts", "date_checks", "encoder_files",
    "entries", "erasures", "exchanges", "feedback", "floods", "grades", "inbox", "lanes", "leases",
    "metadata", "notes", "originals", "out_of_scope", "outbox", "passes", "phrasings", "preferences", "proposals",
    "receipts", "rushes", "seen", "set_aside", "site_pages", "sites", "state", "submissions", "switches", "synonyms",
    "ticket_receipts", "tickets", "unit_categories", "unit_members", "units", "uploads", "windows",
]  # fmt: skip
