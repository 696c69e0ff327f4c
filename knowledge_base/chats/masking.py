"""Hides what identifies a student in a message. Years, dates and fees stay, since questions turn on them."""

import re
import unicodedata
from collections.abc import Collection

EMAIL, PHONE, NUMBER = MARKS = ("[email]", "[telepon]", "[nomor]")

# Dates, terms, opening hours and sums are matched only so that no later pattern takes a bite out of them.
_KEPT = r"""
    (?<![\w.])(?:
        (?:rp|idr)\.?\ ?(?:\d{1,3}(?:[.,]\d{3})+|[1-9]\d{0,9})(?!\d)
      | (?:[1-9]\d{0,2}(?:[.,]\d{3})*[.,]000|[1-9]\d{0,9}(?=\ ?rupiah|,-|,00\b))(?![.]?\d)
      | (?:[1-9]\d{3}0000|[1-9]\d{2,3}00000)\b
      | (?:\d\d?[-/.](?:0?[1-9]|1[012])[-/.](?:19|20)?\d\d|20\d\d-[01]\d-[0-3]\d)(?![.]?\d)
      | [012]?\d[.:][0-5]\d(?:\ ?-\ ?[012]?\d[.:][0-5]\d)?(?![.-]?\d)
      | 20\d\d(?:[-/\ ]20\d\d)+(?![.]?\d)
    )
"""
_DIALLING = r"(?:(?:\(?\+?62\)?[\ -]?0?|\(?0)[2-9]\d{0,2}\)?|\+[1-9]\d{0,2})"
_LABEL = r"\b(?:nim|npm|nrp|nisn?|nik|nip|ktp|kk|stambuk|bp)(?:nya|ku|mu)?"
_FILLER = r"(?:[\s:=.,#()-]|\b(?:saya|sy|aku|nya|ku|adalah|yaitu|itu|ini|no|nomor|kak|min|lama|baru|anak)\b){0,12}"
_PATTERN = re.compile(
    rf"""
    (?P<email>(?<![\w.+-])[\w.+-]+(?:(?:@|\ @\ |\ ?[\[(]at[\])]\ ?)[\w-]+(?:\.[\w-]+)+|@(?:gmail|yahoo)\b))
  | (?P<label>{_LABEL}{_FILLER})(?!(?:19|20)\d\d(?:/20\d\d)?(?![./\ -]?\w*\d))
    (?P<labelled>[a-z]{{0,3}}\d(?:[a-z./-]{{0,4}}\d|\ \d(?=\d)){{4,}}[a-z]?)
  | (?P<card>(?<!\d)(?!20)(?:\d{{4}}(?:[\ .-]\d{{4}}){{3}}|\d{{6}}[\ .-]\d{{6}}[\ .-]\d{{4}})(?!\d))
  | {_KEPT}
  | (?P<phone>(?<!\d){_DIALLING}(?:[\ .-]{{0,3}}\d){{6,10}}(?!\d))
  | (?<![\w.,])[1-9]\d{{0,2}}(?:[.,]\d{{3}}){{1,2}}(?![.]?\d)
  | (?P<number>
        (?<![a-z\d])(?:[a-z]{{1,2}}(?=\d))?\d{{2}}/\d{{5,}}(?:/\w+)*
      | (?:\b[a-z](?:\d\d?[a-z])?)?(?<!\d)\d{{8,}}
      | \b[a-z]\d[a-z]?\d{{6,}}
      | (?<![\w.])[a-z]?\d(?=(?:[.-]?\d){{7}})\d*(?:[.-]\d+){{2,}}
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LABELLED_MARK = re.compile(
    rf"(?:(?:{_LABEL}|\b(?:no|nomor|hp|wa|email|telp))\b{_FILLER}){{0,2}}(?:{'|'.join(map(re.escape, MARKS))})",
    re.IGNORECASE,
)
_MARK_OF = {"email": EMAIL, "phone": PHONE, "labelled": NUMBER, "card": NUMBER, "number": NUMBER}


def mask(text: str, *, keep: Collection[str] = ()) -> str:
    def hidden(found: re.Match[str]) -> str:
        if found.lastgroup is None or found[0] in keep:
            return found[0]
        return (found["label"] or "") + _MARK_OF[found.lastgroup]

    return _PATTERN.sub(hidden, _plain(text))


def without_personal(text: str) -> str:
    """The text with what `mask` would hide cut out, along with a label such as "NIM saya" before it."""
    cut, count = _LABELLED_MARK.subn(" ", mask(text))
    return " ".join(cut.split()) if count else text


def contacts(text: str) -> set[str]:
    """The phone numbers and e-mail addresses in a text."""
    return {found[0] for found in _PATTERN.finditer(_plain(text)) if found.lastgroup in ("email", "phone")}


def _plain(text: str) -> str:
    """A number copied from a phone's contacts comes with invisible marks and look-alike hyphens."""
    text = re.sub("[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]", "", unicodedata.normalize("NFKC", text))
    return re.sub("[\u2010-\u2012]", "-", text)
