"""Separates a question from the greetings, apologies and thanks around it.

Names and student numbers are not known here. `knowledge_base.chats.masking.without_personal` cuts them out first.
"""

import re
from bisect import bisect_left
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, islice

from nlu.text.analyser import standardise
from nlu.text.chat_spellings import meant_as_typed
from nlu.text.phrases import Words
from nlu.text.qualifiers import PROGRAMME, named_values
from nlu.text.tokens import tokenise


class Courtesy(StrEnum):
    """The kind of a message that holds no question."""

    THANKS = "thanks"
    FAREWELL = "farewell"
    GREETING = "greeting"
    AGREEMENT = "agreement"


# The patterns read standard words. In them "_" is the space after a word, and a comma is any pause.
_ADDRESS = r"(?:min|admin|bot|pak|bapak|bu|ibu|ustadz?|loket|semua(?:nya)?|teman|guys|sir|there)"
_BLESSING = r"(?:_(?:,_)?(?:wrwb|wr|wb|w[ao]r+[ao]h?ma\w+|wa?bar[ao]kat\w+|alaikum))*"
_TIME_OF_DAY = r"(?:pagi|siang|sore|malam)"
_GREETING = rf"""(?:
    (?:as+al+a?m\w*|samlekom|mikum|askum|ass|wa_?alaikum\w*(?:_salam)?|salam(?:_kenal|_sejahtera)?){_BLESSING}
  | hal+o+w?|hel+o+|hai+|hay|hi+|hei|hey|p+|ping|permisi|misi(?=_(?:,|{_ADDRESS}))|punten|shalom|om_swastiastu
  | (?:selamat|met)_{_TIME_OF_DAY}|{_TIME_OF_DAY}(?=_(?:,|{_ADDRESS}_|izin|mau|saya|$))|apa_kabar
  | good_(?:morning|afternoon|evening|day)|excuse_me
)"""
_APOLOGY = r"""(?:
    (?:sebelumnya_)?(?:mohon_|minta_)?(?:maaf|sorry|sori)(?:_sebelumnya)?
    (?:_(?:kalau_|jika_)?(?:sudah_)?(?:(?:meng)?ganggu(?:_waktu\w*)?|(?:me)?repot\w*))?(?:_sebelumnya)?
)"""
_MAY_I_ASK = r"""(?:
    (?:saya_)?(?:(?:mohon_|minta_)?izin_|mau_|ingin_|boleh_|bisa_|m?e?numpang_|hendak_){1,3}(?:untuk_)?
    (?:tanya|bertanya|menanyakan|tanyakan)(?:_sedikit|_lagi|_sesuatu|_tidak)?
    (?:_(?:tentang|mengenai|terkait|soal|perihal))?
  | mohon_izin(?=_,)|i_(?:want|would_like)_to_ask(?:_about)?|(?:can|may)_i_ask
)"""
# "¶" stands for a study programme. A degree is kept, since fees turn on it.
_ENROLMENT = r"""(?:
    (?:calon_|orang_tua_|wali_)?mahasiswa(?:_baru|_aktif)?|(?:dari_)?(?:(?:program_studi|jurusan|fakultas)_)?¶(?:_¶)*
  | (?:angkatan|semester|tingkat)_(?:\d+|akhir)
)"""
_INTRODUCTION = rf"""(?:
    perkenalkan|(?:saya_)?{_ENROLMENT}(?:_{_ENROLMENT}){{0,3}}(?=_(?:,_)?{_MAY_I_ASK})
  | (?:saya_)?(?:calon_)?mahasiswa(?:_baru)?(?=_,)
)"""
_THANKS = r"""(?:
    (?:atas_\w+(?:_dan_\w+)?_(?:,_)?)?(?:saya_)?(?:(?:meng)?ucapkan_)?(?:sebelumnya_|banyak_|[mh]atur_)?
    (?:terima_kasih|thanks|thank_?you|nuwun|suwun|syukron|jazak\w+)
    (?:_(?:banyak|sangat|sekali|sebelumnya|so_much|a_lot|atas|dan|sudah|membantu|dibantu|khair\w*
      | (?:informasi|bantuan|jawaban|penjelasan|perhatian|waktu)\w*))*
  | sangat_membantu|alhamdulillah|sehat_selalu
)"""
_PLEASE = r"""(?:
    (?:mohon|tolong)_(?:di)?(?:bantu|informasi|pencerahan|arahan|petunjuk|penjelasan|jawab)(?:an)?(?:nya)?
)"""
_FAREWELL = rf"(?:bye|goodbye|dadah|sampai_(?:jumpa|ketemu|nanti)(?:_lagi)?|selamat_tinggal|was+alam\w*{_BLESSING})"
_AGREEMENT = r"""(?:
    ok|oke+|okay|okey|baik(?:lah)?|sip|siap|mantap|iya|o+h+|ya_?udah|noted|paham|begitu|sudah|betul|benar
  | jelas|itu_saja|tidak_ada_lagi
)"""
_OPENING = rf"{_GREETING}|{_APOLOGY}|{_MAY_I_ASK}|{_INTRODUCTION}|{_THANKS}|ok|oke+|okay|oh|min|,"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("_", "[ ]"), re.VERBOSE)


_LEAD = _compile(rf"(?:(?:{_OPENING})_(?:{_ADDRESS}_)*|{_ADDRESS}_(?=,|{_MAY_I_ASK}|{_APOLOGY}))*+")
_CLOSING = _compile(rf"(?<!\S)(?:(?:{_THANKS}|{_PLEASE}|{_FAREWELL}|,)_(?:{_ADDRESS}_)*|min_)++")
_ONLY_COURTESY = _compile(rf"(?:(?:{_OPENING}|{_PLEASE}|{_FAREWELL}|{_AGREEMENT}|{_ADDRESS})_)*+")
_KINDS = {
    kind: _compile(rf"(?<!\S){pattern}_")
    for kind, pattern in zip(Courtesy, (_THANKS, _FAREWELL, _GREETING, _AGREEMENT), strict=True)
}
_SIGNS_OF_AN_INTRODUCTION = frozenset({"saya", "perkenalkan", "dari", "mahasiswa"})
_PIECE = re.compile(r"(?:[^\s,.!?;:]|(?<=\d)[.,:](?=\d))+|[,.!?;:\n]+")


def split_courtesy(message: str) -> tuple[str, Courtesy | None]:
    """Returns the question as typed and None, or "" and its kind for a message that is only courtesy."""
    reading, starts, pieces = _standardise_pieces(message)
    if _ONLY_COURTESY.fullmatch(reading):
        kinds = (kind for kind, pattern in _KINDS.items() if pattern.search(reading))
        unworded = Courtesy.GREETING if reading.strip(", ") or "ya" not in tokenise(message) else Courtesy.AGREEMENT
        return "", next(kinds, unworded if any(map(str.isalnum, message)) else None)
    lead = _LEAD.match(reading)
    first = bisect_left(starts, lead.end() if lead else 0)
    closing = next((found for found in _CLOSING.finditer(reading) if found.end() == len(reading)), None)
    last = bisect_left(starts, closing.start()) if closing else len(pieces)
    if first >= last:
        return message.strip(), None
    question_mark = "?" if "?" in message[pieces[last - 1].end() :] else ""
    return message[pieces[first].start() : pieces[last - 1].end()] + question_mark, None


def _standardise_pieces(message: str) -> tuple[str, list[int], list[re.Match[str]]]:
    """Returns the standardised text for the patterns, where each piece starts in it, and the message's pieces."""
    as_typed = meant_as_typed(message)
    pieces = {
        piece: words
        for piece in _PIECE.finditer(message)
        if (words := (piece[0].lower(),) if piece.start() in as_typed else _words_of(piece[0]))
    }
    marked = iter(_with_programmes_marked(tuple(word for words in pieces.values() for word in words)))
    texts = [" ".join(islice(marked, len(words))) + " " for words in pieces.values()]
    return "".join(texts), list(accumulate(map(len, texts), initial=0))[:-1], list(pieces)


@lru_cache(maxsize=8192)  # a base's phrasings use the same words over and over
def _words_of(piece: str) -> Words:
    return (",",) if piece[0] in ",.!?;:\n" else standardise(piece)


def _with_programmes_marked(words: Words) -> list[str]:
    marked = list(words)
    if _SIGNS_OF_AN_INTRODUCTION.isdisjoint(words):
        return marked
    for start, end, facet, _ in named_values(words):
        if facet == PROGRAMME:
            marked[start:end] = "¶" * (end - start)
    return marked
