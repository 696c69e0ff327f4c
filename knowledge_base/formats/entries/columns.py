"""Recognises a Q&A table's columns, or a JSON item's keys, by the names that people and other tools give them."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from knowledge_base.cleaning import one_line
from knowledge_base.formats.sheets import header_key
from knowledge_base.records import Status


class Column(StrEnum):
    """What a column holds. Each value is the name that Loket itself writes."""

    ID = "id"
    CATEGORY = "kategori"
    QUESTION = "pertanyaan"
    ANSWER = "jawaban"
    TITLE = "judul"
    STATUS = "status"
    VALID_FROM = "berlaku_mulai"
    VALID_UNTIL = "berlaku_sampai"
    NEXT_ANSWER = "jawaban_berikutnya"
    NEXT_ANSWER_FROM = "jawaban_berikutnya_mulai"
    FOLLOW_UPS = "lanjutan"
    FORMAT = "format"
    STAMP = "versi_ekspor"
    TAG = "tag"
    NUMBER = "no"


LONGEST_NAME = 40
VERBATIM = "asli"  # as a row's format: its text is not converted or split

STATUS_NAMES = {Status.LIVE: "aktif", Status.DRAFT: "draf", Status.RETIRED: "nonaktif"}
STATUSES = {
    name: status
    for status, names in {
        # Offices also keep track in this column of how far each answer has come.
        Status.LIVE: """aktif live active tayang terbit published berlaku ya yes true 1 selesai sudah sudahselesai done
            ok oke final fix siap valid disetujui approved terjawab dijawab sudahdijawab answered completed""",
        Status.DRAFT: """draf draft konsep belum belumselesai belumdijawab belumterjawab proses diproses dalamproses
            sedangdiproses pending menunggu revisi perlurevisi review ditinjau inprogress onprogress todo""",
        Status.RETIRED: """nonaktif tidakaktif retired inactive arsip archived tidakberlaku tidak no false 0
            kedaluwarsa kadaluarsa expired batal ditolak""",
    }.items()
    for name in names.split()
}

_OTHER_NAMES = {
    Column.ID: "qid qnaid kode code identri entryid idpertanyaan questionid faqid idfaq kodepertanyaan",
    Column.CATEGORY: "category categories kategoripertanyaan jenis jenispertanyaan kelompok kelas class bidang",
    Column.QUESTION: """question questions q tanya pattern patterns pola polapertanyaan utterance utterances phrasing
        phrasings variasi variasipertanyaan contohpertanyaan pertanyaanlain pertanyaanalternatif alternatifpertanyaan
        daftarpertanyaan pertanyaanmahasiswa pertanyaanumum samplequestion samplequestions sampelpertanyaan example
        examples alternatequestions alternativequestion alternativequestions trainingphrase trainingphrases
        contohkalimat kalimatcontoh kalimattanya contohucapan""",
    Column.ANSWER: """answer answers a jawab response responses respon respons tanggapan balasan reply jawabanbot
        jawabanbaru jawabanterbaru jawabanrevisi revisijawaban koreksijawaban newanswer revisedanswer""",
    Column.TITLE: "title judulentri judulfaq judultombol labeltombol entrytitle buttontitle buttonlabel",
    Column.STATUS: "enabled",
    Column.VALID_FROM: "validfrom berlakudari berlakusejak mulaiberlaku tanggalmulai tglmulai mulai startdate",
    Column.VALID_UNTIL: """validuntil validto berlakuhingga berlakusd berlakusampaidengan tanggalberakhir tglberakhir
        tanggalselesai sampai hingga kedaluwarsa kadaluarsa expires expiry enddate""",
    Column.NEXT_ANSWER: "nextanswer",
    Column.NEXT_ANSWER_FROM: "nextanswerfrom",
    Column.FOLLOW_UPS: "followups followup",
    Column.FORMAT: "",
    Column.STAMP: "",
    Column.TAG: "tags intent intents intentname namaintent topik topic label tema",
    Column.NUMBER: "nomor nomer number nourut nomorurut urut",
}
_COLUMNS = {name: column for column, names in _OTHER_NAMES.items() for name in [header_key(column), *names.split()]}

# A name's main word comes first in Indonesian and last in English: "Jawaban Petugas", but not "Tanggal Jawaban".
_DESCRIBED = {
    column: re.compile(rf"(?:(?:isi|uraian|teks|daftar) )?(?:{first})(?: [a-z]+){{0,5}}|(?:[a-z]+ ){{1,2}}(?:{last})")
    for column, first, last in [
        (Column.QUESTION, "pertanyaan", "questions?"),
        (Column.ANSWER, "jawaban|tanggapan|balasan|respons?", "answers?|responses?|reply"),
        (Column.CATEGORY, "kategori", "category"),
    ]
}
_SOMETHING_ELSE = re.compile(
    r"\b(?:lama|salah|sebelumnya|terkait|lanjutan|old|wrong|previous|related|of)\b|\b(?:dari|oleh|untuk|pada)$"
    r"|pertanyaan.* jawaban|question.* answer"
    # Text that is not the office's word to students.
    r"|\b(?:internal|draft?|konsep|belum|sementara|usulan|rahasia|private)\b"
    r"|(?:jawaban|tanggapan|balasan|respons?) (?:dari )?(?:mahasiswa|responden|penanya)|(?:student|your) (?:answer|re)"
)
# These hold the questions only in a table with no other column for them, and part them with commas.
KEYWORDS = {"katakunci", "katakuncipertanyaan", "keyword", "keywords", "questionkeyword", "questionkeywords"}
_VARIANTS = re.compile("variasi|lain|alternat")


def columns_in(header: Sequence[str]) -> list[Column | None]:
    """Finds what each column holds.

    Those headed 1, 2, 3 hold questions, and so do unnamed ones after "Pertanyaan" at the end of a sheet.
    """
    columns = columns_named(header)
    numbered = [index for index, name in enumerate(header) if name.isdecimal()]
    if len(numbered) > 1 and header[numbered[0]] in ("0", "1", "2"):
        for index in numbered:
            columns[index] = Column.QUESTION
    last = max(index for index, name in enumerate(header) if name)
    if columns[last] is Column.QUESTION:
        columns[last:] = [Column.QUESTION] * (len(header) - last)
    return columns


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names the columns of both the questions and the answers."""
    return {Column.QUESTION, Column.ANSWER} <= set(columns_in(cells))


def columns_named(header: Sequence[str]) -> list[Column | None]:
    """Finds the column under each name. A longer name, such as "Jawaban BAAK", will do if no other fits."""
    columns = [column_named(name) if name else None for name in header]
    unknown = {name: _words(name) for name, column in zip(header, columns, strict=True) if name and not column}
    for wanted, described in _DESCRIBED.items():
        known = (name for name, column in zip(header, columns, strict=True) if column is wanted)
        fitting = [name for name, words in unknown.items() if described.fullmatch(words)]
        if len(fitting) == 1 and all(_VARIANTS.search(header_key(name)) for name in known):
            columns = [wanted if name in fitting else column for name, column in zip(header, columns, strict=True)]
    if Column.QUESTION not in columns:
        return [Column.QUESTION if header_key(n) in KEYWORDS else one for n, one in zip(header, columns, strict=True)]
    return columns


def _words(name: str) -> str:
    """Reduces a column's name to plain words. It is empty for a name that says it holds something else."""
    words = one_line(re.sub(r"\([^()]*\)|[/&*_-]", " ", name[:100].casefold())).rstrip(":")
    return "" if _SOMETHING_ELSE.search(words) else words


@lru_cache(maxsize=1024)  # every row is tried as a header, and ids and answers repeat
def column_named(name: str) -> Column | None:
    """Finds the column that a name means. It may be numbered ("Pertanyaan 2") or bilingual ("Tanya / Question")."""
    key = header_key(name)
    if name == "#":
        return Column.NUMBER
    if key in _COLUMNS:
        return _COLUMNS[key]
    unnumbered = _COLUMNS.get(key.rstrip("0123456789").removesuffix("ke"))
    if unnumbered in (Column.QUESTION, Column.ANSWER):
        return unnumbered
    both = {_COLUMNS.get(header_key(part)) for part in name[:100].split("/") if part != name}
    return both.pop() if len(both) == 1 else None
