"""Greetings, apologies, self-introductions and thanks, which wrap a question and say nothing about it."""

import re
from bisect import bisect_left
from enum import StrEnum

from nlu.text.analyser import standardise


class Courtesy(StrEnum):
    THANKS = "thanks"
    FAREWELL = "farewell"
    GREETING = "greeting"
    AGREEMENT = "agreement"


# The patterns read standard words, each followed by a space. A comma stands for any pause.
_ADDRESS = r"(?:min|admin|bot|pak|bapak|bu|ibu|ustadz?|loket|semua(?:nya)?|teman|guys|sir|there)"
_SALAM = r"(?:wr ?wb|wr|wb|w[ao]r+[ao]h?ma\w+|wa?bar[ao]kat\w+|alaikum)"
_GREETING = rf"""(?:
    (?:a?s+al+a?m\w*|samlekom|mikum|askum|ass|wa ?alaikum\w*(?:\ salam)?|salam(?:\ kenal|\ sejahtera)?)(?:\ (?:,\ )?{_SALAM})*
  | hal+o+w?|hel+o+|hai+|hay|hi+|hei|hey|p+|ping|permisi|misi(?=\ (?:,|{_ADDRESS}))|punten|shalom|om\ swastiastu|apa\ kabar
  | (?:selamat|slmt|met)\ (?:pagi|siang|sore|malam)|(?:pagi|siang|sore|malam)(?=\ (?:,|{_ADDRESS}|izin|mau|saya|$))
  | good\ (?:morning|afternoon|evening|day)|excuse\ me
)"""
_APOLOGY = r"""(?:
    (?:sebelumnya\ )?(?:mohon\ |minta\ )?(?:maaf|maap|sorry|sori)(?:\ sebelumnya)?
    (?:\ (?:kalau\ |jika\ )?(?:meng)?ganggu(?:\ waktu\w*)?)?(?:\ sebelumnya)?
)"""
_MAY_I_ASK = r"""(?:
    (?:saya\ )?(?:(?:mohon\ |minta\ )?izin\ |mau\ |ingin\ |boleh\ |bisa\ |numpang\ |hendak\ )+(?:untuk\ )?
    (?:tanya|bertanya|menanyakan|tanyakan)(?:\ sedikit|\ dikit|\ lagi|\ sesuatu|\ tidak)?(?:\ (?:tentang|mengenai|terkait|soal|perihal))?
  | mohon\ izin(?=\ ,)|i\ (?:want|would\ like)\ to\ ask(?:\ about)?|(?:can|may)\ i\ ask
)"""
_STUDENT_NUMBER = r"(?:(?:dengan\ )?(?:nim|npm|nrp)(?:\ saya)?\ (?:,\ )?\w*\d[\d.]{4,}\w*)"
_AFTER_INTRODUCTION = rf"(?=\ (?:,|{_STUDENT_NUMBER}|{_MAY_I_ASK}))"
_INTRODUCTION = rf"""(?:
    perkenalkan|{_STUDENT_NUMBER}
  | (?:nama\ saya|(?<=perkenalkan\ )saya|(?<=perkenalkan\ ,\ )saya)(?:\ [a-z]+){{1,4}}?(?=\ (?:,|dari|nim|npm|mahasiswa|mau|ingin|izin))
  | (?:saya\ )?(?:calon\ )?mahasiswa(?:\ baru)?(?:\ angkatan\ \d+)?{_AFTER_INTRODUCTION}
)"""
_THANKS = r"""(?:
    (?:sebelumnya\ )?(?:terima\ kasih|thank\ you|thankyou|matur\ (?:terima\ kasih|nuwun|suwun)|hatur\ terima\ kasih|suwun|syukron|jazakallah)
    (?:\ (?:banyak|sangat|sekali|sebelumnya|so\ much|a\ lot|atas|dan|informasi\w*|bantuan\w*|jawaban\w*|perhatian\w*|waktu\w*|sudah|membantu|dibantu))*
  | sangat\ membantu
)"""
_PLEASE = r"(?:(?:mohon|tolong)\ (?:di)?(?:bantu|informasi|pencerahan|arahan|petunjuk|penjelasan|jawab)(?:an)?(?:nya)?)"
_FAREWELL = rf"(?:bye|goodbye|dadah|sampai\ (?:jumpa|ketemu|nanti)(?:\ lagi)?|selamat\ tinggal|was+alam\w*(?:\ (?:,\ )?{_SALAM})*)"
_AGREEMENT = r"(?:ok|oke+|okay|okey|baik(?:lah)?|sip|siap|mantap|iya|oh|noted|paham)"

_OPENING = rf"{_GREETING}|{_APOLOGY}|{_MAY_I_ASK}|{_INTRODUCTION}|{_THANKS}|(?:ok|oke+|okay|oh)|min|,"
_LEAD = re.compile(rf"(?:(?:{_OPENING})\ (?:{_ADDRESS}\ )*|{_ADDRESS}\ (?=,|{_MAY_I_ASK}|{_APOLOGY}))*+", re.VERBOSE)
_CLOSING = re.compile(rf"(?<![^\ ])(?:(?:{_THANKS}|{_PLEASE}|{_FAREWELL}|,)\ (?:{_ADDRESS}\ )*|min\ )++", re.VERBOSE)
_ONLY_COURTESY = re.compile(rf"(?:(?:{_OPENING}|{_PLEASE}|{_FAREWELL}|{_AGREEMENT}|{_ADDRESS})\ )*+", re.VERBOSE)
_KINDS = {
    kind: re.compile(rf"(?<![^\ ]){pattern}\ ", re.VERBOSE)
    for kind, pattern in zip(Courtesy, (_THANKS, _FAREWELL, _GREETING, _AGREEMENT), strict=True)
}
_PIECE = re.compile(r"(?:[^\s,.!?;:]|(?<=\d)[.,:](?=\d))+|[,.!?;:\n]+")


def split_courtesy(message: str) -> tuple[str, Courtesy | None]:
    """The bare question as typed; or, for a message that is courtesy alone, no question and its kind."""
    reading = ""
    starts, pieces = [], []
    for piece in _PIECE.finditer(message):
        words = (",",) if piece[0][0] in ",.!?;:\n" else standardise(piece[0])
        if words:
            starts.append(len(reading))
            pieces.append(piece)
            reading += " ".join(words) + " "
    if _ONLY_COURTESY.fullmatch(reading):
        kinds = (kind for kind, pattern in _KINDS.items() if pattern.search(reading))
        return "", next(kinds, Courtesy.GREETING if any(map(str.isalnum, message)) else None)
    lead = _LEAD.match(reading)
    first = bisect_left(starts, lead.end() if lead else 0)
    closing = next((found for found in _CLOSING.finditer(reading) if found.end() == len(reading)), None)
    last = bisect_left(starts, closing.start()) if closing else len(pieces)
    if first >= last:
        return message.strip(), None
    question_mark = "?" if "?" in message[pieces[last - 1].end() :] else ""
    return message[pieces[first].start() : pieces[last - 1].end()] + question_mark, None
