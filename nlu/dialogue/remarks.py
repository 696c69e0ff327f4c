"""Reads messages that are about the conversation itself: "yang kedua", "bukan itu", "kamu bisa jawab apa"."""

import re
from enum import StrEnum

from nlu.dialogue.utterance import Utterance
from nlu.text.qualifiers import as_digits
from nlu.text.stemming import stem
from nlu.text.stop_words import STOP_WORDS
from nlu.text.tokens import tokenise


class Remark(StrEnum):
    """What a message says of the conversation, where that is all that it says."""

    REJECTION = "rejection"  # the last reply did not help
    MORE = "more"  # it asks for more of the same
    TOPICS = "topics"  # it asks what can be asked


_PICKING = frozenset({"ke", "min", "no", "nomor", "pilih", "saja", "yang"})
_YES = frozenset({"benar", "betul", "bener", "itu", "iya", "iyah", "iyaa", "y", "ya", "yes", "yup"})

# A remark has one of its signs, and no word outside this vocabulary. So "bukan itu, yang S2" is a correction, and
# "menu kantin" a question. Both are written in stems.
_VOCABULARY = STOP_WORDS | frozenset("""
    admin aduh anu answer apa asisten baca bagaimana bahas banget bantu belum benar beda betul bingung bisa boleh bot
    bukan butuh can cari chatbot cocok coba daftar do duh emang faq fitur fungsi gitu guna hadeh help helpful hubung i
    informasi is isi jadi jawab jelas jenis kasih kategori keliru kembali kurang lagi lain layan lihat list loket main
    maksud mana masih meant menu min minta mula ngaco ngawur ngerti no nope not oh opsi paham pakai panduan pas
    perlu pilih relevan sama salah sambung satu sedia sekali semua sesuai sini situ soal tadi tahu tampil tanya tepat
    that thats tidak topic topics topik tunjuk useless utama
    cuma detail erti hanya lalu lanjut lebih lengkap mengerti rinci terus waduh what wrong yah you
""".split())  # fmt: skip
_SIGNS = {
    Remark.REJECTION: re.compile(
        r"\b(?:bukan|salah|keliru|ngaco|ngawur|wrong|nope|useless|not (?:that|what|help\w*)|^tidak ada$"
        r"|(?:tidak|kurang|belum)(?: \w+){0,2} (?:bantu|sesuai|sambung|tepat|pas|cocok|jawab|relevan|benar"
        r"|guna|hubung)|beda .*(?:tanya|maksud))\b"
    ),
    Remark.MORE: re.compile(
        r"\b(?:lebih (?:lanjut|detail|rinci|jelas|lengkap)|^(?:yang )?(?:detail|rinci|lengkap|jelas|maksud)(?: \w+)?$"
        r"|^(?:(?:terus|lalu|ada) )?(?:apa )?lagi$|^(?:itu|cuma itu|hanya itu) saja$"
        r"|^tidak (?:paham|ngerti|mengerti)$)\b"
    ),
    Remark.TOPICS: re.compile(
        r"\b(?:menu|topik|topics?|faq|^(?:(?:minta|lihat) )?(?:bantu|help|kategori)$|daftar tanya"
        r"|(?:bisa|boleh|kamu|anda|bot|chatbot) (?:\w+ ){0,2}(?:jawab|tanya|bantu|bahas|tahu) (?:\w+ )?apa"
        r"|^(?:(?:kamu|anda|bot|chatbot|admin|min) (?:ini |itu )?)?bisa apa"
        r"|apa (?:\w+ ){0,2}bisa (?:\w+ )?(?:tanya|jawab|bantu)"
        r"|(?:fitur|fungsi|guna) (?:kamu|bot|chatbot|apa)|what can (?:you|i))\b"
    ),
}


def remark_in(message: Utterance) -> Remark | None:
    """Reads a message as a remark, or gives None if it says anything more."""
    for words in dict.fromkeys((message.words, message.all_words)) if message.question else ():
        stems = [word if word in _VOCABULARY else stem(word) for word in words]
        for remark, sign in _SIGNS.items() if _VOCABULARY.issuperset(stems) else ():
            if sign.search(" ".join(stems)):
                return remark
    return None


def picked_number(message: Utterance, choices: int) -> int | None:
    """Reads which choice a message such as "2", "nomor 2" or "yang kedua" picks. "Iya" picks a lone one."""
    words = [word for word in message.words if word not in _PICKING]
    if choices == 1 and _YES.issuperset(words) and not _YES.isdisjoint(tokenise(message.text)):
        return 1
    number = as_digits(words[0]) if len(words) == 1 else ""
    return next((choice for choice in range(1, choices + 1) if number == str(choice)), None)
