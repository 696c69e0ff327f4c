"""Finds the parts of a web page that a visitor never reads: hidden text, and text that is struck out."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from knowledge_base.formats.answers import HIDING_STYLE, STRUCK_STYLE

Element = Any  # lxml has no type annotations

_NO_SIZE = re.compile(r"(?i)font-size\s*:\s*0(?![.\d])")
_HIDING_CLASSES = set("hidden hide d-none is-hidden invisible sr-only visually-hidden screen-reader-text".split())
_SHOWN_ON_SOME_SCREENS = re.compile(r"\b(?:d-)?(?:sm|md|lg|xl)[-:](?:block|flex|grid|inline|table)")
_PANEL_NAME = re.compile(r"(?i)accordion|collaps|answer|jawaban|spoiler|toggle|tab[-_]*(?:pane|content)|until-found")
_SIMPLE_SELECTOR = re.compile(r"\w*([.#][\w-]+)")
_POINTERS = "//@aria-controls | //@data-target | //@data-bs-target | //@data-tab | //@onclick | //a/@href"


def unseen_parts(root: Element, is_question: Callable[[Element], bool]) -> Iterator[Element]:
    """Yields the elements to leave out.

    One that a click opens, such as an accordion's answer or a tab, is not among them.
    """
    rules = _style_rules(root)
    pointers = (one for one in root.xpath(_POINTERS) if one.attrname != "href" or one.startswith("#"))
    targets = {name for one in pointers for name in re.findall(r"[\w-]+", one)}
    for element in root.iterdescendants():
        names = [f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())]
        style = ";".join([element.get("style", ""), *(rules.get(name, "") for name in names)])
        if STRUCK_STYLE.search(style) or (_is_hidden(element, style) and not _opens(element, targets, is_question)):
            yield element


def _style_rules(root: Element) -> dict[str, str]:
    """Collects what the page's own style sheets say of each class and id.

    A rule for print or for some screens is left out.
    """
    rules: dict[str, str] = {}
    sheets = "".join(root.xpath("//style[not(@media) or @media='all' or @media='screen']/text()"))
    opened: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"(?s)/\*.*?(?:\*/|$)", "", sheets)):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            for selector in opened.pop().split(","):
                if not opened and (simple := _SIMPLE_SELECTOR.fullmatch(selector.strip())):
                    rules[simple[1]] = f"{rules.get(simple[1], '')[-1000:]};{text}"
                elif re.search(r"display\s*:\s*(?!none)\w", text):  # as in ".step.active": it is shown at times
                    for name in re.findall(r"[.#][\w-]+", selector.strip().rpartition(" ")[2]):
                        rules[name] = HIDING_STYLE.sub("", rules.get(name, ""))
    return rules


def _is_hidden(element: Element, style: str) -> bool:
    classes = element.get("class", "")
    is_marked = element.get("hidden") is not None or not _HIDING_CLASSES.isdisjoint(classes.split())
    has_no_size = _NO_SIZE.search(style) and not len(element)  # layouts set it on a wrapper, and undo it inside
    return bool(is_marked or has_no_size or HIDING_STYLE.search(style)) and not _SHOWN_ON_SOME_SCREENS.search(classes)


def _opens(element: Element, targets: set[str], is_question: Callable[[Element], bool]) -> bool:
    """Whether a click shows a hidden element, as with a tab or an accordion's answer."""
    if element.get("id") in targets or element.get("role") == "tabpanel" or element.get("x-show"):
        return True
    if _PANEL_NAME.search(f"{element.get('class', '')} {element.get('hidden', '')}"):
        return True
    before = element.getprevious()
    if before is None or (before.tail or "").strip():
        return False
    return any(map(is_question, before.iter())) or "".join(before.itertext()).strip(" \n\t+").endswith("?")
