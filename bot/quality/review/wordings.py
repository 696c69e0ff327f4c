"""From what a student wrote to what may enter the base."""

import re
from functools import lru_cache

from knowledge_base.chats.masking import MARKS, mask
from nlu.text.courtesy import split_courtesy

MAX_WORDING = 300  # characters

_MARK = "|".join(map(re.escape, MARKS))
_LABEL = r"no|nomor|nim|npm|nrp|nisn?|nik|nip|ktp|kk|hp|wa|whatsapp|telp|telepon|e-?mail"
# A mark goes with the words that only introduce it, as in "dengan NIM saya [nomor]".
_MASKED = re.compile(
    rf"(?i)(?:\b(?:dengan|dgn|ke|di) )?(?:\b(?:(?:{_LABEL})(?:nya|ku)?\b[ .:]{{0,3}}){{1,3}}"
    rf"(?:(?:saya|sy|aku|adalah)\b[ :]{{0,3}}){{0,2}})?(?:{_MARK})[,.;]?"
)


@lru_cache(maxsize=20_000)
def bare_wording(message: str) -> str:
    """The question alone: no greeting, self-introduction or thanks, and no trace of anything masked."""
    unmarked = _MASKED.sub(" , ", " ".join(mask(message).split()))
    question = split_courtesy(unmarked)[0]
    return re.sub(r" +(?=[?!.])", "", " ".join(question.replace(" , ", " ").split())).strip(" ,;:")
