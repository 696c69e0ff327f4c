"""Gathers a file's rows into entries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from knowledge_base.formats import limits
from knowledge_base.formats.answers import clean_answer
from knowledge_base.formats.dates import read_date
from knowledge_base.formats.entries.columns import STATUSES, Column
from knowledge_base.formats.entries.rows import Findings, Row, name_key, without_markup
from knowledge_base.formats.entries.stamps import CONTINUED, Stamp, read_stamp
from knowledge_base.formats.entries.titles import titles_of
from knowledge_base.formats.notices import Kind, Place
from knowledge_base.formats.sheets import header_key
from knowledge_base.markup import shorten
from knowledge_base.records import MAX_ID_LENGTH, Status


@dataclass(frozen=True)
class Incoming:
    """An entry as a file states it."""

    place: Place
    origin: str
    id: str
    tag: str  # names the entry where there is no id
    phrasings: tuple[str, ...]
    answer: str
    title: str | None  # None where the file says nothing of it
    stated: Mapping[str, Any]  # other fields of `Entry`, only those that the file has a column for
    numbers: frozenset[str]  # in its rows' "No" column
    broad_tag: str  # covers several answers, so it names none of them
    stamp: Stamp | None  # of the export that it comes from
    is_continuation: bool  # its exported rows are all ones that left their values to a first row

    @property
    def name(self) -> str:
        return self.id or self.tag


def _status(text: str, place: Place) -> Status | None:
    if text and header_key(text) not in STATUSES:
        raise place.refusal(Kind.BAD_STATUS, text=shorten(text))
    return STATUSES.get(header_key(text))


_FIELDS: dict[Column, tuple[str, Callable[[str, Place], object]]] = {
    Column.CATEGORY: ("category", lambda text, _: text or None),
    Column.STATUS: ("status", _status),
    Column.VALID_FROM: ("valid_from", read_date),
    Column.VALID_UNTIL: ("valid_until", read_date),
    Column.NEXT_ANSWER: ("next_answer", lambda text, _: text),
    Column.NEXT_ANSWER_FROM: ("next_answer_from", read_date),
    Column.FOLLOW_UPS: ("follow_ups", lambda text, _: tuple(filter(None, map(str.strip, text.split("\n"))))),
}
_NAMES = (Column.ID, Column.TAG, Column.CATEGORY)


def gather(findings: Findings, origin: str) -> list[Incoming]:
    """Gathers rows into entries. Rows are one entry if they share an id, or else a tag, category, answer and dates."""
    groups: dict[Hashable, list[Row]] = defaultdict(list)
    for row in _with_broad_tags_as_categories(list(_spelled_alike(findings.rows))):
        groups[_group_key(row)].append(row)
    entries = []
    for rows, title in zip(groups.values(), titles_of(list(groups.values()), findings), strict=True):
        with findings.refusing():
            entry = _entry(rows, title, origin)
            if entry.phrasings or (entry.id and rows[0].is_verbatim):
                entries.append(entry)
            elif rows[0][Column.TAG] or not entry.answer:
                findings.skipped.append(entry.place.notice(Kind.NO_PHRASINGS))
            else:
                raise entry.place.refusal(Kind.NO_QUESTION)
    return entries


def _group_key(row: Row) -> Hashable:
    if row[Column.ID]:
        return row[Column.ID]
    values = tuple(row[column] for column in (Column.TAG, Column.ANSWER, *_FIELDS))
    if row[Column.ANSWER] or row[Column.TAG]:
        return values
    return (*values, row.place.sheet, row[Column.NUMBER] or row.place)


def _spelled_alike(rows: Sequence[Row]) -> Iterator[Row]:
    """Gives each category, tag and id its commonest spelling, so that Biaya and biaya are one."""
    uses = Counter((column, row[column]) for row in rows for column in _NAMES if row[column] and not row.is_verbatim)
    commonest: dict[tuple[Column, str], str] = {}
    spelling = {
        (column, name): commonest.setdefault((column, name_key(name)), name) for (column, name), _ in uses.most_common()
    }
    for row in rows:
        names = {column: spelling[column, row[column]] for column in _NAMES if row[column] and not row.is_verbatim}
        yield Row(row.place, row.questions, row.cells | names)


def _with_broad_tags_as_categories(rows: Sequence[Row]) -> list[Row]:
    """Turns each tag that covers several answers into a category, and every tag if those cover most answers."""
    answers = defaultdict(set)
    for row in rows:
        if row[Column.TAG] and row[Column.ANSWER]:
            answers[row[Column.TAG]].add(row[Column.ANSWER])
    broad = {tag for tag, found in answers.items() if len(found) > 1}
    if 2 * sum(len(answers[tag]) for tag in broad) > sum(map(len, answers.values())):
        broad = {row[Column.TAG] for row in rows if row.questions} - {""}
    return [
        Row(row.place, row.questions, {**row.cells, Column.TAG: "", Column.CATEGORY: row[Column.CATEGORY] or tag}, tag)
        if (tag := row[Column.TAG]) in broad
        else row
        for row in rows
    ]


def _entry(rows: list[Row], title: str | None, origin: str) -> Incoming:
    first = next((row for row in rows if row.is_verbatim), rows[0])
    _check_lengths(rows)
    clean, plain = (str, str) if first.is_verbatim else (clean_answer, without_markup)
    stated = {
        name: _agreed(rows, column, (lambda text, _: clean(text)) if column is Column.NEXT_ANSWER else read)
        for column, (name, read) in _FIELDS.items()
        if column in first.cells
    }
    if stated.get("status", "") is None:
        del stated["status"]
    start, end = stated.get("valid_from"), stated.get("valid_until")
    if not first.is_verbatim and start and end and end < start:
        raise first.place.refusal(Kind.ENDS_BEFORE_START)
    if not first.is_verbatim and bool(stated.get("next_answer")) != bool(stated.get("next_answer_from")):
        raise first.place.refusal(Kind.HALF_A_SCHEDULE)
    answer = _agreed(rows, Column.ANSWER, lambda text, _: clean(text))
    if not (answer or stated.get("next_answer") or first.is_verbatim) and stated.get("status") is Status.LIVE:
        del stated["status"]
    stamps = [row[Column.STAMP] for row in rows if row[Column.STAMP]]
    return Incoming(
        place=first.place,
        origin=origin,
        id=first[Column.ID],
        tag="" if first[Column.ID] else first[Column.TAG],
        phrasings=tuple(dict.fromkeys(plain(text) for row in rows for text in row.questions)),
        answer=answer,
        title=title,
        stated=stated,
        numbers=frozenset(row[Column.NUMBER] for row in rows) - {""},
        broad_tag=first.broad_tag,
        stamp=next(filter(None, map(read_stamp, stamps)), None),
        is_continuation=all(text.endswith(CONTINUED) for text in stamps),
    )


def _agreed(rows: list[Row], column: Column, read: Callable[[str, Place], Any]) -> Any:
    """Gives the one value that the rows have in a column. Some of them may leave it empty."""
    places = {row[column]: row.place for row in reversed(rows) if row[column]} or {"": rows[0].place}
    values = {read(text, place): place for text, place in places.items()}
    if len(values) > 1:
        here, other = list(values.values())[:2]
        kind = Kind.TWO_ANSWERS if column is Column.ANSWER else Kind.TWO_VALUES
        raise here.refusal(kind, id=rows[0][Column.ID], column=column.value, other=other)
    return next(iter(values))


def _check_lengths(rows: list[Row]) -> None:
    for row in rows:
        for column, text in (*row.cells.items(), *((Column.QUESTION, text) for text in row.questions)):
            if len(text) > (limit := MAX_ID_LENGTH if column in _NAMES else limits.ANSWER_CHARACTERS):
                raise row.place.refusal(Kind.TOO_LONG, column=column.value, limit=limit)
