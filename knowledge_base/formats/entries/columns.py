"""The columns of a Q&A table, or the keys of a JSON item, under the names that people and other tools give them."""

from enum import StrEnum

from knowledge_base.formats.sheets import header_key
from knowledge_base.records import Status


class Column(StrEnum):
    """Each value is the name that Loket itself writes."""

    ID = "id"
    CATEGORY = "kategori"
    QUESTION = "pertanyaan"
    ANSWER = "jawaban"
    STATUS = "status"
    VALID_FROM = "berlaku_mulai"
    VALID_UNTIL = "berlaku_sampai"
    NEXT_ANSWER = "jawaban_berikutnya"
    NEXT_ANSWER_FROM = "jawaban_berikutnya_mulai"
    FOLLOW_UPS = "lanjutan"
    FORMAT = "format"
    TAG = "tag"
    NUMBER = "no"


VERBATIM = "asli"  # as a row's format: its text is not converted or split

STATUS_NAMES = {Status.LIVE: "aktif", Status.DRAFT: "draf", Status.RETIRED: "nonaktif"}
STATUSES = {
    name: status
    for status, names in {
        Status.LIVE: "aktif live active tayang terbit published berlaku ya yes true",
        Status.DRAFT: "draf draft konsep",
        Status.RETIRED: "nonaktif tidakaktif retired inactive arsip archived tidakberlaku tidak no false",
    }.items()
    for name in names.split()
}

_OTHER_NAMES = {
    Column.ID: "qid qnaid kode code identri entryid idpertanyaan questionid faqid idfaq kodepertanyaan",
    Column.CATEGORY: "category categories kategoripertanyaan jenis jenispertanyaan kelompok kelas class bidang",
    Column.QUESTION: """question questions q tanya pattern patterns pola polapertanyaan utterance utterances phrasing
        phrasings variasi variasipertanyaan contohpertanyaan pertanyaanlain pertanyaanalternatif alternatifpertanyaan
        daftarpertanyaan pertanyaanmahasiswa pertanyaanumum samplequestion samplequestions sampelpertanyaan example
        examples alternatequestions alternativequestion alternativequestions trainingphrase trainingphrases""",
    Column.ANSWER: """answer answers a jawab response responses respon respons tanggapan balasan reply jawabanbot
        jawabanbaru jawabanterbaru jawabanrevisi revisijawaban koreksijawaban newanswer revisedanswer""",
    Column.STATUS: "enabled",
    Column.VALID_FROM: "validfrom berlakudari berlakusejak mulaiberlaku tanggalmulai tglmulai mulai startdate",
    Column.VALID_UNTIL: """validuntil validto berlakuhingga berlakusd berlakusampaidengan tanggalberakhir tglberakhir
        tanggalselesai sampai hingga kedaluwarsa kadaluarsa expires expiry enddate""",
    Column.NEXT_ANSWER: "nextanswer",
    Column.NEXT_ANSWER_FROM: "nextanswerfrom",
    Column.FOLLOW_UPS: "followups followup",
    Column.FORMAT: "",
    Column.TAG: "tags intent intents intentname namaintent topik topic label tema",
    Column.NUMBER: "nomor nomer number nourut nomorurut urut",
}
_COLUMNS = {name: column for column, names in _OTHER_NAMES.items() for name in [header_key(column), *names.split()]}


def column_named(name: str) -> Column | None:
    """Questions and answers may be numbered ("Pertanyaan 2"), and a name bilingual ("Tanya / Question")."""
    key = header_key(name)
    if name == "#":
        return Column.NUMBER
    if key in _COLUMNS:
        return _COLUMNS[key]
    unnumbered = _COLUMNS.get(key.rstrip("0123456789").removesuffix("ke"))
    if unnumbered in (Column.QUESTION, Column.ANSWER):
        return unnumbered
    both = {_COLUMNS.get(header_key(part)) for part in name[:100].split("/")}
    return both.pop() if len(both) == 1 else None
