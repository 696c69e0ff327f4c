"""Stores the PDF and Word files that articles were read from, in the database so that every backup has them."""

from collections.abc import Iterable

from sqlalchemy import select

from knowledge_base.records import Attachment, Status
from knowledge_base.storage import tables
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.upsert import insert_new

_files, _articles = tables.article_files, tables.articles.c


def store_article_files(transaction: Transaction, files: Iterable[Attachment]) -> None:
    """Stores articles' files. A file's id follows from its name and content, so storing it twice is harmless."""
    for file in files:
        insert_new(transaction, _files, vars(file))


def load_article_file(transaction: Transaction, id: str) -> Attachment | None:
    """Loads an article's file for staff."""
    row = transaction.execute(select(_files).where(_files.c.id == id)).mappings().first()
    return Attachment(**row) if row else None


def load_shared_file(transaction: Transaction, id: str) -> Attachment | None:
    """Loads a file for students, but only while it belongs to a live article whose file staff have shared."""
    sharing = select(_articles.id).where(_articles.file == id, _articles.shares_file, _articles.status == Status.LIVE)
    return load_article_file(transaction, id) if transaction.scalar(sharing.limit(1)) else None
