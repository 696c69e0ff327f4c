"""Reads exports of Azure Custom Question Answering and QnA Maker, with their follow-up prompts."""

import re
from dataclasses import dataclass
from typing import Any

from knowledge_base.formats.entries.columns import Column
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.notices import Kind, Notice, Place, PositionUnit
from knowledge_base.formats.sheets import Cells, Sheet, header_key
from knowledge_base.formats.structured import as_text, as_texts, laid_out_as, load_json

_FORMAT = "QnA Maker"
_CATEGORY = re.compile(r'(?i)\b(?:category|kategori|topic|topik)"?\s*:\s*"?([^|"]+)')


@dataclass(frozen=True)
class _Pair:
    row: Row
    needs_context: bool
    prompts: dict[str, str]  # id -> the words on its button, in the order of display


def is_header(cells: Cells) -> bool:
    """Whether a row is the header of an Azure export, and not of an ordinary table."""
    keys = set(map(header_key, cells))
    return {"question", "answer"} <= keys and bool(keys & {"qnaid", "metadata", "iscontextonly"})


def read_sheet(sheet: Sheet, start: int, findings: Findings) -> None:
    """Reads an exported sheet whose header is the row at `start`."""
    header = [header_key(name) for name in sheet.rows[start][1]]
    pairs = []
    for number, cells in sheet.below(start):
        place, values = sheet.place(number), dict(zip(header, cells, strict=False))
        with findings.refusing(), laid_out_as(_FORMAT, place):
            sheet.check_width(number, cells, header)
            prompts = _prompts(load_json(values.get("prompts") or "[]", place))
            answer = re.sub(r"(?:\\r)?\\n", "\n", values["answer"]).strip()
            given = _cells(values.get("qnaid", "").removesuffix(".0"), answer, values.get("metadata", ""), prompts)
            if "prompts" not in values:
                del given[Column.FOLLOW_UPS]
            row = Row(place, as_texts(values["question"]), given)
            pairs.append(_Pair(row, values.get("iscontextonly", "").lower() == "true", prompts))
    _add(pairs, findings)


def documents_in(data: Any) -> list[Any] | None:
    """Finds the pairs of an Azure JSON file: QnA Maker's, a project's export, or the current API's listing."""
    if isinstance(data, dict):
        keys = _lower(data)
        keys = _lower(keys["assets"]) if isinstance(keys.get("assets"), dict) else keys
        if isinstance(named := keys.get("qnadocuments", keys.get("qnalist", keys.get("qnas"))), list):
            return named
        data = keys.get("value")
    items = (_lower(item) for item in data if isinstance(item, dict)) if isinstance(data, list) else ()
    is_azure = any("questions" in item and isinstance(item.get("dialog", item.get("context")), dict) for item in items)
    return data if is_azure else None


def read_documents(documents: list[Any], name: str, findings: Findings) -> None:
    """Reads the pairs that `documents_in` found in a JSON file."""
    pairs = []
    for number, item in enumerate(documents, start=1):
        place = Place(name, position=number, unit=PositionUnit.ITEM)
        with findings.refusing(), laid_out_as(_FORMAT, place):
            item = _lower(item)
            dialog = _lower(item.get("dialog") or item.get("context") or {})
            prompts = _prompts(dialog.get("prompts") or [])
            tags = item.get("metadata") or {}
            named = tags.items() if isinstance(tags, dict) else ((tag["name"], tag["value"]) for tag in tags)
            metadata = "|".join(f"{name}:{value}" for name, value in named)
            given = _cells(as_text(item.get("id")), as_text(item["answer"]), metadata, prompts)
            row = Row(place, as_texts(item["questions"]), given)
            pairs.append(_Pair(row, bool(dialog.get("iscontextonly")), prompts))
    _add(pairs, findings)


def _lower(item: Any) -> dict[str, Any]:
    """Puts an item's keys in lower case, since Azure writes both "qnaId" and "QnaId"."""
    return {key.lower(): value for key, value in item.items()}


def _cells(id: str, answer: str, metadata: str, prompts: dict[str, str]) -> dict[Column, str]:
    cells = {Column.ID: id, Column.ANSWER: answer, Column.FOLLOW_UPS: "\n".join(prompts)}
    category = _CATEGORY.search(metadata)
    return cells | ({Column.CATEGORY: category[1].strip()} if category else {})


def _prompts(listed: Any) -> dict[str, str]:
    prompts = [_lower(prompt) for prompt in listed]
    prompts.sort(key=lambda prompt: int(prompt.get("displayorder") or 0))
    return {as_text(prompt["qnaid"]): as_text(prompt.get("displaytext")) for prompt in prompts}


def _add(pairs: list[_Pair], findings: Findings) -> None:
    """Adds the pairs as rows.

    A context-only answer ("Ya", "S2") must not answer those bare words, so its one phrasing names the context too.
    """
    labels: dict[str, str] = {}
    for pair in pairs:
        for id, words in pair.prompts.items():
            if words and pair.row.questions:
                labels.setdefault(id, f"{words} ({pair.row.questions[0]})")
    skipped: dict[str, Notice] = {}
    for pair in pairs:
        id = pair.row[Column.ID]
        if not pair.needs_context:
            findings.rows.append(pair.row)
        elif id in labels:
            findings.rows.append(Row(pair.row.place, [labels[id]], pair.row.cells))
        else:
            skipped.setdefault(id or pair.row[Column.ANSWER], pair.row.place.notice(Kind.NEEDS_CONTEXT))
    findings.skipped += skipped.values()
