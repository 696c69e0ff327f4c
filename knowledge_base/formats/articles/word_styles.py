"""Works out how Word shows a run or a paragraph: by its own formatting, or else by the styles that it is based on."""

from typing import Any

from docx.document import Document
from docx.oxml.ns import qn

Element = Any  # lxml has no type annotations
Properties = dict[str, str]  # such as {"b": "1", "sz": "24"}

_OFF = ("0", "false", "off")


class Styles:
    """A document's styles, each with what it inherits."""

    def __init__(self, document: Document) -> None:
        root = document.styles.element
        self._elements = {one.get(qn("w:styleId")): one for one in root.findall(qn("w:style"))}
        self._plain = next(iter(root.xpath("w:style[@w:type='paragraph'][@w:default='1']/@w:styleId")), None)
        self._defaults = _properties(next(iter(root.xpath("w:docDefaults/w:rPrDefault")), None))
        self._inherited: dict[str | None, Properties] = {}

    def of_paragraph(self, paragraph: Element) -> Properties:
        """Gives a paragraph's properties, with its style's name under "name"."""
        return self._defaults | self._of_style(paragraph.style or self._plain) | _properties(paragraph)

    def of_run(self, run: Element, paragraph: Properties) -> Properties:
        """Gives a run's properties, which override its paragraph's."""
        own = _properties(run)
        return paragraph | self._of_style(own.get("rStyle")) | own

    def _of_style(self, id: str | None) -> Properties:
        if id not in self._inherited:
            self._inherited[id] = {}  # ends a circle of styles that are based on each other
            if (style := self._elements.get(id)) is not None:
                self._inherited[id] = self._of_style(style.basedOn_val) | _properties(style)
                self._inherited[id]["name"] = style.name_val or ""
        return self._inherited[id]


def is_on(properties: Properties, *names: str) -> bool:
    """Whether any of these switches is on, such as "b" for bold."""
    return any(properties.get(name, "0") not in _OFF for name in names)


def _properties(element: Element | None) -> Properties:
    settings = [] if element is None else [*element.findall("{*}pPr/*"), *element.findall("{*}rPr/*")]
    return {one.tag.rpartition("}")[2]: one.get(qn("w:fill")) or one.get(qn("w:val"), "1") for one in settings}
