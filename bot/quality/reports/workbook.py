"""A report as an xlsx workbook."""

from collections.abc import Iterator, Sequence
from datetime import date

from bot.office.hours import DEFAULTS
from bot.office.texts import DAYS
from bot.quality.reports import labels
from bot.quality.reports.accuracy import Accuracy, Estimate
from bot.quality.reports.report import Report
from bot.quality.reports.summary import Summary
from bot.quality.reports.totals import Service
from knowledge_base.formats.sheet_writing import OutputSheet, Value, xlsx_bytes

_ESTIMATE = ("Benar", "Dari", "Persen", "Batas bawah 95%", "Batas atas 95%")
_SERVICE = (
    *("Menurut", "Nama", "Periode", "Mahasiswa", "Pertanyaan", "Selesai", "Persen selesai"),
    *("Dinilai benar", "Dinilai", "Persen benar", *_ESTIMATE[-2:]),
    *("Tiket", "Dibalas", "Median, menit", "Median, menit kerja"),
    *("Topik teratas", "Tidak terjawab"),
)


def report_workbook(report: Report) -> bytes:
    """Writes a report as a workbook, whose first sheet says what the page opens with."""
    days: list[list[Value]] = [[date.fromisoformat(day), *counts.values()] for day, counts in report.days.items()]
    hours: list[list[Value]] = [[day, *counts] for day, counts in zip(DAYS, report.busy_hours, strict=True)]
    waits = labels.bands(report.tickets.minutes_to_first_reply, labels.minutes)
    worst = [(one.question, one.entry, one.count, one.helpful) for one in report.worst_rated]
    asked, missed = (
        [(one.question, one.entry, one.count, one.previous) for one in rows]
        for rows in (report.most_asked, report.most_missed)
    )
    categories, quoted = (
        [(one.question, one.count, one.previous) for one in rows]
        for rows in (report.top_categories, report.most_quoted)
    )
    summary = Summary.of(report)
    return xlsx_bytes([
        OutputSheet("Ringkasan", ("Laporan Loket", summary.title), _opening(report, summary), (22, 66)),
        OutputSheet("Rincian", ("Ukuran", "Nilai"), _details(report), (48, 60)),
        OutputSheet("Perbandingan", _SERVICE, _services(report), (10, 20, 12, *[13] * 15)),
        *(_accuracy(report, report.accuracy) if report.accuracy else ()),
        OutputSheet("Per hari", ("Tanggal", *(labels.OUTCOMES[outcome] for outcome in report.outcomes)), days),
        OutputSheet("Jam sibuk", ("Hari", *(f"{hour:02}.00" for hour in range(24))), hours, (12, *[7] * 24)),
        OutputSheet("Waktu jawab bot", ("Lama", "Pertanyaan"), labels.bands(report.latency_ms, labels.milliseconds)),
        OutputSheet("Waktu tunggu tiket", ("Lama", "Tiket"), waits),
        OutputSheet("Kategori teratas", ("Kategori", "Pertanyaan", "Sebelumnya"), categories, (30,)),
        OutputSheet("Paling sering", ("Pertanyaan", "Entri", "Kali dikirim", "Sebelumnya"), asked, (60,)),
        OutputSheet("Sering dikutip", ("Bagian dokumen", "Kali dikutip", "Sebelumnya"), quoted, (60,)),
        OutputSheet("Suara terburuk", ("Pertanyaan", "Entri", "Tidak membantu", "Membantu"), worst, (60,)),
        OutputSheet("Sering terlewat", ("Entri atau topik terdekat", "Entri", "Kali", "Sebelumnya"), missed, (60,)),
    ])  # fmt: skip


def _opening(report: Report, summary: Summary) -> Iterator[Sequence[Value]]:
    """Says what the page opens with. Each row of its tables becomes one cell, to fit beside the sentences."""
    if report.campus != DEFAULTS["campus"]:
        yield "Kampus", report.campus
    if report.simulated:
        yield "Simulasi", labels.SIMULATED
    yield "Periode", " ".join(summary.cautions)
    yield ()
    yield from ((finding.heading, finding.text) for finding in summary.findings)
    for kind, rows in summary.tables.items():
        yield ()
        for name, cells in rows.items():
            lines = (
                f"{one.heading}: {one.value}" + (one.previous and f" (sebelumnya {one.previous})") for one in cells
            )
            yield f"{kind}: {name}", "\n".join(lines)
    yield ()
    yield "Cara menghitung", "\n".join(f"{term} {meaning}" for term, meaning in summary.definitions.items())


def _services(report: Report) -> Iterator[Sequence[Value]]:
    """Gives the figures of the opening as numbers, for readers who calculate with them."""
    for period, totals in (("Ini", report), ("Sebelumnya", report.previous)):
        services: list[tuple[str, str, Service]] = [("Semua", "", totals)]
        services += [("Saluran", labels.channel(name), one) for name, one in totals.by_channel.items()]
        services += [("Unit", labels.unit(name), one) for name, one in totals.by_unit.items()]
        for kind, name, one in services:
            asked = one.students, one.questions, one.endings["settled"], one.settled_percent
            replies = one.tickets.opened, one.tickets.answered
            waits = one.median_wait_minutes, one.median_wait_open_minutes
            topics = one.top_category, one.unmatched
            yield kind, name, period, *asked, *vars(one.precision).values(), *replies, *waits, *topics


def _details(report: Report) -> Iterator[tuple[str, Value]]:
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
        ("Tunggu tiket yang dibalas, menit", report.tickets.minutes_to_first_reply),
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
