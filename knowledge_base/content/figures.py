"""Finds figures in text, however they are written: 3500000, Rp3.500.000,- and 3,5 juta are the same."""

import re
from decimal import Decimal

_UNITS = {"ribu": 1000, "rb": 1000, "k": 1000, "juta": 1_000_000, "jt": 1_000_000}
# For lower-case text, with re.VERBOSE.
FIGURE = rf"""
    (?:rp\.?\s*)?
    (?: (?P<amount>[1-9]\d{{0,14}}(?:[.,]\d{{1,3}})?) \s* (?P<unit>{"|".join(_UNITS)})\b
      | (?P<figure>[1-9]\d{{0,2}}(?:[.,]\d{{3}})+|\d+) (?:,-|,00)? )
"""


def digits_of(found: re.Match[str]) -> str | None:
    """Gives the plain digits of a match of `FIGURE`, or None if another part of the pattern matched."""
    if found["unit"]:
        return str(int(Decimal(found["amount"].replace(",", ".")) * _UNITS[found["unit"]]))
    return re.sub(r"\D", "", found["figure"]) if found["figure"] else None


def spellings(digits: str) -> str:
    """Makes a pattern that finds 3500000 as 3.500.000, 3,500,000 and 3,5 juta, but not inside 13.500.000.

    Digits may also be grouped as in a phone number. The first digit leads the pattern, which makes the scan ten times
    as fast as a leading look-behind does.
    """
    forms = ["".join(f"[.,\\- ]?{digit}" for digit in digits[1:]) + r"(?!\d)"]
    for unit, size in _UNITS.items():
        if int(digits) >= size and digits[0] != "0":
            amount = f"{(Decimal(digits) / size).normalize():f}"
            forms.append(amount[1:].replace(".", "[.,]") + (r"0*" if "." in amount else "") + rf"\s*{unit}\b")
    return rf"{digits[0]}(?<!\d.)(?<!\d[.,].)(?:{'|'.join(forms)})"
