"""What a report calls things, on its page and in its workbook."""

from collections.abc import Callable
from itertools import pairwise

from bot.quality.reports.notation import number
from bot.quality.reports.report import Distribution, Report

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
    "paused": "Sedang dijeda",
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
    return _CHANNELS.get(name, name.capitalize())


def comparison(report: Report) -> list[tuple[str, int, int]]:
    """Names the main totals, each with its value in the period before and in this one."""
    both = report.previous, report
    channels = dict.fromkeys([*report.channels, *report.previous.channels])
    rows = {
        "Pertanyaan": [one.questions for one in both],
        **{f"Pertanyaan lewat {channel(name)}": [one.channels.get(name, 0) for one in both] for name in channels},
        "Mahasiswa yang bertanya": [one.students for one in both],
        OUTCOMES["unknown"]: [one.outcomes["unknown"] for one in both],
        "Tiket dibuka": [one.tickets.opened for one in both],
        "Pesan WhatsApp yang sampai": [one.whatsapp_messages.delivered for one in both],
    }
    return [(label, before, current) for label, (before, current) in rows.items() if before or current]


def milliseconds(value: int) -> str:
    return f"{value} md" if value < 1000 else f"{_short(value / 1000)} detik"


def minutes(value: int) -> str:
    if value < 60:
        return f"{value} menit"
    return f"{_short(value / 60)} jam" if value < 1440 else f"{_short(value / 1440)} hari"


def bands(spread: Distribution, unit: Callable[[int], str]) -> list[tuple[str, int]]:
    limits = [unit(limit) for limit in spread.limits]
    between = (f"{low} \N{EN DASH} {high}" for low, high in pairwise(limits))
    return list(zip([f"< {limits[0]}", *between, f"≥ {limits[-1]}"], spread.bands, strict=True))


def _short(value: float) -> str:
    return number(value, 1).removesuffix(",0")
