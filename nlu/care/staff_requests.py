"""Spots a message that asks for a person, such as "mau bicara dengan petugas"."""

import re

from nlu.dialogue.utterance import Utterance
from nlu.text.analyser import standardise
from nlu.text.courtesy import split_courtesy

# The patterns read standard words.
_STAFF = r"(?:petugas|staf+|cs|operator|manusia|customer\ service|human)(?:nya)?"
_ASK = r"(?:tanya|bertanya|tanyakan|butuh|perlu|bantuan|dibantu|dijawab)"
_TALK = r"""(?:
    (?:ber)?bicara|(?:ng)?omong|(?:ng|meng)?obrol|chat|talk|speak|panggil(?:kan|in)?
  | (?:di|meng)?hubung(?:kan|i|in)?|(?:di)?sambung(?:kan|in)?
)"""
_WITH = r"(?:saya|aku|langsung|dengan|sama|ke|kepada|oleh|to|a|an|the)"
_ASKING_FOR_STAFF = re.compile(
    rf"""(?:(?:saya|aku|mau|ingin|pengen|bisa|bisakah|boleh|tolong|mohon|minta|coba|langsung|tidak|saja)\ )*
    (?: (?P<verb>{_ASK}\ )*(?:{_WITH}\ )*{_STAFF}
      | (?P<talk>{_TALK}|{_ASK}(?=\ langsung))\ (?:{_WITH}\ )*(?:{_STAFF}|(?:admin|orang)(?:nya)?|min)
    )
    (?:\ (?:langsung|asli|saja|aja|dong|ya|deh|kak|min|bisa|boleh|tidak|sekarang|please))*""",
    re.VERBOSE,
)
_AFTER_REQUEST = re.compile(r"(?i)[,.:;?!\n]+|\s(?=(?:soal|tentang|mengenai)\s)")
_LONGEST_REQUEST = 100  # characters
_NAMES_A_PERSON = re.compile(rf"{_STAFF}|admin|orang|min", re.VERBOSE)


def question_for_staff(message: Utterance) -> str | None:
    """Gives the question that follows a request for a person, which may be empty. With no such request, gives None."""
    if not any(map(_NAMES_A_PERSON.match, message.all_words)):
        return None
    for text in dict.fromkeys([message.text, split_courtesy(message.text)[0]]):
        request, *rest = _AFTER_REQUEST.split(text, maxsplit=1)
        if len(request) < _LONGEST_REQUEST and (found := _ASKING_FOR_STAFF.fullmatch(" ".join(standardise(request)))):
            question = "".join(rest).strip() if split_courtesy("".join(rest))[0] else ""
            # "Petugas, kapan libur?" and "Terima kasih, petugas" only address a person.
            if found["verb"] or found["talk"] or not (question or "terima" in message.all_words):
                return question
    return None
