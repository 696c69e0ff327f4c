"""Random rewordings that leave a question's meaning alone, from which the judge learns what to give no weight."""

import random
import re

from benchmarks.suites import with_typo

WITH_TYPO = 0.05
WITH_PADDING = 0.15
REFRAMED = 0.5  # of the questions that are in one of the `FRAMES`
WITH_CAMPUS = 0.15
# Words around a question that change nothing of what it asks.
PADDINGS = (
    *(f"{words} {{}}" for words in ("saya ingin tahu", "saya perlu informasi mengenai", "mohon dijelaskan", "info")),
    *(f"{words} {{}}" for words in ("boleh tahu", "tolong beri tahu saya", "adakah yang paham", "saya penasaran")),
    *(f"{words} {{}}" for words in ("bisakah anda menerangkan", "saya butuh penjelasan", "kira kira", "kalau")),
    *(f"{{}} {words}" for words in ("mohon arahannya", "ada yang tahu", "tolong dibantu", "di kampus ini", "di sini")),
    *(f"{{}} {words}" for words in ("saya kurang paham", "soalnya saya butuh segera", "untuk mahasiswa", "sebenarnya")),
    "saya sudah cari ke mana mana tapi tidak ketemu {}",
    "teman saya bilang tanya ke sini saja {}",
    "orang tua saya menanyakan terus dari kemarin {}",
    "rumah saya jauh jadi tidak sempat mampir {}",
    "maaf baru sempat menghubungi karena sibuk {}",
    "saya masih baru dan belum mengerti apa apa {}",
    "supaya tidak salah langkah saya mau memastikan {}",
    "{} karena kabar yang saya dengar berbeda beda",
    "{} biar bisa saya siapkan dari sekarang",
)
# The frames of one row ask the same about whatever fills them.
FRAMES = tuple(
    row.split("|")
    for row in (
        "bagaimana cara {}|bagaimana prosedur {}|bagaimana proses {}|bagaimana alur {}|{} caranya bagaimana|cara {}|"
        "apa saja tahapan {}|seperti apa mekanisme {}|langkah langkah {}|tata cara {}|untuk {} saya mesti bagaimana|"
        "saya hendak {} perlu melakukan apa|apa yang mesti ditempuh agar dapat {}|bagaimana supaya bisa {}",
        "apa saja syarat {}|apa syarat {}|apa saja persyaratan {}|{} syaratnya apa|syarat {}|persyaratan {}|"
        "apa yang wajib dipenuhi untuk {}|apa saja yang diperlukan untuk {}|untuk {} butuh apa saja",
        "berapa biaya {}|biaya {} berapa|{} bayar berapa|berapa tarif {}|berapa yang harus dibayar untuk {}|"
        "berapa besar dana yang perlu disiapkan untuk {}",
        "bagaimana jika {}|bagaimana kalau {}|apa yang terjadi apabila {}|{} harus bagaimana|{} solusinya apa|"
        "bila {} saya sebaiknya berbuat apa|apa jalan keluarnya seandainya {}",
        "apa itu {}|apa yang dimaksud dengan {}|{} itu apa|pengertian {}|{} maksudnya apa|jelaskan arti {}",
        "apakah boleh {}|apakah bisa {}|bolehkah {}|bisakah {}|{} boleh tidak|{} bisa tidak|apakah diperkenankan {}",
        "di mana saya bisa {}|di mana tempat {}|di mana saya dapat {}|{} di mana|ke mana saya harus pergi untuk {}",
        "berapa lama {}|{} berapa lama|berapa durasi {}|{} makan waktu berapa lama",
        "kapan jadwal {}|{} kapan|{} tanggal berapa|kapan {} dilaksanakan|kapan waktu {}",
    )
)
_READERS = [(re.compile(frame.format("(.+)")), row) for row in FRAMES for frame in sorted(row, key=len, reverse=True)]
_SYLLABLES = [first + vowel for first in "bdgjklmnprstw" for vowel in "aiu"]


def campus_name(chance: random.Random) -> str:
    """Invents a name. Authors write their campus's in some phrasings, and students mostly leave it out."""
    word = "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3)))
    return chance.choice(["un{}", "uni{}", "universitas {}", "kampus {}", "politeknik {}", "stie {}"]).format(word)


def reworded(text: str, campus: str, chance: random.Random) -> str:
    """Sometimes changes a question's frame, names the campus in it, pads it or mistypes it."""
    if chance.random() < REFRAMED:
        text = _reframed(text, chance)
    if chance.random() < WITH_CAMPUS:
        text = f"{text} {chance.choice(['di ', 'di ', ''])}{campus}"
    text = with_typo(text, chance) if chance.random() < WITH_TYPO else text
    return chance.choice(PADDINGS).format(text) if chance.random() < WITH_PADDING else text


def _reframed(text: str, chance: random.Random) -> str:
    for reader, row in _READERS:
        if found := reader.fullmatch(text):
            return chance.choice(row).format(found[1])
    return text
