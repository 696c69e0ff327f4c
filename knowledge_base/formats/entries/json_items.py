"""Reads Q&A from JSON: `intents.json`, lists of pairs, Botpress items and Loket's own export."""

from functools import lru_cache
from typing import Any

from knowledge_base.formats.entries import azure
from knowledge_base.formats.entries.columns import KEYWORDS, Column, column_named, columns_named
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, PositionUnit
from knowledge_base.formats.sheets import check_size, header_key
from knowledge_base.formats.structured import as_text, as_texts, laid_out_as, load_json, numbered_lines

_FORMAT = '{"question": …, "answer": …} / {"tag": …, "patterns": […], "responses": […]}'

_columns = lru_cache(maxsize=64)(columns_named)  # most items have the same keys


def read_json(file: File, findings: Findings) -> None:
    """Reads a JSON file in any of the known shapes. One with no readable item is refused as a whole."""
    data = load_json(file.text(), file.place)
    if isinstance(data, dict) and "rasa_nlu_data" in data:
        raise file.place.refusal(Kind.RASA_1)
    if (documents := azure.documents_in(data)) is not None:
        check_size(file.place, rows=len(documents))
        azure.read_documents(documents, file.name, findings)
        return
    items = _items(data, file.place)
    check_size(file.place, rows=len(items))
    for number, item in enumerate(items, start=1):
        with findings.refusing():
            _read_item(item, Place(file.name, position=number, unit=PositionUnit.ITEM), findings)
    if findings.refused and not findings.rows:
        findings.refused.clear()
        raise file.place.refusal(Kind.BAD_SHAPE, format=_FORMAT)


def read_json_lines(file: File, findings: Findings) -> None:
    """Reads a file that has one JSON item on each line."""
    for place, line in numbered_lines(file):
        with findings.refusing():
            _read_item(load_json(line, place), place, findings)


def _items(data: Any, place: Place) -> list[Any]:
    """Finds the items: the list itself, a lone item, the one list in an object, or a map of questions."""
    if isinstance(data, list):
        return data
    if isinstance(data, dict):
        lists = {key: items for key, items in data.items() if isinstance(items, list) and _holds_items(items)}
        if "intents" in lists or len(lists) == 1:
            return lists.get("intents") or next(iter(lists.values()))
        if {Column.QUESTION, Column.ANSWER} <= set(map(column_named, data)):
            return [data]
        if 2 * sum(" " in key or key.endswith("?") for key in data) > len(data):
            return [[question, answer] for question, answer in data.items()]
        if len(data) == 1 and isinstance(inner := next(iter(data.values())), dict):
            return _items(inner, place)
    raise place.refusal(Kind.BAD_SHAPE, format=_FORMAT)


def _holds_items(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict | list)


def _read_item(item: Any, place: Place, findings: Findings) -> None:
    with laid_out_as(_FORMAT, place):
        if isinstance(item, list):
            item = dict(zip((Column.QUESTION, Column.ANSWER), item, strict=True))
        item = {**item, **item["data"]} if isinstance(item.get("data"), dict) else item
        questions, responses = [], []
        cells: dict[Column, str] = {}
        columns = _columns(tuple(item))
        for (key, value), column in zip(item.items(), columns, strict=True):
            if column is Column.QUESTION and header_key(key) in KEYWORDS:
                questions += as_texts(value.split(",") if isinstance(value, str) else value)
            elif column is Column.QUESTION:
                questions += as_texts(_in_indonesian(value))
            elif column is Column.ANSWER:
                responses += as_texts(_in_indonesian(value))
            elif column is Column.FOLLOW_UPS:
                cells[column] = "\n".join(as_texts(value))
            elif column is Column.TITLE:
                cells |= {column: as_text(value)} if isinstance(value, str | None) else {}
            elif column:
                cells[column] = next(iter(as_texts(value)), "")
        if not {Column.QUESTION, Column.ANSWER} & set(columns) and Column.TAG not in cells:
            raise KeyError(Column.QUESTION)
    if name := cells.get(Column.TAG):
        place = Place(place.file, position=name, unit=PositionUnit.INTENT)
    if any(value for key, value in item.items() if header_key(key) == "contextfilter"):
        findings.skipped.append(place.notice(Kind.NEEDS_CONTEXT))
    else:
        findings.rows.append(Row(place, questions, {**cells, Column.ANSWER: findings.first_response(responses, place)}))


def _in_indonesian(value: Any) -> Any:
    """Picks the Indonesian list, since Botpress keeps one for each language."""
    if not isinstance(value, dict):
        return value
    (chosen,) = [value["id"]] if "id" in value else value.values()
    return chosen
