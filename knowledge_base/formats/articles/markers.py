"""The numbers, letters and bullets that start a list's items."""

import re

BULLETS = "•●○◦▪■□◆❖➢➤►▶✓✔·\uf0a7\uf0a8\uf0b7\uf0d8\uf076\uf0fc\uf02d"  # the last are Word's, from symbol fonts
MARKER = re.compile(
    rf"(?:\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]+|[IVX]+)[.)]|(?:\d\d?|[a-zA-Z])(?:\.\d\d?)+\.?|[-\u2013*{BULLETS}])(?= |$)"
)


def marker_kind(text: str) -> str:
    """The first marker of the series that the text's own belongs to: "(1)" for "(4) Cuti…". Empty if it has none."""
    if not (found := MARKER.match(text)):
        return ""
    kind = re.sub(r"\d+", "1", found[0]).replace("1.1.", "1.1")
    return "I." if re.fullmatch(r"[IVX]+\.", kind) else re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", kind))


def with_plain_marker(text: str) -> str:
    """With "•" for any bullet, and one space after the marker: "(1) Cuti" for "(1).Cuti"."""
    text = re.sub(rf"^(?:[{BULLETS}] ?|[-\u2013*] |o (?=[A-Z]))", "• ", text)
    text = re.sub(r"^\( ?(\d\d?) ?\)", r"(\1)", text)
    return re.sub(r"^(?:(\(\d\d?\))\.? ?(?=[^\W\d])|(\d\d?[.)]|[a-z][.)])(?=[A-Z][a-z]{2}))", r"\1\2 ", text)
