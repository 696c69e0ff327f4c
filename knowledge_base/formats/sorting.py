"""Tells a file of questions and answers from a document, for one that was handed in as the other."""

from knowledge_base.formats.articles import reading as articles
from knowledge_base.formats.entries import documents
from knowledge_base.formats.entries import reading as entries
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind

_NO_ARTICLES = (Kind.NO_TEXT, Kind.NO_TEXT_COLUMN, Kind.BAD_SHAPE, Kind.NOT_TEXT)


def holds_only_articles(file: File) -> bool:
    """Whether a file is a document, and lists no questions with their answers."""
    if file.suffix not in (*documents.SUFFIXES, ".txt"):
        return file.suffix in articles.SUFFIXES and file.suffix not in entries.SUFFIXES
    reading = entries.read_entries([file])
    if any(notice.kind is Kind.NOT_A_LIST for notice in reading.refused):
        return True
    # Any text has commas, so only tabs make a table of a .txt file with an unknown header.
    return any(notice.kind is Kind.NO_HEADER for notice in reading.refused) and not _is_tabbed(file.text())


def holds_only_entries(file: File) -> bool:
    """Whether a file is a sheet or another tool's export, and holds no articles."""
    if file.suffix not in articles.SUFFIXES:
        return file.suffix in entries.SUFFIXES
    if file.suffix in (*documents.SUFFIXES, ".txt"):
        return False
    reading = articles.read_articles([file])
    return not reading.articles and all(notice.kind in _NO_ARTICLES for notice in reading.refused)


def _is_tabbed(text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return 2 * sum("\t" in line for line in lines) > len(lines)
