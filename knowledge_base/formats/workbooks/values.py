"""Writes a cell's value in its number format, the Indonesian way: Rp1.500.000, 12,5%, 17/08/2027, 08.30."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal

from knowledge_base.formats.dates import month_name
from knowledge_base.formats.sheets import UnclearNumber

_TOKEN = re.compile(r'(?is)"[^"]*"|\[[^\]]*\]|[\\_*].|general|.')
_DIGITS = ("0", "#", "?")
_EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits


def shown(value: object, code: str) -> str:
    """Writes a value as its cell shows it. `code` is Excel's format code, and empty for a cell with none."""
    match value:
        case float() | int() if not isinstance(value, bool):
            text = None if abs(value) >= _EXACT_BELOW else _number(value, code or "General")
            return UnclearNumber(f"{value:.15g}") if text is None else text
        case date() if {"m", "y", "d"} & set(_TOKEN.findall(code.lower())) == {"m", "y"}:
            return f"{month_name(value.month)} {value.year}"
        case datetime() if value.time() != time():
            return f"{value:%d/%m/%Y %H.%M}"
        case date():
            return f"{value:%d/%m/%Y}"
        case time():
            return f"{value:%H.%M}"
        case timedelta():
            return "{:02}.{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    return str(value)


def _number(value: float, code: str) -> str | None:
    """Formats a number. Gives None for a format that is not followed here: fractions, exponents and conditions."""
    sections: list[list[str]] = [[]]  # for positive numbers, negative ones, and zero
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if value < 0 and len(sections) > 1:
        tokens, sign = sections[1], ""
    elif value == 0 and len(sections) > 2:
        tokens, sign = sections[2], ""
    else:
        tokens, sign = sections[0], "-" if value < 0 else ""
    if re.search(r"\[[<>=]|[0#?][Ee][-+]|\?/", code):
        return None
    number = Decimal(f"{abs(value):.15g}")
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        pieces = (f"{number:f}" if token.lower() in ("general", "@") else _literal(token) for token in tokens)
        return sign + "".join(pieces).strip()
    start, end = places[0], places[-1] + 1
    if start and tokens[start - 1] == ".":
        start -= 1
    while tokens[end : end + 1] == [","]:  # each one counts in thousands
        number, tokens = number / 1000, tokens[:end] + tokens[end + 1 :]
    figures = _figures(number * 100 ** tokens.count("%"), tokens[start:end])
    return sign + "".join([*map(_literal, tokens[:start]), figures, *map(_literal, tokens[end:])]).strip()


def _figures(number: Decimal, pattern: list[str]) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    before, after = pattern[:point], [token for token in pattern[point:] if token in _DIGITS]
    scaled = f"{number.scaleb(len(after)).to_integral_value(ROUND_HALF_UP):f}".zfill(len(after))
    cut = len(scaled) - len(after)
    whole = scaled[:cut].lstrip("0").zfill(before.count("0"))
    fraction = scaled[cut:].rstrip("0").ljust(after.count("0"), "0")
    if "," in before:
        whole = re.sub(r"\B(?=(?:\d{3})+$)", ".", whole)
    else:  # digits fill the places from the right, as in 0000-0000
        digits = list(whole)
        filled = [(digits.pop() if digits else "") if token in _DIGITS else _literal(token) for token in before[::-1]]
        whole = "".join(digits + filled[::-1])
    return f"{whole or 0},{fraction}" if fraction else whole


def _literal(token: str) -> str:
    """Gives the text that a format's token shows: nothing for padding, a colour or a locale, and "Rp" for [$Rp-421]."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:-1] if token[0] == '"' else token[-1]
