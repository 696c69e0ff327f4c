"""What an import says about a file: in English on the command line, and in Indonesian on the admin site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any

from knowledge_base.cleaning import printable_line
from knowledge_base.errors import LoketError


class Language(IntEnum):
    """The language of a notice. Its value is the position in each pair of wordings."""

    ENGLISH = 0
    INDONESIAN = 1


class PositionUnit(Enum):
    """What a position in a file counts."""

    ROW = ("row {}", "baris {}")
    LINE = ("line {}", "baris {}")
    ITEM = ("item {}", "butir {}")
    INTENT = ("intent {}", "intent {}")


class Kind(Enum):
    """Each thing that can be said of a file, in both languages."""

    # A whole file
    CANNOT_OPEN = ("cannot be read ({cause})", "tidak dapat dibuka ({cause})")
    CANNOT_WRITE = ("cannot be written ({cause})", "tidak dapat ditulis ({cause})")
    DAMAGED = (
        "is damaged, or is not the kind of file that its name says. Save it again",
        "rusak, atau jenisnya tidak sesuai dengan namanya. Simpan ulang berkasnya",
    )
    LOCKED = ("has a password. Save a copy without one", "terkunci kata sandi. Simpan salinan tanpa kata sandi")
    NOT_TEXT = ("is not a text file", "bukan berkas teks")
    STRAY_BYTE = (
        "has a character in another encoding than the rest of the file. Retype it, and save the file as UTF-8",
        "ada huruf yang pengodeannya berbeda dari isi berkas lainnya. Ketik ulang, lalu simpan sebagai UTF-8",
    )
    RASA_1 = (
        "is in Rasa 1's format. Convert it with Rasa 2's `rasa data convert`, or copy it into a table with the "
        "columns pertanyaan and jawaban",
        "berformat Rasa 1. Ubah dengan `rasa data convert` dari Rasa 2, atau salin ke tabel berkolom pertanyaan "
        "dan jawaban",
    )
    DATABASE = (
        "is an SQL dump or a database. Open it in a tool such as phpMyAdmin, and export the Q&A table as CSV",
        "adalah dump SQL atau basis data. Buka dengan alat seperti phpMyAdmin, lalu ekspor tabelnya sebagai CSV",
    )
    AIML = (
        "is AIML. Copy it into a table, with each <pattern> under pertanyaan and its <template> under jawaban",
        "berformat AIML. Salin ke tabel, dengan tiap <pattern> di kolom pertanyaan dan <template> di kolom jawaban",
    )
    NOT_A_LIST = (
        "is not a list of questions and answers. Add it as an article, with `loket articles add`",
        "bukan daftar tanya jawab. Tambahkan lewat Unggah artikel",
    )
    A_WORKBOOK = (
        "is a workbook. Bring questions and answers in with `loket import`, or save articles as CSV",
        "adalah berkas Excel. Impor sebagai tanya jawab, atau simpan artikelnya sebagai CSV",
    )
    WRONG_TYPE = ("is not one of these: {types}", "bukan salah satu dari jenis ini: {types}")
    TOO_LARGE = ("is larger than {limit} MB. Split it", "lebih besar dari {limit} MB. Pecah berkasnya")
    UNPACKS_TOO_LARGE = ("holds more than {limit} MB when unpacked", "isinya lebih dari {limit} MB setelah dibuka")
    TOO_MANY_FILES = ("holds more than {limit:,} files", "berisi lebih dari {limit} berkas")
    TOO_MANY_ROWS = ("has more than {limit:,} rows. Split it", "berisi lebih dari {limit} baris. Pecah berkasnya")
    TOO_MANY_CELLS = (
        "spans more than {limit:,} cells. Delete stray cells far from the table",
        "mencakup lebih dari {limit} sel. Hapus sel yang tercecer jauh dari tabel",
    )
    TOO_MANY_PAGES = ("has more than {limit:,} pages. Split it", "lebih dari {limit} halaman. Pecah berkasnya")
    TOO_COSTLY = (
        "takes more than {megabytes:,} MB or {seconds} seconds to read. Split it, or delete stray cells",
        "perlu lebih dari {megabytes} MB atau {seconds} detik untuk dibaca. Pecah berkasnya, atau hapus sel tercecer",
    )
    TOO_DEEP = ("is nested too deeply", "susunannya bertingkat terlalu dalam")
    BAD_SYNTAX = ("is not valid {language} ({cause})", "bukan {language} yang sah ({cause})")
    BAD_SHAPE = ("does not follow the format {format}", "tidak mengikuti format {format}")
    NO_ENTRIES = ("holds no questions", "tidak berisi pertanyaan")
    NO_HEADER = (
        "has no header with the columns for questions and answers. Missing: {missing}. Seen: {seen}. Point at them "
        "by name or letter, with --question-column and --answer-column",
        "tidak punya baris judul dengan kolom pertanyaan dan jawaban. Yang kurang: {missing}. Yang terbaca: {seen}",
    )
    TWO_COLUMNS = (
        'has both "{first}" and "{second}" as columns for one thing. Rename or delete one',
        'punya kolom "{first}" dan "{second}" untuk hal yang sama. Pakai salah satunya saja',
    )
    NO_COLUMNS = (
        "is no workbook or CSV file, so it has no columns to point at",
        "bukan berkas Excel atau CSV, jadi tidak punya kolom yang dapat ditunjuk",
    )
    WHICH_SHEET = (
        "needs --sheet, with the sheet that has these columns. Its sheets: {seen}",
        "tidak punya sheet itu. Yang ada: {seen}",
    )
    NO_SUCH_COLUMN = ('has no column "{name}". Seen: {seen}', 'tidak punya kolom "{name}". Yang terbaca: {seen}')
    POINTED_TWICE = ('the column "{name}" cannot hold two things', 'kolom "{name}" tidak dapat berisi dua hal')
    POINT_AT_BOTH = (
        "needs both --question-column and --answer-column",
        "perlu satu kolom jawaban dan sedikitnya satu kolom pertanyaan",
    )
    WHICH_LANGUAGE = (
        "has several languages ({languages}) and none is Indonesian or the agent's default",
        "berisi beberapa bahasa ({languages}), tanpa bahasa Indonesia atau bahasa bawaan agen",
    )
    CELL_TOO_LONG = (
        "would need a cell of more than {limit:,} characters, which Excel cannot hold. Use CSV or JSON",
        "perlu sel berisi lebih dari {limit} karakter, yang tidak muat di Excel. Gunakan CSV atau JSON",
    )

    # A refused row
    BAD_QUOTES = (
        "a quotation mark is not closed, or is not doubled inside a quoted cell",
        "ada tanda kutip yang tidak ditutup, atau tidak digandakan di dalam sel berkutip",
    )
    EXTRA_CELLS = (
        'has more cells than the header, from "{text}". Put quotation marks round a cell that holds the separator',
        'selnya lebih banyak daripada baris judul, mulai dari "{text}". Apit sel yang memuat pemisah dengan kutip',
    )
    CELL_ERROR = ("a cell holds the formula error {text}", "ada sel berisi galat rumus {text}")
    UNREAD_FORMULA = (
        "the formula {text} has no value that can be read. Replace it with its text or address",
        "rumus {text} tidak punya nilai yang dapat dibaca. Ganti dengan teks atau alamatnya",
    )
    UNCLEAR_NUMBER = (
        "the answer {text} may not be the number that was typed. Type it as text, after an apostrophe",
        "jawaban {text} belum tentu sama dengan angka yang diketik. Ketik sebagai teks, diawali tanda petik tunggal",
    )
    REWRITTEN = (
        "{before} has become {after}, as happens when a spreadsheet opens a CSV file. Edit an xlsx export instead",
        "{before} menjadi {after}, seperti yang terjadi bila CSV dibuka di Excel. Sunting ekspor xlsx sebagai gantinya",
    )
    NO_QUESTION = ("has an answer but no question", "ada jawaban tetapi tidak ada pertanyaan")
    TOO_LONG = ("{column} is longer than {limit:,} characters", "{column} lebih panjang dari {limit} karakter")
    BAD_DATE = (
        '"{text}" is not one date. Write the day first, as in 17/08/2027 or 17 Agustus 2027',
        '"{text}" bukan satu tanggal. Tulis harinya lebih dulu, misalnya 17/08/2027 atau 17 Agustus 2027',
    )
    BAD_STATUS = (
        '"{text}" is not a status. Write aktif, draf or nonaktif, or rename a column that means something else',
        '"{text}" bukan status. Tulis aktif, draf, atau nonaktif, atau ganti nama kolomnya jika artinya lain',
    )
    ENDS_BEFORE_START = ("its validity ends before it starts", "masa berlakunya berakhir sebelum dimulai")
    HALF_A_SCHEDULE = (
        "a scheduled answer needs both its text and its date",
        "jawaban terjadwal memerlukan teks dan tanggalnya",
    )
    SCHEDULE_TOO_LATE = (
        "its scheduled answer would never be sent, as the entry ends before that day. Extend or clear berlaku_sampai",
        "jawaban terjadwalnya tidak akan terkirim, karena entri berakhir lebih dulu. Perpanjang berlaku_sampai",
    )
    HIDDEN_ANSWER = (
        "its new answer would be hidden by the scheduled one, which is in force. Change that, or clear its two cells",
        "jawaban barunya tertutup jawaban terjadwal yang sudah berlaku. Ubah jawaban terjadwal, atau kosongkan selnya",
    )
    TWO_ANSWERS = ("the id {id} has two answers (see {other})", "id {id} punya dua jawaban (lihat {other})")
    TWO_VALUES = (
        "the id {id} has two values for {column} (see {other})",
        "id {id} punya dua nilai untuk {column} (lihat {other})",
    )
    HALF_EDITED = (
        '"{title}" has a new answer, but {other} still has the old one. Change or delete that row too',
        '"{title}" punya jawaban baru, tetapi {other} masih berisi jawaban lama. Ubah atau hapus baris itu juga',
    )
    ID_TAKEN = (
        '{id} already names an unrelated entry, "{title}". Choose another id, or keep one of its questions',
        '{id} sudah dipakai entri lain, "{title}". Pilih id lain, atau sertakan salah satu pertanyaannya',
    )

    # Questions for the person who imports
    CONFLICT = (
        '"{title}" was changed both in the file and in the base',
        '"{title}" diubah di berkas ini, dan juga di Loket',
    )
    OUTDATED_ANSWER = (
        '"{title}" has an answer that an editor has since replaced',
        '"{title}" di berkas ini masih memakai jawaban yang sudah diganti editor',
    )
    MAY_BE_SAME = (
        '"{title}" may be a new version of "{other}"',
        '"{title}" mungkin versi baru dari "{other}"',
    )

    # Skipped
    NO_PHRASINGS = ("has no example question", "tidak punya contoh pertanyaan")
    NEEDS_CONTEXT = ("needs an earlier turn of the conversation", "memerlukan konteks percakapan sebelumnya")
    NOT_QA = ("is no question and answer", "bukan tanya jawab")
    CLOSING = (
        '"{text}" is taken for a signature or a note under the table',
        '"{text}" dianggap tanda tangan atau catatan di bawah tabel',
    )
    OUTSIDE_PAIRS = ('"{text}" is part of no question or answer', '"{text}" bukan bagian dari pertanyaan atau jawaban')
    HIDDEN = ("is hidden", "disembunyikan")

    # Notes
    DRAFT = ('"{title}" has no answer, so it is a draft', '"{title}" belum punya jawaban, jadi disimpan sebagai draf')
    DOUBTFUL_BLANK = (
        '"{title}" may not belong to the answer above it. If it does, repeat that answer or merge the cells',
        '"{title}" belum tentu milik jawaban di atasnya. Jika ya, ulangi jawaban itu atau gabungkan selnya',
    )
    ANSWER_ABOVE = ('"{title}" takes the answer above it', '"{title}" memakai jawaban di atasnya')
    INNER_QUESTION = (
        '"{text}" is read as part of the answer to "{title}"',
        '"{text}" dibaca sebagai bagian dari jawaban untuk "{title}"',
    )
    STRUCK_OUT = ("struck-out text was left out", "teks yang dicoret tidak diambil")
    ALTERNATIVES = (
        "kept the first response, and dropped alternatives: {count}",
        "jawaban pertama dipakai, dan {count} jawaban alternatif dibuang",
    )
    RICH_CONTENT = (
        "its buttons, cards or custom payloads were dropped",
        "tombol, kartu, atau muatan khususnya dibuang",
    )
    NEEDS_VALUES = (
        "its response is filled in or chosen while the bot runs, so it is a draft",
        "jawabannya diisi atau dipilih saat bot berjalan, jadi disimpan sebagai draf",
    )
    FIRST_ROW = (
        "is taken for the first question. If it is not, give --first-row",
        "dianggap sebagai pertanyaan pertama",
    )
    IGNORED_COLUMNS = ("these columns were not read: {columns}", "kolom ini tidak dibaca: {columns}")
    SHARED_TITLE = (
        'the title "{title}" was not read, since {count} entries have it. Give each its own',
        'judul "{title}" tidak dibaca, karena dipakai {count} entri. Beri tiap entri judulnya sendiri',
    )
    TWO_TITLES = (
        'no title was read, since the rows of one entry have both "{title}" and "{other}"',
        'judulnya tidak dibaca, karena baris-baris satu entri memuat "{title}" dan "{other}"',
    )
    NOT_A_TITLE = (
        '"{title}" was not read as a title, which is plain words of at most {limit} characters',
        '"{title}" tidak dibaca sebagai judul. Judul berupa kata-kata biasa, paling banyak {limit} karakter',
    )
    KEPT_TITLE = (
        '{id} keeps the title that an editor gave it: "{title}"',
        '{id} tetap memakai judul dari editor: "{title}"',
    )
    SHARED_QUESTION = (
        '"{title}" is also filed under {id}, with another answer',
        '"{title}" juga tercatat di {id}, dengan jawaban lain',
    )
    SPLIT = (
        '"{title}" has a new answer, while "{kept}" keeps the old one that they shared',
        '"{title}" punya jawaban baru, sedangkan "{kept}" tetap memakai jawaban lama keduanya',
    )
    KEPT_PHRASINGS = (
        "{id} keeps phrasings that the file lacks: {count}",
        "{id} tetap menyimpan {count} variasi pertanyaan yang tidak ada di berkas",
    )
    STAYS_RETIRED = (
        "{id} was retired by an editor, and stays retired",
        "{id} dinonaktifkan oleh editor, dan tetap nonaktif",
    )
    REPLACED = (
        "{id} is retired, since {by} now answers its question",
        "{id} dinonaktifkan, karena pertanyaannya kini dijawab oleh {by}",
    )
    CHANGED_SINCE = (
        "{id} was changed after this export was made, and keeps that change",
        "{id} sudah diubah sesudah ekspor ini dibuat, dan perubahan itu dipertahankan",
    )
    FOREIGN_EXPORT = (
        "was exported from another base, or before a restore, so it is compared with what was imported here",
        "diekspor dari Loket lain atau sebelum pemulihan cadangan, jadi dibandingkan dengan hasil impor di sini",
    )
    STALE_PLAN = (
        "the base has changed since the preview. Preview it again",
        "basis data berubah sejak pratinjau dibuat. Ulangi pratinjaunya",
    )

    # Articles
    NO_TEXT = ("holds no text", "tidak berisi teks")
    NO_TEXT_COLUMN = (
        'has no header that names an "isi" (text) column. For questions and answers, use `loket import`',
        'tidak punya baris judul dengan kolom "isi"',
    )
    SCANNED = (
        "is a scan. Install OCR (pip install '.[ocr]' in Loket's folder), or add the original document",
        "adalah hasil pindai. Minta pengelola server memasang OCR, atau tambahkan dokumen aslinya",
    )
    SCANNED_PAGES = (
        "these pages are pictures, and were not read: {pages}. To read them, pip install '.[ocr]' in Loket's folder",
        "halaman ini berupa gambar dan tidak dibaca: {pages}. Untuk membacanya, server memerlukan OCR",
    )
    TOO_MANY_SCANS = (
        "has more than {limit} scanned pages. Split it",
        "berisi lebih dari {limit} halaman hasil pindai. Pecah berkasnya",
    )
    READ_BY_OCR = (
        "is a scan that was read by OCR. Check its figures and dates against the original",
        "adalah hasil pindai yang dibaca dengan OCR. Cocokkan angka dan tanggalnya dengan dokumen asli",
    )
    NO_TITLE = (
        "has no title to cite. Add it alone with --title",
        "tidak punya judul untuk dicantumkan pada kutipan. Tulis judulnya",
    )
    NAME_TAKEN = (
        'has the name of an unrelated article, "{title}". Rename the file, or remove that article first',
        'bernama sama dengan artikel lain, "{title}". Ganti nama berkasnya, atau hapus artikel itu lebih dulu',
    )
    NEW_EDITION = (
        "is a new edition of {id}, which is retired",
        "adalah versi baru dari {id}, yang kini dinonaktifkan",
    )
    OLD_EDITION = (
        "is an earlier edition of {id}, so it is not quoted",
        "adalah edisi lama dari {id}, jadi tidak dikutip",
    )
    NEXT_EDITION = (
        "is a later edition of {id}, and is quoted in its place from {day}",
        "adalah edisi berikutnya dari {id}, dan menggantikannya mulai {day}",
    )
    LOOKS_ALIKE = (
        "has nearly the wording of {id}, and both will be quoted. If one replaces the other, remove the old one",
        "isinya hampir sama dengan {id}, dan keduanya akan dikutip. Jika salah satunya sudah usang, hapus yang lama",
    )
    TWO_ARTICLES = ("two different articles have the id {id}", "dua artikel berbeda memakai id {id}")

    # Crawling
    BAD_ADDRESS = ("is not a web address", "bukan alamat web")
    NOT_FETCHED = ("could not be fetched ({cause})", "tidak dapat diambil ({cause})")
    DISALLOWED = ("the site asks robots to leave it out", "situs meminta robot tidak mengambilnya")
    OTHER_SITE = ("leads to another site, {url}", "mengarah ke situs lain, {url}")
    STAND_IN = (
        "shows a log-in form or a temporary page ({url}), so nothing is changed for it",
        "menampilkan formulir masuk atau halaman sementara ({url}), jadi tidak ada yang diubah",
    )
    CRAWL_CUT_SHORT = (
        "stopped at the limit of {pages} pages or {minutes} minutes, with {count} addresses left",
        "berhenti pada batas {pages} halaman atau {minutes} menit, dengan sisa {count} alamat",
    )
    MOSTLY_GONE = (
        "seems to have lost {gone} of {count} pages, so the site may be broken and nothing is proposed. If it has "
        "really changed so much, add it again with `loket articles add`",
        "tampak kehilangan {gone} dari {count} halaman, jadi situsnya mungkin rusak dan tidak ada yang diusulkan. "
        "Jika memang dirombak, minta pengelola server menambahkannya lagi",
    )
    EDIT_REPLACED = (
        "has changed in lines that an editor had edited. They are now the site's, and the history has the editor's",
        "berubah pada baris yang pernah disunting editor. Kini teks situs yang dipakai; suntingannya ada di Riwayat",
    )
    PAGE_GONE = ("is no longer offered by the site, so it is retired", "sudah ditarik dari situs, jadi dinonaktifkan")


@dataclass(frozen=True)
class Place:
    """A file, or a sheet, row or item in one."""

    file: str
    sheet: str = ""
    position: int | str = ""
    unit: PositionUnit = PositionUnit.ROW

    def worded(self, language: Language) -> str:
        position = self.unit.value[language].format(self.position) if self.position else ""
        return ", ".join(filter(None, [self.file, self.sheet and f'sheet "{self.sheet}"', position]))

    def notice(self, kind: Kind, **values: object) -> "Notice":
        return Notice(kind, self, values)

    def refusal(self, kind: Kind, **values: object) -> "Refused":
        return Refused([self.notice(kind, **values)])


@dataclass(frozen=True)
class Notice:
    """One thing said about one place, which can be worded in either language."""

    kind: Kind
    place: Place
    values: Mapping[str, object] = field(default_factory=dict)

    def worded(self, language: Language = Language.ENGLISH) -> str:
        values = {key: item.worded(language) if isinstance(item, Place) else item for key, item in self.values.items()}
        return printable_line(f"{self.place.worded(language)}: {self.kind.value[language].format(**values)}.")


class Refused(LoketError):
    """Raised when files are refused and nothing was changed. Its notices say why."""

    def __init__(self, notices: Sequence[Notice]) -> None:
        super().__init__("\n".join(notice.worded() for notice in notices))
        self.notices = tuple(notices)

    def __reduce__(self) -> tuple[Any, ...]:
        return Refused, (self.notices,)
