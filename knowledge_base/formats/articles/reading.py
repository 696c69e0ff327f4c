"""Reads documents of any kind, and knows nothing of the base."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from knowledge_base.cleaning import tidy
from knowledge_base.formats.articles import records
from knowledge_base.formats.articles.headings import article_text
from knowledge_base.formats.articles.questions import mark_questions
from knowledge_base.formats.articles.regulations import mark_regulation_headings
from knowledge_base.formats.articles.titles import find_title
from knowledge_base.formats.articles.trimming import trimmed
from knowledge_base.formats.articles.wrapping import joined_lines, typed_lines
from knowledge_base.formats.capped import capped
from knowledge_base.formats.files import File, folder_paths
from knowledge_base.formats.notices import Kind, Notice, Place, Refused
from knowledge_base.markup import shorten
from knowledge_base.records import Article, Attachment

_RECORDS = {
    ".jsonl": records.read_json_lines,
    ".ndjson": records.read_json_lines,
    ".json": records.read_json,
    ".csv": records.read_delimited,
    ".tsv": records.read_delimited,
}
SUFFIXES = (".html", ".htm", ".pdf", ".docx", ".md", ".markdown", ".txt", *_RECORDS)
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_KEPT_TYPES = {".pdf": "application/pdf", ".docx": WORD_TYPE}


@dataclass(frozen=True)
class ArticleReading:
    """The articles in some files, and what there is to say about the files."""

    articles: tuple[Article, ...] = ()
    skipped: tuple[Notice, ...] = ()
    refused: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()
    files: tuple[Attachment, ...] = ()  # to keep with the articles


def joined(readings: Iterable[ArticleReading]) -> ArticleReading:
    """Puts several readings together as one."""
    parts = list(readings)
    return ArticleReading(
        articles=tuple(article for one in parts for article in one.articles),
        skipped=tuple(notice for one in parts for notice in one.skipped),
        refused=tuple(notice for one in parts for notice in one.refused),
        notes=tuple(notice for one in parts for notice in one.notes),
        files=tuple(file for one in parts for file in one.files),
    )


def read_articles(sources: Iterable[Path | File]) -> ArticleReading:
    """Reads files, folders or uploads as articles. A fault in one is a refusal in the result, not an exception."""
    return joined(reading for source in sources for reading in _readings(source))


def pdf_text(file: File) -> str:
    """Reads the text that a PDF holds, without waiting for OCR. Empty if it cannot be read."""
    from knowledge_base.formats.articles.pdf.reading import read_pdf

    try:
        return read_pdf(file, may_use_ocr=False).article.text
    except Refused:
        return ""


def finished(article: Article, file: File) -> ArticleReading:
    """Finishes a whole document: finds its title, marks its questions and headings, and drops its formalities."""
    if not re.search(r"\w", article.text):
        raise file.place.refusal(Kind.NO_TEXT)
    body, title = trimmed(article.text), article.title
    if not title or file.suffix in _KEPT_TYPES:  # their properties are seldom filled in with care
        title = find_title(body.opening, article.text, stated=title, file_name=file.name)
    text = mark_questions(mark_regulation_headings(body.text))
    published, summary = article.published or body.signed, article.summary or body.reference
    return ArticleReading((replace(article, title=title, text=text, published=published, summary=summary),))


def _readings(source: Path | File) -> Iterator[ArticleReading]:
    try:
        if isinstance(source, File):
            yield from _read_file(source)
        elif source.is_dir():
            yield from _read_folder(source)
        else:
            yield from _read_file(File.read(source))
    except Refused as refusal:
        yield ArticleReading(refused=refusal.notices)


def _read_folder(folder: Path) -> Iterator[ArticleReading]:
    paths = {path.relative_to(folder).as_posix(): path for path in folder_paths(folder)}
    if not any(path.suffix.lower() in SUFFIXES for path in paths.values()):
        raise Place(str(folder)).refusal(Kind.NO_TEXT)
    for name, path in paths.items():
        if path.suffix.lower() in SUFFIXES:
            yield from _readings(File.read(path, name))
        else:
            yield ArticleReading(skipped=(Place(name).notice(Kind.WRONG_TYPE, types=", ".join(SUFFIXES)),))


def _read_file(file: File) -> Iterator[ArticleReading]:
    if file.suffix not in _RECORDS:
        yield _with_file(_read_pdf(file) if file.suffix == ".pdf" else finished(_document(file), file), file)
        return
    found = list(_RECORDS[file.suffix](file))
    faults = [notice for one in found if isinstance(one, Refused) for notice in one.notices]
    refused = tuple(notice for notice in faults if notice.kind is not Kind.NO_TEXT)
    articles = [replace(one, text=mark_regulation_headings(one.text)) for one in found if isinstance(one, Article)]
    if not articles and not refused:
        raise file.place.refusal(Kind.NO_TEXT)
    empty = tuple(notice for notice in faults if notice.kind is Kind.NO_TEXT)
    yield ArticleReading(tuple(_with_ids(articles)), empty, refused)


def _read_pdf(file: File) -> ArticleReading:
    from knowledge_base.formats.articles.pdf.reading import read_pdf

    pdf = read_pdf(file)
    unread = shorten(", ".join(str(index + 1) for index in pdf.pictures))
    notes = [file.place.notice(Kind.SCANNED_PAGES, pages=unread)] if unread else []
    notes += [file.place.notice(Kind.READ_BY_OCR)] if pdf.article.is_scanned else []
    return replace(finished(pdf.article, file), notes=tuple(notes))


def _with_file(reading: ArticleReading, file: File) -> ArticleReading:
    """Keeps a PDF or Word file with the article that was read from it."""
    if file.suffix not in _KEPT_TYPES:
        return reading
    kept = Attachment.of(file.path.name, _KEPT_TYPES[file.suffix], file.content)
    return replace(reading, articles=tuple(replace(one, file=kept.id) for one in reading.articles), files=(kept,))


def _with_ids(articles: list[Article]) -> Iterator[Article]:
    """Gives each article that lacks an id one made of its title and source, so that an edited row replaces the old."""
    uses: Counter[str] = Counter()
    for one in articles:
        if one.id:
            yield one
            continue
        label = " | ".join(filter(None, [one.title or hashlib.sha256(one.text.encode()).hexdigest()[:12], one.source]))
        uses[label] += 1
        yield replace(one, id=f"{label} ({uses[label]})" if uses[label] > 1 else label)


def _typed(text: str) -> str:
    """Joins the wrapped lines of a text file, and marks its headings."""
    return article_text(list(joined_lines(typed_lines(text))), text.count("\f") + 1)


def _document(file: File) -> Article:
    """Reads a file that is one article. Each parser is imported only when needed, since they are slow to import."""
    match file.suffix:
        case ".txt":
            return Article(id=file.name, text=_typed(tidy(file.text())), source=file.name)
        case ".html" | ".htm":
            from knowledge_base.formats.articles.pages import read_page

            return read_page(file).article
        case ".md" | ".markdown":
            from knowledge_base.formats.articles.markdown import read_markdown

            return read_markdown(file)
        case ".docx":
            from knowledge_base.formats.articles.word import read_word

            return capped(read_word, file, file.place)
        case ".xlsx" | ".xlsm" | ".xls" | ".ods":
            raise file.place.refusal(Kind.A_WORKBOOK)
    raise file.place.refusal(Kind.WRONG_TYPE, types=", ".join(SUFFIXES))
