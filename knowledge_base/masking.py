"""Hides what identifies a student in a message. Years, dates and fees stay, since questions turn on them."""

import re

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"(?<![\w.,])(?:\+?62[ -]?|\(?0)[2-9]\d{0,2}\)?(?:[ .-]?\d){6,10}(?!\d)")
_LABELLED = re.compile(r"(?i)\b((?:nim|npm|nrp|nisn?|nik|ktp)\b\D{0,12}?)\b([a-z]{0,3}\d[\d./-]{3,}[a-z\d]*\d)")
_GROUPED_NIK = re.compile(r"\b\d{4}([ .-])\d{4}\1\d{4}\1\d{4}\b")
# Eight digits or more in a row, or a code such as A11.2020.12345, unless "Rp" or "rupiah" marks it as money.
_NUMBER = re.compile(r"(?i)(rp\.? ?\d[\d.]*|\b\d+ ?rupiah)|\b(?:[a-z\d]*\d{8}[a-z\d]*|[a-z]\d[a-z\d.]{5,}\d)\b")
_ROUND_SUM = re.compile(r"[1-9]\d{2,3}00000|[1-9]\d{3}0000")


def mask(text: str) -> str:
    text = _EMAIL.sub("[email]", text)
    text = _GROUPED_NIK.sub("[nomor]", text)
    text = _LABELLED.sub(r"\1[nomor]", text)
    text = _PHONE.sub("[telepon]", text)
    return _NUMBER.sub(lambda found: found[0] if found[1] or _ROUND_SUM.fullmatch(found[0]) else "[nomor]", text)
