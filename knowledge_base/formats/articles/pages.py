"""Reads a web page as an article: its headings, lists, tables and accordions, without its menus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree, html

from knowledge_base.cleaning import one_line, tidy
from knowledge_base.formats.articles.headings import may_head
from knowledge_base.formats.articles.links import address_after
from knowledge_base.formats.articles.markers import format_count
from knowledge_base.formats.articles.tables import Table
from knowledge_base.formats.articles.visibility import Element, unseen_parts
from knowledge_base.formats.dates import as_date
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Article

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = set(
    "address article blockquote dd details div dl fieldset figure form main ol p pre section table ul".split()
)
_LINES = {"br", "li", "tr", "td", "th", "figcaption", "caption", "header", "footer"}
_UNSEEN = set("script style noscript template svg iframe select textarea nav dialog del s strike head".split())
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "complementary"}
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|main|top|primary|mobile|page|dropdown|entry|post)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|topbar|sidebar|footer|breadcrumbs?|pagination|cookies?|share|comments|social)"
    r"(?:[-_](?:area|bar|banner|buttons|container|links|menu|notice|wrap|wrapper|left|right))?|sr-only|skip-link"
)
_QUESTION_NAME = re.compile(r"(?:accordion|faq|toggle|tab|panel|spoiler)[-_]+(?:button|header|title|question|heading)")
_QUESTION_LEVEL = 6  # below every real heading, so that each question ends the last one
_INDENT, _MARKED = "\x01", "\x02"  # placeholders while spaces are tidied; no stored text has these
_LIST_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_LIST_FORMS |= dict(zip("lower-alpha upper-alpha lower-roman upper-roman".split(), _LIST_FORMS.values(), strict=True))
_MOST_COLUMNS = 60  # a cell spans none past these


@dataclass(frozen=True)
class Page:
    """A page's article, and what a crawler needs to know of the page."""

    article: Article
    links: tuple[str, ...]  # as written
    base: str
    meta: tuple[tuple[str, str], ...]  # each meta tag's name, in lower case, and content
    asks_password: bool


def read_page(file: File) -> Page:
    """Decodes an HTML file, and reads it as a page."""
    return parse_page(file.text(), file)


def parse_page(source: str, file: File) -> Page:
    """Reads HTML as a page. `file` gives the article its id, and is named in any refusal."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(source.encode(), parser) if source.strip() else None
    if any(fault.type_name == "ERR_RESOURCE_LIMIT" for fault in parser.error_log):
        raise file.place.refusal(Kind.TOO_DEEP)
    if root is None:
        raise file.place.refusal(Kind.NO_TEXT)
    tags = tuple(
        ((tag.get("name") or tag.get("property") or "").lower(), tidy(tag.get("content", "")))
        for tag in root.iter("meta")
    )
    meta = dict(tags)
    links = tuple(map(str, root.xpath("//a[not(contains(@rel, 'nofollow'))]/@href")))
    base, canonical = (str(root.xpath(f"string({path}/@href)")) for path in ("//base", "//link[@rel='canonical']"))
    tab_title = _words(root.find("head/title"))
    content = _content(root)
    if not file.name.startswith("http"):  # a crawled page is cited with its address, where its links can be followed
        for link in content.xpath(".//a[not(ancestor::*[self::h1 or self::h2 or self::h3])]"):
            link.tail = address_after(_words(link), link.get("href", "")) + (link.tail or "")
    written = meta.get("article:published_time") or meta.get("date") or content.xpath("string(.//time/@datetime)")
    headlines = [_words(heading) for heading in content.iter("h1")]
    article = Article(
        id=file.name,
        title=headlines[0] if len(headlines) == 1 and headlines[0] else meta.get("og:title") or tab_title,
        text=_text(content),
        source=canonical if canonical.startswith(("http://", "https://")) else file.name,
        category=meta.get("article:section") or meta.get("category") or None,
        published=as_date(written),
        summary=meta.get("description") or meta.get("og:description") or "",
    )
    return Page(article, links, base, tags, any(one.get("type") == "password" for one in content.iter("input")))


def _content(root: Element) -> Element:
    """Finds a page's main element, and removes what is hidden or belongs to the site around it."""
    mains = root.xpath("//main | //*[@role='main']")
    content = mains[0] if len(mains) == 1 and _words(mains[0]) else root
    # Themes put names such as "sidebar" on the wrapper of the whole page, so whatever holds the headline stays.
    protected = {parent for one in content.xpath(".//h1 | .//article") for parent in one.iterancestors()}
    # Some pages are hidden whole until they have loaded.
    whole = {root.find("body"), *(root.xpath("(//h1)[1]/ancestor::*"))}
    unseen = set(unseen_parts(root, _is_question)) - whole
    for element in list(content.iterdescendants()):
        if (
            element.tag in _UNSEEN
            or element in unseen
            or _is_site_furniture(element, holds_headline=element in protected)
        ):
            element.drop_tree()
    return content


def _is_site_furniture(element: Element, *, holds_headline: bool) -> bool:
    """Whether an element belongs to the site and not the article, like a menu, footer or cookie notice."""
    if element.tag in ("header", "footer", "aside"):
        inside = next(element.iterancestors("article", "main", "section", "details"), None) is not None
        return not (inside or _is_question(element))
    if holds_headline or element.tag == "body":
        return False
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    if element.get("role") in _FURNITURE_ROLES or any(map(_FURNITURE_NAME.fullmatch, names)):
        return True
    if element.tag == "button":
        return not _is_question(element) and not _words(element).endswith("?")
    if element.tag == "ul" and len(element) > 2:  # a menu with no name: nothing but short links
        labels = [_words(link) for link in element.iter("a")]
        only_links = "".join(labels).replace(" ", "") == _words(element).replace(" ", "")
        return only_links and all(len(label.split()) < 4 for label in labels)
    return False


def _is_question(element: Element) -> bool:
    """Whether an element is the line that opens a panel of an accordion."""
    toggles = "collapse" in (element.get("data-toggle"), element.get("data-bs-toggle"))
    expands = element.tag == "button" and element.get("aria-expanded") is not None
    named = _QUESTION_NAME.search(element.get("class", ""))
    return bool(element.tag == "summary" or toggles or expands or named) and "navbar" not in element.get("class", "")


def _text(content: Element) -> str:
    lines = map(one_line, "".join(_pieces(content)).split("\n"))
    text = re.sub(rf"(?m)^({_INDENT}*(?:•|\w+\.)){_MARKED}\s*(?:(#+) )?", _item, "\n".join(lines))
    return tidy(re.sub(r"\n{3,}", "\n\n", text).replace(_INDENT, "  "))


def _item(found: re.Match[str]) -> str:
    """Puts an item's marker on the line of its first words, unless they are a heading."""
    return f"{found[2]} " if found[2] else f"{found[1]} "


def _pieces(content: Element) -> Iterator[str]:
    """Yields an element's text in reading order, with line breaks, heading marks and list markers."""
    walk = etree.iterwalk(content, events=("start", "end"))
    counters: dict[Element, int] = {}
    level = 1  # of the last real heading
    for event, element in walk:
        tag = element.tag
        if event == "end":
            yield "\n\n" if tag in _BLOCKS else "\n" if tag == "dt" else ""
            yield "" if element is content else (element.tail or "").replace("\n", " ")
        elif (tag in _HEADINGS or _is_question(element)) and len(words := _words(element)) < 300:
            walk.skip_subtree()
            level = _HEADINGS.get(tag, level)
            yield f"\n\n{'#' * _HEADINGS.get(tag, _QUESTION_LEVEL)} {words}\n\n" if words else ""
        elif tag == "p" and _is_bold_heading(element):
            walk.skip_subtree()
            yield f"\n\n{'#' * min(level + 1, _QUESTION_LEVEL)} {_words(element)}"
        elif tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):  # else it is there for layout
            walk.skip_subtree()
            yield "\n".join(["\n", _words(element.find("caption")), *_table(element)])
        else:
            yield "\n\n" if tag in _BLOCKS else "\n" if tag in _LINES or tag == "dt" else ""
            if tag == "li":
                yield _marker(element, counters)
            yield (element.text or "") if tag == "pre" else (element.text or "").replace("\n", " ")


def _is_bold_heading(paragraph: Element) -> bool:
    """Whether a paragraph is a heading that its editor made by setting it in bold."""
    if not len(paragraph) or paragraph.xpath(
        "parent::li or .//br or .//text()[normalize-space()][not(ancestor::b or ancestor::strong)]"
    ):
        return False
    return may_head(_words(paragraph))


def _marker(item: Element, counters: dict[Element, int]) -> str:
    parent, indent = item.getparent(), _INDENT * len(list(item.iterancestors("li")))
    if parent.tag != "ol":
        return f"{indent}•{_MARKED}"
    counters[parent] = _number(item.get("value"), counters.get(parent, _number(parent.get("start"), 1) - 1) + 1)
    style = re.search(r"(?:lower|upper)-(?:alpha|latin|roman)|$", parent.get("style", ""))
    form = _LIST_FORMS.get(parent.get("type") or (style[0].replace("latin", "alpha") if style else ""), "decimal")
    return f"{indent}{format_count(counters[parent], form)}.{_MARKED}"


def _table(table: Element) -> list[str]:
    rows: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}  # column -> a cell from above, and the last row that it spans
    headers = 0
    for number, row in enumerate(table.iter("tr")):
        cells = {column: text for column, (text, last) in hanging.items() if last >= number}
        own, column = row.xpath("th | td"), 0
        for cell in own:
            text = _words(cell)
            for _ in range(_number(cell.get("colspan"), 1)):
                while column in cells:
                    column += 1
                cells[column] = text
                if column >= _MOST_COLUMNS:
                    break
                hanging[column] = (text, number + _number(cell.get("rowspan"), 1) - 1)
        rows.append([cells.get(column, "") for column in range(max(cells, default=-1) + 1)])
        if headers == number and (row.getparent().tag == "thead" or all(cell.tag == "th" for cell in own)):
            headers += 1
    return Table.of(rows, marked=headers).lines()


def _number(text: str | None, default: int) -> int:
    return int(text[:6]) or default if text and text.isdecimal() else default


def _words(element: Element | None) -> str:
    """Gives an element's text on one line, with a space where a block or a line ends."""
    if element is None:
        return ""
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        gap = " " if inner.tag in _BLOCKS or inner.tag in _LINES else ""
        pieces += [gap, (inner.text if event == "start" else inner is not element and inner.tail) or ""]
    return one_line(tidy("".join(pieces)))
