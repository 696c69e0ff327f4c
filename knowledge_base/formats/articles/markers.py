"""Recognises and writes the numbers, letters and bullets that start a list's items."""

import re

BULLETS = "•●○◦▪■□◆❖➢➤►▶✓✔·\uf0a7\uf0a8\uf0b7\uf0d8\uf076\uf0fc\uf02d"  # the last are Word's, from symbol fonts
MARKER = re.compile(
    rf"(?:\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]+|[IVX]+)[.)]|(?:\d\d?|[a-zA-Z])(?:\.\d\d?)+\.?|[-\u2013*{BULLETS}])(?= |$)"
)
_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_WORDS = "nol satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas".split()
_LARGEST_IN_LETTERS = 4000


def marker_kind(text: str) -> str:
    """Names the series of a text's marker by its first member: "(1)" for "(4) Cuti…". Empty if it has no marker."""
    if not (found := MARKER.match(text)):
        return ""
    kind = re.sub(r"\d+", "1", found[0]).replace("1.1.", "1.1")
    return "I." if re.fullmatch(r"[IVX]+\.", kind) else re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", kind))


def with_plain_marker(text: str) -> str:
    """Writes any bullet as "•", and puts one space after a marker: "(1) Cuti" for "(1).Cuti"."""
    text = re.sub(rf"^(?:[{BULLETS}] ?|[-\u2013*] |o (?=[A-Z]))", "• ", text)
    text = re.sub(r"^\( ?(\d\d?) ?\)", r"(\1)", text)
    return re.sub(r"^(?:(\(\d\d?\))\.? ?(?=[^\W\d])|(\d\d?[.)]|[a-z][.)])(?=[A-Z][a-z]{2}))", r"\1\2 ", text)


def format_count(count: int, form: str) -> str:
    """Writes a count in one of the forms that Word names, such as "lowerLetter"."""
    if form in ("upperRoman", "lowerRoman", "upperLetter", "lowerLetter") and 0 < count < _LARGEST_IN_LETTERS:
        text = _roman(count) if form.endswith("Roman") else chr(65 + (count - 1) % 26) * ((count + 25) // 26)
        return text if form.startswith("upper") else text.lower()
    if form == "ordinalText" and 0 < count < 20:
        return f"Ke{_WORDS[count]}" if count < len(_WORDS) else f"Ke{_WORDS[count - 10]} Belas"
    return {"none": "", "bullet": "", "decimalZero": f"{count:02}"}.get(form, str(count))


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text
