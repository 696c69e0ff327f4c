"""Reads messages that are about the conversation itself: "yang kedua", "bukan itu", "kamu bisa jawab apa"."""

import re
from enum import StrEnum

from nlu.dialogue.utterance import Utterance
from nlu.text.qualifiers import as_digits
from nlu.text.tokens import tokenise


class Remark(StrEnum):
    """What a message says of the conversation, where that is all that it says."""

    REJECTION = "rejection"  # the last reply did not help
    NONE = "none"  # "tidak ada", which turns down choices, and after an answer may mean anything
    SLIP = "slip"  # the student takes back their own last message
    MORE = "more"  # it asks for more of the same
    TOPICS = "topics"  # it asks what can be asked


_PICKING = frozenset({"ke", "min", "no", "nomor", "pilih", "saja", "yang"})
_YES = frozenset({"benar", "betul", "bener", "itu", "iya", "iyah", "iyaa", "y", "ya", "yes", "yup"})

# These add nothing to a remark, and are left out before it is read.
_PADDING = frozenset("""
    admin aduh ah anda bapak bot botnya bu chatbot coba duh hadeh ibu ih kamu maaf masih min minta mohon oh pak please
    saja sangat saya sekali tadi tapi tolong waduh woy yang
""".split())  # fmt: skip
# A pattern must match all of a message. So "bukan itu, yang S2" is a correction, and "kalau salah isi?" and "di menu
# apa?" are questions. The patterns read standard words, and in them "_" is the space after a word.
_THAT = r"(?:(?:itu+|ini|begitu|begini)_)"
_REPLY = rf"(?:(?:jawaban|balasan|informasi|pilihan)(?:nya|mu)?_|semua(?:nya)?_|{_THAT})"
_MEANT = r"(?:(?:di)?(?:maksud|tanya|cari|butuh|minta)\w*_|(?:menanyakan|pertanyaan\w*|mau)_)"
_FITS = r"(?:(?:mem)?bantu|sesuai|sambung|tepat|pas|cocok|(?:men|ter)jawab|relevan|benar|berguna)_"
_EXPLAIN = r"(?:(?:di)?(?:per)?jelas(?:kan|in)_|(?:di)?perjelas_|(?:di)?rincikan_)"
_FULLER = r"(?:se)?(?:lengkap|detail|rinci)(?:nya)?_"
_ANSWERS = r"(?:di|mem|men)?(?:jawab|tanya|bantu|bahas|tahu)(?:kan|in)?_"
_WORDINGS = {
    Remark.REJECTION: rf"""(?:
        {_REPLY}*bukan_(?:{_REPLY}|{_MEANT}|(?:dua_)?(?:ke)?(?:dua|tiga)nya_)*
      | {_REPLY}*(?:salah|keliru|ng?aco|kaco|ngawur)_(?:jawab_|{_REPLY})*
      | (?:{_REPLY}|{_MEANT})*(?:tidak|kurang|belum)_(?:ada_)?{_FITS}(?:sama_|{_REPLY}|{_MEANT})*
      | tidak_(?:jelas_|{_MEANT}{_THAT})|{_REPLY}*beda_(?:sama_|dengan_)?{_MEANT}+|(?:ada_)?{_REPLY}+lain_
      | (?:thats_|that_is_)?(?:wrong_(?:answer_)?|nope_|useless_|not_(?:that_|it_|helpful_|what_i_\w+_))|none_of_these_
    )+""",
    Remark.NONE: r"tidak_ada_",
    Remark.SLIP: r"(?:salah|keliru)_(?:ketik|tulis|kirim|tanya)_|typo_|ralat_",
    Remark.MORE: rf"""
        (?:bisa_|boleh_)?(?:{_EXPLAIN}|{_REPLY}|penjelasan\w*_)*
        (?:{_EXPLAIN}(?:lagi_)?|lebih_(?:lanjut_|jelas_|{_FULLER})(?:lagi_)?|{_FULLER}|maksudnya_)
        (?:bagaimana_|apa_|tidak_)?
      | {_REPLY}*(?:kurang_(?:jelas|lengkap|detail)_|(?:tidak|kurang|belum)_(?:paham|ngerti|mengerti)_|bingung_)
      | (?:terus_|lalu_)?(?:ada_(?:apa_)?|apa_)lagi_|terus_|lanjut(?:kan)?_|hanya_itu_|(?:tell_me_)?more_(?:details_)?
    """,
    Remark.TOPICS: rf"""
        (?:(?:lihat|tampilkan|tunjukkan|buka|kembali|ke|daftar|list|pilihan|main)_)*(?:menu|topik|topics?|faq)_(?:utama_)?
      | (?:daftar|list|lihat)_(?:pertanyaan|kategori)_|(?:butuh_)?bantuan_|help_|kategori_|ada_(?:topik|menu)_apa_
      | (?:ini_|di_sini_)?(?:bisa_(?:{_ANSWERS})?|boleh_tanya_|tahu_)(?:soal_|tentang_|pertanyaan_)?apa_(?:di_sini_)?
      | apa_(?:bisa|boleh)_{_ANSWERS}(?:di_sini_)?|(?:fitur|fungsi)(?:mu)?_(?:ini_)?apa_|what_can_(?:you_do|i_ask)_
    """,
}
_PATTERNS = {remark: re.compile(wording.replace("_", "[ ]"), re.VERBOSE) for remark, wording in _WORDINGS.items()}
_LONGEST = 10  # words
# The analyser drops emoji and "eh", so these are read as typed.
_AS_TYPED = {
    Remark.REJECTION: re.compile(r"[^\w👎]*👎\W*"),
    Remark.SLIP: re.compile(r"(?i)e+h+\W+(?:salah|keliru)(?: (?:kak|min|deng|ding))?\W*"),
    Remark.MORE: re.compile(r"(?i)(?:itu|gitu) (?:saja|aja|doang)(?: kak| min)?\s*\?+"),
}


def remark_in(message: Utterance) -> Remark | None:
    """Reads a message as a remark, or gives None if it says anything more."""
    if typed := next((remark for remark, pattern in _AS_TYPED.items() if pattern.fullmatch(message.text)), None):
        return typed
    for words in (message.words, message.all_words) if message.question else ():
        said = [f"{word} " for word in words if word not in _PADDING]
        for remark, pattern in _PATTERNS.items() if len(said) <= _LONGEST else ():
            if pattern.fullmatch("".join(said)):
                return remark
    return None


def picked_number(message: Utterance, choices: int) -> int | None:
    """Reads which choice a message such as "2", "nomor 2" or "yang kedua" picks. "Iya" picks a lone one."""
    words = [word for word in message.words if word not in _PICKING]
    if choices == 1 and _YES.issuperset(words) and not _YES.isdisjoint(tokenise(message.text)):
        return 1
    number = as_digits(words[0]) if len(words) == 1 else ""
    return next((choice for choice in range(1, choices + 1) if number == str(choice)), None)
