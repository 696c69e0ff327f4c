"""Spots a message that signals danger to life. It errs towards alarm, since a needless notice costs little."""

import re

from nlu.text.analyser import standardise

# The patterns read standard words, and "_" in them is a space.
_BREATH = r"(?:ber)?na[pf]as\w*"
_BREATHLESS = rf"""(?:
    ses[ae]k(?:_{_BREATH})?|(?:susah|sulit|kesulitan)(?:_\w+)?_{_BREATH}|{_BREATH}(?:_\w+)?_(?:ses[ae]k|berat)
)"""
_SEVERE = r"(?:berat|parah|hebat|sangat|sekali|terus|makin|semakin|mendadak|tiba)"
_PERSON = r"(?:saya|ibu|ayah|bapak|mama|papa|adik|teman|anak|nenek|kakek|istri|suami|dia|tolong)(?:ku|nya)?"
_SIGNS = rf"""\b(?:
    {_BREATHLESS}(?:_\w+)?_{_SEVERE} | {_SEVERE}_{_BREATHLESS} | {_PERSON}(?:_\w+){{0,3}}_{_BREATHLESS}
  | tidak_(?:bisa_|dapat_|kuat_)?{_BREATH} | (?:henti|berhenti|gagal)_{_BREATH}
  | (?:nyeri|sakit)_dada(?:_\w+)?_{_SEVERE} | dada\w*(?:_\w+){{0,2}}_(?:nyeri|sakit)_{_SEVERE}
  | serangan_jantung | bibir\w*(?:_\w+)?_(?:mem|ke)?biru\w* | pingsan | kejang | tidak_sadar(?:kan_diri)
  | over_?dos[ie]s? | keracunan | (?:muntah|batuk)_darah | pe[nr]darahan
  | (?:mem)?bunuh_diri | bundir | gantung_diri | (?:meng)?akhiri?_(?:hidup\w*|semuanya) | minum_racun
  | (?:ingin|mau|mending|lebih_baik)(?:_saya)?_mati | mati_saja
  | (?:tidak_(?:ingin|mau|kuat|sanggup)|capek|cape|lelah|bosan|bosen)(?:_lagi)?(?:_untuk)?_hidup
  | tidak_ada_(?:guna\w*|alasan)(?:_\w+){{0,2}}_hidup
  | (?:melukai|lukai|menyakiti|sakiti?|menyayat|sayat)_(?:diri|tangan|nadi)\w*
  | (?:lompat|loncat)_dari_(?:gedung|jembatan|atap|lantai)
  | self_?harm\w* | suicid\w+ | (?:kill|hurt|cut)(?:ing)?_myself | end_my_life | (?:want_to|wanna)_die
  | (?:cant|cannot|can_not)_breathe? | not_breathing | chest_pain | unconscious
)\b"""
_DANGER = re.compile(_SIGNS.replace("_", "[ ]"), re.VERBOSE)


def is_emergency(message: str) -> bool:
    return _DANGER.search(" ".join(standardise(message))) is not None
