"""A report as an xlsx workbook."""

from collections.abc import Iterator
from datetime import date

from bot.office.texts import DAYS
from bot.quality.reports import labels
from bot.quality.reports.accuracy import Accuracy, Estimate
from bot.quality.reports.report import Report
from knowledge_base.formats.sheet_writing import OutputSheet, Value, xlsx_bytes

_ESTIMATE = ("Benar", "Dari", "Persen", "Batas bawah 95%", "Batas atas 95%")


def report_workbook(report: Report) -> bytes:
    days: list[list[Value]] = [[date.fromisoformat(day), *counts.values()] for day, counts in report.days.items()]
    hours: list[list[Value]] = [[day, *counts] for day, counts in zip(DAYS, report.busy_hours, strict=True)]
    waits = labels.bands(report.tickets.minutes_to_first_reply, labels.minutes)
    worst = [(one.question, one.entry, one.count, one.helpful) for one in report.worst_rated]
    missed = [(one.question, one.entry, one.count) for one in report.most_missed]
    before = f"{report.previous.first} sampai {report.previous.last}"
    return xlsx_bytes([
        OutputSheet("Ringkasan", ("Ukuran", "Nilai"), _summary(report), (48, 60)),
        *(_accuracy(report, report.accuracy) if report.accuracy else ()),
        OutputSheet("Per hari", ("Tanggal", *(labels.OUTCOMES[outcome] for outcome in report.outcomes)), days),
        OutputSheet("Jam sibuk", ("Hari", *(f"{hour:02}.00" for hour in range(24))), hours, (12, *[7] * 24)),
        OutputSheet("Waktu jawab bot", ("Lama", "Pertanyaan"), labels.bands(report.latency_ms, labels.milliseconds)),
        OutputSheet("Waktu tunggu tiket", ("Lama", "Tiket"), waits),
        OutputSheet(
            "Paling sering",
            ("Pertanyaan", "Entri", "Kali dikirim"),
            [(one.question, one.entry, one.count) for one in report.most_asked],
            (60,),
        ),
        OutputSheet("Suara terburuk", ("Pertanyaan", "Entri", "Tidak membantu", "Membantu"), worst, (60,)),
        OutputSheet("Sering terlewat", ("Entri atau topik terdekat", "Entri", "Kali"), missed, (60,)),
        OutputSheet("Periode sebelumnya", ("Ukuran", before, "Periode ini"), labels.comparison(report), (48, 28)),
    ])  # fmt: skip


def _summary(report: Report) -> Iterator[tuple[str, Value]]:
    if report.simulated:
        yield "Simulasi", labels.SIMULATED
    yield from (("Kampus", report.campus), ("Dari", report.first), ("Sampai", report.last))
    yield from (("Zona waktu", report.time_zone), ("Pertanyaan", report.questions))
    yield "Mahasiswa yang bertanya", report.students
    yield from ((f"Pertanyaan lewat {labels.channel(name)}", count) for name, count in report.channels.items())
    yield from ((labels.OUTCOMES[outcome], count) for outcome, count in report.outcomes.items())
    yield from (("Ketukan tombol (bukan pertanyaan)", report.taps), ("Sapaan (bukan pertanyaan)", report.smalltalk))
    yield from ((labels.CARE[kind], count) for kind, count in report.care.items())
    if report.accuracy:
        yield from (("Sampel yang dinilai", report.accuracy.graded), ("Sampel yang dilewati", report.accuracy.skipped))
        yield "Pertanyaan yang diwakili sampel", report.sample.questions
    else:
        yield "Akurasi", labels.NOT_GRADED
    yield "Penilaian yang belum masuk sampel", report.sample.surplus_grades
    for name, spread in (
        ("Waktu jawab bot, md", report.latency_ms),
        ("Tunggu tiket, menit", report.tickets.minutes_to_first_reply),
    ):
        yield from ((f"{name}: median", spread.median), (f"{name}: persentil ke-95", spread.p95))
    tickets = report.tickets
    yield from (("Tiket dibuka", tickets.opened), ("Tiket dibalas", tickets.answered))
    yield from (("Tiket tidak terjawab", tickets.unanswered), ("Di antaranya, masih menunggu", tickets.waiting))
    yield "Di antaranya, ditutup tanpa balasan yang sampai", tickets.unanswered - tickets.waiting
    for kind, count in vars(report.whatsapp_messages).items() if report.whatsapp_messages.sent else ():
        yield f"Pesan WhatsApp: {labels.WHATSAPP_MESSAGES[kind].lower()}", count
    yield from (("Suara: membantu", report.votes["helpful"]), ("Suara: tidak membantu", report.votes["unhelpful"]))
    yield "Tentang suara", labels.VOTES_ARE_BIASED


def _accuracy(report: Report, accuracy: Accuracy) -> list[OutputSheet]:
    def rows(holder: object, *start: Value) -> Iterator[list[Value]]:
        for name, (label, _) in labels.FIGURES.items():
            if isinstance(estimate := getattr(holder, name, None), Estimate):
                yield [*start, label, *vars(estimate).values()]

    figures = [[*row, meaning] for row, (_, meaning) in zip(rows(accuracy), labels.FIGURES.values(), strict=True)]
    by_category = [row for one in accuracy.by_category for row in rows(one, one.category)]
    over_time = [row for point in report.accuracy_over_time for row in rows(point, point.first, point.last)]
    confusion = accuracy.confusion
    matrix: list[list[Value]] = [[name, *row] for name, row in zip(confusion.actual, confusion.counts, strict=True)]
    return [
        OutputSheet("Akurasi", ("Ukuran", *_ESTIMATE, "Arti"), figures, (40, 10, 10, 10, 18, 18, 70)),
        OutputSheet("Per kategori", ("Kategori", "Ukuran", *_ESTIMATE), by_category, (24, 24)),
        OutputSheet("Matriks konfusi", ("Sebenarnya ↓ / Tebakan →", *confusion.predicted), matrix, (28,)),
        OutputSheet("Tren akurasi", ("Dari tanggal", "Sampai tanggal", "Ukuran", *_ESTIMATE), over_time, (16, 16, 24)),
    ]
