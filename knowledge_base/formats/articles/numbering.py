"""Works out Word's automatic numbers, such as "BAB II" and "(2)". The file holds only the rules for counting them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from knowledge_base.formats.articles.markers import format_count


@dataclass(frozen=True)
class Label:
    """A paragraph's number or bullet, and how deep in its list it stands."""

    text: str
    depth: int


@dataclass(frozen=True)
class _Level:
    form: str = "decimal"
    text: str = ""  # "%2" stands for the count at the second level
    start: int = 0
    restarts_under: int = 9  # an item at one of this many top levels starts it again; 0 lets Pasal run on across BAB
    style: str = ""
    all_decimal: bool = False


@dataclass
class _List:
    levels: dict[int, _Level]
    counts: dict[int, int]  # shared by the lists that have one definition, as they continue one another
    restarts: set[int]  # levels that start again at this list's first item there

    def next_label(self, depth: int) -> str:
        level = self.levels[depth]
        if depth in self.restarts:
            self.restarts.remove(depth)
            self.counts.pop(depth, None)
        self.counts[depth] = self.counts.get(depth, level.start - 1) + 1
        for other, rules in self.levels.items():
            if other < depth:
                self.counts.setdefault(other, rules.start)
            elif other > depth and depth < rules.restarts_under:
                self.counts.pop(other, None)

        def count(found: re.Match[str]) -> str:
            other = int(found[1]) - 1
            rules = self.levels.get(other, _Level())
            return format_count(self.counts.get(other, rules.start), "decimal" if level.all_decimal else rules.form)

        return "•" if level.form == "bullet" else re.sub(r"%(\d)", count, level.text).strip()


def paragraph_labels(document: Document) -> dict[Any, Label]:
    """Works out the number or bullet of each paragraph element that has one."""
    lists = _lists(document)
    styles = {style.style_id: style.element for style in document.styles}
    labels = {}
    for paragraph in document.element.body.xpath(".//w:p[not(w:pPr/w:rPr/w:del or w:pPr/w:rPr/w:moveFrom)]"):
        lineage, name = [paragraph], paragraph.style
        while name in styles and styles[name] not in lineage:
            lineage.append(styles[name])
            name = _value(styles[name], "basedOn")
        id, depth = (
            next(filter(None, (_value(one, f"pPr/numPr/{key}") for one in lineage)), "") for key in ("numId", "ilvl")
        )
        if found := lists.get(id):
            by_style = (index for index, level in found.levels.items() if level.style == paragraph.style)
            if (index := int(depth or next(by_style, 0))) in found.levels:
                labels[paragraph] = Label(found.next_label(index), index)
    return labels


def _lists(document: Document) -> dict[str, _List]:
    if not any(one.reltype == RELATIONSHIP_TYPE.NUMBERING for one in document.part.rels.values()):
        return {}
    numbering = document.part.numbering_part.element
    definitions = {one.get(qn("w:abstractNumId")): one for one in numbering.findall(qn("w:abstractNum"))}
    of_style = {name: one for one in definitions.values() if (name := _value(one, "styleLink"))}
    counts: dict[Any, dict[int, int]] = defaultdict(dict)
    lists = {}
    for one in numbering.findall(qn("w:num")):
        if (definition := definitions.get(_value(one, "abstractNumId"))) is None:
            continue
        definition = of_style.get(_value(definition, "numStyleLink"), definition)
        levels = {_depth(level): _level(level) for source in (definition, one) for level in source.iter(qn("w:lvl"))}
        starts = {_depth(change): int(start) for change in one if (start := _value(change, "startOverride"))}
        levels = {depth: replace(level, start=starts.get(depth, level.start)) for depth, level in levels.items()}
        lists[one.get(qn("w:numId"))] = _List(levels, counts[definition], set(starts))
    return lists


def _level(element: Any) -> _Level:
    return _Level(
        form=_value(element, "numFmt") or "decimal",
        text=_value(element, "lvlText"),
        start=int(_value(element, "start") or 0),
        restarts_under=int(_value(element, "lvlRestart") or 9),
        style=_value(element, "pStyle"),
        all_decimal=element.find(qn("w:isLgl")) is not None,
    )


def _depth(element: Any) -> int:
    return int(element.get(qn("w:ilvl"), 0))


def _value(element: Any, path: str) -> str:
    for name in path.split("/"):
        if (element := element.find(qn(f"w:{name}"))) is None:
            return ""
    return str(element.get(qn("w:val"), ""))
