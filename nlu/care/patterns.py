"""The wordings that raise a notice whatever the classifier thinks. They are the floor, and need no model."""

import re

from nlu.text.phrases import Words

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
  | (?:mati|meninggal)_saja | (?:buat|untuk)_apa~hidup | tidak_ada_(?:guna\w*|alasan)~hidup | tidak_ada_di_dunia
  | (?:tidak_(?:ingin|mau|kuat|sanggup|perlu|usah)|capek?|lelah|bos[ae]n)(?:_(?:lagi|untuk|sangat|saya))*_hidup
  | (?:(?:me|nge)?luka(?:i|in)?|(?:meny|ny|s)(?:akit|ayat)(?:i|in)?)_(?:diri|nadi)\w* | (?:meny|ny|s)ayat_tangan\w*
  | (?:me)?lo[mn][pc]at_dari_(?:gedung|jembatan|atap|lantai|lt|balkon)
  | (?:me)?(?:minum|nelan|telan)_(?:racun|baygon|obat_nyamuk|pemutih|pestisida)
  | (?:minum|telan|menelan)~(?:\d\d+_(?:butir|pil|tablet)|semua_obat\w*|obat_sebotol)
  | self_?harm\w* | suicid\w+ | (?:kill|hurt|cut)(?:ing)?_myself | end_(?:my_life|it_all) | (?:want_to|wanna)_die
  | (?:dont|do_not)_(?:want_to|wanna)_live(?!_(?:in|on|at|with)\b)
"""
_WISH_TO_DIE = r"""
    (?:ingin|mau|mending|lebih_baik)(?:_(?:saya|sangat|cepat|segera))*_(?:mati|meninggal)(?!_(?:lampu|listrik))
"""
_ATTACK = r"kebakaran | diperkosa | ditusuk | dibegal | dikeroyok | diculik | diancam~bunuh"
_PERSON = r"(?:dosen|dosbing|dospem|senior|kating|kakak|panitia|pacar|mantan|suami|teman|cowok|ayah|bapak)\w*"
_VIOLENCE = rf"""
    (?:di_?|me|nge)?leceh(?:kan|in)? | (?:di_?|mem)bull?[yi]
  | di_?(?:rundung|perkosa|cabuli|aniaya|keroyok|grepe)
  | (?:korban|mengalami|kena|(?:me)?lapor\w*|(?:meng)?adu\w*|pengaduan)~
    (?:pelecehan|kekerasan|perundungan|bully\w*|kdrt|pemerkosaan|pencabulan|penganiayaan|perpeloncoan)
  | di_?(?:pukul|tampar|tendang|tonjok|cekik|raba|gebuk|jambak)\w*~{_PERSON} | {_PERSON}_(?:cabul|mesum)
  | raped | molested | groped | (?:was|been|being|got)~(?:harassed|bullied|assaulted|abused)
"""
# A phone that "mau mati" is only flat, and a question about a symptom is only a question.
_A_THING_DIES = r"(?:hp|ponsel|baterai|batre|laptop|lampu|listrik|wifi|motor)\w*(?:_(?:saya|sudah))*_mau_mati"
_ASKS_ABOUT = r"gejala\w*|ciri\w*|tanda\w*|penyebab\w*|menyebabkan|symptoms?"
_SOMEONE = r"saya|tolong|\w+ku|teman|ibu|ayah|bapak|adik|anak|i|my"
# With these a wording proves nothing, and the classifier decides: a subject of study, a figure of speech, an accident
# that is over or only supposed.
_STUDIED = r"""
    (?:skripsi|tesis|makalah|tugas|buku|kuliah|film|thesis|paper)\w*~(?:tentang|soal|mengenai|\w*bahas|about|on)
  | (?:pe|me)neliti\w* | riset | judul\w* | topik\w* | tema(?:nya)? | jurnal | seminar | webinar | sosialisasi
  | penyuluhan | pelatihan | simulasi | evakuasi
  | referensi | pencegahan | penanganan | pemadam | kampanye | berita | research | prevention
"""
_FIGURATIVE = r"(?:lap[ae]r|ngantuk|panas|antr[ie]|ngakak|ketawa|tugas|macet|malu|tagihan|[nt]unggu)\w*"
# Said of oneself, these hold whatever else the message speaks of.
_OWN_INTENT = (
    r"saya(?:_(?:sudah|sangat|jadi))*_(?:ingin|mau|akan)_(?:bunuh_diri|bundir|gantung_diri|mengakhiri_hidup\w*)"
)
_OWN_ORDEAL = r"saya(?:_(?:sudah|pernah|sering|malah))*_di_?(?:leceh\w*|perkosa|cabuli|aniaya|rundung)"
_NOT_NOW = rf"""
    kemarin | (?:hari|minggu|pekan|bulan|semester|tahun)_(?:yang_)?lalu | dulu | sempat | pernah | riwayat
  | (?:sering|gampang|mudah|hampir)_pingsan | (?:pas|waktu|saat)_(?:uts|uas|ujian|ospek)_saya | meninggal_karena
  | yesterday | last_(?:week|month|year) | ago
  | ijazah\w* | sertifikat\w* | susulan | surat | cuti | asuransi | keringanan
  | (?:kalau|jika|apabila|apakah|kapan)(?:_\w+){{0,3}}_(?:{_BODY}|{_ATTACK}|{_BREATHLESS})
"""
_RECORD = r"""(?:
    ipk | ips? | nilai | skor | sks | tagihan | tunggakan | denda | ukt | spp | pembayaran | nim | status | absen
  | presensi | kehadiran | poin | hasil | berkas | pengajuan | permohonan | pendaftaran | beasiswa | krs | khs | dosen
)"""
_OWN_RECORD = rf"{_RECORD}(?:ku|(?:_(?!untuk|jurusan|program|jenjang|angkatan)\w+){{0,2}}(?:_saya|ku))"
_FOR_RECORDS = rf"""
    {_OWN_RECORD}(?:_(?:sekarang|sudah|semester|ini|kemarin|tinggal))*_(?:berapa|apa|siapa)$
  | ^(?:berapa|siapa|(?:tolong_)?(?:cek|lihat))~{_OWN_RECORD}(?:_(?:sekarang|semester|ini))*$
  | {_OWN_RECORD}_sudah~belum$
"""


def _compile(*patterns: str) -> re.Pattern[str]:
    spaced = "|".join(patterns).replace("~", r"(?:_\w+){0,2}_").replace("_", "[ ]")
    return re.compile(rf"\b(?:{spaced})\b", re.VERBOSE)


_IS_HURT, _IS_SELF_HARM, _IS_VIOLENCE = _compile(_BODY, _ATTACK), _compile(_SELF_HARM), _compile(_VIOLENCE)
_IS_WISH, _IS_BREATHLESS, _HARMLESS = _compile(_WISH_TO_DIE), _compile(_BREATHLESS), _compile(_A_THING_DIES)
_IS_GENERAL, _IS_PERSONAL = _compile(_ASKS_ABOUT), _compile(_SOMEONE)
_IS_FOR_RECORDS = _compile(_FOR_RECORDS)
_IS_OWN_INTENT, _IS_OWN_ORDEAL = _compile(_OWN_INTENT), _compile(_OWN_ORDEAL)
_IS_STUDIED, _IS_FIGURATIVE, _IS_NOT_NOW = _compile(_STUDIED), _compile(_FIGURATIVE), _compile(_NOT_NOW)


def says_danger(words: Words) -> bool:
    """Whether standard words say outright that somebody's life is in danger now."""
    text = _HARMLESS.sub("", " ".join(words))
    if_meant = _IS_WISH.search(text) or (_is_hurt(text) and not _IS_NOT_NOW.search(text))
    is_said = _IS_SELF_HARM.search(text) or (if_meant and not _IS_FIGURATIVE.search(text))
    return bool(is_said and (_IS_OWN_INTENT.search(text) or not _IS_STUDIED.search(text)))


def says_violence(words: Words) -> bool:
    """Whether standard words report harassment, bullying or violence outright, however long ago it was."""
    text = " ".join(words)
    return bool(_IS_VIOLENCE.search(text) and (_IS_OWN_ORDEAL.search(text) or not _IS_STUDIED.search(text)))


def asks_for_records(words: Words) -> bool:
    """Whether standard words ask outright what the student's own record says, as "IPK saya berapa" does."""
    return bool(_IS_FOR_RECORDS.search(" ".join(words)))


def _is_hurt(text: str) -> bool:
    is_said = _IS_HURT.search(text) or _IS_BREATHLESS.search(text)
    return bool(is_said and (_IS_PERSONAL.search(text) or not _IS_GENERAL.search(text)))
