"""What a report calls things, on its page and in its workbook."""

from collections.abc import Callable
from itertools import pairwise

from bot.quality.reports.notation import number
from bot.quality.reports.waits import Distribution

CARE = {
    "urgent": "Pesan darurat",
    "referral": "Pesan tentang kekerasan",
    "confidential": "Pesan lain dalam percakapan rahasia",
}
OUTCOMES = {
    "answer": "Dijawab",
    "choices": "Diberi pilihan",
    "article": "Kutipan artikel",
    "smalltalk": "Sapaan",
    "unknown": "Tidak terjawab",
    "announced": "Pengumuman saja",
    "paused": "Sedang dijeda",
}
UNSETTLED = {  # each follows a count of questions
    "ticket": "menjadi tiket",
    "rejected": "jawabannya ditolak mahasiswa",
    "announced": "hanya dijawab dengan pengumuman",
    "unchosen": "hanya diberi pilihan",
    "unanswered": "tidak terjawab tanpa menjadi tiket",
    "erased": "tidak diketahui akhirnya",
}
DEFINITIONS = {
    "Mahasiswa": "dihitung per akun atau peramban, jadi satu orang di dua saluran terhitung dua.",
    "Selesai tanpa petugas": (
        "berarti bot menjawab atau mahasiswa memilih salah satu tawarannya, lalu mahasiswa tidak menolak jawaban itu "
        "dan tidak meminta petugas. Yang pergi tanpa jawaban tidak termasuk. Selesai belum tentu benar."
    ),
    "Jawaban benar": "diperkirakan dari sampel acak; rentangnya adalah selang kepercayaan 95%.",
    "Waktu balas": (
        "dihitung sampai balasan pertama, termasuk malam dan hari libur. "
        "Tiket yang tidak dibalas dianggap yang paling lama."
    ),
}
UNIT_DEFINITION = {
    "Unit": "pertanyaan diperkirakan dari kategori entri terdekat; tiket masuk ke unit yang terakhir memegangnya."
}
_CHANNELS = {"web": "Situs web", "whatsapp": "WhatsApp", "unknown": "Tidak diketahui"}
WHATSAPP_MESSAGES = {
    "sent": "Dikirim",
    "delivered": "Sampai",
    "failed": "Gagal",
    "templates": "Berupa templat",
    "billable": "Berbayar menurut Meta",
}
FIGURES = {
    "classification_accuracy": (
        "Akurasi klasifikasi",
        "Tebakan kategori yang benar, dari pertanyaan yang punya kategori.",
    ),
    "answer_accuracy": (
        "Akurasi jawaban",
        "Tebakan jawaban yang relevan, dikirim ataupun tidak, dari semua yang dinilai.",
    ),
    "precision": ("Presisi", "Jawaban langsung yang benar, dari semua jawaban langsung."),
    "coverage": ("Cakupan", "Pertanyaan yang langsung dijawab benar, dari yang jawabannya tersedia."),
    "answer_accuracy_of_answerable": (
        "Akurasi jawaban, jika jawabannya tersedia",
        "Akurasi jawaban tanpa pertanyaan yang jawabannya belum ada di entri atau artikel.",
    ),
}
SIMULATED = (
    "Laporan ini memuat riwayat percakapan simulasi. Angkanya hanya contoh, bukan hasil dari mahasiswa sungguhan."
)
NOT_GRADED = "Belum ada sampel yang dinilai untuk periode ini, jadi akurasi belum dapat dihitung."
VOTES_ARE_BIASED = "Hanya sebagian mahasiswa memberi suara, dan tidak secara acak. Ini bukan akurasi."


def channel(name: str) -> str:
    """Gives a channel's name for readers."""
    return _CHANNELS.get(name, name.capitalize())


def unit(name: str) -> str:
    return name or "Tanpa unit"


def milliseconds(value: int) -> str:
    """Writes a time in milliseconds or seconds."""
    return f"{value} md" if value < 1000 else f"{_short(value / 1000)} detik"


def minutes(value: int) -> str:
    """Writes a time in minutes, hours or days."""
    return open_minutes(value) if value < 1440 else f"{_short(value / 1440)} hari"


def open_minutes(value: int) -> str:
    """Writes a time in opening hours, and so never in days."""
    return f"{value} menit" if value < 60 else f"{_short(value / 60)} jam"


def bands(spread: Distribution, written: Callable[[int], str]) -> list[tuple[str, int]]:
    """Labels each band of a distribution, and pairs it with its count."""
    limits = [written(limit) for limit in spread.limits]
    between = (f"{low} \N{EN DASH} {high}" for low, high in pairwise(limits))
    return list(zip([f"< {limits[0]}", *between, f"≥ {limits[-1]}"], spread.bands, strict=True))


def _short(value: float) -> str:
    return number(value, 1).removesuffix(",0")
