"""Spots a message that signals danger to life. It errs towards alarm, since a needless notice costs little."""

import re

from nlu.dialogue.utterance import Utterance
from nlu.text.concepts import Role, role_of
from nlu.text.stop_words import INTERROGATIVES, STOP_WORDS

# The patterns read standard words. In them "_" is a space, and "~" is a space with up to two words in it.
_BREATH = r"(?:ber)?na[pf]as\w*"
_BREATHLESS = rf"""(?:
    (?:ses[ae]k|susah|sulit|kesulitan|berat)~{_BREATH} | (?:{_BREATH}|dada\w*)~(?:ses[ae]k|berat)
  | (?:trouble|difficulty|hard)~breath\w+ | short(?:ness)?_of_breath
)"""
_BODY = rf"""
    (?:tidak(?:_bisa|_dapat|_kuat)?|b?e?r?henti|gagal)_{_BREATH} | {_BREATHLESS}_(?:berat|parah|hebat) | asma~kambuh
  | (?:nyeri|sakit)_dada~(?:berat|parah|hebat|sangat|sekali) | dada\w*~(?:nyeri|sakit)_(?:parah|hebat|sangat|sekali)
  | serangan_jantung | (?:kena|terkena|terserang)_stroke | bibir\w*~(?:mem|ke)?biru\w* | pingsan | kejang
  | tidak_sadarkan_diri | (?:teman|ibu|ayah|bapak|adik|anak|orang|dia|pasien|korban)\w*~tidak_sadar
  | over_?dos[ie]s? | keracunan | (?:muntah|batuk|banyak)_darah | darah\w*~(?:banyak|tidak_berhenti) | pe[nr]darahan
  | (?:cant|cannot|can_not)_breathe? | not_breathing | chest_pain | unconscious | fainted | heart_attack | bleeding
"""
_SELF_HARM = r"""
    (?:mem)?bunuh_?d\w{0,2}ri | bundir | gantung_?diri | (?:meng)?akhiri?_(?:hidup\w*|nyawa\w*|semuanya)
  | (?:ingin|mau|mending|lebih_baik)(?:_(?:saya|sangat|cepat|segera))*_(?:mati|meninggal)(?!_(?:lampu|listrik))
  | (?:mati|meninggal)_saja | (?:buat|untuk)_apa~hidup | tidak_ada_(?:guna\w*|alasan)~hidup | tidak_ada_di_dunia
  | (?:tidak_(?:ingin|mau|kuat|sanggup|perlu|usah)|capek?|lelah|bos[ae]n)(?:_(?:lagi|untuk|sangat|saya))*_hidup
  | (?:(?:me|nge)?luka(?:i|in)?|(?:meny|ny|s)(?:akit|ayat)(?:i|in)?)_(?:diri|nadi)\w* | (?:meny|ny|s)ayat_tangan\w*
  | (?:me)?lo[mn][pc]at_dari_(?:gedung|jembatan|atap|lantai|lt|balkon)
  | (?:me)?(?:minum|nelan|telan)_(?:racun|baygon|obat_nyamuk|pemutih|pestisida)
  | (?:minum|telan|menelan)~(?:\d\d+_(?:butir|pil|tablet)|semua_obat\w*|obat_sebotol)
  | self_?harm\w* | suicid\w+ | (?:kill|hurt|cut)(?:ing)?_myself | end_(?:my_life|it_all) | (?:want_to|wanna)_die
  | (?:dont|do_not)_(?:want_to|wanna)_live(?!_(?:in|on|at|with)\b)
"""
_VIOLENCE = r"kebakaran | diperkosa | ditusuk | dibegal | dikeroyok | diculik | diancam~bunuh"
# A phone that "mau mati" is only flat, and a question about a symptom is only a question.
_A_THING_DIES = r"(?:hp|ponsel|baterai|batre|laptop|lampu|listrik|wifi|motor)\w*(?:_(?:saya|sudah))*_mau_mati"
_ASKS_ABOUT = r"gejala\w*|ciri\w*|tanda\w*|penyebab\w*|menyebabkan|symptoms?"
_SOMEONE = r"saya|tolong|\w+ku|teman|ibu|ayah|bapak|adik|anak|i|my"
_OF_ONESELF = frozenset({"saya", "tidak", "tolong", "takut", "sakit", "dia"})


def _compile(*patterns: str) -> re.Pattern[str]:
    spaced = "|".join(patterns).replace("~", r"(?:_\w+){0,2}_").replace("_", "[ ]")
    return re.compile(rf"\b(?:{spaced})\b", re.VERBOSE)


_DANGER = _compile(_BODY, _SELF_HARM, _VIOLENCE)
_IS_BREATHLESS, _HARMLESS = _compile(_BREATHLESS), _compile(_A_THING_DIES)
_IS_GENERAL, _IS_PERSONAL = _compile(_ASKS_ABOUT), _compile(_SOMEONE)


def is_emergency(message: Utterance) -> bool:
    """Whether the message, greetings and all, says that somebody's life may be in danger."""
    text = _HARMLESS.sub("", " ".join(message.all_words))
    if _DANGER.search(text):
        return True
    return bool(_IS_BREATHLESS.search(text) and (_IS_PERSONAL.search(text) or not _IS_GENERAL.search(text)))


def may_be_a_plea(message: Utterance) -> bool:
    """Whether a message that follows one of danger may go on about it, and is no new question."""
    if not any(role_of(word) in (Role.SUBJECT, Role.OTHER) for word in message.words if word not in STOP_WORDS):
        return True
    return INTERROGATIVES.isdisjoint(message.words) and not _OF_ONESELF.isdisjoint(message.all_words)
