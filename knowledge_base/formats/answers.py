"""Turns the HTML that other tools keep in answers into Loket's markup."""

import re
from html.parser import HTMLParser

_KNOWN_TAG = re.compile(r"(?i)</?(?:a|b|br|div|em|h[1-6]|i|li|ol|p|span|strong|u|ul)(?:\s[^<>]*)?/?>")
_BLOCKS = frozenset({"br", "div", "p", "ol", "ul", "tr", "h1", "h2", "h3", "h4", "h5", "h6"})


def clean_answer(answer: str) -> str:
    if not _KNOWN_TAG.search(answer):
        return answer
    reader = _Reader()
    reader.feed(answer)
    reader.close()
    lines = (line.strip() for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.counters: list[int | None] = []  # one for each open list; None for bullets
        self.link: tuple[int, str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("ol", "ul"):
            self.counters.append(0 if tag == "ol" else None)
        elif tag == "li":
            number = self.counters[-1] if self.counters else None
            if number is not None:
                self.counters[-1] = number + 1
            self.pieces.append("\n• " if number is None else f"\n{number + 1}. ")
        elif tag == "a":
            self.link = (len(self.pieces), (dict(attrs).get("href") or "").strip())
        elif tag in ("b", "strong"):
            self.pieces.append("**")
        elif tag in _BLOCKS:
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ol", "ul") and self.counters:
            self.counters.pop()
        if tag == "a" and self.link:
            (start, address), self.link = self.link, None
            label = "".join(self.pieces[start:]).strip()
            if address.startswith(("http://", "https://", "mailto:")):
                self.pieces[start:] = [address if label in ("", address) else f"[{label}]({address})"]
        elif tag in ("b", "strong"):
            self.pieces.append("**")
        elif tag in _BLOCKS and tag != "br":
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)
