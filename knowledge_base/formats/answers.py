"""Turns the HTML or Markdown that other tools keep in answers into Loket's markup.

Most answers are plain text, in which `*123*4#`, `<NIM>` and `nama_file_saya` mean themselves. So only what is
unmistakably markup is converted, which rules out a full Markdown parser.
"""

import html
import re
from html.parser import HTMLParser
from itertools import groupby

from knowledge_base.cleaning import one_line, tidy

_LINES = {"div", "tr", "dt", "dd", "ol", "ul", "dl", "table", "summary", "details", "center"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_PARAGRAPHS = {"p", "blockquote", "pre", "hr", "section", "article", *_HEADINGS}
_EMPTY = {"br", "hr", "img"}
_BOLD = {"b", "strong", *_HEADINGS}
_UNSEEN = {"script", "style", "head", "s", "del", "strike"}  # a struck-out fee must not come back as plain text
STRUCK_STYLE = re.compile(r"(?i)text-decoration[^;]*line-through")  # as WordPress and Google Docs strike text out
HIDING_STYLE = re.compile(
    r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|text-indent)\s*:\s*-\d{4}"
    r"|color\s*:\s*transparent)"
)
_OTHERS = "a br li img td th i u em span font code small big sub sup mark ins html body tbody thead tfoot iframe o:p"
_TAGS = _LINES | _PARAGRAPHS | _BOLD | _UNSEEN | set(_OTHERS.split())
_NEED_NO_END = _EMPTY | {"p", "li", "td", "th", "tr", "dt", "dd"}
_ATTRIBUTE = r"""\s++[\w:-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>"']++))?+"""
_BRACKET = re.compile(rf"<(?:/?(?P<name>[a-zA-Z][\w:-]*+)(?P<attributes>(?:{_ATTRIBUTE})*+)\s*+/?>)?")
_END_TAG = re.compile(r"</([\w:-]+)\s*>")
_REMARK = re.compile(r"(?is)<!--(?:(?!<!--).)*?-->|<!\[(?:if [^<>]*|endif)\]>|<!doctype[^<>]*>|<\?xml[^<>]*>")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")  # the parser would turn "?a=1&reg=2" into "?a=1®=2"
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|[lr][sd]quo|#\d{2,6}|#x[\da-fA-F]{2,5});")
_WEB = ("http://", "https://", "mailto:")

_OPENS, _CLOSES = r"(?<![^\s(])", r"(?![^\s.,;:!?)])"
_ADDRESS = r"(?:https?://|mailto:)[^\s<>]{1,2000}"
_MARKDOWN = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^```\w*$\n?", ""),
        (r"^\|(?: ?:?-{3,}:? ?\|)+$\n?", ""),
        (r"^\| ?(.*\S) ?\|$", r"\1"),
        (r"~~[^~\n]+~~ ?", ""),
        (r"^( *)\* +(?=\S)", r"\1• "),
        (rf"<({_ADDRESS})>", r"\1"),
        (rf'\]\(({_ADDRESS}) "[^"\n]*"\)', r"](\1)"),
        (r"!\[\]\((https?://[^\s()]+)\)", r"\1"),
        (r"(?<!\w)!(\[[^\[\]\n]+\]\(https?://)", r"\1"),
        (r"\[\*\*([^\[\]*\n]+)\*\*\]\(", r"[\1]("),
        (r"\[([^\[\]\n]+)\]\((www\.[^\s()]+)\)", r"[\1](https://\2)"),
        (rf"{_OPENS}\*\*\*(?!\s)([^*\n]+)(?<!\s)\*\*\*{_CLOSES}", r"**\1**"),
        (rf"{_OPENS}__(?!\s)([^_*\n]+)(?<!\s)__{_CLOSES}", r"**\1**"),
        (rf"{_OPENS}\*(?=[^\W\d])([^*\n]+)(?<!\s)\*{_CLOSES}", r"\1"),
        (rf"{_OPENS}_(?=[^\W_])([^_\n]+)(?<!\s)_{_CLOSES}", r"\1"),
        (rf"{_OPENS}`([^`\n]+)`{_CLOSES}", r"\1"),
        (r"^#{1,6} +(?:\*\*)?([^\s*][^*\n]*)(?<!\s)(?:\*\*)?$", r"**\1**"),
        (r"(?<=\w)\\([_.])", r"\1"),
    )
]
_MAYBE_MARKDOWN = re.compile(r"[`|~*<\[_#\\]")
_REFERENCE = re.compile(rf"^\[([^\[\]\n]+)\]: +({_ADDRESS})$\n?", re.MULTILINE)


def clean_answer(answer: str) -> str:
    """Converts an answer to Loket's markup, whether it came as that, as HTML, as Markdown or as plain text."""
    text = tidy(answer)
    if "<" in text and (source := _as_html(text)):
        reader = _HtmlReader()
        reader.feed(source)
        reader.close()
        text = reader.markup()
    elif "&" in text:
        text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    if _MAYBE_MARKDOWN.search(text):
        text = _inline_references(text)
        for pattern, replacement in _MARKDOWN:
            text = pattern.sub(replacement, text)
    return tidy(text)


def link(label: str, address: str) -> str:
    """Writes a link in the markup, which has no way to escape a bracket."""
    label = one_line(label.replace("**", "").replace("[", "(").replace("]", ")"))
    address = f"https://{address}" if address.startswith("www.") else address
    if not address.startswith(_WEB):
        number = address.removeprefix("tel:")
        return f"{label} ({number})" if number != address and not re.search(r"\d{3}", label) else label
    safe = re.sub(r"[\s()*]", lambda found: f"%{ord(found[0]):02X}", address)
    return safe if label in ("", address) else f"[{label}]({safe})"


def _as_html(text: str) -> str | None:
    """Escapes every "<" that opens no real tag, as in "<B wajib" or "<NIM>". Gives None if no tag is real."""
    ended = {name.lower() for name in _END_TAG.findall(text)}
    real = set()

    def escaped(found: re.Match[str]) -> str:
        name, attributes = (found["name"] or "").lower(), found["attributes"]
        if attributes:
            is_real = "=" in attributes and (name in ended or name not in _UNSEEN)
        else:
            is_a_blank = not ended and found.string.startswith(f" {found[0]} ", found.start() - 1)
            is_real = name in ended or name in _EMPTY or (name in _NEED_NO_END and not is_a_blank)
        if is_real:
            real.add(name)
        return found[0] if is_real else f"&lt;{found[0][1:]}"

    source = _BRACKET.sub(escaped, _BARE_AMPERSAND.sub("&amp;", _REMARK.sub("", text)))
    return source if real & _TAGS else None


def _inline_references(text: str) -> str:
    addresses = {name.casefold(): address for name, address in _REFERENCE.findall(text)}
    inlined = re.sub(
        r"\[([^\[\]\n]+)\]\[([^\[\]\n]*)\]",
        lambda found: link(found[1], to) if (to := addresses.get((found[2] or found[1]).casefold())) else found[0],
        text,
    )
    return text if inlined == text else _REFERENCE.sub("", inlined)


class _HtmlReader(HTMLParser):
    """Writes HTML as markup. Line breaks count, except beside a block, as people mix typed lines with a few tags."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[list[tuple[str, bool]]] = [[]]  # runs of text, each bold or not
        self.counters: list[int | None] = []  # one for each open list; None for bullets
        self.address: str | None = None
        self.label: list[str] = []
        self.bold = self.unseen = 0
        self.struck: list[str] = []  # the tag that a style strikes out or hides, and each like it open inside
        self.at_start = True  # of a block or an item, where white space is only the source's layout

    def markup(self) -> str:
        self._end_link()
        return re.sub(r"\n{3,}", "\n\n", "\n".join(map(_line, self.lines)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in attrs}
        self._count(tag, 1)
        is_unseen = any(style.search(values.get("style", "")) for style in (STRUCK_STYLE, HIDING_STYLE))
        if tag in self.struck or (is_unseen and not self.struck and tag not in _EMPTY):
            self.struck.append(tag)
            self.unseen += 1
        if tag in ("ol", "ul"):
            start = values.get("start", "")
            self.counters.append((int(start[:6]) if start.isdecimal() else 1) if tag == "ol" else None)
        if tag == "li":
            self._start_item()
        elif tag == "a":
            self._end_link()
            self.address = values.get("href", "")
        elif tag in ("img", "iframe"):
            alt = values.get("alt", "")
            self.handle_data(alt if self.address else f" {link(alt, values.get('src', ''))} ")
        elif tag in ("td", "th") and not self.at_start:
            self._write(" | ")
        elif tag == "br":
            self.lines.append([])
            self.at_start = True
        self._break(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._end_link()
        elif tag in ("ol", "ul") and self.counters:
            self.counters.pop()
        self._count(tag, -1)
        if tag in self.struck:
            self.struck.pop()
            self.unseen = max(0, self.unseen - 1)
        self._break("div" if tag == "li" else tag)

    def handle_data(self, data: str) -> None:
        if self.unseen:
            return
        if self.address is not None:
            self.label.append(data)
        elif text := data.lstrip() if self.at_start else data:
            first, *others = text.split("\n")
            self._write(first)
            for line in others:
                self.lines.append([])
                self._write(line)

    def _write(self, text: str) -> None:
        if text.strip() or self.lines[-1]:
            self.lines[-1].append((text, self.bold > 0))
        self.at_start = False

    def _count(self, tag: str, step: int) -> None:
        self.bold = max(0, self.bold + step * (tag in _BOLD))
        self.unseen = max(0, self.unseen + step * (tag in _UNSEEN))

    def _break(self, tag: str) -> None:
        if tag in _LINES | _PARAGRAPHS and not (self.at_start and self.lines[-1]):
            while self.lines and not self.lines[-1]:
                if self.at_start and not self.counters:
                    break
                self.lines.pop()
            if not self.lines or self.lines[-1]:
                self.lines.append([])
            if tag in _PARAGRAPHS and not self.counters:
                self.lines.append([])
            self.at_start = True

    def _start_item(self) -> None:
        self.at_start = self.at_start and not self.lines[-1]
        self._break("div")
        number = self.counters[-1] if self.counters else None
        if number is not None:
            self.counters[-1] = number + 1
        bullet = "• " if len(self.counters) < 2 else "◦ "
        self.lines[-1].append((bullet if number is None else f"{number}. ", False))

    def _end_link(self) -> None:
        if self.address is not None:
            label, address, self.label, self.address = "".join(self.label), self.address, [], None
            if not self.unseen:
                self._write(" " * label[:1].isspace() + link(label, address) + " " * label[-1:].isspace())


def _line(runs: list[tuple[str, bool]]) -> str:
    """Writes one line as markup, whose bold has no space just inside its stars and never crosses a line."""
    pieces = []
    for bold, group in groupby(runs, key=lambda run: run[1]):
        text = "".join(piece for piece, _ in group)
        core = text.strip()
        pieces.append(text.replace(core, f"**{core}**", 1) if bold and core and "*" not in core else text)
    return one_line("".join(pieces))
