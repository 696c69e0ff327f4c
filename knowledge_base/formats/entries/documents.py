"""Reads Q&A from a Word, PDF, HTML, Markdown or text document that lists questions with their answers."""

import re

from knowledge_base.formats.articles.questions import question_pairs
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.entries import tables
from knowledge_base.formats.entries.columns import Column, column_named
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, PositionUnit, Refused
from knowledge_base.markup import shorten

SUFFIXES = (".docx", ".pdf", ".html", ".htm", ".md", ".markdown")

_INNER_QUESTION = re.compile(r"(?m)^.*\?(?=\s)")  # not one that closes the answer, or stands in an address
_RASA_1_INTENT = re.compile(rb"(?m)^## *intent:")


def is_prose(file: File) -> bool:
    """Whether a .txt file lists its questions and answers on lines of their own, and not as a table."""
    return not tables.has_header(file) and any(question_pairs(one.text) for one in read_articles([file]).articles)


def read_document(file: File, findings: Findings) -> None:
    """Reads a document that is mostly questions and answers, and reports its other lines as skipped."""
    if _RASA_1_INTENT.search(file.content):
        raise file.place.refusal(Kind.RASA_1)
    reading = read_articles([file])
    if reading.refused:
        raise Refused(reading.refused)
    text = "\n".join(article.text for article in reading.articles)
    pairs = question_pairs(text)
    taken = _words(" ".join(part for pair in pairs for part in pair))
    if not pairs or 2 * len(taken) < len(_words(text)):
        raise file.place.refusal(Kind.NOT_A_LIST)
    findings.notes += reading.notes
    for number, (question, answer) in enumerate(pairs, start=1):
        place = Place(file.name, position=number, unit=PositionUnit.ITEM)
        findings.rows.append(Row(place, [question], {Column.ANSWER: answer}))
        if inner := _INNER_QUESTION.search(answer):
            findings.notes.append(place.notice(Kind.INNER_QUESTION, text=shorten(inner[0]), title=shorten(question)))
    known = set(taken)
    for line in text.splitlines():
        is_title = line.startswith("#") and not line.endswith("?")
        if not is_title and any(word not in known and not column_named(word) for word in _words(line)):
            findings.skipped.append(file.place.notice(Kind.OUTSIDE_PAIRS, text=shorten(line.lstrip("# "))))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", text)
