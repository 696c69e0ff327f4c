"""Every sentence of an explanation: in English for the command line, and in Indonesian for the admin site.

Where the bot only guesses, as at what a message means, the sentence says so.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from bot.answering.reply import Reason
from knowledge_base.formats.notices import Language

# The English follows "because".
REASONS = {
    Reason.CONFIDENT: (
        "the best entry reaches {sure_from}",
        "Satu entri cukup meyakinkan (sedikitnya {sure_from}), jadi jawabannya langsung dikirim.",
    ),
    Reason.FOLLOW_UP: (
        "the bot takes it to complete the question before it",
        "Bot membacanya sebagai lanjutan dari pertanyaan sebelumnya.",
    ),
    Reason.DETAIL: (
        "the bot finds what it asks in the answer before it",
        "Bot menemukan hal ini di jawaban sebelumnya, jadi mengambilnya dari sana.",
    ),
    Reason.UNFINISHED: (
        "the message seems only to open a question",
        "Bot menilai pesan ini baru membuka pertanyaan, jadi mahasiswa diminta melanjutkan.",
    ),
    Reason.REJECTED: (
        "the message seems to say that a reply did not help",
        "Bot membaca pesan ini sebagai keluhan bahwa sebuah jawaban tidak membantu.",
    ),
    Reason.TOPICS: (
        "the message seems to ask for the topics",
        "Bot membaca pesan ini sebagai permintaan daftar topik.",
    ),
    Reason.CHOSEN: ("the student chose it", "Mahasiswa memilihnya sendiri."),
    Reason.DOUBTFUL: (
        "no entry reaches {sure_from}, though one may answer",
        "Ada entri yang mungkin menjawab, tetapi tidak ada yang mencapai {sure_from}, jadi mahasiswa diminta memilih.",
    ),
    Reason.RELEVANT_ARTICLE: (
        "a section of an article is sure enough, and no entry is",
        "Satu bagian artikel cukup meyakinkan, dan tidak ada entri yang begitu, jadi bagian itu dikutip.",
    ),
    Reason.DOUBTFUL_ARTICLE: (
        "a section of an article may answer, but nothing is sure enough to send",
        "Ada bagian artikel yang mungkin menjawab, tetapi belum cukup meyakinkan, jadi mahasiswa diminta memilih.",
    ),
    Reason.COURTESY: (
        "the message seems only a greeting, thanks or the like",
        "Bot membaca pesan ini sebagai salam, ucapan terima kasih, atau sejenisnya.",
    ),
    Reason.NO_MATCH: (
        "no entry or article is likely enough to offer",
        "Bot tidak menemukan entri atau artikel yang layak ditawarkan.",
    ),
    Reason.OUT_OF_DATE: (
        "the likeliest entry is outside its dates",
        "Entri yang paling mirip belum atau tidak lagi berlaku, jadi mahasiswa diarahkan ke petugas.",
    ),
    Reason.OUT_OF_SCOPE: (
        "it is most like a question that staff have marked out of scope",
        "Pesan ini paling mirip dengan pertanyaan yang ditandai petugas sebagai di luar cakupan.",
    ),
    Reason.NO_WORDS: ("the message has no word that asks anything", "Bot tidak menemukan pertanyaan di pesan ini."),
    Reason.TOO_LONG: ("the message is too long", "Pesan ini terlalu panjang."),
    Reason.EMERGENCY: (
        "the message may signal an emergency",
        "Pesan ini mungkin menandakan keadaan darurat, jadi nomor bantuan didahulukan.",
    ),
    Reason.REFERRAL: (
        "the message may tell of harassment, bullying or violence",
        "Pesan ini mungkin menceritakan kekerasan atau perundungan, jadi tempat melapor didahulukan.",
    ),
    Reason.WANTS_STAFF: (
        "the message seems to ask for a person",
        "Bot membaca pesan ini sebagai permintaan untuk bicara dengan petugas.",
    ),
    Reason.PERSONAL_RECORDS: (
        "the message seems to ask for the student's own records",
        "Bot membacanya sebagai pertanyaan tentang data mahasiswa itu sendiri, yang tidak dapat dilihat bot.",
    ),
    Reason.ANNOUNCED: (
        "no entry or article answers it, and it seems related to an announcement",
        "Tidak ada entri atau artikel yang menjawabnya, tetapi bot menilainya terkait dengan pengumuman yang berlaku.",
    ),
}


class Says(Enum):
    """Each other thing that an explanation can say."""

    # In place of a reason
    STORED = (
        "once tidied, it is one of this entry's phrasings",
        "Sesudah dirapikan, pertanyaan ini sama dengan salah satu pertanyaan di entri ini.",
    )
    NEAREST_IS_SENT = (
        "this method always sends the nearest entry",
        "Metode yang dipakai server ini selalu mengirim entri terdekat, seberapa pun jauhnya.",
    )
    EMPTY_BASE = (
        "the base has no entry or article that may be sent today",
        "Belum ada entri atau artikel yang dapat dikirim hari ini.",
    )
    RULE_DIFFERS = (
        "the likeliest sections seem to hold for different students, and the question does not say which",
        "Bot menemukan aturan yang tampaknya berbeda menurut jenjang, angkatan, atau sejenisnya. Pertanyaan ini tidak "
        "menyebut yang mana, jadi mahasiswa diminta memilih.",
    )
    RELATED_OFFERED = (
        "the entries that may help with that are offered",
        "Entri yang mungkin membantu ikut ditawarkan.",
    )

    # Beside a reason
    SECTION_PASSED_OVER = (
        "the entries seem likelier than the section of an article that also fits",
        "Satu bagian artikel juga mirip, tetapi bot menilai entri lebih mungkin menjawab.",
    )
    WITH_ANNOUNCEMENT = (
        "an announcement covers the question or its entry, and so is sent too",
        "Ada pengumuman yang mencakup pertanyaan ini atau entrinya, jadi pengumuman itu ikut dikirim.",
    )
    GREETED_WITH_ANNOUNCEMENT = (
        "the announcements in force come with a greeting",
        "Pengumuman yang berlaku ikut dikirim saat bot menyapa.",
    )

    # How the question was read
    SLANG = ("{typed} was read as {read} (standardised).", "{typed} dibaca {read} (ejaan diseragamkan).")
    SPELLING = ("{typed} was read as {read} (spelling repaired).", "{typed} dibaca {read} (koreksi ejaan oleh bot).")
    SYNONYM = ("{typed} was read as {read} (your synonym).", "{typed} dibaca {read} (sinonim dari kantor Anda).")
    SYNONYM_IN_TEXT = (
        "{typed} in the stored text was read as {read} (your synonym).",
        "{typed} di teks yang tersimpan dibaca {read} (sinonim dari kantor Anda).",
    )
    TRANSLATION = ("{typed} was read as {read} (translated).", "{typed} dibaca {read} (terjemahan).")
    ACRONYM = ("{typed} was taken to stand for {read}.", "{typed} dianggap singkatan dari {read}.")
    OTHER_NAME = (
        "{typed} was taken to mean the article's {read}.",
        "{typed} dianggap sama dengan {read} di artikel.",
    )
    UNKNOWN_WORDS = (
        "The bot has not learnt {words} from your entries or articles.",
        "Bot belum mengenal {words} dari entri atau artikel Anda.",
    )

    # Of an entry
    SHARED_WORDS = (
        "Words or roots in its phrasings: {words}.",
        "Kata atau kata dasar yang sama di pertanyaannya: {words}.",
    )
    WORDS_IN_ANSWER = (
        "Words or roots in its answer: {words}.",
        "Kata atau kata dasar yang sama di jawabannya: {words}.",
    )
    WORDS_IN_ACRONYM = (
        "It has {typed}, taken to stand for {read}, which holds {words}.",
        "Entri ini menyebut {typed}, yang dianggap singkatan dari {read} sehingga cocok dengan {words}.",
    )
    NO_SHARED_WORDS = ("No word in common, but for the commonest.", "Tidak ada kata yang sama, selain kata umum.")
    RELATED_WORDS = ("{typed} was taken to be related to {read}.", "{typed} dianggap dekat artinya dengan {read}.")
    SAME_PHRASING = (
        "In doubt: another entry has the same phrasing.",
        "Bot ragu: entri lain memuat pertanyaan yang sama.",
    )
    OTHER_VALUE = (
        "In doubt: the question names {typed}, and this entry {read}.",
        "Bot ragu: pertanyaan menyebut {typed}, sedangkan entri ini {read}.",
    )
    VALUE_ABSENT = (
        "In doubt: the question names {typed}, and this entry does not.",
        "Bot ragu: pertanyaan menyebut {typed}, sedangkan entri ini tidak.",
    )
    OTHER_MATTER = (
        "In doubt: this entry seems to answer something else.",
        "Bot ragu: entri ini tampaknya menjawab hal lain.",
    )
    NARROWER = (
        "In doubt: this entry names {read}, and the question does not.",
        "Bot ragu: entri ini menyebut {read}, sedangkan pertanyaan tidak.",
    )
    ONE_OF_SEVERAL = (
        "In doubt: the question seems to fit several entries.",
        "Bot ragu: pertanyaan ini tampaknya cocok untuk beberapa entri.",
    )
    THIN = (
        "In doubt: too little of the question is in this entry.",
        "Bot ragu: terlalu sedikit isi pertanyaan yang ada di entri ini.",
    )
    VAGUE = (
        "In doubt: the bot finds no subject in the message.",
        "Bot ragu: belum jelas apa yang ditanyakan.",
    )

    # What staff can do next
    CHECK_ANNOUNCEMENT = (
        "If the announcement does not belong here, use `loket announcements edit` with --not-question or --not-entry.",
        "Jika pengumuman itu tidak pada tempatnya, ubah cakupannya",
    )
    FILL_BASE = ("Import a sheet, or add a document.", "Impor tanya jawab, atau unggah dokumen")
    ADD_PHRASING = (
        "If {entry} answers it, add this question to that entry's phrasings.",
        "Jika {entry} menjawabnya, tambahkan pertanyaan ini ke entri itu",
    )
    NEW_ENTRY = ("Write an entry for this question.", "Buat entri untuk pertanyaan ini")
    OWN_ENTRY = (
        "If the reply is wrong, write an entry for this question.",
        "Jika balasannya salah, buat entri untuk pertanyaan ini",
    )
    ADD_SYNONYM = (
        "If {words} is another name for something in the base, add it as a synonym.",
        "Jika {words} adalah sebutan lain untuk sesuatu yang sudah ada, tambahkan sebagai sinonim",
    )
    CHECK_DATES = ("Check the answer and the dates of {entry}.", "Periksa jawaban dan masa berlaku {entry}")
    KEEP_IN_ONE = (
        "Keep this phrasing in one entry only, such as {entry}.",
        "Simpan pertanyaan ini di satu entri saja, mulai dengan memeriksa {entry}",
    )
    PUBLISH = (
        "{entry} has this question, but is a draft or retired. Check it, and make it live.",
        "{entry} memuat pertanyaan ini, tetapi masih draf atau nonaktif. Periksa, lalu aktifkan",
    )


@dataclass(frozen=True)
class Sentence:
    """One thing said, which can be worded in either language."""

    says: Says | Reason
    values: Mapping[str, str] = field(default_factory=dict)
    entry: str = ""  # the id of the entry that it asks staff to open

    def worded(self, language: Language) -> str:
        wordings: tuple[str, str] = REASONS[self.says] if isinstance(self.says, Reason) else self.says.value
        return wordings[language].format(**self.values)


def pair(says: Says, typed: Iterable[str], read: Iterable[str]) -> Sentence:
    """Makes a sentence that sets some of the question's words against others."""
    return Sentence(says, {"typed": quoted([" ".join(typed)]), "read": quoted([" ".join(read)])})


def quoted(texts: Iterable[str]) -> str:
    return ", ".join(f"“{text}”" for text in dict.fromkeys(texts))


def percent(probability: float) -> str:
    """Rounds down, so that an entry just short of a threshold is not shown as reaching it."""
    return f"{int(round(100 * probability, 6))}%"
