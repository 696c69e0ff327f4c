"""Every other command, importer and admin page, in an office of the usual size, ten times that, and with a long log."""

import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.speed import office
from benchmarks.speed.articles import documents_of
from benchmarks.speed.bench import Bench, loket, settings_for
from benchmarks.speed.server import Server, serving
from benchmarks.speed.timing import Row, duration, timed
from bot.admin.request import SESSION_COOKIE
from bot.answering.resources import open_database
from bot.sample.demo import load_sample
from knowledge_base.accounts.accounts import AccountRole, TokenKind, add_account, issue_token
from knowledge_base.content.snapshot import current_revision
from tests.support.forms import send

Seconds = Iterator[tuple[str, float]]

# The usual size.
ENTRIES, ARTICLES, SITE_PAGES, EXCHANGES = 100, 50, 20, 10_000
UNITS, ANNOUNCEMENTS, HOLIDAYS = 3, 1, 5
_PAGES = """
    / /entri /entri/baru /entri/ubah?id={entry} /entri/tanggal-lewat /kategori /kategori/saran /artikel /artikel/situs
    /sinonim /cari?q=biaya /coba?q=kalau+telat+bayar+gimana /riwayat /riwayat/1 /impor /impor/ekspor /akun
    /pengumuman /pengumuman/baru /pengumuman/ubah?id=1 /pengaturan/kantor /pengaturan/unit /pengaturan/unit/0
    /pengaturan/teks /pengaturan/telegram /pengaturan/whatsapp /pengaturan/situs /tinjau /tinjau/luar-cakupan
    /nilai?dari={since} /nilai/daftar /tiket /tiket/1 /tiket/dibalas /tiket/selesai /tiket/usulan
    /laporan?dari={since} /laporan/unduh/xlsx?dari={since} /laporan/unduh/html?bulan=last
""".split()
_COMMANDS = (
    "ask biaya|search sejarah|chat|export out.xlsx|export out.csv|eval asked.csv|report|report out.xlsx --month last"
    "|articles list|sites list|synonyms list|tickets list|drafts list|users list|texts|office|office --holidays ''"
    "|units list|units add Asrama|units remove 'Unit 1' --to Asrama|announcements list"
    "|announcements post 'Portal KRS sedang gangguan' --until 3h|announcements edit 1 --until 3h|announcements end 1"
    "|tune --status|backup saved.db|restore saved.db"
).split("|")


def importers(bench: Bench) -> Iterator[Row]:
    """Times importing each kind of file, at both sizes."""

    def run(size: int) -> Seconds:
        for command, files in (
            (["import"], office.entry_files(office.entries(bench.scaled(size * ENTRIES)))),
            (["articles", "add"], office.article_files(documents_of(bench)[: size * ARTICLES])),
        ):
            for name, content in files.items():
                (folder := bench.empty_folder("importing")).joinpath(name).write_bytes(content)
                yield f"`{' '.join(command)} {name}`", timed(loket)(folder, *command, name)[1]
        with office.website(documents_of(bench)[: size * SITE_PAGES], bench.empty_folder("site")) as url:
            crawl = ("articles", "add", url, "--delay", 0, "--max-pages", size * SITE_PAGES + 1)
            yield "`articles add URL`", timed(loket)(folder := bench.empty_folder("importing"), *crawl)[1]
            yield "`sites crawl`", timed(loket)(folder, "sites", "crawl")[1]

    return _both_sizes(run)


def commands(bench: Bench) -> Iterator[Row]:
    """Times each other command, at both sizes."""

    def run(size: int) -> Seconds:
        folder = _office(bench, size)
        for command in _COMMANDS:
            yield f"`{command}`", timed(partial(loket, typed="biaya\n"))(folder, *shlex.split(command))[1]

    return _both_sizes(run)


def pages(bench: Bench) -> Iterator[Row]:
    """Times each admin page, at both sizes."""
    return _both_sizes(lambda size: _visits(_office(bench, size), "e1"))


def long_log(bench: Bench) -> Iterator[Row]:
    """Times the slowest pages and the reports, on a log of a million exchanges."""
    count = bench.scaled(1_000_000)

    def fill(folder: Path) -> None:
        with closing(open_database(settings_for(folder))) as database:
            load_sample(database)
        office.fill_log(folder, count)
        _set_up(folder, 1)

    folder = _kept(bench, "long-log", fill)
    visits = dict(_visits(folder, "krs"))
    reports = {name: visits.pop(name) for name in list(visits) if "laporan" in name}
    reports["`loket report`"] = timed(loket)(folder, "report", "--from", _since())[1]
    for name in sorted(visits, key=visits.__getitem__)[:-4:-1]:
        work = f"{count:,} exchanges, among the slowest of {len(visits)} pages: {name}"
        yield Row(work, duration(visits[name]), target="1 s", is_met=visits[name] <= 1)
    for name, seconds in reports.items():
        yield Row(f"a report on them all: {name}", duration(seconds), target="5 s", is_met=seconds <= 5)


def _both_sizes(run: Callable[[int], Seconds]) -> Iterator[Row]:
    for (work, usual), (_, large) in zip(list(run(1)), run(10), strict=True):
        yield Row(f"{work}, ten times the size", duration(large), f"usual: {duration(usual)}", f"{large / usual:.1f}")


def _office(bench: Bench, size: int) -> Path:
    """Gives a fresh copy of a generated office, since some commands change it."""

    def fill(folder: Path) -> None:
        entries = office.entries(bench.scaled(size * ENTRIES))
        files = office.entry_files(entries) | office.article_files(documents_of(bench)[: size * ARTICLES])
        asked = [f'"{one.first_phrasing.replace(chr(34), "")} ya kak",{one.id}' for one in entries[::5]]
        files["asked.csv"] = "\n".join(["pertanyaan,id", *asked]).encode()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        loket(folder, "import", "faq.csv")
        loket(folder, "articles", "add", "artikel.jsonl")
        office.fill_log(folder, bench.scaled(size * EXCHANGES))
        _set_up(folder, size)

    return shutil.copytree(_kept(bench, f"office-{size}", fill), bench.empty_folder("office"), dirs_exist_ok=True)


def _set_up(folder: Path, size: int) -> None:
    """Gives an office its holidays, units and announcements, and a site whose pages have all changed."""
    loket(folder, "office", "--holidays", office.holidays(size * HOLIDAYS))
    with closing(open_database(settings_for(folder))) as database:
        office.add_units(database, size * UNITS)
        office.add_announcements(database, size * ANNOUNCEMENTS)
        office.add_site_changes(database, size * SITE_PAGES)


def _kept(bench: Bench, name: str, fill: Callable[[Path], None]) -> Path:
    if not (done := bench.work / name / "filled").exists():
        fill(bench.empty_folder(name))
        done.touch()
    return done.parent


def _visits(folder: Path, entry: str) -> Seconds:
    """Times each page's first visit after a start, with no daily backup under way."""
    with serving(folder, backups_kept=0) as server:
        _log_in(server, folder)

        def visit(page: str) -> tuple[str, float]:
            response, seconds = timed(server.client.get)("/admin" + page)
            response.raise_for_status()
            return f"`/admin{page.partition('?')[0]}`", seconds

        yield from (visit(page.format(entry=entry, since=_since())) for page in _PAGES)
        form = server.client.get("/admin/entri/ubah", params={"id": entry})
        saved, seconds = timed(partial(send, jawaban=f"Diubah {datetime.now(UTC)}."))(server.client, form, "Simpan")
        assert saved.is_redirect
        yield "saving an entry", seconds
        with closing(open_database(settings_for(folder))) as database, database.read() as transaction:
            revision = current_revision(transaction)
        yield visit(f"/entri/penerima?id={entry}&sebelum={revision}")


def _log_in(server: Server, folder: Path) -> None:
    with closing(open_database(settings_for(folder))) as database, database.write() as transaction:
        account = add_account(transaction, f"admin{datetime.now(UTC):%j%H%M%S}", "", AccountRole.ADMIN)
        server.client.cookies.set(SESSION_COOKIE, issue_token(transaction, account, TokenKind.SESSION))


def _since() -> str:
    return str(datetime.now(UTC).date() - timedelta(office.DAYS))
