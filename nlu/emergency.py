"""Spots a message that signals danger to life. It errs towards alarm, since a needless notice costs little."""

import re

from nlu.text.analyser import standardise

_BREATH = r"(?:ber)?na[pf]as\w*"
_BREATHLESS = rf"(?:ses[ae]k(?:\ {_BREATH})?|(?:susah|sulit|kesulitan)(?:\ \w+)?\ {_BREATH}|{_BREATH}(?:\ \w+)?\ (?:ses[ae]k|berat))"
_SEVERE = r"(?:berat|parah|hebat|sangat|sekali|terus|makin|semakin|mendadak|tiba)"
_PERSON = r"(?:saya|ibu|ayah|bapak|mama|papa|adik|teman|anak|nenek|kakek|istri|suami|dia|tolong)(?:ku|nya)?"
_DANGER = re.compile(
    rf"""\b(?:
        {_BREATHLESS}(?:\ \w+)?\ {_SEVERE} | {_SEVERE}\ {_BREATHLESS} | {_PERSON}(?:\ \w+){{0,3}}\ {_BREATHLESS}
      | tidak\ (?:bisa\ |dapat\ |kuat\ )?{_BREATH} | (?:henti|berhenti|gagal)\ {_BREATH}
      | (?:nyeri|sakit)\ dada(?:\ \w+)?\ {_SEVERE} | dada\w*(?:\ \w+){{0,2}}\ (?:nyeri|sakit)\ {_SEVERE}
      | serangan\ jantung | bibir\w*(?:\ \w+)?\ (?:mem|ke)?biru\w* | pingsan | kejang | tidak\ sadar(?:kan\ diri)
      | over\ ?dos[ie]s? | keracunan | (?:muntah|batuk)\ darah | pe[nr]darahan
      | (?:mem)?bunuh\ diri | bundir | gantung\ diri | (?:meng)?akhiri?\ (?:hidup\w*|semuanya) | minum\ racun
      | (?:ingin|mau|mending|lebih\ baik)(?:\ saya)?\ mati | mati\ saja
      | (?:tidak\ (?:ingin|mau|kuat|sanggup)|capek|cape|lelah|bosan|bosen)(?:\ lagi)?(?:\ untuk)?\ hidup
      | tidak\ ada\ (?:guna\w*|alasan)(?:\ \w+){{0,2}}\ hidup
      | (?:melukai|lukai|menyakiti|sakiti?|menyayat|sayat)\ (?:diri|tangan|nadi)\w* | (?:lompat|loncat)\ dari\ (?:gedung|jembatan|atap|lantai)
      | self\ ?harm\w* | suicid\w+ | (?:kill|hurt|cut)(?:ing)?\ myself | end\ my\ life | (?:want\ to|wanna)\ die
      | (?:cant|cannot|can\ not)\ breathe? | not\ breathing | chest\ pain | unconscious
    )\b""",
    re.VERBOSE,
)


def is_emergency(message: str) -> bool:
    return _DANGER.search(" ".join(standardise(message))) is not None
