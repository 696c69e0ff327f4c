"""The plain sentences and small tables that open a report, worded once for its page and its workbook."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from bot.office.texts import in_a_row, written_date
from bot.quality.reports import labels
from bot.quality.reports.accuracy import ENOUGH_GRADES, Estimate
from bot.quality.reports.notation import number, share
from bot.quality.reports.period import Period
from bot.quality.reports.rankings import Ranked
from bot.quality.reports.report import Report
from bot.quality.reports.totals import Service, Totals
from knowledge_base.chats.endings import Ending
from knowledge_base.markup import shorten

NOTHING = "\N{EN DASH}"
_NAMED = 3  # topics in one sentence
_NEARLY_ALL = 0.95  # of a period's questions; the accuracy section says exactly how many a sample speaks for


@dataclass(frozen=True)
class KeyPoint:
    """One thing that a reader should know, with the figure that sums it up."""

    heading: str
    text: str
    figure: str = ""


@dataclass(frozen=True)
class Cell:
    """One figure of a channel or unit."""

    heading: str
    value: str
    previous: str  # empty where there is nothing to compare with


@dataclass(frozen=True)
class Summary:
    """The opening of a report."""

    title: str
    cautions: list[str]  # what a reader must know before comparing the two periods
    findings: list[KeyPoint]
    tables: dict[str, dict[str, list[Cell]]]  # a row for each channel, and one for each unit
    definitions: dict[str, str]  # each term opens its sentence

    @classmethod
    def of(cls, report: Report) -> Self:
        before = report.previous if report.previous.questions or report.previous.tickets.opened else None
        findings = [_students(report, before)]
        if report.questions:
            findings += [_settled(report, before), _rightness(report, before)]
        findings.append(_replies(report, before))
        if report.questions:
            findings += [_topics(report, bool(before)), _gaps(report, before)]
        tables = {}
        if report.by_channel or before:
            tables["Saluran"] = _table(report.by_channel, before.by_channel if before else {}, labels.channel)
            if report.by_unit:
                tables["Unit"] = _table(report.by_unit, before.by_unit if before else {}, labels.unit)
        definitions = labels.DEFINITIONS | (labels.UNIT_DEFINITION if "Unit" in tables else {})
        return cls(report.period.title, list(_cautions(report, bool(before))), findings, tables, definitions)


def _cautions(report: Report, is_compared: bool) -> Iterator[str]:
    previous, since, until = report.previous, report.logged_since, report.previous_until
    earlier = Period(previous.first, previous.last, report.period.zone, until).title
    if report.first <= (today := report.made.date()) <= report.last:
        yield f"Periode ini masih berjalan: angkanya sampai {written_date(today)} pukul {report.made:%H.%M}."
    if not is_compared:
        yield f"Tidak ada pembanding, karena tidak ada pertanyaan yang tercatat pada periode sebelumnya ({earlier})."
    else:
        yield f"“Sebelumnya” berarti {earlier}{', yaitu bagian yang sama dari periode lalu' if until else ''}."
    if since and report.first < since <= report.last:
        yield f"Pencatatan baru dimulai {written_date(since)}, jadi periode ini tidak penuh."
    elif since and previous.first < since <= previous.last and is_compared:
        yield f"Pencatatan baru dimulai {written_date(since)}, jadi jumlah pada periode sebelumnya tidak sebanding."
    for name, totals in (("ini", report), ("sebelumnya", previous)):
        if erased := totals.endings[Ending.ERASED]:
            yield (
                f"Pada periode {name}, {number(erased)} dari {number(totals.questions)} pertanyaan dihapus riwayatnya "
                "oleh penanya. Pertanyaan itu tidak dihitung selesai, dan penanya serta tiketnya tidak terhitung."
            )


def _students(report: Report, before: Totals | None) -> KeyPoint:
    text = f"{number(report.students)} mahasiswa mengajukan {number(report.questions)} pertanyaan"
    if not report.questions:
        text = "Tidak ada pertanyaan pada periode ini"
    if before:
        text += f" (sebelumnya {number(before.students)} mahasiswa dan {number(before.questions)} pertanyaan)"
    return KeyPoint("Mahasiswa dilayani", f"{text}.", number(report.students))


def _settled(report: Report, before: Totals | None) -> KeyPoint:
    text = f"{_settled_share(report)} pertanyaan selesai tanpa petugas"
    if before and before.questions:
        text += f" (sebelumnya {_settled_share(before)})"
    rest = [f"{number(count)} {words}" for end, words in labels.UNSETTLED.items() if (count := report.endings[end])]
    text += f". Sisanya: {in_a_row(rest)}." if rest else "."
    return KeyPoint("Selesai tanpa petugas", text, _settled_share(report))


def _settled_share(service: Service) -> str:
    return share(service.endings[Ending.SETTLED], service.questions) if service.questions else NOTHING


def _rightness(report: Report, before: Totals | None) -> KeyPoint:
    own = report.precision
    if not own.of:
        text = "Belum diketahui, karena belum ada jawaban bot pada periode ini yang masuk sampel penilaian petugas."
    elif not own.is_telling:
        text = (
            f"Baru {own.of} jawaban dinilai petugas{_reach(report)}, terlalu sedikit untuk disimpulkan: "
            f"dari seluruh jawaban, yang benar bisa {_margin(own)}."
        )
    else:
        text = (
            f"Dari {number(own.of)} jawaban langsung yang diambil acak dan dinilai petugas{_reach(report)}, "
            f"{share(own.hits, own.of)} benar. Angka sebenarnya kemungkinan {_margin(own)}."
        )
    if before and (earlier := before.precision).is_telling:
        text += f" Sebelumnya {share(earlier.hits, earlier.of)}, kemungkinan {_margin(earlier)}{_reach(before)}"
        text += "; belum terbukti ada perubahan." if own.is_telling and not own.differs_from(earlier) else "."
    elif before:
        text += " Penilaian periode sebelumnya tidak cukup untuk dibandingkan."
    return KeyPoint("Jawaban yang benar", text, _margin(own) if own.is_telling else NOTHING)


def _margin(estimate: Estimate) -> str:
    return f"{estimate.whole_interval[0]}\N{EN DASH}{estimate.whole_interval[1]}%"


def _reach(totals: Totals) -> str:
    """Says so if the sample was drawn from only a part of the period."""
    if totals.sample.questions >= _NEARLY_ALL * totals.gradable:
        return ""
    return f" (hanya mewakili {number(totals.sample.questions)} dari {number(totals.gradable)} pertanyaan)"


def _replies(report: Report, before: Totals | None) -> KeyPoint:
    tickets = report.tickets
    text = f"Petugas menerima {_tickets_and_speed(report)}." if tickets.opened else "Tidak ada tiket untuk petugas."
    if tickets.unanswered:
        fates = {"masih menunggu": tickets.waiting, "ditutup tanpa balasan": tickets.unanswered - tickets.waiting}
        text += f" Ada {in_a_row([f'{number(count)} yang {fate}' for fate, count in fates.items() if count])}."
    if before:
        text += f" Sebelumnya {_tickets_and_speed(before) if before.tickets.opened else 'tidak ada tiket'}."
    return KeyPoint("Balasan petugas", text, _wait(report) or NOTHING)


def _tickets_and_speed(service: Service) -> str:
    opened, answered = service.tickets.opened, service.tickets.answered
    if not (wait := _wait(service)):
        return f"{number(opened)} tiket, dan {f'hanya {number(answered)}' if answered else 'belum ada'} yang dibalas"
    text = f"{number(opened)} tiket, {'dan separuhnya' if opened > 1 else 'yang'} dibalas dalam {wait}"
    while_open = labels.open_minutes(max(service.median_wait_open_minutes or 0, 1))
    return text if while_open == wait else f"{text} ({while_open} jika hanya jam kerja dihitung)"


def _wait(service: Service) -> str:
    minutes = service.median_wait_minutes
    return "" if minutes is None else labels.minutes(max(minutes, 1))


def _topics(report: Report, is_compared: bool) -> KeyPoint:
    """Names three of the first kind that the office has, and one of each other kind."""
    kinds = {
        "Pertanyaan terbanyak adalah tentang": report.top_categories,
        "Jawaban yang paling sering dikirim:": report.most_asked,
        "Bagian dokumen yang paling sering dikutip:": report.most_quoted,
    }
    sentences: list[str] = []
    for opening, rows in kinds.items():
        if named := [_counted(row, is_compared) for row in rows[: 1 if sentences else _NAMED]]:
            sentences.append(f"{opening} {in_a_row(named)}.")
    return KeyPoint("Topik teratas", " ".join(sentences) or "Belum ada topik yang dapat disebut.")


def _gaps(report: Report, before: Totals | None) -> KeyPoint:
    """Names the commonest gap of each kind. One that came up only once says nothing, and is left to the tables."""
    sentences = []
    if report.unmatched:
        earlier = f" (sebelumnya {number(before.unmatched)})" if before else ""
        sentences.append(f"Bot tidak menemukan jawaban untuk {number(report.unmatched)} pertanyaan{earlier}.")
    offered = [one for one in report.most_missed if one.entry]
    kinds = {
        "Topik terdekatnya paling sering": report.unmatched_categories,
        "Pilihan dari bot paling sering tidak membantu pada pertanyaan mirip": offered,
        "Jawaban yang paling sering dianggap tidak membantu:": report.worst_rated,
    }
    for opening, rows in kinds.items():
        if rows and rows[0].count > 1:
            sentences.append(f"{opening} {_counted(rows[0], bool(before))}.")
    return KeyPoint("Yang perlu dilengkapi", " ".join(sentences) or "Tidak ada kekurangan jawaban yang berulang.")


def _counted(row: Ranked, is_compared: bool) -> str:
    earlier = f", sebelumnya {number(row.previous)}" if is_compared else ""
    return f"“{shorten(row.question, 80)}” ({number(row.count)} kali{earlier})"


def _table(
    current: Mapping[str, Service], previous: Mapping[str, Service], label: Callable[[str], str]
) -> dict[str, list[Cell]]:
    """Makes a row for each channel or unit of either period, so that one which fell silent still shows."""
    idle, rows = Service.of(0, [], [], []), {}
    for name in {**current, **previous}:
        own, earlier = _figures(current.get(name, idle)), _figures(previous.get(name, idle))
        rows[label(name)] = [Cell(heading, own[heading], earlier[heading] if previous else "") for heading in own]
    return rows


def _figures(service: Service) -> dict[str, str]:
    precision, tickets = service.precision, service.tickets
    too_few = f"<{ENOUGH_GRADES} dinilai" if precision.of else NOTHING
    return {
        "Mahasiswa": number(service.students),
        "Pertanyaan": number(service.questions),
        "Selesai tanpa petugas": _settled_share(service),
        "Jawaban benar": _margin(precision) if precision.is_telling else too_few,
        "Tiket dibalas": f"{number(tickets.answered)} dari {number(tickets.opened)}" if tickets.opened else NOTHING,
        "Separuh tiket dibalas dalam": _wait(service) or ("belum separuh" if tickets.opened else NOTHING),
        "Topik teratas": service.top_category or NOTHING,
        "Tidak terjawab": number(service.unmatched),
    }
